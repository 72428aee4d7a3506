"""Proportions as distances from the corpus mean, in expected deviations."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..matrices import Matrix, dense, divide_rows, require_dense_size, row_norms
from ..progress import Progress, no_progress
from .spread import measure_spreads

# Above zero, so that the counts can always be worked back.
_LEAST_RELIABILITY = 0.01
_LENGTH_QUANTILES = np.linspace(0.005, 0.995, 100)
_BLOCK_CELLS = 100_000
# Scaling a row this small to unit norm would turn rounding into a direction.
_NO_DIRECTION = 1e-6


class ResidualModel(NamedTuple):
    """For each column: the corpus mean, the corrected spread and a weight."""

    mean: np.ndarray
    spread: np.ndarray
    weight: np.ndarray

    @classmethod
    def fit(
        cls, counts: Matrix, lengths: np.ndarray, progress: Progress = no_progress
    ) -> "ResidualModel":
        require_dense_size(*counts.shape)
        width = counts.shape[1]
        if not lengths.any():
            return cls(np.zeros(width), np.zeros(width), np.ones(width))
        unweighted = cls(*measure_spreads(counts, lengths, progress)["corrected"], np.ones(1))
        typical = np.quantile(lengths[lengths > 0], _LENGTH_QUANTILES, method="nearest")
        reliability = ((unweighted.spread / unweighted._deviations(typical)) ** 2).mean(0)
        return unweighted._replace(weight=np.sqrt(reliability.clip(_LEAST_RELIABILITY)))

    def apply(
        self, counts: Matrix, lengths: np.ndarray, progress: Progress = no_progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows of unit norm, and the norms that they were divided by."""
        require_dense_size(*counts.shape)
        values, norms = np.empty(counts.shape), np.empty(len(lengths))
        for rows in self._blocks(len(lengths), progress):
            distances = divide_rows(dense(counts[rows]), lengths[rows]) - self.mean
            # asinh is linear near zero, and keeps one rare n-gram from ruling a row.
            block = np.arcsinh(distances / self._deviations(lengths[rows])) * self.weight
            block[(lengths[rows] == 0) | (row_norms(block) < _NO_DIRECTION)] = 0
            norms[rows] = row_norms(block)
            values[rows] = divide_rows(block, norms[rows])
        return values, norms

    def restore(
        self, values: Matrix, lengths: np.ndarray, norms: np.ndarray, progress: Progress
    ) -> np.ndarray:
        counts = np.empty(values.shape)
        for rows in self._blocks(len(lengths), progress):
            scores = np.sinh(dense(values[rows]) * norms[rows, None] / self.weight)
            proportions = self.mean + scores * self._deviations(lengths[rows])
            counts[rows] = proportions * lengths[rows, None]
        return counts

    def _deviations(self, lengths: np.ndarray) -> np.ndarray:
        noise = self.mean * (1 - self.mean) / np.maximum(lengths, 1)[:, None]
        variance = self.spread**2 + noise
        # A column that the corpus never or always has gives no yardstick of its own.
        return np.sqrt(np.where(variance > 0, variance, 1))

    def _blocks(self, rows: int, progress: Progress) -> Iterator[slice]:
        step = max(1, _BLOCK_CELLS // max(1, len(self.mean)))
        for start in range(0, rows, step):
            progress(start / rows)
            yield slice(start, start + step)
