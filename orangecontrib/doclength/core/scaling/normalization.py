"""Ways to take length out of counts, and to work the counts back."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from ..errors import InputError, require_choice
from ..matrices import (
    Matrix,
    as_matrix,
    checked_lengths,
    divide_rows,
    each_row,
    each_value,
    row_norms,
)
from ..phrases import counted
from ..progress import Progress, no_progress
from .residuals import ResidualModel

Method = Literal["probability", "cosine", "per", "mean_length", "hellinger", "pivoted", "residuals"]
METHODS: tuple[Method, ...] = get_args(Method)
# Their divisor depends on the columns present, so the length cannot stand in for it.
DIVIDED_BY_NORM = ("cosine", "pivoted", "residuals")
DEFAULT_BASE = 1000.0
DEFAULT_SLOPE = 0.75


@dataclass(frozen=True, eq=False)
class Normalization:
    """A method with the corpus statistics that it needs, frozen for new documents."""

    method: Method
    base: float = 1.0
    slope: float = 1.0
    pivot: float = 0.0
    residuals: ResidualModel | None = None

    @classmethod
    def fit(
        cls,
        counts: Matrix,
        lengths: np.ndarray,
        method: Method,
        base: float | None = None,
        slope: float | None = None,
        progress: Progress = no_progress,
    ) -> "Normalization":
        check_method(method, base, slope)
        if method == "per":
            return cls(method, base=float(base or DEFAULT_BASE))
        if method == "mean_length":
            return cls(method, base=_mean_above_zero(lengths))
        if method == "pivoted":
            slope = DEFAULT_SLOPE if slope is None else float(slope)
            return cls(method, slope=slope, pivot=_mean_above_zero(row_norms(counts)))
        if method == "residuals":
            return cls(method, residuals=ResidualModel.fit(counts, lengths, progress))
        return cls(method)

    def apply(
        self, counts: Matrix, lengths: np.ndarray, progress: Progress = no_progress
    ) -> tuple[Matrix, np.ndarray]:
        """The normalized rows and each one's divisor. Empty rows stay zero."""
        if self.residuals is not None:
            return self.residuals.apply(counts, lengths, progress)
        if self.method in DIVIDED_BY_NORM:
            divisors = (1 - self.slope) * self.pivot + self.slope * row_norms(counts)
        else:
            divisors = lengths / self.base
        values = divide_rows(counts, divisors)
        if self.method == "hellinger":
            values = each_value(values, np.sqrt)
        return values, divisors

    def is_empty(self, lengths: np.ndarray, divisors: np.ndarray) -> np.ndarray:
        """The rows that have no place among the others."""
        return (lengths == 0) | ((divisors == 0) & (self.residuals is None))

    def restore(
        self,
        values: Matrix,
        lengths: np.ndarray,
        divisors: np.ndarray,
        progress: Progress = no_progress,
    ) -> Matrix:
        """Undoes `apply`, up to rounding. Only DIVIDED_BY_NORM reads `divisors`."""
        if self.residuals is not None:
            return self.residuals.restore(values, lengths, divisors, progress)
        if self.method not in DIVIDED_BY_NORM:
            divisors = lengths / self.base
        if self.method == "hellinger":
            values = each_value(values, np.square)
        return each_row(values, np.multiply, divisors)


def check_method(method: Method, base: float | None, slope: float | None) -> None:
    require_choice("method", method, METHODS)
    if base is not None and not (method == "per" and 0 < base < np.inf):
        raise InputError("base is a number above zero, for the method 'per' only.")
    if slope is not None and not (method == "pivoted" and 0 <= slope <= 1):
        raise InputError("slope is from 0 to 1, for the method 'pivoted' only.")


def _mean_above_zero(values: np.ndarray) -> float:
    return float(values[values > 0].mean()) if values.any() else 1.0


def normalize(
    matrix: Any,
    method: Method = "probability",
    *,
    lengths: Any = None,
    base: float | None = None,
    slope: float | None = None,
) -> Matrix:
    """Normalize the rows of a count matrix. Sparse stays sparse, except in residuals.

    matrix: a row of counts for each document, dense or sparse.
    method: "probability" divides by the length and "cosine" by the Euclidean norm; the
        others are in docs/methods/normalizing.md.
    lengths: the row sums unless given; give them when columns were dropped.
    base: for "per", what the rates are per; 1,000 by default.
    slope: for "pivoted", from 0 (no change) to 1 (cosine); 0.75 by default.
    """
    counts = as_matrix(matrix)
    lengths = checked_lengths(counts, lengths, whole=method == "residuals")
    normalization = Normalization.fit(counts, lengths, method, base, slope)
    values, divisors = normalization.apply(counts, lengths)
    if empty := int(normalization.is_empty(lengths, divisors).sum()):
        warnings.warn(
            f"{counted(empty, 'empty document')} left as zeros. Drop such rows before clustering.",
            stacklevel=2,
        )
    return values
