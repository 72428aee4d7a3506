"""HTML, Markdown, Word, and Project Gutenberg's wrapping."""

import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from orangecontrib.doclength.core.reading.docx_text import docx_text
from orangecontrib.doclength.core.reading.folder import load_folder
from orangecontrib.doclength.core.reading.gutenberg import split_gutenberg
from orangecontrib.doclength.core.reading.html_text import html_text
from orangecontrib.doclength.core.reading.markdown_text import markdown_text
from orangecontrib.doclength.core.reading.parts import select
from tests.support.folders import write


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("<head><title>t</title><style>p {}</style><script>x<y</script></head>a", "a"),
        ("<p><b>K</b>ni&yogh;t&nbsp;&thorn;e<p>AT&T<br>end<!-- no --><td>x", "Kniȝt þe AT&T end x"),
        ('won<span class="pagenum"><span>Pg</span> 5</span>der &thornbar;', "wonder ꝥ"),
        ("<p hidden>x<p>a<p hidden>x<div>b</div><h3 hidden>x</h3><img hidden>c", "a b c"),
        ("<ul><li hidden>x<ul><li>x</ul>x<li>a</ul><div hidden><div>x</div>x</div>b", "a b"),
        ('<table><tr hidden><td>x<tr><td style="DISPLAY: none">x<td>a</table>', "a"),
        ("<div><b hidden>x</div>a<i style='visibility:hidden'>x</i>b", "ab"),
        ("<style>.x, p#y {display: none}</style><p class='k x'>x<p id=y>x</p><b id=y>a</b>", "a"),
        ("<style>@media print {.j {top: 0} .x {display: none}}</style><p class=x>a", "a"),
        ("<style>.x {display: none} .x.on {display: block}</style><p class='x on'>a", "a"),
        ("<ruby>山<rp>(<rt>やま<rp>)</ruby>川", "山川"),
        ("<nav>x</nav><h1>a</h1>b<a class='fnanchor'>x</a><p class='footnote'>x<footer>x", "a b"),
        ("a<s>x</s> <strike>x</strike><p style='text-decoration: line-through'>x", "a"),
        ("<figure><img><figcaption>x</figcaption></figure>a<p class='caption'>x", "a"),
        ("<dialog>x</dialog><dialog open>a</dialog><button>x</button>", "a"),
        ("<body class='toc'>a<br/>b<span hidden/>c", "a bc"),
    ],
)
def test_html(source, words):
    assert html_text(source).text.split() == words.split()


def test_markdown():
    source = (
        "---\ntitle: 'The Weir'\nauthor: Ann Lee\nlayout: post\n---\n# One\n\n"
        "A **b**old [link](http://example.org) &yogh;e[^n] ![picture](a.png)<!-- no -->\n\n"
        "| c |\n| - |\n| d |\n\n    indented verse\n\n[^n]: a remark\n"
    )
    found = markdown_text(source)
    assert found.text.split() == "One A bold link ȝe c d indented verse".split()
    assert found.header == {"title": "The Weir", "author": "Ann Lee"}
    assert "a remark" in found.parts["notes"]
    assert markdown_text("---\nSome prose\n\n---\nmore").text.split() == ["Some", "prose", "more"]


def test_markdown_keeps_editors_brackets_and_drops_labels():
    found = markdown_text('+++\ntitle = "Weir"\n+++\n# One {#one}\nk<yn>g h<i>m <b>a</b><br>b')
    assert found.text.split() == ["One", "k<yn>g", "h<i>m", "a", "b"]
    assert found.header == {"title": "Weir"}


def test_the_marks_of_markdown_dialects_are_no_words():
    source = (
        "[TOC]\n\n::: {.verse}\n[a]{.smallcaps} [@lee2004, p. 3] %%no%%\n:::\n\n"
        "> [!NOTE]\n> [[Page|b]]\n\n- [x] c k[x]g"
    )
    assert markdown_text(source).text.split() == ["[a]", "[[b]]", "c", "k[x]g"]


def test_struck_out_markdown_is_deleted():
    found = markdown_text("king<s> ~~ride~~ rode")
    assert (found.text, found.parts["deleted"]) == ("king<s> rode", "ride")


def test_a_format_is_known_by_its_opening(tmp_path):
    page = "<?xml version='1.0'?><html><style>p {}</style><p>a</p></html>"
    folder = load_folder(write(tmp_path, {"a.xml": page, "b.txt": "\ufeff\n{\\rtf1 b}"}))
    assert folder.files.texts == ["a"]
    assert "RTF" in folder.left_out[0].message


def test_word():
    def run(text, tag="t", properties=""):
        return f"<w:r><w:rPr>{properties}</w:rPr><w:{tag}>{text}</w:{tag}></w:r>"

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "running head"
    document.add_heading("One")
    paragraph = document.add_paragraph("k")
    paragraph.add_run("yn").italic = True
    paragraph.add_run("g\trode ")
    for xml in (
        f"<w:del {nsdecls('w')}>{run('out', 'delText')}</w:del>",
        f"<w:ins {nsdecls('w')}>{run('in')}{run('x', properties='<w:vanish/>')}</w:ins>",
        f"<w:hyperlink {nsdecls('w')}>{run('PAGE', 'instrText')}{run('to')}</w:hyperlink>",
    ):
        paragraph._p.append(parse_xml(xml))
    document.add_table(1, 1).cell(0, 0).text = "cell"
    notes = f"<w:footnotes {nsdecls('w')}><w:p>{run('remark')}</w:p></w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(saved := io.BytesIO())

    assert docx_text(saved.getvalue()).text.split() == "One kyng rode into cell".split()
    others = select(["notes", "deleted"], ["headings"], "diplomatic")
    assert docx_text(saved.getvalue(), others).text.split() == (
        "kyng rode out into cell remark".split()
    )


def test_word_styles_and_empty_fields():
    document = docx.Document()
    for name, look in (("Secret", "hidden"), ("Struck", "strike")):
        setattr(document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font, look, True)
        paragraph = document.add_paragraph()
        paragraph.add_run("no ", name)
        setattr(paragraph.add_run(look, name).font, look, False)
    field = "<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r><w:t>Click</w:t></w:r>"
    paragraph._p.append(parse_xml(f"<w:sdt {nsdecls('w')}>{field}</w:sdtContent></w:sdt>"))
    document.add_paragraph(
        "Lee", document.styles.add_style("Bibliography", WD_STYLE_TYPE.PARAGRAPH)
    )
    document.save(saved := io.BytesIO())
    found = docx_text(saved.getvalue())
    assert found.text.split() == ["hidden", "strike"]
    assert [found.parts[part].strip() for part in ("deleted", "bibliography")] == ["no", "Lee"]


def test_a_deleted_paragraph_mark_joins_its_paragraphs():
    document = docx.Document()
    texts = ["won", "der", "ful ", "land", "end"]
    paragraphs = [document.add_paragraph(text) for text in texts]
    for index, change in ((0, "del"), (1, "moveFrom"), (4, "del")):
        mark = f"<w:pPr {nsdecls('w')}><w:rPr><w:{change}/></w:rPr></w:pPr>"
        paragraphs[index]._p.insert(0, parse_xml(mark))
    paragraphs[2].add_run("struck").font.strike = True
    paragraphs[3].add_run("s").font.strike = False
    document.add_table(1, 1).cell(0, 0).text = "cell"
    document.add_paragraph("map", style="Caption")
    document.save(saved := io.BytesIO())

    assert docx_text(saved.getvalue()).text.split() == "wonderful lands end cell".split()
    others = select(["deleted", "captions"], [], "diplomatic")
    assert docx_text(saved.getvalue(), others).text.split() == (
        "won derful struck lands end cell map".split()
    )


@pytest.mark.parametrize(
    ("source", "work", "everything"),
    [
        ("a[Illustration]b [ILLUSTRATION: _c_\r\nd] e", "a b e", "a b _c_ d e"),
        ("a.[Footnote 12: b [c]\n\nd] [Sidenote: e] f", "a. f", "a. b [c] d e f"),
        ("a[B] [B]c [C]\n[Footnote B: d]", "a [B]c [C]", "a [B]c [C] d"),
        ("a [Pg 12] [Blank Page] [page] [xii] [Page xii]", "a [page] [xii]", "a [page] [xii]"),
        ("a[B]\n\nFOOTNOTES:\n\n[1] b\nc\n\n[B] d\n\ne\n\n[2] f", "a e [2] f", "a b c d e [2] f"),
        ("a\nFOOTNOTES:\n[1] b\nc\nFOOTNOTE\n[Footnote: d]", "a c", "a b c d"),
        ("[Transcriber’s Note\nb] a [Picture: c]", "a", "b a c"),
        ("[Illustration: b\r\nc\r\n\r\na [d]", "a [d]", "b c a [d]"),
        ("[Footnote: b\n" + "a " * 20_000 + "]", "a " * 20_000 + "]", "b " + "a " * 20_000 + "]"),
        *[(own, own, own) for own in ["his [image] [decoration] [Illustrations abound] [Note: a]"]],
    ],
    ids=range(10),
)
def test_a_transcribers_brackets(tmp_path, source, work, everything):
    folder = load_folder(write(tmp_path, {"a.txt": source}))
    assert folder.files.texts[0].split() == work.split()
    assert bool(folder.parts) == (source != work)
    folder = load_folder(tmp_path, selection=select(["notes", "captions"], [], "diplomatic"))
    assert folder.files.texts[0].split() == everything.split()


def test_captions_and_notes_in_brackets_are_listed_with_their_shares(tmp_path):
    source = f"{START}abcdefghij[^1] [Illustration] [Sidenote: ab]{END}\n\n[^1]: abc"
    folder = load_folder(write(tmp_path, {"a.md": source.replace("*", r"\*")}))
    shares = {size.part: size.share for size in folder.parts}
    assert shares["notes"] / shares["captions"] == pytest.approx(13 / 12)


START = "Terms\n*** START OF THE PROJECT GUTENBERG EBOOK X,\nY ***\n"
END = "\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nTerms"
LONG_CREDIT = "Produced by Ann Lee, Bob Orr, Cy Young, Di Moss, Ed Finch and the\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (START, "\nEnd of Project Gutenberg's X" + END),
        (START.replace("THE", "THIS COPYRIGHTED"), END.replace("THE", "THE COPYRIGHTED")),
        ("Project Gutenberg\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n", ""),
        ("Terms\n*SMALL PRINT! Ver.1 FOR COPYRIGHT PROTECTED ETEXTS*END*\n", ""),
        (f"{START}\n\n{LONG_CREDIT}rest of the team\n\n", END),
        (f"{START}E-text prepared by Ann Lee\nat https://example.org\n", END),
        (f"{START}{LONG_CREDIT}", END),
        (START, f"{END}\n*END*THE SMALL PRINT!*END*\nMore terms"),
        ("To contact Project Gutenberg of Australia go to x\n", "\nProject Gutenberg Australia\n"),
        ("", ""),
    ],
)
def test_gutenberg_wrapping(before, after):
    tale = "The tale of a press.\nProduced by Gutenberg, it ran."
    work, wrapping = split_gutenberg(before + tale + after)
    assert work.strip() == tale
    assert wrapping.split() == (before + after).split()


@pytest.mark.parametrize("words", [1, 30_000])
def test_gutenberg_books_pasted_together(words):
    tales = [f"{word} " * words for word in ("one", "two", "three")]
    work, _ = split_gutenberg("\n".join(START + tale + END for tale in tales))
    assert work.split() == "".join(tales).split()


def test_gutenberg_as_a_web_page(tmp_path):
    page = (
        f"<header class='pg-boilerplate'>{START}</header><p>Produced by Ann Lee</p>"
        f"<p>The tale.</p><footer class='pg-boilerplate'>{END}</footer>"
    )
    assert load_folder(write(tmp_path, {"a.html": page})).files.texts[0].strip() == "The tale."
    kept = load_folder(tmp_path, selection=select(["gutenberg"], [], "diplomatic"))
    assert kept.files.texts[0].count("Terms") == 2
