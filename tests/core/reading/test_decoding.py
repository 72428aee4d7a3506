import random
import unicodedata

import pytest

from orangecontrib.doclength import InputError
from orangecontrib.doclength.core.reading.folder import load_folder
from tests.support.folders import tei, write

WESTERN = "Þá cóm of móre under misthleoþum, “sǣ” and ðæt wæs gód cyning.\n".replace("ǣ", "æ") * 8
RUSSIAN = "Старый мельник каждое утро выходил к реке и долго смотрел на воду.\n" * 8


FRENCH = "L'été dernier, le garçon répétait déjà qu'il préférait la rivière à la forêt.\n" * 4


def only(tmp_path, content, name="a.txt", **options):
    return load_folder(write(tmp_path, {name: content}), **options)


@pytest.mark.parametrize(
    ("text", "encoding", "is_guess"),
    [(WESTERN, e, False) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-32")]
    + [(WESTERN, "cp1252", True), (WESTERN, "utf-16-le", True), (FRENCH, "mac-roman", True)]
    + [(RUSSIAN, "cp1251", True)]
    + [("plain\n" * 50_000 + RUSSIAN, e, e == "cp1251") for e in ("cp1251", "utf-8-sig", "utf-16")],
    ids=lambda value: str(value)[:9],
)
def test_encodings_and_line_ends_give_the_same_text(tmp_path, text, encoding, is_guess):
    folder = only(tmp_path, text.replace("\n", "\r\n").encode(encoding))
    assert folder.files.texts[0] == text
    assert bool(folder.guesses) == is_guess


def test_utf_16_with_no_mark_is_never_taken_for_utf_8(tmp_path):
    raw = RUSSIAN.encode("utf-16-be")
    assert only(tmp_path, raw).files.texts in ([RUSSIAN], [])
    assert only(tmp_path, raw, encoding="utf-16-be").files.texts[0] == RUSSIAN


def test_declared_latin_1_is_read_as_browsers_read_it(tmp_path):
    folder = only(tmp_path, "<meta charset='iso-8859-1'>cœur à l’eau".encode("cp1252"), "a.html")
    assert (folder.files.texts[0], folder.guesses) == ("cœur à l’eau", [])


def test_letters_lost_before_saving_are_no_fault_of_the_encoding(tmp_path):
    folder = only(tmp_path, "a\ufffd\n" * 20_000)
    assert (len(folder.files), folder.notes) == (1, [])


def test_a_long_file_is_not_changed_where_it_is_cut_into_pieces(tmp_path):
    pieces = random.Random(0).choices(["e\u0301", "𐌰", "\r\n", "\r", " ", "&eth;"], k=300_000)
    expected = "".join(pieces).replace("\r\n", "\n").replace("\r", "\n")
    expected = expected.replace("e\u0301", "é").replace("&eth;", "ð")
    assert only(tmp_path, "".join(pieces)).files.texts[0] == expected


@pytest.mark.parametrize(
    ("name", "declaration"),
    [("a.xml", '<?xml version="1.0" encoding="{}"?>'), ("a.html", '<meta charset="{}">')],
)
def test_a_declared_encoding_is_no_guess(tmp_path, name, declaration):
    folder = only(tmp_path, f"{declaration}<p>ħobż</p>".format("ISO-8859-3").encode("latin3"), name)
    assert (folder.files.texts[0], folder.guesses) == ("ħobż", [])


def test_a_guess_shows_words_that_depend_on_it(tmp_path):
    folder = only(tmp_path, ("plain “words” " * 9 + "and a café.\n").encode("cp1252"))
    (guess,) = folder.guesses
    assert guess.words[0] == folder.files.texts[0].split()[-1]


def test_a_named_encoding_spares_unicode_and_reaches_the_sheet(tmp_path):
    files = {
        "a.txt": unicodedata.normalize("NFD", WESTERN),
        "b.txt": "é".encode("cp850"),
        "index.csv": "file,by\na,Zoë\nb,Åse".encode("cp850"),
    }
    folder = load_folder(write(tmp_path, files), encoding="cp850")
    assert folder.files.texts == [WESTERN, "é"]
    assert (folder.metadata, folder.guesses) == ({"by": {0: "Zoë", 1: "Åse"}}, [])
    with pytest.raises(InputError, match="not the name of an encoding"):
        load_folder(tmp_path, encoding="western")


def test_a_named_encoding_survives_a_bad_byte_but_not_a_wrong_name(tmp_path):
    files = {"a.txt": WESTERN.encode() + b"it\x92s", "b.txt": RUSSIAN.encode("cp1251")}
    assert len(load_folder(write(tmp_path, files)).guesses) == 2
    folder = load_folder(tmp_path, encoding="utf-8")
    assert folder.files.texts == [WESTERN + "it\ufffds"]
    assert folder.notes == [("a.txt", "1 letter could not be read as utf-8, in “it\ufffds”.")]
    assert "not in utf-8" in folder.left_out[0].message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", r"{\rtf1\ansi words\par}", "RTF"),
        ("a.txt", "%PDF-1.4", "PDF"),
        ("a.txt", bytes(range(256)), "not a text file"),
        ("a.docx", "words", "not a Word file"),
        ("a.docx", "PK\x03\x04", "cannot be opened"),
        ("a.xml", tei("<note>a</note>"), "no text but for notes"),
    ],
)
def test_a_file_that_is_not_what_its_name_says(tmp_path, name, content, cause):
    assert cause in only(tmp_path, content, name).left_out[0].message


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("&thorn;&#230;t &yogh;e &c; &not R&D; &amp;eth;", "þæt ȝe &c; &not R&D; &eth;"),
        (tei("<p>work</p>"), "work"),
        ("<!DOCTYPE html><title>t</title><p>work", "work"),
        ("one\0two" + "." * 900, "one two" + "." * 900),
        ("þe end\0\0\0", "þe end"),
        ("<T>eike heed", "<T>eike heed"),
    ],
)
def test_markup_in_a_plain_file(tmp_path, content, text):
    assert only(tmp_path, content).files.texts[0] == text
