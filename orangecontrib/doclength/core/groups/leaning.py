"""How far the classifier leans to each group, whatever the text.

With groups of unequal size it does, and only held-out texts show by how much.
"""

from typing import NamedTuple

import numpy as np

from ..matrices import add_rows
from .classifier import Readings


class Leaning(NamedTuple):
    """`offsets` has a row for each of `sizes`, and a column for each group."""

    sizes: np.ndarray
    offsets: np.ndarray

    def removed(self, readings: Readings) -> Readings:
        logs = np.log(np.maximum(readings.lengths, 1))
        places = np.interp(logs, np.log(self.sizes), np.arange(len(self.sizes)))
        below, above = self.offsets[places.astype(int)], self.offsets[np.ceil(places).astype(int)]
        offsets = below + (above - below) * (places % 1).astype(np.float32)[:, None]
        return readings._replace(scores=readings.scores - offsets)


def measure_offsets(
    scores: np.ndarray, groups: np.ndarray, sources: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's mean score for the texts of other groups, less the mean of those means.

    Gives the offsets for new texts, and for each sample those measured without its source.
    """
    is_other = np.isfinite(scores) & (groups[:, None] != np.arange(scores.shape[1]))
    distinct, codes = np.unique(sources, return_inverse=True)
    # The last row, which no source has, leaves none out.
    sums, totals = (
        add_rows(values * weights[:, None], codes, len(distinct) + 1)
        for values in (np.where(is_other, scores, 0), is_other)
    )
    sums, totals = sums.sum(0) - sums, totals.sum(0) - totals
    means = np.ma.masked_array(sums / totals.clip(1e-12), totals < 1e-12)
    offsets = (means - means.mean(1, keepdims=True)).filled(0).astype(np.float32)
    return offsets[-1], offsets[codes]
