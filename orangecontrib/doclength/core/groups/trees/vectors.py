"""A document as the mean score of its passages, and the pull of each stretch on that mean."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.special import gammaln, xlogy

from ...matrices import divide_rows
from ...progress import Progress, stage
from ..documents import Documents
from ..scores import Scoring, bursts_within
from .stretches import STRETCHES, cut_pieces, summing

_PASSAGE_CHARACTERS = 4_000
_MOST_PASSAGES = 32 * STRETCHES
_BLOCK_DOCUMENTS = 50
# A column expected more often than this in a passage scores about zero on average.
_RARE, _MOST_OF_RARE = 8, 24


class Scored(NamedTuple):
    """Each document's mean score, and what each of its stretches adds to that.

    For each column, its share of the corpus and, if there are texts, its burstiness.
    """

    vectors: np.ndarray
    pulls: np.ndarray
    shares: np.ndarray
    bursts: np.ndarray | None


def passages_long(documents: Documents) -> np.ndarray:
    """Each document's length, in passages. Counts alone have none, and pass for one."""
    if documents.text is None:
        return np.ones(len(documents.lengths))
    characters = sum(map(len, documents.text.texts)) * documents.lengths / documents.lengths.sum()
    return characters / _PASSAGE_CHARACTERS


def _passage_numbers(documents: Documents) -> np.ndarray:
    """1, 2, 4, 8, 16, 24...: a stretch is whole passages, or a passage whole stretches."""
    wanted = np.maximum(passages_long(documents), 1)
    few, many = 2 ** np.rint(np.log2(wanted)), STRETCHES * np.rint(wanted / STRETCHES)
    return np.where(wanted < STRETCHES, few, many).astype(np.intp)


def score_documents(documents: Documents, progress: Progress) -> Scored:
    numbers = _passage_numbers(documents)
    pieces = np.maximum(numbers, STRETCHES)
    piece_counts, piece_lengths = cut_pieces(
        documents, pieces, _MOST_PASSAGES, stage(progress, 0, 0.6)
    )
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

        # Inside a passage, a stretch pulls by as much as the score changes without it.
        inside = np.flatnonzero(np.repeat(numbers[block] < STRETCHES, STRETCHES))
        parts = averaging[inside].indices
        left = 1 - piece_lengths[rows][parts] / np.maximum(own_lengths[parts], 1)
        rest = divide_rows(own_counts[parts] - piece_counts[rows][parts], left)
        change = scores[inside] - scoring.score(rest, own_lengths[parts]).dense(False)
        means /= STRETCHES
        means[inside] += change / np.repeat(numbers[block], STRETCHES)[inside, None]
        pulls[block] = means.reshape(pulls[block].shape)
        pulls[block] -= pulls[block].mean(1, keepdims=True)
    bursts = None
    if documents.text is not None:
        bursts = bursts_within(piece_counts, piece_lengths, np.repeat(range(len(pieces)), pieces))
    return Scored(vectors, pulls, scoring.mean, bursts)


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
