"""How a feature says what it holds: a count, or a value normalized in a known way."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Variable

from ...core.errors import InputError
from ...core.scaling.normalization import METHODS, Normalization
from ...core.scaling.residuals import ResidualModel
from .labels import labelled

DIVISOR = "Divisor"

_SCALE = "frequency"
_COUNT = "count"
_WEIGHT = "weight"


def is_word(variable: Variable) -> bool:
    """Whether Bag of Words made the column."""
    return "bow-feature" in variable.attributes


def is_frequency(variable: Variable) -> bool:
    """Whether our widgets or Bag of Words made the column."""
    return is_recorded(variable) or is_word(variable)


def is_recorded(variable: Variable) -> bool:
    """Whether one of our steps has vouched for what the column holds."""
    return _SCALE in variable.attributes


def as_weight(variable: Variable) -> Variable:
    """A copy that says that it leads to no counts."""
    return labelled(variable.copy(), **{_SCALE: _WEIGHT})


def is_weight(variable: Variable) -> bool:
    return variable.attributes.get(_SCALE) == _WEIGHT


def on_scale(variable: Variable, normalization: Normalization | None, column: int) -> Variable:
    """Labels the variable in place; as a count if there is no normalization."""
    variable.attributes |= _scale_labels(normalization, column)
    return variable


def _scale_labels(normalization: Normalization | None, column: int) -> dict[str, object]:
    if normalization is None:
        return {_SCALE: _COUNT}
    labels: dict[str, object] = {_SCALE: normalization.method}
    if normalization.method in ("per", "mean_length"):
        labels["base"] = normalization.base
    elif normalization.method == "pivoted":
        labels |= {"slope": normalization.slope, "pivot": normalization.pivot}
    elif model := normalization.residuals:
        labels |= {key: float(values[column]) for key, values in model._asdict().items()}
    return labels


def read_scale(variables: Sequence[Variable]) -> Normalization | None:
    """The normalization that the columns are labelled with; None for counts."""
    if len(set(map(is_word, variables))) > 1:
        raise InputError(
            "The table mixes words with letter n-grams. Connect Bag of Words to the texts, "
            "or keep one kind with Select Columns."
        )
    scales = {
        (v.attributes.get(_SCALE, _COUNT), *map(v.attributes.get, ("base", "slope", "pivot")))
        for v in variables
    }
    if len(scales) > 1:
        raise InputError("The columns are on different scales. Keep one kind with Select Columns.")
    method, base, slope, pivot = scales.pop() if scales else (_COUNT, 1, 1, 0)
    if method not in METHODS:
        return None
    residuals = None
    if method == "residuals":
        residuals = ResidualModel(
            *(
                np.array([v.attributes.get(key, np.nan) for v in variables], float)
                for key in ResidualModel._fields
            )
        )
    slope = 1 if slope is None else slope
    return Normalization(method, float(base or 1), float(slope), float(pivot or 0), residuals)
