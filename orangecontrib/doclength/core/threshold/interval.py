"""How far the threshold could be from that of other documents of the same kind.

A jackknife measures each variable's error, and how the errors go together. Errors like
these are then drawn at random, to see how far they move the consensus. All of it is
done on the scale log(1 / n + noise), where errors are nearly normal and of one size.
"""

from typing import NamedTuple

import numpy as np

from ..matrices import Matrix, add_rows, dense
from ..progress import Progress
from ..scaling.spread import Spread, SpreadName, leave_out_spreads

RUNNERS_UP = 15

_MOST_GROUPS = 40
_DRAWS = 2000
# Many variables average their errors out, so that fewer draws will do.
_FEWEST_DRAWS = 200
_DRAWN_CELLS = 200_000
_FEWEST_DEGREES = 4
_ERROR_OF_TWO = 2**0.5  # documents, which is the fewest
_TAILS = 0.025, 0.975


class Interval(NamedTuple):
    low: float | None  # None: there is no threshold to speak of
    high: float | None  # None: it may be that no length is enough


class Precision(NamedTuple):
    """What normal theory says of an estimate of 1 / n."""

    noise: float  # added to 1 / n, it makes the error a fixed share of the sum
    least_error: float  # that share


class Jackknife(NamedTuple):
    """The first row is for all documents; each other row leaves one group of them out."""

    spreads: dict[SpreadName, Spread]
    totals: np.ndarray


def jackknife(counts: Matrix, lengths: np.ndarray, seed: int, progress: Progress) -> Jackknife:
    """Deals the documents at random into groups; a few documents get one each."""
    filled = np.flatnonzero(lengths > 0)
    groups = np.zeros(len(lengths), np.intp)
    groups[filled] = np.arange(len(filled)) % _MOST_GROUPS
    if len(filled) > _MOST_GROUPS:
        groups[filled] = np.random.default_rng(seed).permutation(groups[filled])
    # The first group holds no document, so that leaving it out gives the whole.
    groups += 1
    totals = dense(add_rows(counts, groups))
    return Jackknife(leave_out_spreads(counts, lengths, groups, progress), totals.sum(0) - totals)


def observed_precision(lengths: np.ndarray) -> Precision:
    return Precision(0.0, np.sqrt(2 / (len(lengths) - 1)))


def corrected_precision(lengths: np.ndarray, signal: float, scale: float) -> Precision:
    """`signal` is tau² / (p (1 - p)), and `scale` times that is 1 / n."""
    weights = 1 / (signal + 1 / lengths)
    # REML's information: the longest documents are spent on finding the mean.
    first, second, third = ((weights**power).sum() for power in (1, 2, 3))
    information = max(second - 2 * third / first + (second / first) ** 2, 1e-6 * second)
    error = min(np.sqrt(2 / information) * third / second, _ERROR_OF_TWO)
    return Precision(scale * (second / third - signal), error)


def consensus_interval(
    length: float | None,
    sizes: np.ndarray,
    totals: np.ndarray,
    variables: int,
    quantile: float,
    precision: Precision,
    seed: int,
) -> Interval:
    """A 95% interval about `length`, the `quantile` of n over the first `variables`.

    `sizes` holds n, and `totals` the counts, in a `Jackknife`'s rows, with the most
    frequent column first.
    """
    noise = precision.noise
    with np.errstate(divide="ignore"):
        levels = np.log(np.nan_to_num(1 / sizes) + noise)
    # Without noise, a variable that is constant has no place on the scale, and no say.
    voting = np.isfinite(levels[0])
    voters = np.count_nonzero(voting[:variables])
    if not voters:
        return Interval(None, None)
    levels = np.where(np.isfinite(levels), levels, levels[0])[:, voting]
    frequencies = np.log1p(totals[:, voting])
    random = np.random.default_rng(seed)
    deviations = _deviations(np.stack([levels[1:], frequencies[1:]]))
    errors, frequency_errors = _draw_errors(deviations, precision.least_error, random)

    # Other documents would have other variables among their most frequent.
    chosen = np.argpartition(-(frequencies[0] + frequency_errors), voters - 1)[:, :voters]
    share = 1 - quantile
    as_seen = np.quantile(np.take_along_axis(levels[0] + errors, chosen, 1), share, axis=1)
    as_seen -= np.quantile(levels[0, :voters], share)
    # The variables may truly differ less than they seem to, or not at all. The highest
    # of them then owes its place to error alone.
    all_alike = np.quantile(errors[:, :voters], share, axis=1)
    shifts = np.array([as_seen, all_alike])
    bias = np.median(shifts, axis=1)
    # As in Student's t, the size of the errors is itself only an estimate.
    freedom = _degrees_of_freedom(deviations[0] ** 2)
    scatter = (shifts - bias[:, None]) / np.sqrt(random.chisquare(freedom, len(errors)) / freedom)
    # Both ways: a change of variable that could happen may also have happened.
    reach = np.abs(np.quantile(scatter, _TAILS, axis=1)).max(0)
    ends = np.array([min(*(bias - reach), 0), max(*(bias + reach), 0)])

    level = np.log((1 / length if length else 0) + noise)
    bounds = np.exp(level - ends) - noise
    return Interval(*(float(1 / bound) if bound > 1e-9 * noise else None for bound in bounds))


def _deviations(left_out: np.ndarray) -> np.ndarray:
    """Scaled so that their squares, over the groups, add up to the jackknife's variance."""
    groups = left_out.shape[1]
    return (left_out - left_out.mean(1, keepdims=True)) * np.sqrt(1 - 1 / groups)


def _draw_errors(deviations: np.ndarray, least: float, random: np.random.Generator) -> np.ndarray:
    """Rows of normal errors in levels and frequencies, with the jackknife's covariance."""
    _, groups, width = deviations.shape
    draws = int(np.clip(_DRAWN_CELLS // width, _FEWEST_DRAWS, _DRAWS))
    errors = random.standard_normal((draws, groups)) @ deviations
    # A few documents can agree by luck: no variable is taken as surer than theory allows.
    missing = np.maximum(least**2 - (deviations[0] ** 2).sum(0), 0)
    errors[0] += random.standard_normal((draws, width)) * np.sqrt(missing)
    # A variance is more often underestimated than not: this is the median of log chi².
    errors[0] -= least**2 / 3
    return errors


def _degrees_of_freedom(squares: np.ndarray) -> float:
    """Satterthwaite's: an error that rests on a few odd documents is itself unsure."""
    groups = len(squares)
    unevenness = (groups * squares.var(0)).sum() / max((squares.sum(0) ** 2).sum(), 1e-300)
    return min(groups - 1, max(2 / max(unevenness, 1e-9), _FEWEST_DEGREES))
