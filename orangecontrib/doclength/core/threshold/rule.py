"""The length below which a document is too short: n = t² p (1 - p) / e²."""

from dataclasses import dataclass
from numbers import Real
from statistics import NormalDist
from typing import Any, Literal, get_args

import numpy as np

from ..errors import InputError, require_choice, require_whole
from ..matrices import Matrix, as_matrix, checked_lengths, dense, most_frequent
from ..progress import Progress, no_progress
from ..scaling.spread import SPREADS, Spread, SpreadName, measure_spreads
from .interval import (
    RUNNERS_UP,
    Interval,
    Jackknife,
    Precision,
    consensus_interval,
    corrected_precision,
    jackknife,
    observed_precision,
)

ToleranceUnit = Literal["sd", "relative", "absolute"]
Consensus = Literal["median", "max"] | float

TOLERANCE_UNITS = get_args(ToleranceUnit)
DEFAULT_VARIABLES = 30

_NAMED_QUANTILES = {"median": 0.5, "max": 1.0}


def sample_size(p: Any, e: Any, t: Any = 1.96) -> Any:
    """The sample that estimates a proportion p to within e, at normal quantile t.

    p: The proportion, from 0 to 1. Each of the three may be an array.
    e: The error allowed, as a proportion.
    t: The normal quantile for the confidence level: 1.96 for 95%.
    """
    p, e, t = (np.asarray(value, float) for value in (p, e, t))
    if not ((p >= 0) & (p <= 1)).all():
        raise InputError("p is a proportion, from 0 to 1.")
    if not ((e > 0).all() and (t > 0).all()):
        raise InputError("e and t must be above zero: no sample is free of error.")
    size = t**2 * p * (1 - p) / e**2
    return size if size.ndim else float(size)


@dataclass(frozen=True, kw_only=True)
class Rule:
    """The choices in the paper's rule. See `estimate_threshold`."""

    confidence: float = 0.95
    tolerance: float = 1.0
    tolerance_unit: ToleranceUnit = "sd"
    variables: int = DEFAULT_VARIABLES
    consensus: Consensus = "median"
    spread: SpreadName = "observed"

    def __post_init__(self) -> None:
        require_choice("tolerance_unit", self.tolerance_unit, TOLERANCE_UNITS)
        require_choice("spread", self.spread, SPREADS)
        if not 0 < self.confidence < 1:
            raise InputError("confidence is a share between 0 and 1, such as 0.95.")
        if not 0 < self.tolerance < np.inf:
            raise InputError("tolerance must be above zero.")
        require_whole("variables", self.variables, 1)
        is_quantile = isinstance(self.consensus, Real) and 0 <= self.quantile <= 1
        if not is_quantile and self.consensus not in _NAMED_QUANTILES:
            raise InputError("consensus is 'median', 'max' or a quantile from 0 to 1.")

    @property
    def t(self) -> float:
        return NormalDist().inv_cdf(0.5 + self.confidence / 2)

    @property
    def quantile(self) -> float:
        if isinstance(self.consensus, str):
            return _NAMED_QUANTILES[self.consensus]
        return self.consensus

    def tolerances(self, spread: Spread) -> np.ndarray:
        units = {
            "sd": spread.deviation,
            "relative": spread.mean,
            "absolute": np.ones_like(spread.mean),
        }
        return self.tolerance * units[self.tolerance_unit]

    def sizes(self, spread: Spread) -> np.ndarray:
        """n for each variable; NaN where a tolerance of zero leaves it undefined."""
        e = self.tolerances(spread)
        sizes = np.full(e.shape, np.nan)
        sizes[e > 0] = sample_size(spread.mean[e > 0].clip(0, 1), e[e > 0], self.t)
        return sizes

    def agree(self, sizes: np.ndarray) -> np.ndarray:
        """The consensus along the last axis; NaN where there is none.

        A constant variable says nothing and is left out. One that varies by no more
        than noise would need an endless text, and ranks above all others.
        """
        voters = (~np.isnan(sizes)).sum(-1, keepdims=True)
        if self.spread == "corrected":
            voters[...] = sizes.shape[-1]
        return _quantile(np.sort(sizes), self.quantile, voters)


def _quantile(ordered: np.ndarray, share: float, size: np.ndarray) -> np.ndarray:
    """A linear quantile of the first `size` values, with NaN for the largest."""
    position = share * np.maximum(size - 1, 0)
    below, above = (
        np.take_along_axis(ordered, nearest(position).astype(int), -1)
        for nearest in (np.floor, np.ceil)
    )
    return (below + (above - below) * (position % 1))[..., 0]


class CountedCorpus:
    """Counts, lengths and their spreads: all that does not depend on the rule."""

    def __init__(self, matrix: Any, lengths: Any = None, progress: Progress = no_progress) -> None:
        self.counts: Matrix = as_matrix(matrix)
        self.lengths = checked_lengths(self.counts, lengths, whole=True)
        self.by_frequency = most_frequent(self.counts)
        if np.count_nonzero(self.lengths) < 2:
            raise InputError(
                "This compares documents, so it needs at least two that are not empty."
            )
        if not len(self.by_frequency):
            raise InputError("Every count is zero. Keep some columns that occur.")
        self.spreads = measure_spreads(self.counts, self.lengths, progress)
        self._jackknife: tuple[object, Jackknife] | None = None

    def spread(self, name: SpreadName, columns: np.ndarray) -> Spread:
        return Spread(*(values[columns] for values in self.spreads[name]))

    def proportions(self, columns: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The documents that are not empty, shortest first, and their proportions."""
        rows = np.argsort(self.lengths, kind="stable")[np.count_nonzero(self.lengths == 0) :]
        return rows, dense(self.counts[:, columns])[rows] / self.lengths[rows, None]

    def jackknife(self, variables: int, seed: int, progress: Progress) -> Jackknife:
        """Over the frequent variables, and those that could take their place."""
        latest = self._jackknife
        if latest is None or latest[0] != (variables, seed):
            columns = self.by_frequency[: variables + RUNNERS_UP]
            result = jackknife(self.counts[:, columns], self.lengths, seed, progress)
            latest = self._jackknife = (variables, seed), result
        return latest[1]


class Threshold:
    """`length`, and the `p`, `e` and `n` of the `columns` that it rests on.

    `length` is None when the documents do not differ; `reason` then says so.
    """

    def __init__(self, corpus: CountedCorpus, rule: Rule) -> None:
        self.corpus, self.rule = corpus, rule
        self.columns = corpus.by_frequency[: rule.variables]
        spread = corpus.spread(rule.spread, self.columns)
        self.p, self.e, self.n = spread.mean, rule.tolerances(spread), rule.sizes(spread)
        self.length = _or_none(rule.agree(self.n))

    @property
    def reason(self) -> str:
        if self.length is not None:
            return ""
        if self.rule.spread == "observed":
            return "No threshold: all documents have the same proportions."
        return "No threshold: the documents differ by no more than sampling noise."

    @property
    def short(self) -> np.ndarray:
        """For each document, whether it is below the threshold."""
        return is_short(self.corpus.lengths, self.length)

    def interval(self, seed: int = 0, progress: Progress = no_progress) -> Interval:
        """A 95% interval for the threshold of documents like these, by a jackknife.

        seed: Fixes the random draws. Another one moves the ends by a few percent.
        progress: Called with the share of the work done.
        """
        if not self.corpus.spread("observed", self.columns).deviation.any() and not self.length:
            return Interval(None, None)
        rule, variables = self.rule, len(self.columns)
        spreads, totals = self.corpus.jackknife(variables, seed, progress)
        sizes = rule.sizes(spreads[rule.spread])
        return consensus_interval(
            self.length, sizes, totals, variables, rule.quantile, self._precision(), seed
        )

    def _precision(self) -> Precision:
        rule, lengths = self.rule, self.corpus.lengths[self.corpus.lengths > 0]
        if rule.tolerance_unit != "sd":
            return Precision(0.0, 0.0)  # n then rests on the mean alone
        if rule.spread == "observed":
            return observed_precision(lengths)
        scale = (rule.tolerance / rule.t) ** 2
        return corrected_precision(lengths, 1 / (scale * (self.length or np.inf)), scale)

    def estimable_columns(self) -> np.ndarray:
        """The columns whose own n is within the shortest document that is not empty."""
        lengths = self.corpus.lengths
        sizes = self.rule.sizes(self.corpus.spreads[self.rule.spread])
        occurs = self.corpus.spreads["observed"].mean > 0
        return np.flatnonzero(occurs & (sizes <= lengths[lengths > 0].min()))

    def __repr__(self) -> str:
        return f"<Threshold: {self.reason or self.length}>"


def is_short(lengths: np.ndarray, threshold: float | None) -> np.ndarray:
    return lengths < (threshold or 0)


def _or_none(value: np.ndarray) -> float | None:
    return None if np.isnan(value) else float(value)


def estimate_threshold(
    matrix: Any,
    lengths: Any = None,
    *,
    confidence: float = 0.95,
    tolerance: float = 1.0,
    tolerance_unit: ToleranceUnit = "sd",
    variables: int = DEFAULT_VARIABLES,
    consensus: Consensus = "median",
    spread: SpreadName = "observed",
) -> Threshold:
    """How long a document must be, from a matrix of counts.

    matrix: Whole counts, dense or sparse, with a row for each document.
    lengths: The row sums unless given; give them when columns were dropped.
    confidence: How sure a document's proportions must be to lie within the tolerance.
    tolerance: The error allowed, e, in `tolerance_unit`.
    tolerance_unit: "sd" for standard deviations between documents, "relative" for a
        share of the variable's own proportion, or "absolute".
    variables: How many of the most frequent columns have a say.
    consensus: Which of their lengths is taken: "median", "max" or a quantile.
    spread: "observed" is Moisl's rule; "corrected" takes sampling noise out of the
        standard deviation.
    """
    rule = Rule(
        confidence=confidence,
        tolerance=tolerance,
        tolerance_unit=tolerance_unit,
        variables=variables,
        consensus=consensus,
        spread=spread,
    )
    return Threshold(CountedCorpus(matrix, lengths), rule)
