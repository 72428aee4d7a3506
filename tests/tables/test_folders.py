import unicodedata

import numpy as np
import openpyxl
import pytest

from orangecontrib.doclength import InputError, read_folder
from orangecontrib.doclength.core.reading import folder as folder_module
from orangecontrib.doclength.core.reading.folder import load_folder

WESTERN = "Þá cóm of móre under misthleoþum, “sǣ” and ðæt wæs gód cyning.\n".replace("ǣ", "æ") * 8
RUSSIAN = "Старый мельник каждое утро выходил к реке и долго смотрел на воду.\n" * 8


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def column(table, name):
    return [str(row[name]) for row in table]


def test_subfolders_formats_and_files_left_out(tmp_path):
    files = {
        "b/Two.TXT": "two",
        "a/one.xml": "<p>one</p>",
        "a/x/three.HTML": "<p>three",
        "z.txt": "z",
    }
    ignored = {".hidden.txt": "x", "Thumbs.db": "x", "__MACOSX/b.txt": "x", ".git/c.txt": "x"}
    bad = {"bad.xml": "<p>", "c.docx": "x", "d.png": "x", "e.txt": " ", "f.txt": bytes(range(256))}
    with pytest.warns(UserWarning) as warned:
        table = read_folder(write(tmp_path, files | ignored | bad))
    assert column(table, "name") == ["one", "three", "Two", "z"]
    assert column(table, "content") == ["one", "three", "two", "z"]
    assert column(table, "category") == ["a", "a/x", "b", "?"]
    assert table.domain.class_var.name == "category"
    messages = [str(warning.message) for warning in warned]
    assert [message.split()[0] for message in messages] == sorted(bad)
    assert "Import Documents" in messages[1]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WESTERN, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")]
    + [(RUSSIAN, "cp1251"), (RUSSIAN, "utf-16-be"), ("plain " * 50_000 + WESTERN, "cp1252")],
    ids=lambda value: value[:9],
)
def test_encodings_and_line_ends_give_the_same_text(tmp_path, text, encoding):
    write(tmp_path, {"a.txt": text.replace("\n", "\r\n").encode(encoding)})
    assert load_folder(tmp_path).files[0].text == text


def test_decomposed_text_and_a_named_encoding(tmp_path):
    write(tmp_path, {"a.txt": unicodedata.normalize("NFD", WESTERN), "b.txt": "é".encode("cp850")})
    folder = load_folder(tmp_path, encoding="utf-8")
    assert [file.text for file in folder.files] == [WESTERN]
    assert "not in utf-8" in folder.left_out[0].message
    assert load_folder(tmp_path, encoding="cp850").files[1].text == "é"
    with pytest.raises(InputError, match="not the name of an encoding"):
        load_folder(tmp_path, encoding="western")


def test_a_code_page_unlike_the_others_is_pointed_out(tmp_path):
    western = WESTERN.encode("cp1252")
    write(tmp_path, {"a.txt": western, "b.txt": western, "c.txt": RUSSIAN.encode("cp1251")})
    assert [remark.path for remark in load_folder(tmp_path).notes] == ["c.txt"]


def test_links_do_not_lead_out_of_the_folder(tmp_path):
    write(tmp_path, {"private.txt": "private", "texts/a.txt": "a"})
    (tmp_path / "texts" / "b.txt").symlink_to(tmp_path / "private.txt")
    (tmp_path / "texts" / "loop").symlink_to(tmp_path / "texts")
    folder = load_folder(tmp_path / "texts")
    assert [file.text for file in folder.files] == ["a"]
    assert [remark.path for remark in folder.left_out] == ["b.txt", "loop"]


def test_limits(tmp_path, monkeypatch):
    write(tmp_path, {"a.txt": "a", "big.xml": "<a/>"})
    with open(tmp_path / "big.xml", "ab") as file:
        file.truncate(300_000_000)
    assert "over the limit" in load_folder(tmp_path).left_out[0].message
    monkeypatch.setattr(folder_module.limits, "MAX_FOLDER_FILES", 1)
    with pytest.raises(InputError, match="subfolder"):
        load_folder(tmp_path)
    with pytest.raises(InputError, match="no folder"):
        load_folder(tmp_path / "missing")


TEXTS = {"a.txt": "aa", "b.txt": "bb", "sub/c.txt": "cc"}


@pytest.mark.parametrize(
    "sheet",
    [
        "file,year,hand\na.txt,1400.5,þ\nb.txt,1500,þ\nsub/c.txt,,y\n",
        "sep=;\r\nMy texts;;\r\n;;\r\nfile;year;hand\r\n"
        "C;#DIV/0!;y\r\nB.TXT; 1\xa0500 ;þ\r\na;1400,5;þ\r\n",
        "hand\tyear\tfile\t\nþ\t1400.5\t.\\a.txt\t\nþ\t1500\tb.txt\t\ny\t?\tsub\\c.txt\t\n".encode(
            "utf-16"
        ),
    ],
)
def test_metadata_joins_however_it_was_saved(tmp_path, sheet):
    table = read_folder(write(tmp_path, TEXTS | {"index.csv": sheet}), class_column="hand")
    np.testing.assert_equal(table.get_column("year"), [1400.5, 1500, np.nan])
    assert column(table, table.domain.class_var) == ["þ", "þ", "y"]


@pytest.mark.parametrize("ending", [".txt", ""])
def test_a_running_number_is_not_taken_for_the_file_name(tmp_path, ending):
    sheet = f"no,file,author\n1,2{ending},B\n2,1{ending},A\n"
    table = read_folder(write(tmp_path, {"1.txt": "a", "2.txt": "b", "index.csv": sheet}))
    assert column(table, "author") == ["A", "B"]


def test_a_spreadsheet_joins_and_clashing_names_are_kept(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "name"], [1, "first"], [2.0, "second"]):
        book.active.append(row)
    book.save(write(tmp_path, {"1.txt": "a", "2.txt": "b"}) / "index.xlsx")
    assert column(read_folder(tmp_path), "name (1)") == ["first", "second"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("file,x\ngone.txt,1\na.txt,2\n", "1 row matched no text: “gone.txt”"),
        ("file,x\na.txt,2\n", "2 texts had no row"),
        ("file,x\na.txt,1\na.txt,2\n", "disagree"),
        ('file,x\na.txt,"1,234"\n', "thousands"),
        ("file,x\na.txt,1400\nb.txt,1500\nc.txt,c.1300\n", "“c.1300” is not a number"),
        ("file,x\na.txt,Smith, J.\nb.txt,Jones\nc.txt,Lee\n", "quotes"),
        ("x,y\n1,2\n", "file names"),
        ("x,y\na,b\nb,a\n", "Two of its columns"),
        (",x,y\ngone.txt,Q,1\na.txt,A,2\n", "“gone.txt”"),
        ("file,x\nother/c.txt,Q\na.txt,A\n", "“other/c.txt”"),
        ("file,x\na.txt,1.1\nb.txt,1.10\n", "1.10"),
    ],
)
def test_doubtful_metadata_is_reported(tmp_path, sheet, cause):
    folder = load_folder(write(tmp_path, TEXTS | {"index.csv": sheet}))
    assert len(folder.files) == 3
    assert cause in " ".join(remark.message for remark in folder.notes + folder.left_out)
