"""Short documents, apart from the rest."""

import numpy as np
from Orange.data import DiscreteVariable, Table

from ..core.phrases import listed
from ..core.threshold.verdict import depleted_classes
from .building import annotated, role_of
from .documents import categories

_MOST_CLASSES = 30


def mark_short(data: Table, short: np.ndarray) -> Table:
    variable = DiscreteVariable("Too short", ("No", "Yes"))
    return annotated(data, [(variable, short.astype(float))])


def bias_warning(data: Table, short: np.ndarray) -> str:
    """Names the classes that a cut mostly removes, if it leaves anything at all."""
    if short.all():
        return ""
    for variable in categories(data):
        is_class = variable in data.domain.class_vars
        few_values = len(variable.values) <= min(_MOST_CLASSES, len(data) / 3)
        if role_of(variable) or not (is_class or few_values):
            continue
        if lost := depleted_classes(data.get_column(variable), variable.values, short):
            return (
                f"The cut removes most of these groups in {variable.name}, which can bias "
                f"the study: {listed(lost, quoted=False)}."
            )
    return ""
