"""Real editions, against what their projects or a second reader make of them."""

import re
from difflib import SequenceMatcher
from xml.etree import ElementTree

import pytest

from orangecontrib.doclength import read_folder
from orangecontrib.doclength.core.reading.folder import load_folder
from orangecontrib.doclength.core.reading.parts import select
from tests.support.reference import words_of

REGULARIZED = {"\uf127": "s", "ƿ": "w", "Ƿ": "w", "⁊": "and", "⹒": "and", "ẏ": "y", "Ẏ": "y"}
REGULARIZED["ę"] = "æ"


def words(text):
    return list(map("".join, words_of(text)))


def test_the_homilies_match_their_plain_text(corpora):
    differences = []
    files = load_folder(corpora / "editions" / "homilies").files
    for path, text in zip(files.paths, files.texts, strict=True):
        plain = (corpora / "editions" / "homilies-plain" / path).with_suffix(".txt")
        ours = words(text.translate(str.maketrans(REGULARIZED)))
        theirs = words(re.sub(r"(?m)^[\d.]+\w?:", "", plain.read_text("utf-8")))
        assert len(ours) > 1000
        for kind, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
            if kind != "equal":
                differences.append((" ".join(ours[a:b]), " ".join(theirs[c:d])))
    # In Latin passages, the plain text has et for ⁊ and u for v, which no rule on letters can say.
    latin = [("and", "et"), ("and", "et"), ("evangelivm", "euangelium")]
    assert differences[:2] + differences[4:5] == latin
    # In the six others, it has lost the letters that follow a scribe's deletion within a word.
    lost = [(len(ours), len(theirs)) for ours, theirs in differences[2:4] + differences[5:]]
    assert lost == [(5, 3), (5, 4), (10, 6), (14, 8), (4, 0), (13, 6)]


def test_the_faerie_queene_reads_like_its_plain_excerpt(corpora):
    files = load_folder(corpora / "tei", selection=select(["arguments"], [], "diplomatic")).files
    plain = (corpora / "historical-english" / "faerie-queene.txt").read_text("utf-8")
    opening = " ".join(words(files.texts[0][:60_000]))
    # The plain excerpt has no headings.
    assert " ".join(words(plain)) in opening.replace(" canto i ", " ").replace(" cant ii ", " ")
    assert files.headers[0]["date"] == "1590"


def test_a_play_is_its_speeches(corpora):
    (path,) = (corpora / "editions" / "drama").iterdir()
    body = ElementTree.parse(path).find(".//{*}body")
    for name in ("head", "speaker", "stage", "lb"):
        for element in body.findall(f".//{{*}}{name}"):
            element[:], element.text = [], " "
    spoken = "".join(body.itertext())
    assert words(load_folder(path.parent).files.texts[0]) == words(spoken)


def test_the_editors_german_is_left_out_of_middle_english(corpora):
    for text in load_folder(corpora / "editions" / "middle-english").files.texts:
        found = words(text)
        assert len(found) > 20_000
        assert not {"und", "nicht", "das", "ist", "furnivall"} & set(found)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("federalist", "author"), ("latin", "author"), ("old-english-poems", "collection")]
    + [("historical-english", "period")],
)
def test_the_class_of_a_corpus(corpora, name, expected):
    assert read_folder(corpora / name).domain.class_var.name == expected
