import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from orangecontrib.doclength import read_folder
from orangecontrib.doclength.core import limits
from orangecontrib.doclength.core.reading.folder import load_folder
from tests.support.folders import column, write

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


def workbook(rows, merged=(), change=(b"", b"")):
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(*change))
    return changed.getvalue()


def test_merged_cells_stored_numbers_errors_and_a_wrong_size(tmp_path):
    rows = [["My texts"], [], ["file", "hand", "rate", "place"], ["a", "X", 1.125, "York"]]
    rows += [["b", None, 2.375, "#N/A"], ["c", "Y", "#REF!", "Ely"]]
    sheet = workbook(rows, ["A1:D1", "B4:B5"], (b'ref="A1:D6"', b'ref="A1"'))
    assert b'<dimension ref="A1"' in sheet
    table = read_folder(write(tmp_path, TEXTS | {"index.xlsx": sheet}))
    assert column(table, "hand") == ["X", "X", "Y"]
    assert table.get_column("place").tolist() == ["York", "", "Ely"]
    np.testing.assert_equal(table.get_column("rate"), [1.125, 2.375, np.nan])


def test_the_old_excel_format(tmp_path):
    sheet = (Path(__file__).parent / "old-excel.xls").read_bytes()
    table = read_folder(write(tmp_path, TEXTS | {"index.xls": sheet}))
    assert column(table, "hand") == ["X", "X", "Y"]
    assert column(table, "sent") == ["1950-01-02", "1951-03-04", "1952-05-06"]
    np.testing.assert_equal(table.get_column("year"), [1400, np.nan, 1500])


def test_a_spreadsheet_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MARKUP_FILE_BYTES", 100)
    folder = load_folder(write(tmp_path, TEXTS | {"index.xlsx": workbook([["a"]])}))
    assert "Unpacked" in folder.left_out[0].message
