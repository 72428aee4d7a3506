"""Counted documents, with their texts where these are at hand."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ..errors import InputError
from ..matrices import as_matrix, checked_lengths, row_sums
from ..progress import Progress, no_progress
from .passages import CountedText, Passages, cut_passages, stretch_of
from .sources import Sources, find_sources


class Documents(NamedTuple):
    counts: sp.csr_matrix
    lengths: np.ndarray
    text: CountedText | None = None

    @classmethod
    def checked(cls, matrix: Any, lengths: Any, text: CountedText | None) -> "Documents":
        counts = as_matrix(matrix)
        lengths = np.rint(checked_lengths(counts, lengths, whole=True))
        counts = sp.csr_matrix(counts)
        if text is not None:
            _require_same(counts, lengths, text)
        return cls(counts, lengths, text)

    def where(self, rows: np.ndarray) -> "Documents":
        text = self.text and self.text.in_rows(rows)
        return Documents(self.counts[rows], self.lengths[rows], text)

    def in_columns(self, columns: np.ndarray) -> "Documents":
        text = self.text and self.text.in_columns(columns)
        return Documents(self.counts[:, columns], self.lengths, text)

    def without_order(self) -> "Documents":
        """For comparing with documents that have counts alone, and so no order of words."""
        return self._replace(text=self.text and self.text._replace(in_order=None))

    def followed_by(self, other: "Documents") -> "Documents":
        """With texts only if both have them."""
        text = None
        if self.text and other.text:
            text = self.text._replace(texts=[*self.text.texts, *other.text.texts])
        counts = sp.vstack([self.counts, other.counts], "csr")
        return Documents(counts, np.concatenate([self.lengths, other.lengths]), text)

    def sources(
        self, declared: np.ndarray | None = None, progress: Progress = no_progress
    ) -> Sources:
        return find_sources(self.counts, self.text and self.text.texts, declared, progress)

    def cut(
        self,
        size: float | np.ndarray,
        most: int | None = None,
        progress: Progress = no_progress,
    ) -> Passages:
        return cut_passages(*self, size, most=most, progress=progress)

    def halves(self, progress: Progress) -> tuple["Documents", np.ndarray]:
        """The halves as documents, and the row that each comes from."""
        cut = self.cut(np.maximum(self.lengths / 2, 1), progress=progress)
        text = self.text and self.text._replace(
            texts=self._stretches(cut.documents, cut.starts, cut.ends)
        )
        return Documents(cut.counts, cut.lengths, text), cut.documents

    def sample(
        self, rows: np.ndarray, size: int, random: np.random.Generator, progress: Progress
    ) -> tuple[sp.csr_matrix, np.ndarray]:
        """The counts and length of one passage of about `size` from each of `rows`.

        Without the texts, the passage is a random draw from its document's counts.
        """
        shares = size / self.lengths[rows]
        if self.text is not None:
            starts = random.random(len(rows)) * (1 - shares)
            return self.text.recount(self._stretches(rows, starts, starts + shares), progress)
        drawn = self.counts[rows]
        uncounted = np.maximum(self.lengths[rows] - row_sums(drawn), 0).astype(np.int64)
        chances = np.repeat(shares, np.diff(drawn.indptr))
        drawn.data = random.binomial(drawn.data.astype(np.int64), chances).astype(float)
        drawn.eliminate_zeros()
        return drawn, row_sums(drawn) + random.binomial(uncounted, shares)

    def _stretches(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        assert self.text is not None
        places = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return [stretch_of(self.text.texts[row], start, end) for row, start, end in places]


def _require_same(counts: sp.csr_matrix, lengths: np.ndarray, text: CountedText) -> None:
    """By a few documents, since counting them all again would double the work."""
    if len(text.texts) == len(lengths):
        rows = np.arange(0, len(lengths), len(lengths) // 4 + 1)
        again, _ = text.recount([text.texts[row] for row in rows], no_progress)
        if again.shape[1] == counts.shape[1] and not (again != counts[rows]).nnz:
            return
    raise InputError("These are not the texts, or the columns, of the counts.")
