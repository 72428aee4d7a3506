"""Passages as scores that allow for their length: asinh((share - mean) / deviation).

The deviation is the one to be expected at the passage's own length. The asinh is linear
near zero, and keeps one rare word from ruling a passage.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..matrices import (
    Matrix,
    add_rows,
    column_sums,
    divide_rows,
    require_dense_size,
    row_blocks,
    row_sums,
)

# Passages within 2% of one length share their deviations. The score of an absent word is
# then worked out once for them all, and the work grows with the counts that are not zero.
_STEPS_PER_DOUBLING = 16


class Scores(NamedTuple):
    """Row i is `absent[bands[i]] + present[i]`, and `norms[i]` is its Euclidean norm."""

    absent: np.ndarray
    bands: np.ndarray
    present: sp.csr_matrix
    norms: np.ndarray

    def dense(self, unit_norm: bool = True) -> np.ndarray:
        """A row for each passage, in single precision."""
        require_dense_size(*self.present.shape)
        values = self.present.toarray()
        for rows in row_blocks(values):
            values[rows] += self.absent[self.bands[rows]]
        if unit_norm:
            values /= self._divisors()
        return values

    def times(self, weights: np.ndarray) -> np.ndarray:
        """`dense() @ weights`, without building the dense rows."""
        return ((self.absent @ weights)[self.bands] + self.present @ weights) / self._divisors()

    def _divisors(self) -> np.ndarray:
        return np.where(self.norms > 0, self.norms, 1)[:, None]


class Scoring(NamedTuple):
    """For each column: its mean share, and the variance of its share beyond sampling noise."""

    mean: np.ndarray
    variance: np.ndarray

    @classmethod
    def fit(cls, counts: Matrix, lengths: np.ndarray) -> "Scoring":
        """By moments, each passage weighing as much as it is long."""
        counts = sp.csr_matrix(counts, dtype=float)
        total = max(lengths.sum(), 1)
        mean = column_sums(counts) / total
        scatter = _squares(counts, lengths) - total * mean**2
        noise = (np.count_nonzero(lengths) - 1) * mean * (1 - mean)
        weight = max(total - np.square(lengths, dtype=float).sum() / total, 1)
        return cls(mean, np.maximum(scatter - noise, 0) / weight)

    def score(
        self,
        counts: Matrix,
        lengths: np.ndarray,
        bend: float = 1,
        weights: np.ndarray | None = None,
    ) -> Scores:
        """Empty passages, and columns that the fitted passages lack, score zero.

        Scores are nearly linear up to `bend` deviations, and are multiplied by `weights`.
        """
        counts = sp.csr_matrix(counts)
        steps = np.rint(np.log2(np.maximum(lengths, 1)) * _STEPS_PER_DOUBLING)
        distinct, bands = np.unique(np.where(lengths > 0, steps, -1), return_inverse=True)
        noise = self.mean * (1 - self.mean) / 2 ** (distinct[:, None] / _STEPS_PER_DOUBLING)
        variances = np.where((noise > 0) & (distinct[:, None] >= 0), self.variance + noise, np.inf)
        scales, mean = (variances**-0.5 / bend).astype(np.float32), self.mean.astype(np.float32)
        weights = np.ones_like(mean) if weights is None else weights.astype(np.float32)
        absent = np.arcsinh(-mean * scales) * weights

        sizes = np.diff(counts.indptr)
        cells = np.repeat(bands * len(mean), sizes) + counts.indices
        shares = (counts.data / np.repeat(np.maximum(lengths, 1), sizes)).astype(np.float32)
        values = np.arcsinh((shares - mean.take(counts.indices)) * scales.take(cells))
        values *= weights.take(counts.indices)
        replaced = absent.take(cells)

        def in_cells(data: np.ndarray) -> sp.csr_matrix:
            return sp.csr_matrix((data, counts.indices, counts.indptr), counts.shape)

        squares = np.square(absent, dtype=float).sum(1)[bands]
        squares += row_sums(in_cells(values**2 - replaced**2))
        norms = np.sqrt(np.maximum(squares, 0)).astype(np.float32)
        return Scores(absent, bands, in_cells(values - replaced), norms)


def bursts_within(counts: sp.csr_matrix, lengths: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each column's variance among passages with one label, over that of sampling noise.

    It is at least 1, and high for names and subject words.
    """
    mean, totals = column_sums(counts) / lengths.sum(), np.bincount(labels, lengths)
    scatter = _squares(counts, lengths) - _squares(add_rows(counts, labels), totals)
    freedom = np.count_nonzero(lengths) - np.count_nonzero(totals)
    return np.maximum(scatter / np.where(mean > 0, mean, 1) / max(freedom, 1), 1)


def _squares(counts: sp.csr_matrix, lengths: np.ndarray) -> np.ndarray:
    return column_sums(divide_rows(counts, lengths).multiply(counts))
