"""Distances that allow for length: angles between the mean scores of passages.

docs/methods/trees.md gives the steps, and the reason for each.
"""

import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import squareform
from scipy.special import gammaln, xlogy

from ...matrices import column_sums, divide_rows, row_sums
from ...progress import Progress, stage
from ..scores import Scoring
from .stretches import STRETCHES, Sample, summing

_MOST_COLUMNS = 4_000
_MOST_PASSAGES = 32 * STRETCHES
_TOPICS = 30
_BLOCK_DOCUMENTS = 100
# A column expected more often than this in a passage scores zero on average.
_RARE, _MOST_OF_RARE = 8, 24


def telling_columns(sample: Sample) -> np.ndarray:
    """The most frequent columns, without those that only one document has, such as its names.

    A document that is mostly of such columns, as one in another script is, keeps them.
    """
    counts = sample.counts
    is_own = counts.getnnz(0) == 1
    apart = counts @ is_own > row_sums(counts) / 2
    # The root lets short documents have a say, and the long ones most.
    weights = column_sums(divide_rows(counts, np.sqrt(sample.lengths)))
    weights[is_own & (counts[apart].getnnz(0) == 0)] = 0
    return np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), _MOST_COLUMNS)]


class LengthAware:
    """A document is a vector, which each of its stretches pulls a little way."""

    def __init__(self, sample: Sample, passage_length: float, progress: Progress) -> None:
        vectors, self._pulls = _scored(sample, passage_length, stage(progress, 0, 0.7))
        # Counts that were dealt out at random have no topics.
        if sample.text is not None:
            _shrink_topics(vectors, self._pulls, stage(progress, 0.7, 1))
        weights = sample.lengths / sample.lengths.sum()
        self._vectors = vectors - weights.astype(np.float32) @ vectors
        # The centre holds the long documents' own noise, which would set them against all
        # others. Adding this to every product undoes that.
        self._noise_of_centre = weights**2 @ _squared_norms(self._pulls)

    def distances(self) -> np.ndarray:
        return self._between(self._vectors)

    def resampled(self, draws: np.ndarray) -> np.ndarray:
        moves = (draws[:, None, :] - 1).astype(np.float32) @ self._pulls
        return self._between(self._vectors + moves[:, 0])

    def _between(self, vectors: np.ndarray) -> np.ndarray:
        products = (vectors @ vectors.T).astype(float)
        products += self._noise_of_centre
        _to_cosines(products)
        # Centred once more, now that every document weighs the same.
        means = products.mean(0)
        products -= means
        products -= (means - means.mean())[:, None]
        _to_cosines(products)
        squares = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
        return np.sqrt(np.maximum(squareform(squares, checks=False), 0))


def _to_cosines(products: np.ndarray) -> None:
    """In place. A vector that is only rounding error has no direction."""
    squares = products.diagonal()
    scales = np.where(squares > 1e-6, squares, np.inf) ** -0.5
    products *= scales
    products *= scales[:, None]


def _squared_norms(pulls: np.ndarray) -> np.ndarray:
    return np.einsum("dsc,dsc->d", pulls, pulls)


def _passage_numbers(lengths: np.ndarray, passage_length: float) -> np.ndarray:
    """1, 2, 4, 8, 16, 24...: a stretch is whole passages, or a passage whole stretches."""
    wanted = np.maximum(lengths / passage_length, 1)
    few, many = 2 ** np.rint(np.log2(wanted)), STRETCHES * np.rint(wanted / STRETCHES)
    return np.where(wanted < STRETCHES, few, many).astype(np.intp)


def _scored(
    sample: Sample, passage_length: float, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each document's mean score, and what each of its stretches adds to that."""
    numbers = _passage_numbers(sample.lengths, passage_length)
    pieces = np.maximum(numbers, STRETCHES)
    piece_counts, piece_lengths = sample.cut(pieces, _MOST_PASSAGES, stage(progress, 0, 0.6))
    numbers, pieces = np.minimum(numbers, _MOST_PASSAGES), np.minimum(pieces, _MOST_PASSAGES)
    joining = summing(np.repeat(pieces // numbers, numbers))
    counts, lengths = joining @ piece_counts, joining @ piece_lengths
    scoring = Scoring.fit(counts, lengths)
    chance = _ChanceScores(scoring, lengths)

    passage_of_piece = np.repeat(np.arange(len(lengths)), joining.getnnz(1))
    piece_starts = np.concatenate([[0], np.cumsum(pieces)])
    vectors = np.empty((len(numbers), counts.shape[1]), np.float32)
    pulls = np.empty((len(numbers), STRETCHES, counts.shape[1]), np.float32)
    for start in range(0, len(numbers), _BLOCK_DOCUMENTS):
        progress(0.6 + 0.4 * start / len(numbers))
        block = slice(start, min(start + _BLOCK_DOCUMENTS, len(numbers)))
        rows = slice(piece_starts[block.start], piece_starts[block.stop])
        own_counts, own_lengths = counts[passage_of_piece[rows]], lengths[passage_of_piece[rows]]
        sizes = np.repeat(pieces[block] // STRETCHES, STRETCHES)
        averaging = summing(sizes, np.repeat(1 / sizes, sizes).astype(np.float32))
        scores = _mean_scores(scoring, own_counts, own_lengths, averaging)
        means = scores - chance.mean(own_lengths, averaging)
        vectors[block] = means.reshape(pulls[block].shape).mean(1)

        # Inside a passage, a stretch pulls by as much as the score changes when the stretch
        # is replaced by more of the whole passage.
        inside = np.flatnonzero(np.repeat(numbers[block] < STRETCHES, STRETCHES))
        parts = averaging[inside].indices
        shares = piece_lengths[rows][parts] / np.maximum(own_lengths[parts], 1)
        replaced = sp.diags(1 + shares) @ own_counts[parts] - piece_counts[rows][parts]
        change = scores[inside] - scoring.score(replaced, own_lengths[parts]).dense(False)
        means /= STRETCHES
        means[inside] += change / np.repeat(numbers[block], STRETCHES)[inside, None]
        pulls[block] = means.reshape(pulls[block].shape)
        pulls[block] -= pulls[block].mean(1, keepdims=True)
    return vectors, pulls


def _mean_scores(
    scoring: Scoring, counts: sp.csr_matrix, lengths: np.ndarray, averaging: sp.csr_matrix
) -> np.ndarray:
    scores = scoring.score(counts, lengths)
    bands = sp.identity(len(scores.absent), np.float32, "csr")[scores.bands]
    return (averaging @ bands) @ scores.absent + (averaging @ scores.present).toarray()


class _ChanceScores:
    """The mean score of a passage drawn from the whole corpus, at each length.

    It is not zero for rare columns, and would make all fragments look alike.
    """

    def __init__(self, scoring: Scoring, lengths: np.ndarray) -> None:
        logs = np.log2(np.maximum(lengths, 1))
        self._grid = np.arange(np.floor(logs.min()), logs.max() + 0.5, 0.5)
        times = np.arange(_MOST_OF_RARE + 1.0)[:, None]
        counts = sp.csr_matrix(np.repeat(times, len(scoring.mean), 1))
        means = []
        for length in 2**self._grid:
            expected = scoring.mean * length
            chances = np.exp(xlogy(times, expected) - expected - gammaln(times + 1))
            scores = scoring.score(counts, np.full(len(times), length)).dense(False)
            means.append(np.where(expected < _RARE, (chances * scores).sum(0), 0))
        self._means = np.array(means, np.float32)

    def mean(self, lengths: np.ndarray, averaging: sp.csr_matrix) -> np.ndarray:
        logs = np.log2(np.maximum(lengths, 1))
        nearness = [np.interp(logs, self._grid, unit) for unit in np.eye(len(self._grid))]
        return (averaging @ np.transpose(nearness)).astype(np.float32) @ self._means


def _shrink_topics(vectors: np.ndarray, pulls: np.ndarray, progress: Progress) -> None:
    """In place: shrinks the directions in which the stretches of one document differ most."""
    rows = pulls.reshape(-1, pulls.shape[2])
    # Far fewer directions than stretches, or the doubt that resampling shows would shrink too.
    topics = min(_TOPICS, len(vectors), rows.shape[1] // 4)
    norms = _squared_norms(pulls)
    if not topics or not norms.any():
        return
    weights = np.repeat(1 / np.where(norms > 0, norms, np.inf), STRETCHES)[:, None]
    random = np.random.default_rng(0)
    basis = random.standard_normal((rows.shape[1], 2 * topics), np.float32)
    for step in range(4):
        progress(step / 5)
        basis = np.linalg.qr(rows.T @ (weights * (rows @ basis)))[0]
    along = rows @ basis
    variances, turns = np.linalg.eigh(along.T @ (weights * along))
    directions = basis @ turns[:, -topics:]
    usual = np.count_nonzero(norms) / min(rows.shape)
    losses = 1 - np.sqrt(usual / (usual + np.maximum(variances[-topics:], 0)))
    vectors -= (vectors @ directions * losses) @ directions.T
    for start in range(0, len(rows), 1_000):
        block = rows[start : start + 1_000]
        block -= (block @ directions * losses) @ directions.T
