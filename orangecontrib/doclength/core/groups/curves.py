"""The share of held-out passages that came out right, by their length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ..errors import InputError
from .holdout import Samples

_CONFIDENCE = 0.95
# However well they agree, the passages of one source count as no more trials than this.
_MOST_TRIALS_PER_SOURCE = 8


class Curve(NamedTuple):
    """By sample size, the share placed in their own group, with a 95% interval."""

    sizes: np.ndarray
    share: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def length_for(self, target: float) -> float | None:
        """The size from which the share stays at `target` or above, if it does."""
        return _crossing(self.sizes, self.share, target)

    def interval_for(self, target: float) -> tuple[float | None, float | None]:
        """The 95% interval of `length_for`; None for an end past the longest size."""
        low, is_longer = self.low.copy(), self.sizes >= (self.length_for(target) or np.inf)
        # Longer passages do no worse; the band widens there only for want of long documents.
        low[is_longer] = np.maximum.accumulate(low[is_longer])
        return _crossing(self.sizes, self.high, target), _crossing(self.sizes, low, target)

    def share_at(self, length: float) -> float:
        """NaN past the longest size."""
        return float(np.interp(np.log(length), np.log(self.sizes), self.share, right=np.nan))


def are_right(samples: Samples) -> np.ndarray:
    return samples.readings.scores.argmax(1) == samples.groups


def curve_of(
    samples: Sequence[Samples], hits: Sequence[np.ndarray], group: int | None = None
) -> Curve:
    """Of all groups, each weighing the same, or of one."""
    points = []
    for some, hit in zip(samples, hits, strict=True):
        own = np.flatnonzero(some.groups == group) if group is not None else np.arange(len(hit))
        if len(own):
            points.append((some.size, *_share(hit[own], some.weights[own], some.sources[own])))
    sizes, *shares = np.array(points).T
    return Curve(sizes.astype(int), *shares)


def _share(hits: np.ndarray, weights: np.ndarray, sources: np.ndarray) -> tuple[float, ...]:
    """With a Wilson interval, on as many trials as the sources' agreement is worth."""
    weights = weights / weights.sum()
    share = float(np.average(hits, weights=weights))
    errors = np.bincount(np.unique(sources, return_inverse=True)[1], weights * (hits - share))
    if len(errors) < 2:
        return share, 0, 1
    variance = np.square(errors).sum() * len(errors) / (len(errors) - 1)
    trials = min(1 / np.square(weights).sum(), _MOST_TRIALS_PER_SOURCE * len(errors))
    if variance > 1e-12:
        trials = min(trials, share * (1 - share) / variance)
    pull = stdtrit(len(errors) - 1, (1 + _CONFIDENCE) / 2) ** 2 / trials
    middle = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return share, min(middle - margin, share), max(middle + margin, share)


def _crossing(sizes: np.ndarray, shares: np.ndarray, target: float) -> float | None:
    if not 0 < target <= 1:
        raise InputError("target is a share above 0 and up to 1, such as 0.95.")
    missed = np.flatnonzero(shares < target)
    if not len(missed):
        return float(sizes[0])
    if missed[-1] == len(sizes) - 1:
        return None
    step = slice(missed[-1], missed[-1] + 2)
    return float(np.rint(np.exp(np.interp(target, shares[step], np.log(sizes[step])))))
