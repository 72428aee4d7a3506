"""How a table carries its documents' lengths, and a threshold for them.

Both sit on one meta column, in its values and its attributes, so they survive row and
column selection and saving.
"""

from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable

from ..core.errors import InputError
from ..core.matrices import dense
from .building import ROLE, labelled, meta_columns, rebuilt, role_of, unlabelled
from .numbers import is_plain_number, read_numbers
from .scales import is_frequency

LENGTH = "Length"
DEFAULT_UNIT = "counts"

_ROLE = "length"


class UpstreamThreshold(NamedTuple):
    length: float | None  # None: the method found that no length is enough
    method: str


def as_length(variable: Variable, unit: str) -> Variable:
    return labelled(variable, **{ROLE: _ROLE, "unit": unit})


def is_length(variable: Variable) -> bool:
    return role_of(variable) == _ROLE


def without_length_labels(variable: Variable) -> Variable:
    return unlabelled(variable, ROLE, "unit", "threshold", "threshold-by")


def unit_of(variable: Variable) -> str:
    return str(variable.attributes.get("unit", DEFAULT_UNIT))


def length_candidates(data: Table) -> list[Variable]:
    """Numeric columns, metas first, without those known to be frequencies."""
    domain = data.domain
    return [
        variable
        for variable in (*domain.metas, *domain.attributes)
        if is_plain_number(variable) and not is_frequency(variable)
    ]


def find_length(data: Table, name: str | None) -> Variable | None:
    """The column named by the user, marked by us, or called Length."""
    candidates = length_candidates(data)
    found = [] if name else [variable for variable in candidates if is_length(variable)]
    found = found or [v for v in candidates if v.name == (name or LENGTH)]
    if name and not found:
        raise InputError(f"The table has no numeric column called “{name}”.")
    if len(found) > 1:
        raise InputError("The table has several length columns. Choose one of them.")
    return found[0] if found else None


def read_lengths(data: Table, variable: Variable) -> np.ndarray:
    lengths = dense(read_numbers(data, [variable]))[:, 0]
    if not (lengths >= 0).all():
        raise InputError(
            f"“{variable.name}” has missing or negative values, so it cannot give the "
            "lengths. Remove those rows, or choose another length column."
        )
    return lengths


def with_threshold(data: Table, threshold: UpstreamThreshold) -> Table:
    def stamped(variable: Variable) -> Variable:
        copy = unlabelled(variable, "threshold")
        if threshold.length is not None:
            copy.attributes["threshold"] = float(threshold.length)
        return labelled(copy, **{"threshold-by": threshold.method})

    metas = [(stamped(v) if is_length(v) else v, c) for v, c in meta_columns(data)]
    return rebuilt(data, metas=metas)


def upstream_threshold(length: Variable) -> UpstreamThreshold | None:
    if "threshold-by" not in length.attributes:
        return None
    value = length.attributes.get("threshold")
    method = str(length.attributes["threshold-by"])
    return UpstreamThreshold(None if value is None else float(value), method)
