"""How a feature says what it holds: a count, or a value normalized in a known way.

The label is in the variable's attributes, which Orange saves with the table.
"""

from collections.abc import Sequence

import numpy as np
from Orange.data import Variable

from ..core.errors import InputError
from ..core.scaling.normalization import METHODS, Normalization
from ..core.scaling.residuals import ResidualModel

SCALE = "frequency"
COUNT = "count"
DIVISOR = "Divisor"


def is_word(variable: Variable) -> bool:
    """Whether Bag of Words made the column."""
    return "bow-feature" in variable.attributes


def is_frequency(variable: Variable) -> bool:
    """Whether our widgets or Bag of Words made the column."""
    return SCALE in variable.attributes or is_word(variable)


def scale_labels(normalization: Normalization, column: int) -> dict[str, object]:
    labels: dict[str, object] = {SCALE: normalization.method}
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
        (v.attributes.get(SCALE, COUNT), *map(v.attributes.get, ("base", "slope", "pivot")))
        for v in variables
    }
    if len(scales) > 1:
        raise InputError("The columns are on different scales. Keep one kind with Select Columns.")
    method, base, slope, pivot = scales.pop() if scales else (COUNT, 1, 1, 0)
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
