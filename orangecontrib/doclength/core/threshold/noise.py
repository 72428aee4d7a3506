"""How much of the documents' variation is sampling noise, and how much is signal."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import require_whole
from .rule import DEFAULT_VARIABLES, CountedCorpus


class TradeOff(NamedTuple):
    """For each cut that keeps a different set of documents, from low to high."""

    cuts: np.ndarray
    kept: np.ndarray
    noise_share: np.ndarray  # at least this


class Noise:
    """Over the frequent variables, a document's variance is signal + noise / length.

    The noise is that of independent draws. Running text repeats its words and dwells on
    its topics, which counts alone do not show: so each share of noise is the least that
    it can be, and each reliability the most.
    """

    def __init__(self, corpus: CountedCorpus, variables: int = DEFAULT_VARIABLES) -> None:
        require_whole("variables", variables, 1)
        p, tau = corpus.spread("corrected", corpus.by_frequency[:variables])
        self._lengths = corpus.lengths
        self._signal = float((tau**2).sum())
        self._noise = max(float((p * (1 - p)).sum()), 1e-30)

    def reliability(self) -> np.ndarray:
        signal = self._signal * self._lengths
        return signal / (signal + self._noise)

    def trade_off(self) -> TradeOff:
        cuts, sizes = np.unique(self._lengths[self._lengths > 0], return_counts=True)
        kept = np.cumsum(sizes[::-1])[::-1]
        noise = self._noise * np.cumsum((sizes / cuts)[::-1])[::-1] / kept
        return TradeOff(cuts, kept, noise / (noise + self._signal))

    def share(self, cut: float) -> float | None:
        """The least share of noise among the documents that a cut keeps, if it keeps any."""
        cuts, _, shares = self.trade_off()
        index = np.searchsorted(cuts, cut)
        return float(shares[index]) if index < len(cuts) else None


def reliability(
    matrix: Any, lengths: Any = None, *, variables: int = DEFAULT_VARIABLES
) -> np.ndarray:
    """For each document, the most of its profile that can be signal, from 0 to 1.

    This is an upper bound: passages of running text agree less than it says.

    matrix: Whole counts, dense or sparse, with a row for each document.
    lengths: The row sums unless given; give them when columns were dropped.
    variables: How many of the most frequent columns are considered.
    """
    return Noise(CountedCorpus(matrix, lengths), variables).reliability()


def trade_off(matrix: Any, lengths: Any = None, *, variables: int = DEFAULT_VARIABLES) -> TradeOff:
    """For every possible cut, the documents kept and their least share of sampling noise.

    matrix: Whole counts, dense or sparse, with a row for each document.
    lengths: The row sums unless given; give them when columns were dropped.
    variables: How many of the most frequent columns are considered.
    """
    return Noise(CountedCorpus(matrix, lengths), variables).trade_off()
