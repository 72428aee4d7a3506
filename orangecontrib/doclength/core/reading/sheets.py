"""A CSV file or a spreadsheet as grids of strings."""

import csv
import datetime
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import openpyxl
import xlrd

from ..errors import InputError, LimitError
from ..limits import MAX_METADATA_CELLS
from .decoding import decode

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")

Grid = list[list[str]]


def grids(path: Path) -> Iterator[Grid]:
    """The ways to read a file: each worksheet, or each likely delimiter."""
    if path.suffix.lower() in (".csv", ".tsv"):
        text, _ = decode(path.read_bytes())
        for delimiter in ",;\t|":
            rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            try:
                yield _grid(rows)
            except csv.Error as error:
                raise InputError(f"Line {rows.line_num} is broken: {error}.") from None
        return
    try:
        yield from [_grid(rows) for rows in _worksheets(path)]
    except (LimitError, MemoryError):
        raise
    except Exception as error:  # the two libraries share no class of errors
        raise InputError(f"It cannot be opened as a spreadsheet: {error}.") from None


def _worksheets(path: Path) -> Iterator[Iterable[Iterable[object]]]:
    raw = path.read_bytes()
    if path.suffix.lower() == ".xls":
        for sheet in xlrd.open_workbook(file_contents=raw).sheets():
            yield map(sheet.row_values, range(sheet.nrows))
    else:
        book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        for sheet in book.worksheets:
            yield sheet.iter_rows(values_only=True)


def _grid(rows: Iterable[Iterable[object]]) -> Grid:
    grid, cells = [], 0
    for row in rows:
        grid.append([_cell(value) for value in row])
        cells += len(grid[-1])
        if cells > MAX_METADATA_CELLS:
            raise LimitError(f"It has over {MAX_METADATA_CELLS:,} cells.")
    return [row for row in grid if any(row)]


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else " ".join(str(value).replace("\0", "").split())
