"""How much each variable's proportion varies between documents.

The observed spread is the paper's: the standard deviation of the proportions. The
corrected spread is tau in: variance = tau² + p (1 - p) / length.
"""

from typing import Literal, NamedTuple, get_args

import numpy as np
import scipy.sparse as sp

from ..matrices import Matrix, dense, each_value, row_blocks
from ..progress import Progress, no_progress, stage

SpreadName = Literal["observed", "corrected"]
SPREADS = get_args(SpreadName)

# Documents of nearly one length share a weight, so that the fit runs over a few dozen
# bands and not over every document. Any weights leave the estimate unbiased.
_BANDS_PER_DOUBLING = 3
_MAX_STEPS = 50
_BLOCK_CELLS = 2_000_000
_FIT_CELLS = 30_000
_LEAVE_OUT_COLUMNS = 1000
# A spread this small beside its mean is rounding, in memory or in a saved file.
_ROUNDING = 1e-5


class Spread(NamedTuple):
    mean: np.ndarray
    deviation: np.ndarray


class _Bands(NamedTuple):
    """Sums over the documents of each length band (first axis)."""

    documents: np.ndarray
    inverse_lengths: np.ndarray
    proportions: np.ndarray
    squares: np.ndarray


def measure_spreads(
    counts: Matrix, lengths: np.ndarray, progress: Progress = no_progress
) -> dict[SpreadName, Spread]:
    """Both spreads of every column. Empty documents have no say."""
    one_group = np.zeros(len(lengths), np.intp)
    bands = _sum_bands(counts, lengths, one_group, stage(progress, 0, 0.5))
    spreads = _fit(bands, 1e-7, stage(progress, 0.5, 1))
    return {name: Spread(s.mean[0], s.deviation[0]) for name, s in spreads.items()}


def leave_out_spreads(
    counts: Matrix, lengths: np.ndarray, groups: np.ndarray, progress: Progress = no_progress
) -> dict[SpreadName, Spread]:
    """Both spreads, with a row for each group of documents that is left out in turn."""
    width, parts = counts.shape[1], []
    for start in range(0, width, _LEAVE_OUT_COLUMNS):
        end = min(width, start + _LEAVE_OUT_COLUMNS)
        report = stage(progress, start / width, end / width)
        bands = _sum_bands(counts[:, start:end], lengths, groups, stage(report, 0, 0.5))
        others = _Bands(*(sums.sum(1, keepdims=True) - sums for sums in bands))
        parts.append(_fit(others, 1e-4, stage(report, 0.5, 1)))
    return {
        name: Spread(*np.concatenate([part[name] for part in parts], axis=2)) for name in SPREADS
    }


def _sum_bands(
    counts: Matrix, lengths: np.ndarray, groups: np.ndarray, progress: Progress
) -> _Bands:
    """Sums of shape (bands, groups, columns)."""
    filled = lengths > 0
    inverse = np.divide(1, lengths, out=np.zeros(len(lengths)), where=filled)
    steps = np.floor(np.log2(np.where(filled, lengths, 1)) * _BANDS_PER_DOUBLING)
    distinct, band = np.unique(steps, return_inverse=True)
    group_count = groups.max() + 1
    shape = len(distinct), group_count, -1
    membership = sp.csc_matrix(
        (filled.astype(float), band * group_count + groups, np.arange(len(lengths) + 1)),
        (len(distinct) * group_count, len(lengths)),
    )
    sums = np.zeros((2, membership.shape[0], counts.shape[1]))
    for rows in row_blocks(counts, _BLOCK_CELLS):
        progress(rows.start / len(lengths))
        proportions = sp.diags(inverse[rows]) @ counts[rows]
        members = membership[:, rows]
        sums[0] += dense(members @ proportions)
        sums[1] += dense(members @ each_value(proportions, np.square))
    return _Bands(
        (membership @ np.ones(len(lengths))).reshape(shape),
        (membership @ inverse).reshape(shape),
        *sums.reshape(2, *shape[:2], counts.shape[1]),
    )


def _fit(bands: _Bands, precision: float, progress: Progress) -> dict[SpreadName, Spread]:
    size = bands.documents.sum(0)
    mean = bands.proportions.sum(0) / size
    variance = (bands.squares.sum(0) - size * mean**2) / np.maximum(size - 1, 1)
    true_mean, true_variance = np.empty_like(mean), np.empty_like(mean)
    width = mean.shape[1]
    step = max(1, _FIT_CELLS // bands.documents.size)
    for start in range(0, width, step):
        progress(start / width)
        at = np.s_[..., start : start + step]
        some = bands._replace(proportions=bands.proportions[at], squares=bands.squares[at])
        true_mean[at], true_variance[at] = _reml(some, mean[at], variance[at], precision)
    return {
        "observed": _without_rounding(mean, variance),
        "corrected": _without_rounding(true_mean, true_variance),
    }


def _reml(
    bands: _Bands, mean: np.ndarray, variance: np.ndarray, precision: float
) -> tuple[np.ndarray, np.ndarray]:
    """Restricted maximum likelihood for the mean and tau², by fixed-point steps.

    A document counts by the square of its weight, so fragments barely move the result
    even when they are noisier than the binomial formula says.
    """
    documents, inverse_lengths, proportions, squares = bands
    inverse_length = inverse_lengths / np.maximum(documents, 1)
    inverse_length[documents == 0] = 1
    variance = np.maximum(variance, 0)
    for _ in range(_MAX_STEPS):
        noise = np.maximum(mean * (1 - mean), 1e-30) * inverse_length
        weights = 1 / (variance + noise)
        total_weight = (weights * documents).sum(0)
        mean = (weights * proportions).sum(0) / total_weight
        excess = squares - 2 * mean * proportions
        excess += documents * (mean**2 + 1 / total_weight - noise)
        weights *= weights
        previous = variance
        variance = (weights * excess).sum(0) / (weights * documents).sum(0)
        variance = np.maximum(variance, 0)
        if (np.abs(variance - previous) <= precision * (previous + noise.min(0))).all():
            break
    return mean, variance


def _without_rounding(mean: np.ndarray, variance: np.ndarray) -> Spread:
    deviation = np.sqrt(np.maximum(variance, 0))
    varies = (deviation > _ROUNDING * mean) & (mean > 0)
    return Spread(mean, np.where(varies, deviation, 0.0))
