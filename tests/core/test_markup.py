import pytest

from orangecontrib.doclength import InputError
from orangecontrib.doclength.core.reading.folder import load_folder
from orangecontrib.doclength.core.reading.gutenberg import strip_gutenberg
from orangecontrib.doclength.core.reading.html_text import html_text
from orangecontrib.doclength.core.reading.xml_text import xml_text
from tests.support.reference import words_of


def tei(body):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>header</title></teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (tei("<p>k<ex>yn</ex>g <hi>A</hi>rthur</p><p>rode</p>"), "kyng Arthur rode"),
        (tei("<l>one</l><l>two<lb/>three</l>"), "one two three"),
        (tei('<p>won-\n  <lb break="no"/>\n der</p>'), "wonder"),
        (tei('<p>won<g ref="char:EOLhyphen"/>\n<pb/><fw>title</fw>der ful</p>'), "wonder ful"),
        (tei("<p>so<note>a <hi>note</hi></note> it <fw>head</fw>is</p>"), "so it is"),
        (tei("<p>be<gap><desc>lost</desc></gap>re</p>"), "be re"),
        (tei("<p>l<choice>\n <reg>ov</reg>\n <orig>ou</orig>\n</choice>e</p>"), "loue"),
        (tei("<p><choice><abbr>wt</abbr><expan>w<ex>i</ex>th</expan></choice></p>"), "with"),
        (tei("<p><choice><sic>teh</sic><corr>the</corr></choice></p>"), "the"),
        (tei("<p><choice><seg>a</seg><seg>b</seg></choice></p>"), "a"),
        (tei("<p><app><rdg>b</rdg><lem>a</lem></app> <del>x</del><add>y</add></p>"), "a y"),
        (tei("<p><app><rdg>c</rdg><rdgGrp><rdg>b</rdg><lem>a</lem></rdgGrp></app></p>"), "a"),
        (tei("<p>k<choice><am>~</am><ex>yn</ex></choice>g</p>"), "kyng"),
        (tei("<p><expan>k<am>z</am><ex>yn</ex>g</expan> won∣der</p>"), "kyng wonder"),
        (tei("<p>wo<subst>\n <del>x</del>\n <add>r</add>\n</subst>d</p>"), "word"),
        (tei("<role>a</role><roleDesc>b</roleDesc><binaryObject>iVBO</binaryObject>"), "a b"),
        ("<TEI><sourceDoc><line>a</line></sourceDoc><text>b</text></TEI>", "b"),
        ("<TEI><sourceDoc><line>a</line></sourceDoc></TEI>", "a"),
        (tei("<p>&thorn;e kni&yogh;t &amp; &#254;u</p>"), "þe kniȝt & þu"),
        (
            '<!DOCTYPE TEI.2 SYSTEM "tei2.dtd" [<!ENTITY w "ƿ">]><TEI.2><TEIHEADER>h</TEIHEADER>'
            "<TEXT><DIV1><L>&THORN;a<NOTE1>n</NOTE1></L><L>&w;e</L></DIV1></TEXT></TEI.2>",
            "Þa ƿe",
        ),
        ("\n<?xml version='1.0'?><doc><a1>one</a1><note>t<i>w</i>o</note></doc>", "one two"),
    ],
)
def test_xml(source, words):
    assert xml_text(source).text.split() == words.split()


def test_an_unknown_entity_is_pointed_out():
    text, note = xml_text(tei("<p>a&odd;b</p>"))
    assert text == "a\ufffdb"
    assert "&odd;" in note


def test_external_entities_are_never_read(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    with pytest.raises(InputError, match="never fetched"):
        xml_text(f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other.as_uri()}">]><a>&x;</a>')


def test_runaway_xml_is_refused():
    entities = "".join(f'<!ENTITY e{i} "{f"&e{i - 1};" * 10}">' for i in range(1, 10))
    with pytest.raises(InputError, match="amplification"):
        xml_text(f'<!DOCTYPE a [<!ENTITY e0 "{"x" * 100}">{entities}]><a>&e9;</a>')
    with pytest.raises(InputError, match="nest deeper"):
        xml_text("<a>" * 600 + "</a>" * 600)
    with pytest.raises(InputError, match="line 3"):
        xml_text("\n<a>\n<b></a>")


def test_html():
    source = (
        "<html><head><title>t</title><style>p {}</style><script>x<y</script></head>"
        "<p><b>K</b>ni&yogh;t&nbsp;&thorn;e<p>AT&T<br>end<!-- no --><td>cell"
    )
    assert html_text(source).text.split() == ["Kniȝt", "þe", "AT&T", "end", "cell"]
    source = 'won<span class="pagenum"><span>Pg</span> 5</span>der &thornbar;<div hidden>x</div>'
    assert html_text(source).text == "wonder ꝥ"


def test_gutenberg_wrapping():
    book = (
        "The Project Gutenberg eBook of X\n*** START OF THE PROJECT GUTENBERG EBOOK X,\nY ***\n"
        "The tale.\nEnd of Project Gutenberg's X\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nTerms"
    )
    assert strip_gutenberg(book).strip() == "The tale."
    assert strip_gutenberg("Gutenberg printed.") == "Gutenberg printed."


def test_the_faerie_queene_reads_like_its_plain_excerpt(corpora):
    def words(text):
        return " ".join(map("".join, words_of(text)))

    (file,) = load_folder(corpora / "tei").files
    plain = words((corpora / "historical-english" / "faerie-queene.txt").read_text("utf-8"))
    # The plain excerpt has no headings.
    assert plain in words(file.text[:60_000]).replace(" canto i ", " ").replace(" cant ii ", " ")
