"""Distances that allow for length: angles between the mean scores of passages.

docs/methods/trees.md gives the steps, and the reason for each.
"""

import numpy as np

from ...matrices import column_sums, divide_rows, row_sums
from ...progress import Progress, stage
from ..documents import Documents
from .angles import ROUNDING, distances_of
from .stretches import STRETCHES, Resampler
from .vectors import passages_long, score_documents

_MOST_COLUMNS = 4_000
_FEW_DOCUMENTS, _LEAST_AMONG_FEW = 16, 5
_TOPICS = 30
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
    """A document is a vector, which each of its stretches pulls a little way."""

    def __init__(self, documents: Documents, progress: Progress) -> None:
        vectors, self._pulls = score_documents(documents, stage(progress, 0, 0.6))
        if documents.text is not None:
            # A scrap's few words would pass for a topic, and all scraps look alike without them.
            say = np.minimum(passages_long(documents), 1)
            _shrink_topics(vectors, self._pulls, say, stage(progress, 0.6, 0.8))
        weights = documents.lengths / documents.lengths.sum()
        vectors -= weights.astype(np.float32) @ vectors
        self._vectors = vectors
        # The centre holds the long documents' own noise, which would set them against all
        # others. Adding it to every product undoes that.
        self._products = _times(vectors, vectors, float, stage(progress, 0.8, 1))
        self._products += weights**2 @ _squared_norms(self._pulls)

    def distances(self) -> np.ndarray:
        return distances_of(self._products.copy())

    def resampler(self, progress: Progress) -> Resampler:
        """To first order: the products of two pulls would count the noise a second time."""
        size = len(self._vectors)
        rows = self._pulls.reshape(size * STRETCHES, -1)
        changes = _times(rows, self._vectors, np.float32, progress).reshape(size, STRETCHES, size)
        squares = np.maximum(self._products.diagonal(), ROUNDING)

        def resampled(weights: np.ndarray) -> np.ndarray:
            moves = ((weights[:, None, :] - 1).astype(np.float32) @ changes)[:, 0]
            # A move along a document's own vector changes no angle.
            products = self._products * (0.5 - moves.diagonal() / squares)[:, None] + moves
            return distances_of(products + products.T)

        return resampled


def _times(rows: np.ndarray, others: np.ndarray, kind: type, progress: Progress) -> np.ndarray:
    products: np.ndarray = np.empty((len(rows), len(others)), kind)
    for start in range(0, len(rows), _BLOCK_ROWS):
        progress(start / len(rows))
        products[start : start + _BLOCK_ROWS] = rows[start : start + _BLOCK_ROWS] @ others.T
    return products


def _squared_norms(pulls: np.ndarray) -> np.ndarray:
    return np.einsum("dsc,dsc->d", pulls, pulls)


def _shrink_topics(
    vectors: np.ndarray, pulls: np.ndarray, say: np.ndarray, progress: Progress
) -> None:
    """In place: shrinks the directions in which the stretches of one document differ most."""
    rows = pulls.reshape(-1, pulls.shape[2])
    # Far fewer directions than stretches, or the doubt that resampling shows would shrink too.
    topics = min(_TOPICS, len(vectors), rows.shape[1] // 4)
    norms = _squared_norms(pulls)
    if not topics or not norms.any():
        return
    by_document = say.astype(np.float32) / np.where(norms > 0, norms, np.inf)
    weights = np.repeat(by_document, STRETCHES)[:, None]
    random = np.random.default_rng(0)
    basis = random.standard_normal((rows.shape[1], 2 * topics), np.float32)
    for step in range(4):
        progress(step / 5)
        basis = np.linalg.qr(rows.T @ (weights * (rows @ basis)))[0]
    along = rows @ basis
    variances, turns = np.linalg.eigh(along.T @ (weights * along))
    directions = basis @ turns[:, -topics:]
    usual = float(say[norms > 0].sum()) / min(rows.shape)
    losses = 1 - np.sqrt(usual / (usual + np.maximum(variances[-topics:], 0)))
    vectors -= (vectors @ directions * losses) @ directions.T
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = rows[start : start + _BLOCK_ROWS]
        block -= (block @ directions * losses) @ directions.T
