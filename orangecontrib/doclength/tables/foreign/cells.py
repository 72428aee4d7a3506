"""Columns of numbers that File typed as text, for a separator, a dash or a percent sign."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable

from ...core.phrases import listed
from ..documents import read_texts
from .answers import OpenQuestion

_GROUPED = re.compile(r"[1-9]\d{0,2}([,'’ \u00a0\u202f\u2009])\d{3}(?:\1\d{3})*", re.ASCII)
_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?[ \u00a0]?%?", re.ASCII)
_DASHES = frozenset("-‐‑‒–—−")
_SAMPLED = 200


class Written(NamedTuple):
    columns: dict[str, np.ndarray]
    notes: list[str]


def _is_number(cell: str) -> bool:
    return cell in _DASHES or bool(_DECIMAL.fullmatch(cell) or _GROUPED.fullmatch(cell))


def written_numbers(data: Table, variables: Sequence[Variable]) -> Written:
    """Those of the text columns that hold numbers, and not names or labels."""
    sample = data[:_SAMPLED]
    columns = {v.name: read_texts(data, v) for v in variables if _mostly_numbers(sample, v)}
    # Only a user would type plain numbers as text.
    columns = {name: cells for name, cells in columns.items() if not "".join(cells).isdecimal()}
    for name, cells in columns.items():
        if odd := next((cell for cell in cells if cell and not _is_number(cell)), ""):
            cause = f"The column “{name}” holds numbers, and also “{odd[:30]}”."
            remedy = "Mend that cell (headings go in the first row), or tick the column under {}."
            raise OpenQuestion(cause, remedy, "not_counts")
    distinct = {cell for cells in columns.values() for cell in cells if cell}
    # One cell such as 0,5 shows what the comma means in the whole table.
    has_decimal_commas = any("," in cell and not _GROUPED.fullmatch(cell) for cell in distinct)
    number_of = {cell: _number(cell, has_decimal_commas) for cell in distinct}
    notes = []
    if dashed := [name for name, cells in columns.items() if _DASHES & set(cells)]:
        notes.append(f"A dash is read as 0, in {listed(dashed)}.")
    if not has_decimal_commas and any(map(_GROUPED.fullmatch, distinct)):
        notes.append("Numbers such as 1,000 are read as thousands.")
    numbers = {
        n: np.array([number_of.get(c, np.nan) for c in cells]) for n, cells in columns.items()
    }
    return Written(numbers, notes)


def _mostly_numbers(sample: Table, variable: Variable) -> bool:
    cells = [cell for cell in read_texts(sample, variable) if cell]
    return 2 * sum(len(cell) < 30 and _is_number(cell) for cell in cells) > len(cells)


def _number(cell: str, has_decimal_commas: bool) -> float:
    if has_decimal_commas and cell.count(",") == 1:
        cell = cell.replace(",", ".")
    return float(re.sub(r"[^\d.]", "", cell) or 0)
