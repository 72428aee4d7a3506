"""Columns of counts that File typed as text, for a thousands separator or a dash."""

import re
from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable

from ..documents import read_texts
from .answers import OpenQuestion

_WHOLE = re.compile(r"\d+|\d{1,3}([,'’ \u00a0\u202f\u2009])\d{3}(?:\1\d{3})*", re.ASCII)
_DASHES = frozenset("-‐‑‒–—−")
_SAMPLED = 200


class Written(NamedTuple):
    numbers: np.ndarray
    has_dashes: bool


def _is_number(cell: str) -> bool:
    return cell in _DASHES or _WHOLE.fullmatch(cell) is not None


def written_counts(data: Table, variable: Variable) -> Written | None:
    """The column's numbers; None if it holds names or labels."""
    sample = [cell for cell in read_texts(data[:_SAMPLED], variable) if cell]
    if 2 * sum(map(_is_number, sample)) <= len(sample):
        return None
    cells = read_texts(data, variable)
    distinct = set(cells) - {""}
    if all(cell.isdecimal() for cell in distinct):
        return None  # only a user would type plain numbers as text
    if odd := sorted(cell for cell in distinct if not _is_number(cell)):
        raise OpenQuestion(
            f"The column “{variable.name}” holds numbers, and also “{odd[0][:30]}”.",
            "Mend that cell, or tick the column under {}.",
            "not_counts",
        )
    number_of = {cell: float(re.sub(r"\D", "", cell) or 0) for cell in distinct}
    numbers = np.array([number_of.get(cell, np.nan) for cell in cells])
    return Written(numbers, bool(distinct & _DASHES))
