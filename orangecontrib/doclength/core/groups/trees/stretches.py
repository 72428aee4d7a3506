"""Each document as eight stretches, which are what a resample draws."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from ...progress import Progress
from ..documents import Documents

STRETCHES = 8

# From a weight for each stretch of each document, to the distances between all pairs.
Resampler = Callable[[np.ndarray], np.ndarray]


def cut_pieces(
    documents: Documents, pieces: np.ndarray, most: int, progress: Progress
) -> tuple[sp.csr_matrix, np.ndarray]:
    """The counts and lengths of each document's `pieces`, or of `most` of them."""
    cut = documents.cut(documents.lengths / pieces, most, progress)
    return cut.counts, cut.lengths


def summing(sizes: np.ndarray, weights: np.ndarray | None = None) -> sp.csr_matrix:
    """The matrix that adds up runs of rows of the given sizes."""
    total = sizes.sum()
    weights = np.ones(total, np.float32) if weights is None else weights
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return sp.csr_matrix((weights, np.arange(total), starts), (len(sizes), total))


def stretches_drawn(documents: int) -> int:
    """One less than there are, or resamples would vary less than new texts do.

    A few documents have so few trees that one often recurs by chance, so fewer still are drawn.
    """
    return min(max(documents // 2, 2), STRETCHES - 1)


def draw_stretches(documents: int, random: np.random.Generator) -> np.ndarray:
    """A weight for each stretch, 1 on average, by drawing with replacement."""
    drawn = stretches_drawn(documents)
    return random.multinomial(drawn, [1 / STRETCHES] * STRETCHES, documents) * (STRETCHES / drawn)


def noise_of(pulls: np.ndarray) -> np.ndarray:
    """The squared distance by which chance moves each document's vector."""
    return np.einsum("dsc,dsc->d", pulls, pulls)
