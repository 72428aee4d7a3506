"""Samples of one document, as rows of counts: real passages, or random draws.

Every row has one column more than the table, for all that the table leaves out.
"""

from collections.abc import Callable, Iterator

import numpy as np

_RESAMPLED_STRETCHES = 32
_SHORTEST_STRETCH = 10

# Given some columns, each document in text order as indices into those columns.
Passages = Callable[[np.ndarray], Iterator[np.ndarray]]


class DrawSampler:
    """Ignores that n-grams come in words and topics, so its samples are too good."""

    def __init__(self, counts: np.ndarray, random: np.random.Generator) -> None:
        self.counts = counts
        self.length = int(counts.sum())
        self._random = random

    def parts(self, size: int, number: int) -> np.ndarray:
        """Samples that the document contains, so that they can be taken out of it."""
        present = np.flatnonzero(self.counts)
        rows = np.zeros((number, len(self.counts)))
        rows[:, present] = self._random.multivariate_hypergeometric(
            self.counts[present].astype(np.int64), size, number
        )
        return rows

    def resamples(self, number: int) -> np.ndarray:
        """Samples with replacement, as long as the document."""
        present = np.flatnonzero(self.counts)
        rows = np.zeros((number, len(self.counts)))
        shares = self.counts[present] / self.length
        rows[:, present] = self._random.multinomial(self.length, shares, number)
        return rows


class PassageSampler(DrawSampler):
    def __init__(
        self, counts: np.ndarray, random: np.random.Generator, sequence: np.ndarray
    ) -> None:
        super().__init__(counts, random)
        self._sequence = sequence

    def parts(self, size: int, number: int) -> np.ndarray:
        starts = self._random.integers(self.length - size + 1, size=number)
        return self._count(starts, starts + size)

    def resamples(self, number: int) -> np.ndarray:
        stretches = min(_RESAMPLED_STRETCHES, self.length // _SHORTEST_STRETCH)
        if stretches < 2:
            return super().resamples(number)
        edges = np.arange(stretches + 1) * self.length // stretches
        times = self._random.multinomial(stretches, [1 / stretches] * stretches, number)
        return times @ self._count(edges[:-1], edges[1:])

    def _count(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        rows = np.empty((len(starts), len(self.counts)))
        for row, start, end in zip(rows, starts, ends, strict=True):
            row[:] = np.bincount(self._sequence[start:end], minlength=len(row))
        return rows
