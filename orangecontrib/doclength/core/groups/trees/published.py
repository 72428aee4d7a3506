"""The published measures, which take each document's shares at face value."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import pdist, squareform

from ...matrices import dense, divide_rows
from ...progress import Progress
from ..documents import Documents
from .stretches import STRETCHES, Resampler, cut_pieces, summing

Formula = Callable[[sp.csr_matrix], np.ndarray]


def euclidean(shares: sp.csr_matrix) -> np.ndarray:
    """Moisl (2008): plain Euclidean distance between probabilities."""
    is_full = shares.nnz > 0.05 * shares.shape[0] * shares.shape[1]
    rows = dense(shares) if is_full else shares
    products = dense(rows @ rows.T)
    sums = np.add.outer(products.diagonal(), products.diagonal())
    squares = sums - 2 * products
    squares[squares < 1e-14 * sums] = 0
    return np.sqrt(squareform(squares, checks=False))


def burrows_delta(shares: sp.csr_matrix) -> np.ndarray:
    """Burrows (2002): the mean absolute difference of z-scores."""
    return pdist(_z_scores(shares), "cityblock") / shares.shape[1]


def cosine_delta(shares: sp.csr_matrix) -> np.ndarray:
    """Evert and others (2017): one minus the cosine between z-scores."""
    scores = _z_scores(shares)
    norms = np.linalg.norm(scores, axis=1, keepdims=True)
    scores /= np.where(norms > 0, norms, 1)
    # A document right at the mean has no direction, but equals any other that is.
    scores = np.hstack([scores, norms == 0])
    return np.maximum(1 - squareform(scores @ scores.T, checks=False), 0)


def _z_scores(shares: sp.csr_matrix) -> np.ndarray:
    """By the sample standard deviation. A column that does not vary scores zero."""
    values = dense(shares)
    means, deviations = values.mean(0), values.std(0, ddof=1)
    return (values - means) / np.where(deviations > 1e-12 * means, deviations, np.inf)


class Published:
    def __init__(self, documents: Documents, formula: Formula) -> None:
        self._documents, self._formula = documents, formula

    def distances(self) -> np.ndarray:
        return self._formula(divide_rows(self._documents.counts, self._documents.lengths))

    def resampler(self, progress: Progress) -> Resampler:
        sizes = np.full(len(self._documents.lengths), STRETCHES)
        counts, lengths = cut_pieces(self._documents, sizes, STRETCHES, progress)

        def resampled(weights: np.ndarray) -> np.ndarray:
            drawing = summing(sizes, weights.ravel())
            return self._formula(divide_rows(drawing @ counts, drawing @ lengths))

        return resampled
