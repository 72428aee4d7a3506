"""Gathers the blocks' tallies into one matrix over one vocabulary."""

import numpy as np
import scipy.sparse as sp

from ..errors import LimitError
from ..limits import MAX_DISTINCT_NGRAMS, MAX_NONZERO_COUNTS
from ..progress import Progress
from .keys import examples, rank_sequences
from .tally import Tally

BATCH_CELLS = 500_000


class Ledger:
    """Merges in batches as large as the vocabulary, which keeps the work linear."""

    def __init__(self, n: int) -> None:
        self._ngrams = np.empty((n, 0), np.uint8)
        self._totals = np.empty(0)
        self._waiting: list[Tally] = []
        self._waiting_cells = 0
        self._batches: list[sp.csr_matrix] = []
        self._cells = 0

    def add(self, tally: Tally) -> None:
        self._waiting.append(tally)
        self._waiting_cells += len(tally.counts)
        if self._waiting_cells > max(BATCH_CELLS, len(self._totals)):
            self._merge_waiting()

    def close(self, letters: list[str], progress: Progress) -> tuple[sp.csr_matrix, np.ndarray]:
        """The matrix and its n-grams, by falling frequency and then alphabetically."""
        if self._waiting:
            self._merge_waiting()
        letter_ranks = np.argsort(np.argsort(np.array(letters, object)))
        letter_ranks = letter_ranks.astype(np.min_scalar_type(len(letters)))
        rarity = (self._totals.max(initial=0) - self._totals).astype(np.int64)
        new_column, width = rank_sequences([rarity, *map(letter_ranks.take, self._ngrams)])

        counts = np.empty(self._cells, np.int64)
        columns = np.empty(self._cells, np.int32)
        row_ends, filled = [np.zeros(1, np.int32)], 0
        while self._batches:
            progress(filled / max(1, self._cells))
            batch = self._batches.pop(0)
            relabelled = (batch.data, new_column.take(batch.indices), batch.indptr)
            batch = _canonical(sp.csr_matrix(relabelled, (batch.shape[0], width)))
            counts[filled : filled + batch.nnz] = batch.data
            columns[filled : filled + batch.nnz] = batch.indices
            row_ends.append(batch.indptr[1:] + filled)
            filled += batch.nnz
        indptr = np.concatenate(row_ends)
        matrix = sp.csr_matrix((counts, columns, indptr), (len(indptr) - 1, width))
        return matrix, self._ngrams[:, examples(new_column, width)]

    def _merge_waiting(self) -> None:
        tallies, self._waiting, self._waiting_cells = self._waiting, [], 0
        first_row, last = tallies[0].first_row, tallies[-1]
        row_sizes = np.zeros(last.first_row + len(last.row_sizes) - first_row, np.int64)
        for tally in tallies:
            start = tally.first_row - first_row
            row_sizes[start : start + len(tally.row_sizes)] += tally.row_sizes
        columns = self._shared_columns(tallies)
        counts = np.concatenate([tally.counts for tally in tallies])
        batch = sp.csr_matrix(
            (counts, columns, np.append(0, np.cumsum(row_sizes))),
            (len(row_sizes), self._ngrams.shape[1]),
        )
        if any(tally.continues or tally.repeats_cells for tally in tallies):
            batch = _canonical(batch)
        if last.continues:
            unfinished, batch = batch[-1], batch[:-1]
            self._waiting.append(
                last._replace(
                    ngrams=self._ngrams[:, unfinished.indices],
                    row_sizes=np.array([unfinished.nnz]),
                    columns=np.arange(unfinished.nnz),
                    counts=unfinished.data,
                )
            )
        totals = np.bincount(batch.indices, batch.data, batch.shape[1]).astype(float)
        totals[: len(self._totals)] += self._totals
        self._totals = totals
        self._batches.append(batch)
        self._cells += batch.nnz
        self._refuse_if_too_large()

    def _shared_columns(self, tallies: list[Tally]) -> np.ndarray:
        """The tallies' cells as columns of the vocabulary, which grows to hold them."""
        known = self._ngrams.shape[1]
        ngrams = np.hstack([self._ngrams, *(tally.ngrams for tally in tallies)])
        ranks, distinct = rank_sequences(list(ngrams))
        column_of_rank = np.full(distinct, -1, np.int32)
        column_of_rank[ranks[:known]] = np.arange(known)
        new = np.flatnonzero(column_of_rank < 0)
        column_of_rank[new] = np.arange(known, distinct)
        new_ngrams = ngrams[:, examples(ranks, distinct)[new]]
        self._ngrams = np.hstack([self._ngrams, new_ngrams])

        ends = np.cumsum([tally.ngrams.shape[1] for tally in tallies])
        by_tally = np.split(column_of_rank.take(ranks[known:]), ends[:-1])
        return np.concatenate(
            [own.take(t.columns) for own, t in zip(by_tally, tallies, strict=True)]
        )

    def _refuse_if_too_large(self) -> None:
        for size, limit, what in (
            (len(self._totals), MAX_DISTINCT_NGRAMS, "different n-grams"),
            (self._cells, MAX_NONZERO_COUNTS, "counts"),
        ):
            if size > limit:
                raise LimitError(
                    f"These texts give more than {limit:,} {what}. "
                    "Choose a smaller n, or fewer texts."
                )


def _canonical(matrix: sp.csr_matrix) -> sp.csr_matrix:
    """Sorted columns without repeats. Transposing twice is a counting sort."""
    by_column = matrix.tocsc()
    by_column.has_sorted_indices = True
    by_column.sum_duplicates()
    return by_column.tocsr()
