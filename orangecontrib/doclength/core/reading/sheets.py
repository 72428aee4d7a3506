"""A CSV file or a spreadsheet as grids of strings."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import openpyxl
import xlrd
from openpyxl.utils.cell import range_boundaries

from ..errors import InputError, LimitError
from ..limits import MAX_METADATA_CELLS
from .archives import checked_archive

DELIMITED_SUFFIXES = (".csv", ".tsv")
SHEET_SUFFIXES = (*DELIMITED_SUFFIXES, ".xlsx", ".xls")

Grid = list[list[str]]
# The first row, the row after the last, and the same for columns.
_Area = tuple[int, int, int, int]

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=\"([A-Z]+\d+:[A-Z]+\d+)\"")


class StoredNumber(str):
    """A cell that a spreadsheet holds as a number, so that its point cannot mean thousands."""


def delimited_grids(text: str) -> Iterator[Grid]:
    """One for each likely delimiter."""
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield _grid(rows)
        except csv.Error as error:
            raise InputError(f"Line {rows.line_num} is broken: {error}.") from None


def spreadsheet_grids(raw: bytes) -> list[Grid]:
    """One for each worksheet."""
    try:
        return list(_xlsx_grids(raw) if raw.startswith(b"PK") else _xls_grids(raw))
    except (LimitError, MemoryError):
        raise
    except Exception as error:  # the two libraries share no class of errors
        raise InputError(f"It cannot be opened as a spreadsheet: {error}.") from None


def _xlsx_grids(raw: bytes) -> Iterator[Grid]:
    book = openpyxl.load_workbook(checked_archive(raw), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs declare a wrong size
        # openpyxl tells of merged cells only in a mode that has no bound on memory.
        with sheet._get_source() as source:
            bounds = [range_boundaries(cells.decode()) for cells in _MERGED.findall(source.read())]
        merged = [(top - 1, bottom, left - 1, right) for left, top, right, bottom in bounds]
        yield _grid(sheet.iter_rows(values_only=True), merged)


def _xls_grids(raw: bytes) -> Iterator[Grid]:
    book = xlrd.open_workbook(file_contents=raw, formatting_info=True, logfile=io.StringIO())

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    for sheet in book.sheets():
        yield _grid((map(value, row) for row in sheet.get_rows()), sheet.merged_cells)


def _grid(rows: Iterable[Iterable[object]], merged: Iterable[_Area] = ()) -> Grid:
    grid: Grid = []
    width = filled = 0
    for row in rows:
        cells = [_cell(value) for value in row]
        grid.append(cells if any(cells) else [])
        width, filled = max(width, len(grid[-1])), filled + bool(grid[-1])
        if width * filled > MAX_METADATA_CELLS:
            raise LimitError(f"It has over {MAX_METADATA_CELLS:,} cells.")
    for top, bottom, left, right in merged:
        if top < len(grid) and left < len(grid[top]):
            right = min(right, width)
            for cells in filter(None, grid[top:bottom]):
                cells += [""] * (right - len(cells))
                cells[left:right] = [grid[top][left]] * (right - left)
    return list(filter(None, grid))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return StoredNumber(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else " ".join(str(value).replace("\0", "").split())
