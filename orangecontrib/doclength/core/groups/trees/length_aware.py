"""Distances that allow for length: angles between the mean scores of passages.

docs/methods/trees.md gives the steps, and the reason for each.
"""

import numpy as np

from ...matrices import column_sums, divide_rows, row_sums
from ...progress import Progress, stage
from ..documents import Documents
from .angles import ROUNDING, distances_of, pick_landmarks
from .stretches import STRETCHES, Resampler, noise_of
from .topics import shrink_topics
from .vectors import passages_long, score_documents

_MOST_COLUMNS = 4_000
_FEW_DOCUMENTS, _LEAST_AMONG_FEW = 16, 5
_HABITS = 60
_FREQUENCY_POWER, _BURST_POWER_IN_HABITS = 0.04, 1.5
# In documents of so many passages, burstiness counts half as much as in endless ones.
_HALF_WAY_PASSAGES = 8
_BLOCK_ROWS = 500


def telling_columns(documents: Documents) -> np.ndarray:
    """The most frequent columns, without those that only one document has, such as its names.

    A document that is mostly of such columns, as one in another script is, keeps them.
    """
    counts = documents.counts
    if np.count_nonzero(documents.lengths) >= _FEW_DOCUMENTS:
        is_rare = counts.getnnz(0) == 1
        apart = counts @ is_rare > row_sums(counts) / 2
    else:
        # That rule would keep the words that the longest two share by chance, and join them.
        is_rare = column_sums(counts) < _LEAST_AMONG_FEW
        apart = counts @ ~is_rare == 0
    # The root lets short documents have a say, and the long ones most.
    weights = column_sums(divide_rows(counts, np.sqrt(documents.lengths)))
    weights[is_rare & (counts[apart].getnnz(0) == 0)] = 0
    return np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), _MOST_COLUMNS)]


class LengthAware:
    """A document is a vector, which each of its stretches pulls a little way.

    Its habits are a second, short vector, of the commonest columns alone.
    """

    def __init__(self, documents: Documents, progress: Progress) -> None:
        vectors, pulls, shares, bursts = score_documents(documents, stage(progress, 0, 0.6))
        weights = (documents.lengths / documents.lengths.sum()).astype(np.float32)
        vectors -= weights @ vectors
        habits, habit_pulls = vectors[:, :_HABITS].copy(), pulls[..., :_HABITS].copy()
        if bursts is not None:
            passages = passages_long(documents)
            # A scrap's few words would pass for a topic, and all scraps look alike without them.
            say = np.minimum(passages, 1)
            _emphasize(habits, habit_pulls, bursts[None, :_HABITS] ** -_BURST_POWER_IN_HABITS)
            shrink_topics(habits, habit_pulls, say)
            _emphasize(vectors, pulls, _emphasis(shares, bursts, passages))
            shrink_topics(vectors, pulls, say, stage(progress, 0.6, 0.8))
            vectors -= weights @ vectors
        self._vectors, self._pulls = vectors, pulls
        self._habits, self._habit_pulls = habits, habit_pulls
        self._landmarks = pick_landmarks(documents.lengths)
        # The centre holds the long documents' own noise, which would set them against all
        # others. Adding it to every product undoes that.
        self._products = _times(vectors, vectors, float, stage(progress, 0.8, 1))
        self._products += weights**2 @ noise_of(pulls)

    def distances(self) -> np.ndarray:
        return distances_of(self._products.copy(), self._habits, self._landmarks)

    def resampler(self, progress: Progress) -> Resampler:
        """To first order: the products of two pulls would count the noise a second time.

        The habits, which only steer a company, are simply moved.
        """
        size = len(self._vectors)
        rows = self._pulls.reshape(size * STRETCHES, -1)
        changes = _times(rows, self._vectors, np.float32, progress).reshape(size, STRETCHES, size)
        single = self._products.astype(np.float32)
        squares = np.maximum(single.diagonal(), ROUNDING)

        def resampled(weights: np.ndarray) -> np.ndarray:
            extra = (weights[:, None, :] - 1).astype(np.float32)
            moves = (extra @ changes)[:, 0]
            # A move along a document's own vector changes no angle.
            products = single * (0.5 - moves.diagonal() / squares)[:, None] + moves
            habits = self._habits + (extra @ self._habit_pulls)[:, 0]
            return distances_of(products + products.T, habits, self._landmarks)

        return resampled


def _emphasis(shares: np.ndarray, bursts: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """For each document and column. Frequent and even columns depend least on the subject.

    A short document cannot spare the bursty ones, since chance is what misleads there.
    """
    heed = passages / (passages + _HALF_WAY_PASSAGES)
    return shares**_FREQUENCY_POWER / (1 + np.outer(heed, bursts - 1))


def _emphasize(vectors: np.ndarray, pulls: np.ndarray, weights: np.ndarray) -> None:
    """In place."""
    weights = weights.astype(np.float32)
    vectors *= weights
    pulls *= weights[:, None]


def _times(rows: np.ndarray, others: np.ndarray, kind: type, progress: Progress) -> np.ndarray:
    products: np.ndarray = np.empty((len(rows), len(others)), kind)
    for start in range(0, len(rows), _BLOCK_ROWS):
        progress(start / len(rows))
        products[start : start + _BLOCK_ROWS] = rows[start : start + _BLOCK_ROWS] @ others.T
    return products
