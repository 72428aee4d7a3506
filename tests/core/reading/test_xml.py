import random
import unicodedata

import pytest

from orangecontrib.doclength import InputError
from orangecontrib.doclength.core.reading.parts import select
from orangecontrib.doclength.core.reading.xml_text import xml_text
from tests.support.folders import tei


def read(source, include=(), exclude=(), level="diplomatic"):
    return " ".join(xml_text(source, select(include, exclude, level)).text.split())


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
        (tei("<label>a</label><item>b</item><binaryObject>iVBO</binaryObject>"), "a b"),
        (tei("<w>ea\n  <pb/><fw>x</fw>\n <lb/>ster</w><w>day</w>"), "easter day"),
        (tei('<w>a<lb break="yes"/>b</w> c<lb type="inWord"/>d'), "a b cd"),
        (tei('<l><w part="I">sun</w></l><l><w part="F">rise</w><w>now</w></l>'), "sunrise now"),
        (tei("<w>no<lb/><gap/></w> <w><gap/>on</w> <w>a<lb/></w> <w>b</w>"), "no on a b"),
        (tei('no<gap/><lb break="no"/>on'), "no on"),
        (tei('sun<pc force="weak">-</pc>\n<lb/>rise o<pc force="weak">’</pc>er'), "sunrise o’er"),
        (tei("<w>a</w> <w><lb/>b</w> <w>\n<pb/>c <lb/>d</w>"), "a b cd"),
        (tei("<w>a</w><w><me:facs>x</me:facs><lb/><note>n</note><me:dipl>b</me:dipl></w>"), "a b"),
        ('<div xmlns="http://www.tei-c.org/ns/1.0">a<note>n</note></div>', "a"),
        (tei("<w>\uf127un</w> <pc>\uf1ea</pc>"), "\uf127un ·"),
        (tei('be<milestone unit="folio"/>gan<milestone unit="verse"/>it'), "began it"),
        (tei("<expan><abbr>Aug<am>g</am></abbr><ex>usti</ex></expan>"), "Augusti"),
        (tei("<abbr>Mr</abbr> <expan>with</expan> <sic>a</sic><sic>b</sic>"), "Mr with ab"),
        (tei("<subst><del>a</del><del>b</del><add>c </add><add>d</add></subst>"), "c d"),
        (tei('a <app from="#a"><rdg>b</rdg></app><app><lem/><rdg>c</rdg></app>'), "a"),
        (tei("<ruby><rb>山</rb><rt>やま</rt></ruby> h&oogon;nd &aeligogonacute;"), "山 hǫnd ǽ̨"),
        ("<DLPSTEXTCLASS><HEAD>Kapitel</HEAD><L>for|lore | ys</L></DLPSTEXTCLASS>", "forlore | ys"),
        ("<TEI><sourceDoc><line>a</line></sourceDoc><text>b</text></TEI>", "b"),
        ("<TEI><sourceDoc><line>a</line></sourceDoc></TEI>", "a"),
        (tei("mil¬<lb/>ler mil\u00ad\n<pb/><lb/>ler mill-<lb/>race"), "miller miller mill- race"),
        (tei('<div type="preface" resp="#e">x</div><div type="preface">a</div>'), "a"),
        (tei('<div type="edition"><head>Text</head>dis<g ref="#interpunct"/>man</div>'), "dis man"),
        (tei('<g ref="#con">con</g>sul<g>hedera</g>at<g ref="#que">que</g>'), "consul atque"),
        (tei('<div type="edition"><w>at<g>que</g></w> <g>XX</g></div>'), "atque XX"),
        (tei('<div type="edition">at<g type="ligature">que</g></div>'), "atque"),
        (tei('<w>a</w><seg type="enc">\n <w>er</w>\n <w>tu</w>\n</seg><w>b</w>'), "a ertu b"),
        (tei('a b c<div type="textpart" subtype="commentary">x</div>'), "a b c"),
        (tei('<div type="act">a<trailer>x</trailer></div><trailer>b</trailer>'), "a b"),
        (tei('so<ref type="noteAnchor">a</ref> <ref>it</ref>'), "so it"),
        (tei('<restore><del>a</del></restore> <delSpan spanTo="#e"/>x<l xml:id="e"/>b'), "a b"),
        (tei('a <formula notation="TeX">\\pi</formula><msDesc><p>x</p></msDesc>'), "a"),
        (tei("<persName><forename>Jo</forename><surname>Lee</surname>s</persName>"), "Jo Lees"),
        ("<PLAY><SPEAKER>x</SPEAKER><LINE>a<STAGEDIR>x</STAGEDIR></LINE></PLAY>", "a"),
        ("<talk><speaker>a</speaker></talk>", "a"),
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
    assert xml_text(source).text.split() == unicodedata.normalize("NFC", words).split()


def test_an_unknown_entity_is_pointed_out():
    found = xml_text(
        tei("<p>a&odd;b<note>&rare;</note><choice><abbr>&x1;</abbr><expan/></choice></p>")
    )
    assert found.text == "a\ufffdb"
    assert found.notes == ("Unknown entities became �: “&odd;”.",)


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


EDITION = '<div type="edition" subtype="primary">work</div>'
PARTS = [
    ("front", tei("work", front="<front><head>other</head></front>")),
    ("front", tei('<div type="title_page">other</div>work')),
    ("back", "<TEI><text><body>work</body><back>other</back></text></TEI>"),
    ("back", tei('work<div1 type="Glossary">other</div1>')),
    ("cast", tei("work", front="<front><castList><role>other</role></castList></front>")),
    ("cast", tei('<div type="dramatis_personae">other</div>work')),
    ("editor_headings", tei('<div type="act"><head>other</head>work</div>')),
    ("editor_headings", tei('<div type="Scène"><spGrp><head>other</head>work</spGrp></div>')),
    ("editor_headings", tei("<head>other</head>" + EDITION)),
    ("arguments", tei("<argument>other</argument>work")),
    ("speakers", tei("<sp><speaker>other</speaker>work</sp>")),
    ("stage", tei("work<stage>other</stage>")),
    ("notes", tei("wo<hi>rk</hi><note>other</note>")),
    ("captions", tei("<figure><head>other</head><figDesc>x</figDesc></figure>work")),
    ("symbols", tei('work<g ref="#leaf">other</g>')),
    ("symbols", tei('<div type="edition">work<g type="ascia">other</g></div>')),
    ("deleted", tei('<hi rend="strikethrough">other</hi> work')),
    ("deleted", tei("<subst><del>other</del><add>work</add></subst>")),
    ("commentary", tei('<div type="editorial note">other</div><div type="poem">work</div>')),
    ("commentary", tei(EDITION + '<div type="history">other</div>')),
    ("translation", tei('<div type="translation">other</div>' + EDITION)),
    ("apparatus", tei("<app><rdg>other</rdg><lem>work</lem></app>")),
    ("apparatus", tei(EDITION + '<div type="apparatus">other</div>')),
    ("translation", tei('<ab>work</ab><ab type="translation">other</ab>')),
    ("bibliography", tei("<cit><quote><bibl>work</bibl></quote><bibl>other</bibl></cit>")),
    ("bibliography", tei("work<listBibl>other</listBibl>")),
    ("versions", tei('<div subtype="lemmatized" type="edition">other</div>' + EDITION)),
]


@pytest.mark.parametrize(("part", "source"), PARTS)
def test_a_part_is_read_only_on_request(part, source):
    assert read(source) == "work"
    assert xml_text(source).parts[part].strip() == "other"
    assert sorted(read(source, [part]).split()) == ["other", "work"]


def test_a_german_paragraph_in_an_edition_of_middle_english_is_the_editors():
    remark, note = "Der Schluß <HI1>fehlt</HI1> bei Morris.", "Das steht nicht in der Hs."
    work = "Ich die for der loue, mit sich von bi nicht"
    body = f"<P>{work}<NOTE1><P>{note}</P></NOTE1></P><P>{remark}</P>"
    source = f"<DLPSTEXTCLASS>{body}<ARGUMENT><P>{note}</P></ARGUMENT></DLPSTEXTCLASS>"
    assert read(source) == work
    assert xml_text(source).parts["commentary"] == "Der Schluß fehlt bei Morris."
    assert read(source, ["commentary"]) == f"{work} Der Schluß fehlt bei Morris."
    assert read(source, ["notes", "arguments"]) == f"{work} {note} {note}"
    assert read(tei(f"<p>{note}</p>")) == note
    long_work = f"{work} " * 3 + "und das"
    assert read(f"<DLPSTEXTCLASS><P>{long_work}</P></DLPSTEXTCLASS>") == long_work


def test_headings_and_restored_letters_are_read_unless_refused():
    source = tei("<head>Rubric</head>k<supplied>yn</supplied>g")
    assert read(source) == "Rubric kyng"
    assert read(source, exclude=["headings", "supplied"]) == "k g"


def test_a_translation_beside_nothing_is_the_work():
    translation = '<head>Odes</head><div type="translation">words<note>n</note></div>'
    assert read(tei(translation)) == "Odes words"
    assert read(tei('<div type="commentary">gloss</div>')) == "gloss"
    assert read(tei(f'<div type="edition"><gap/></div>{translation}')) == ""
    assert read(tei('<div type="introduction">a</div><div type="history">b</div>')) == "a b"
    assert read(tei('<div type="edition">a</div><div type="edition">b</div>')) == "a b"


def test_text_is_read_when_every_part_around_it_is():
    elements = {"note": "notes", "stage": "stage", "argument": "arguments", "del": "deleted"}
    rng = random.Random(0)

    def tree(around, words):
        words.append((f"w{len(words)}", around))
        xml = f" {words[-1][0]} "
        for name in rng.choices([*elements, "p", "hi"], k=rng.randrange(3) * (len(words) < 30)):
            xml += f"<{name}>{tree(around | {elements.get(name)}, words)}</{name}>"
        return xml

    for _ in range(100):
        words, include = [], rng.sample(sorted(elements.values()), 2)
        source = tei(tree(set(), words))
        assert read(source, include).split() == [w for w, at in words if at <= {*include, None}]


MENOTA = "<me:facs>ht</me:facs>\n<me:dipl>h<ex>ia</ex>rt</me:dipl> <me:norm>hjart</me:norm>"


@pytest.mark.parametrize(
    ("body", "readings"),
    [
        (f"<w>{MENOTA}</w>", "ht hiart hjart"),
        (f"<w>\n<choice>{MENOTA}</choice>\n</w>", "ht hiart hjart"),
        ("<w><me:facs>a</me:facs><me:dipl>b</me:dipl><me:norm/></w>", "a b b"),
        ("<choice><reg>love</reg><orig>loue</orig></choice>", "loue loue love"),
        ("<sic>teh</sic><corr>the</corr>", "teh the the"),
        ('<abbr expan="With">Wt</abbr>', "Wt With With"),
        ("<abbr>L.<expan><ex>Lucius</ex></expan></abbr>", "L. Lucius Lucius"),
        ("<expan>hi<am>~</am><ex>m</ex></expan>", "hi~ him him"),
    ],
)
def test_one_level_is_read(body, readings):
    levels = ("facsimile", "diplomatic", "normalized")
    assert [read(tei(body), level=level) for level in levels] == readings.split()
    assert xml_text(tei(body)).has_levels


def test_remarks_on_a_missing_level_and_on_text_kept_elsewhere():
    assert "its facsimile level" in xml_text(tei("<w><me:facs>a</me:facs></w>")).notes[0]
    assert "“Two.xml”" in xml_text(tei('one<xi:include href="Two.xml"/>')).notes[0]
    found = xml_text(tei("one", '<xi:include href="signs.xml"/>'))
    assert (found.notes, found.has_levels) == ((), False)


@pytest.mark.parametrize(
    ("source", "date"),
    [
        ("<imprint><date>[1590]</date></imprint>", "1590"),
        ('<origDate notBefore="0975" notAfter="1025">s. x/xi</origDate>', "975 to 1025"),
        ('<imprint><date>1904</date></imprint><origDate when="-0044-03-15"/>', "-44"),
        ("<origDate>late</origDate>", "late"),
        ("", None),
    ],
)
def test_the_header(source, date):
    header = (
        "<fileDesc><titleStmt><title>Series</title><title type='main'>The <hi>M</hi>ill</title>"
        "<author><forename>Ann</forename><surname>Lee</surname><idno>Q1</idno></author>"
        "</titleStmt><publicationStmt><date>2020</date></publicationStmt>"
        f"<sourceDesc>{source}</sourceDesc></fileDesc>"
    )
    fields = xml_text(tei("a", header)).header
    assert (fields["title"], fields["author"], fields.get("date")) == ("The Mill", "Ann Lee", date)
    assert not xml_text(f"<teiCorpus>{tei('a', header)}</teiCorpus>").header


def test_markup_in_a_header_leaves_its_words_whole():
    names = (
        "<title>A <persName>Lee</persName>'s<note>x</note></title><author>M<hi>c</hi>Kay</author>"
    )
    found = xml_text(tei("a", f"<fileDesc><titleStmt>{names}</titleStmt></fileDesc>"))
    assert found.header == {"title": "A Lee's", "author": "McKay"}


def test_a_collection_read_as_one_text_is_pointed_out():
    assert "2 TEI documents" in xml_text(f"<teiCorpus>{tei('a')}{tei('b')}</teiCorpus>").notes[0]
    assert not xml_text(f"<teiCorpus>{tei('a')}</teiCorpus>").notes
