"""What shuffled labels give, and which differences stand out from that."""

import numpy as np

from .contrasts import Contrasts

FALSE_DISCOVERY_RATE = 0.05
# Of showing any marker where there is none. Half the usual 5%, so that this stays a ceiling
# with a limited number of shuffles and with features that go together.
FALSE_ALARM_RATE = 0.025

_STEPS = 200  # to a standard error
_HIGHEST = 20
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 199, 1999
_CELLS_FOR_SHUFFLES = 40_000_000


def shuffled_labels(groups: np.ndarray, columns: int, seed: int) -> np.ndarray:
    """A column for each shuffle. Small tables get more, which tells finer differences."""
    affordable = _CELLS_FOR_SHUFFLES // (len(groups) * max(columns, 1))
    count = min(max(affordable, _FEWEST_SHUFFLES), _MOST_SHUFFLES)
    repeated = np.tile(groups.astype(np.int32), (count, 1))
    return np.random.default_rng(seed).permuted(repeated, axis=1, out=repeated).T


class Chance:
    """How often each amount of evidence came up, over all features and shuffles.

    Pooling the features is what lets five documents against five show anything: one
    feature alone has only 126 ways to be split. Groups of about one size are pooled too.
    """

    def __init__(self, sizes: np.ndarray) -> None:
        self._bands = np.unique(np.round(2 * np.log2(sizes)), return_inverse=True)[1]
        self._tally = np.zeros((self._bands.max() + 1, _STEPS * _HIGHEST + 1), np.int64)
        self._tries = 0

    def add(self, found: Contrasts, tries: int) -> None:
        """`tries` is the number of shuffles times the number of features."""
        places = self._bands[found.groups] * self._tally.shape[1] + _steps(found.evidence)
        self._tally += np.bincount(places, minlength=self._tally.size).reshape(self._tally.shape)
        self._tries += tries

    def p_values(self, found: Contrasts) -> np.ndarray:
        at_least = np.cumsum(self._tally[:, ::-1], axis=1)[:, ::-1]
        tries = self._tries * np.bincount(self._bands)
        bands = self._bands[found.groups]
        return at_least[bands, _steps(found.evidence)] / tries[bands]


def _steps(evidence: np.ndarray) -> np.ndarray:
    return (np.minimum(evidence, _HIGHEST) * _STEPS).astype(np.intp)


def q_values(p_values: np.ndarray, groups: np.ndarray, columns: int, tested: int) -> np.ndarray:
    """Benjamini and Bogomolov's rule: choose the groups that have markers, then the markers.

    Each of the `tested` groups had `columns` tests, and those not listed have p = 1.
    """
    listed, groups = np.unique(groups, return_inverse=True)
    within, best = np.ones(len(p_values)), np.ones(len(listed))
    for group in range(len(listed)):
        members = groups == group
        within[members] = _benjamini_hochberg(p_values[members], columns)
        best[group] = within[members].min()
    chosen = _benjamini_hochberg(best, tested) <= FALSE_ALARM_RATE
    return np.where(chosen[groups], within * tested / max(chosen.sum(), 1), 1)


def _benjamini_hochberg(p_values: np.ndarray, tests: int) -> np.ndarray:
    order = np.argsort(p_values)
    scaled = p_values[order] * tests / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted
