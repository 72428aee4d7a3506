"""Gathers the blocks' tallies into one matrix over one vocabulary."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import scipy.sparse as sp

from ..errors import LimitError
from ..limits import MAX_DISTINCT_NGRAMS, MAX_NONZERO_COUNTS
from ..progress import Progress
from .blocks import Block
from .options import CountingOptions

BATCH_CELLS = 250_000

Features = TypeVar("Features")  # a list of different n-grams or words


class Tally(NamedTuple, Generic[Features]):
    """Sparse rows over the block's own features."""

    features: Features
    first_row: int
    row_sizes: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    continues: bool


class Columns(NamedTuple):
    """The order of a vocabulary's entries in the finished matrix."""

    of_entries: np.ndarray
    spell: Callable[[np.ndarray], list[str]]  # columns to their names


class Vocabulary(Protocol[Features]):
    """What is counted, n-grams or words. Each gets an entry when it is first met."""

    def __len__(self) -> int: ...

    def tally(self, block: Block) -> Tally[Features]:
        """The counts of one block. It changes nothing, so it can run on any thread."""

    def enter(self, lists: Sequence[Features]) -> list[np.ndarray]:
        """The entries of each list's features."""

    def by_frequency(self, totals: np.ndarray) -> Columns:
        """Columns by falling frequency, and then alphabetically."""

    def positions_in(self, features: Sequence[str]) -> np.ndarray:
        """Where each entry stands among the distinct `features`, or -1."""


class Ledger:
    """Merges in batches as large as the vocabulary, which keeps the work linear."""

    def __init__(self, vocabulary: Vocabulary[Any], options: CountingOptions, rows: int) -> None:
        self.vocabulary = vocabulary
        self.totals = np.empty(0, np.int64)
        self.lengths = np.zeros(rows, np.int64)
        self._options = options
        self._waiting: list[Tally[Any]] = []
        self._waiting_cells = 0
        self._unfinished = np.empty(0, np.int64), np.empty(0, np.int32)  # counts, entries
        self._batches: list[sp.csr_matrix] = []
        self._cells = 0

    def enter(self, tallies: Iterable[Tally[Any]]) -> None:
        for tally in tallies:
            self._waiting.append(tally)
            self._waiting_cells += len(tally.counts)
            if self._waiting_cells > max(BATCH_CELLS, len(self.totals)):
                self._merge_waiting()
        if self._waiting:
            self._merge_waiting()

    def close(self, columns: np.ndarray, width: int, progress: Progress) -> sp.csr_matrix:
        """The matrix, with each entry in its one of `columns`, or left out for -1."""
        counts = np.empty(self._cells, np.int64)
        indices = np.empty(self._cells, np.int32)
        row_ends, filled, batches = [np.zeros(1, np.int32)], 0, len(self._batches)
        while self._batches:
            progress(1 - len(self._batches) / batches)
            batch = _canonical(_relabelled(self._batches.pop(0), columns, width))
            counts[filled : filled + batch.nnz] = batch.data
            indices[filled : filled + batch.nnz] = batch.indices
            row_ends.append(batch.indptr[1:] + filled)
            filled += batch.nnz
        indptr = np.concatenate(row_ends)
        return sp.csr_matrix((counts[:filled], indices[:filled], indptr), (len(indptr) - 1, width))

    def _merge_waiting(self) -> None:
        tallies, self._waiting, self._waiting_cells = self._waiting, [], 0
        first_row, last = tallies[0].first_row, tallies[-1]
        counts, entries = self._unfinished
        row_sizes = np.zeros(last.first_row + len(last.row_sizes) - first_row, np.int64)
        row_sizes[0] = len(counts)
        for tally in tallies:
            start = tally.first_row - first_row
            row_sizes[start : start + len(tally.row_sizes)] += tally.row_sizes
        repeats_cells = len(counts) or any(tally.continues for tally in tallies)
        entered = self.vocabulary.enter([tally.features for tally in tallies])
        by_tally = (own.take(t.columns) for own, t in zip(entered, tallies, strict=True))
        entries = np.concatenate([entries, *by_tally], dtype=np.int32)
        counts = np.concatenate([counts, *(tally.counts for tally in tallies)])
        batch = sp.csr_matrix(
            (counts, entries, np.append(0, np.cumsum(row_sizes))),
            (len(row_sizes), len(self.vocabulary)),
        )
        if repeats_cells:
            batch = _canonical(batch)
        finished = batch.indptr[-2 if last.continues else -1]
        self._unfinished = batch.data[finished:].copy(), batch.indices[finished:].copy()
        if last.continues:
            batch = batch[:-1]
        totals = np.asarray(batch.sum(axis=0)).ravel()
        totals[: len(self.totals)] += self.totals
        self.totals = totals
        self.lengths[first_row : first_row + batch.shape[0]] = np.asarray(batch.sum(axis=1)).ravel()
        self._batches.append(batch)
        self._cells += batch.nnz
        self._refuse_if_too_large()

    def _refuse_if_too_large(self) -> None:
        words = self._options.unit == "words"
        remedy = "Count fewer texts." if words else "Choose a smaller n, or fewer texts."
        for size, limit, what in (
            (len(self.totals), MAX_DISTINCT_NGRAMS, f"different {'words' if words else 'n-grams'}"),
            (self._cells, MAX_NONZERO_COUNTS, "counts"),
        ):
            if size > limit:
                raise LimitError(f"These texts give more than {limit:,} {what}. {remedy}")


def _relabelled(batch: sp.csr_matrix, columns: np.ndarray, width: int) -> sp.csr_matrix:
    counts, indices, indptr = batch.data, columns.take(batch.indices), batch.indptr
    if indices.min(initial=0) < 0:
        kept = np.flatnonzero(indices >= 0)
        counts, indices, indptr = counts[kept], indices[kept], np.searchsorted(kept, indptr)
    return sp.csr_matrix((counts, indices, indptr), (batch.shape[0], width))


def _canonical(matrix: sp.csr_matrix) -> sp.csr_matrix:
    """Sorted columns without repeats. Transposing twice is a counting sort."""
    by_column = matrix.tocsc()
    by_column.has_sorted_indices = True
    by_column.sum_duplicates()
    return by_column.tocsr()
