"""A table of counts as a normalized table."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table
from Orange.preprocess import Preprocess

from ..core.errors import InputError
from ..core.phrases import counted
from ..core.progress import Progress, no_progress, stage
from ..core.scaling.normalization import DIVIDED_BY_NORM, Method, Normalization, check_method
from .building import annotated, as_output, rebuilt, take_rows
from .computed import EXTRA, ComputedColumn, Normalizing
from .frequencies import Frequencies, script_frequencies
from .methods import with_step
from .model.scales import DIVISOR, is_word, on_scale
from .notes import warn_of

_HOW: dict[str, str] = {
    "probability": "dividing each count by its document's length",
    "cosine": "dividing each row by its Euclidean norm",
    "per": "expressing each count per {base:,.0f}",
    "mean_length": "scaling each row to the mean length of {base:,.0f}",
    "hellinger": "taking the square root of each proportion (Hellinger)",
    "pivoted": (
        "dividing each row by its pivoted norm (Singhal, Buckley and Mitra 1996) with slope "
        "{slope:g}"
    ),
    "residuals": (
        "taking residuals: each proportion's distance from the corpus mean, in units of the "
        "deviation expected at the document's length, damped by asinh and weighted by the "
        "column's reliability, with rows scaled to unit norm"
    ),
}


class Normalized(NamedTuple):
    table: Table
    empty: np.ndarray  # a mask of the input's rows that were left out
    warnings: list[str]


def normalize_table(
    source: Frequencies,
    method: Method,
    base: float | None = None,
    slope: float | None = None,
    progress: Progress = no_progress,
) -> Normalized:
    source.require_usable()
    if source.normalization:
        table, empty = take_rows(source.table, source.lengths > 0), source.lengths == 0
        name = source.normalization.method.replace("_", " ")
        warnings = [f"The table is already normalized ({name}), so it is passed on as it is."]
    else:
        table, empty = _normalized(source, method, base, slope, progress)
        warnings = []
    if empty.any():
        names = source.names.listed(np.flatnonzero(empty))
        warnings.append(f"Left out, with nothing to normalize: {names}.")
    return Normalized(table, empty, warnings)


def _normalized(
    source: Frequencies, method: Method, base: float | None, slope: float | None, progress: Progress
) -> tuple[Table, np.ndarray]:
    counts = source.counts()
    fitted = Normalization.fit(counts, source.lengths, method, base, slope, stage(progress, 0, 0.4))
    values, divisors = fitted.apply(counts, source.lengths, stage(progress, 0.4, 0.8))
    empty = fitted.is_empty(source.lengths, divisors)
    if empty.all():
        raise InputError("Every document is empty, so there is nothing to normalize.")
    # Topic Modelling takes the columns of Bag of Words only if they are sparse.
    if not (sp.issparse(values) and is_word(source.variables[0])):
        values = as_output(values)
    progress(0.9)
    recipe = Normalizing(source.variables, source.length, fitted)
    variables, is_sparse = [], sp.issparse(values)
    for column, count in enumerate(source.variables):
        # A new variable: counts have no decimals, which would save 0.0001 as 0.
        variable = ContinuousVariable(
            count.name, compute_value=ComputedColumn(recipe, column), sparse=is_sparse
        )
        variable.attributes = {k: v for k, v in count.attributes.items() if k != "hidden"}
        variables.append(on_scale(variable, fitted, column))
    table = rebuilt(source.table, features=(variables, values))
    if method in DIVIDED_BY_NORM:
        divisor = ContinuousVariable(DIVISOR, compute_value=ComputedColumn(recipe, EXTRA))
        table = annotated(table, [(divisor, divisors)])
    sentence = f"We normalized the counts by {_HOW[method].format(**vars(fitted))}"
    if empty.any():
        sentence += f", leaving out {counted(int(empty.sum()), 'empty document')}"
    table = with_step(
        take_rows(table, ~empty),
        f"{sentence}.",
        after=source.table,
        cites=["singhal"] if method == "pivoted" else [],
    )
    return table, empty


class LengthNormalizer(Preprocess):
    """Counts to normalized values, without the empty documents.

    method, base, slope: as in `normalize`.
    length: the column of lengths, if not the recorded one.
    """

    def __init__(
        self,
        method: Method = "probability",
        *,
        base: float | None = None,
        slope: float | None = None,
        length: str | None = None,
    ) -> None:
        check_method(method, base, slope)
        self.method, self.base, self.slope, self.length = method, base, slope, length

    def __call__(self, data: Table) -> Table:
        source = script_frequencies(data, self.length)
        result = normalize_table(source, self.method, self.base, self.slope)
        warn_of(result.warnings)
        return result.table
