"""A table of counts as a normalized table."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table

from ..core.errors import InputError
from ..core.progress import Progress, no_progress, stage
from ..core.scaling.normalization import DIVIDED_BY_NORM, Normalization
from .building import annotated, as_output, rebuilt, take_rows
from .computed import EXTRA, ComputedColumn, Normalizing
from .frequencies import Frequencies
from .scales import DIVISOR, scale_labels


class Normalized(NamedTuple):
    table: Table
    empty: np.ndarray  # a mask of the input's rows that were left out
    normalization: Normalization | None  # None: the input was normalized already


def normalize_table(
    source: Frequencies,
    method: str,
    base: float | None = None,
    slope: float | None = None,
    progress: Progress = no_progress,
) -> Normalized:
    source.require_usable()
    if source.is_normalized:
        empty = source.lengths == 0
        return Normalized(take_rows(source.table, ~empty), empty, None)
    source.require_counts_within_lengths()
    counts = source.counts() if method == "residuals" else source.values
    fitted = Normalization.fit(counts, source.lengths, method, base, slope, stage(progress, 0, 0.4))
    values, divisors = fitted.apply(counts, source.lengths, stage(progress, 0.4, 0.8))
    empty = fitted.is_empty(source.lengths, divisors)
    if empty.all():
        raise InputError("Every document is empty, so there is nothing to normalize.")

    values = as_output(values)
    progress(0.9)
    recipe = Normalizing(source.variables, source.length, fitted)
    variables, is_sparse = [], sp.issparse(values)
    for column, count in enumerate(source.variables):
        # A new variable: counts have no decimals, which would save 0.0001 as 0.
        variable = ContinuousVariable(
            count.name, compute_value=ComputedColumn(recipe, column), sparse=is_sparse
        )
        variable.attributes = count.attributes | scale_labels(fitted, column)
        variable.attributes.pop("hidden", None)
        variables.append(variable)
    table = rebuilt(source.table, features=(variables, values))
    if method in DIVIDED_BY_NORM:
        divisor = ContinuousVariable(DIVISOR, compute_value=ComputedColumn(recipe, EXTRA))
        table = annotated(table, [(divisor, divisors)])
    return Normalized(take_rows(table, ~empty), empty, fitted)
