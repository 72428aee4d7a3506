"""Measures of how length goes with the documents' places, and their permutation tests."""

from typing import NamedTuple

import numpy as np

from ..matrices import Matrix, divide_rows
from . import geometry

PERMUTATIONS = 999
SIGNIFICANCE = 0.05
SMALLEST_THAT_MATTERS = 0.1

_UNEVEN_LENGTHS = 2.0


class Effect(NamedTuple):
    score: float  # a share of the variation
    p_value: float

    @property
    def is_large(self) -> bool:
        return self.score >= SMALLEST_THAT_MATTERS

    @property
    def matters(self) -> bool:
        return self.is_large and self.p_value <= SIGNIFICANCE


def measure_effects(
    products: np.ndarray, lengths: np.ndarray, unnormalized: bool, shuffles: np.ndarray
) -> tuple[Effect, Effect]:
    """Length moving documents one way (position), and short ones straying (scatter)."""
    total, size = np.trace(products), len(lengths)
    if total <= 0 or not np.ptp(lengths):
        return Effect(0.0, 1.0), Effect(0.0, 1.0)
    predictor = lengths if unnormalized else np.log(lengths)
    predictor = predictor - predictor.mean()
    shuffled = (predictor / np.linalg.norm(predictor))[shuffles]
    explained = ((shuffled @ products) * shuffled).sum(1) / total
    adjusted = (explained[0] * (size - 1) - 1) / (size - 2)

    squares = np.diag(products)
    excess = 1 - squares[_longer_half(lengths)].mean() / squares.mean()
    pairs = (adjusted, explained), (excess, (1 / lengths)[shuffles] @ squares)
    # Doubled, since the verdict takes whichever of the two is stronger.
    position, scatter = (
        Effect(float(np.clip(score, 0, 1)), min(1.0, 2 * _p_value(statistics)))
        for score, statistics in pairs
    )
    return position, scatter


def size_effect(
    sizes: np.ndarray, lengths: np.ndarray, shuffles: np.ndarray
) -> tuple[Effect, float]:
    """How closely `sizes` follow length, and by what power: 1 for counts, 0 for rates."""
    if not sizes.any() or not np.ptp(lengths):
        return Effect(0.0, 1.0), 0.0
    logs = np.log([lengths, np.maximum(sizes, sizes[sizes > 0].min())])
    x, y = logs - logs.mean(1, keepdims=True)
    if np.ptp(y) < 1e-6:
        return Effect(0.0, 1.0), 0.0
    products = x[shuffles] @ y
    score = max(products[0], 0) ** 2 / (x @ x) / (y @ y)
    return Effect(float(score), _p_value(products)), float(products[0] / (x @ x))


def cluster_effect(
    codes: np.ndarray, lengths: np.ndarray, random: np.random.Generator
) -> Effect | None:
    """The share of the variance in log length that lies between clusters."""
    known = codes >= 0
    _, codes, sizes = np.unique(codes[known], return_inverse=True, return_counts=True)
    logs = np.log(lengths[known])
    if not 1 < len(sizes) < len(codes) or not np.ptp(logs):
        return None
    logs -= logs.mean()
    sums = [np.bincount(codes, logs[order]) for order in draw_shuffles(0 * codes, random)]
    between = (np.array(sums) ** 2 / sizes).sum(1) / (logs @ logs)
    return Effect(float(between[0]), _p_value(between))


def draw_shuffles(strata: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Orders that keep each document in its stratum; the first changes nothing."""
    by_stratum = np.argsort(strata, kind="stable")
    noise = random.random((PERMUTATIONS + 1, len(strata)))
    orders = np.empty(noise.shape, np.intp)
    orders[:, by_stratum] = np.argsort(strata + noise, axis=1)
    orders[0] = np.arange(len(strata))
    return orders


def _p_value(statistics: np.ndarray) -> float:
    return float((statistics >= statistics[0] - 1e-9 * abs(statistics[0])).mean())


def noise_excess(counts: Matrix, lengths: np.ndarray) -> float:
    """The share of variation that noise adds by documents not all being long ones."""
    proportions = divide_rows(counts, lengths)
    centre = geometry.centre_of(proportions)
    variation = (geometry.distances_from(proportions, centre) ** 2).mean()
    excess = (1 / lengths).mean() - (1 / lengths[_longer_half(lengths)]).mean()
    return float(centre @ (1 - centre) * excess / variation) if variation else 0.0


def are_uneven(lengths: np.ndarray) -> bool:
    """Whether the shorter half has at least twice the noise of the longer."""
    inverse = 1 / lengths
    longer = inverse[_longer_half(lengths)].mean()
    return bool(2 * inverse.mean() - longer >= _UNEVEN_LENGTHS * longer)


def _longer_half(lengths: np.ndarray) -> np.ndarray:
    return np.argsort(lengths)[len(lengths) // 2 :]
