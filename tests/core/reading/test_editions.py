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


def words(text):
    return list(map("".join, words_of(text)))


def test_the_homilies_match_their_plain_text(corpora):
    matching = total = 0
    files = load_folder(corpora / "editions" / "homilies").files
    for path, text in zip(files.paths, files.texts, strict=True):
        plain = (corpora / "editions" / "homilies-plain" / path).with_suffix(".txt")
        ours = words(text.translate(str.maketrans(REGULARIZED)))
        theirs = words(re.sub(r"(?m)^[\d.]+\w?:", "", plain.read_text("utf-8")))
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        matching += sum(block.size for block in blocks)
        total += max(len(ours), len(theirs))
    # Most of the rest are words that the plain text cuts short at a scribe's correction.
    assert (matching, total) == (9590, 9600)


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
        assert sum(word in ("und", "nicht", "von", "das") for word in found) < 15


@pytest.mark.parametrize(
    ("name", "expected"),
    [("federalist", "author"), ("latin", "author"), ("old-english-poems", "collection")]
    + [("historical-english", "period")],
)
def test_the_class_of_a_corpus(corpora, name, expected):
    assert read_folder(corpora / name).domain.class_var.name == expected
