"""Pairs of neighbouring words, as further columns. They tell more of a short text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..matrices import add_rows, most_frequent
from ..progress import Progress, no_progress, stage
from .documents import Documents
from .passages import CountedText, WordOrder

_WORDS = 2_000
_MOST_PAIRS = 20_000
_BLOCK_WORDS = 500_000
_ANY_WORD = "…"


class Pairs(NamedTuple):
    """`words` are the commonest of the table's `width` columns.

    A key holds the ranks of two of them. One more rank stands for any other word, so that
    "of …" is a pair too.
    """

    width: int
    words: np.ndarray
    keys: np.ndarray

    @classmethod
    def added_to(cls, known: Documents, progress: Progress) -> tuple["Pairs | None", Documents]:
        """Finds the commonest pairs, if these are counts of words and have their texts."""
        if known.text is None or known.text.in_order is None:
            return None, known
        order = known.text.in_order(known.text.texts, stage(progress, 0, 0.6))
        pairs = cls(known.counts.shape[1], most_frequent(known.counts)[:_WORDS], np.arange(0))
        totals = np.zeros(pairs._ranks**2, np.int64)
        for _, _, keys in pairs._blocks(order, stage(progress, 0.6, 0.7)):
            totals += np.bincount(keys, minlength=len(totals) + 1)[:-1]
        found = np.flatnonzero(totals > 1)
        pairs = pairs._replace(keys=found[np.argsort(-totals[found], kind="stable")[:_MOST_PAIRS]])
        return pairs, pairs._widened(known.text, order, stage(progress, 0.7, 1))

    def add(self, documents: Documents, progress: Progress = no_progress) -> Documents:
        """With the pairs' columns after the table's. The documents must have their texts."""
        assert documents.text is not None
        assert documents.text.in_order is not None
        order = documents.text.in_order(documents.text.texts, stage(progress, 0, 0.7))
        return self._widened(documents.text, order, stage(progress, 0.7, 1))

    def name(self, column: int, names: Sequence[str]) -> str:
        """Of any column, from the names of the table's."""
        if column < self.width:
            return names[column]
        ranks = divmod(self.keys[column - self.width], self._ranks)
        return " ".join(names[self.words[r]] if r < len(self.words) else _ANY_WORD for r in ranks)

    @property
    def _ranks(self) -> int:
        return len(self.words) + 1

    def _widened(self, text: CountedText, order: WordOrder, progress: Progress) -> Documents:
        def recount(texts: Sequence[str], progress: Progress) -> tuple[sp.csr_matrix, np.ndarray]:
            assert text.in_order is not None
            order = text.in_order(texts, stage(progress, 0, 0.7))
            return self._counts(order, stage(progress, 0.7, 1)), order.lengths

        counts = self._counts(order, progress)
        return Documents(counts, order.lengths.astype(float), CountedText(text.texts, recount))

    def _counts(self, order: WordOrder, progress: Progress) -> sp.csr_matrix:
        columns_of_keys = np.full(self._ranks**2 + 1, -1, np.int32)
        columns_of_keys[self.keys] = self.width + np.arange(len(self.keys))
        width = self.width + len(self.keys)
        parts, owners = [sp.csr_matrix((0, width))], [np.arange(0)]
        for rows, words, keys in self._blocks(order, progress):
            columns = np.column_stack([words, columns_of_keys.take(keys)]).ravel()
            kept = np.flatnonzero(columns >= 0)
            cells = columns.take(kept), rows.take(kept // 2) - rows[0]
            owners.append(np.arange(rows[0], rows[-1] + 1))
            # Built on its side, since turning it over sorts the columns in one pass.
            part = sp.csr_matrix((np.ones(len(kept), np.int32), cells), (width, len(owners[-1])))
            parts.append(part.T.tocsr())
        return add_rows(sp.vstack(parts, "csr"), np.concatenate(owners), len(order.lengths))

    def _blocks(
        self, order: WordOrder, progress: Progress
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Each word's row, its column, and the key of the pair that it ends.

        A text's first word ends none, and gets the key past all others.
        """
        ranks = np.full(self.width + 1, len(self.words), np.int32)
        ranks[self.words] = np.arange(len(self.words))
        bounds = np.append(0, np.cumsum(order.lengths))
        for start in range(0, len(order.columns), _BLOCK_WORDS):
            progress(start / len(order.columns))
            words = order.columns[start : start + _BLOCK_WORDS]
            own = ranks.take(words)
            keys = np.append(ranks[order.columns[start - 1]], own[:-1]) * self._ranks + own
            edges = bounds - start
            keys[edges[(edges >= 0) & (edges < len(words))]] = self._ranks**2
            sizes = np.diff(edges.clip(0, len(words)))
            yield np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), words, keys
