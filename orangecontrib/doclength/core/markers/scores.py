"""How far each document lies from the usual rate of a feature, given its length."""

from typing import NamedTuple

import numpy as np

from .blocks import Block

# A count is capped this many deviations above what its document's length leads one to expect.
_CAP = 2
_CAPPING_ROUNDS = 2
# Added to each variance, so that a single occurrence in a scrap is not a huge score.
_VARIANCE_FLOOR = 0.3
_TINY = 1e-20


class Scores(NamedTuple):
    """The rows of a block. Over all documents, `values` has sum 0 and sum of squares 1."""

    values: np.ndarray
    skewness: np.ndarray
    weights: np.ndarray  # each document's share in the usual rate
    variances: np.ndarray  # its share in the variance that chance gives
    capped_off: np.ndarray  # what capping took from `values`


def score_documents(block: Block) -> Scores:
    """Scores are linear in the counts up to the cap, so their mean is 0 at any length."""
    counts, times = block.counts.astype(np.float32), block.times.astype(np.float32)[:, None]
    lengths, total = block.lengths.astype(np.float32)[:, None], times.sum()

    def usual_rates(counts: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        weights = times / deviations
        return _column_products(counts, weights) / (lengths * weights).sum(axis=0)

    def residuals(counts: np.ndarray) -> np.ndarray:
        return (counts - lengths * usual_rates(counts, deviations)) / deviations

    def shares(values: np.ndarray) -> np.ndarray:
        return values / ((times * values).sum(axis=0) + _TINY)

    capped = counts
    rates = counts.sum(axis=0) / (times * lengths).sum()
    burstiness = np.ones_like(rates)
    for round_ in range(_CAPPING_ROUNDS + 1):
        variances = _variances(lengths * rates, burstiness)
        rates = usual_rates(capped, np.sqrt(variances))
        expected = lengths * rates
        burstiness = _burstiness(capped, expected, variances, times)
        variances = _variances(expected, burstiness)
        deviations = np.sqrt(variances)
        if round_ < _CAPPING_ROUNDS:
            capped = np.minimum(counts, np.maximum(1, expected + _CAP * deviations))
    values = residuals(capped)
    values -= (times * values).sum(axis=0) / total
    # Where all documents have the same rate, what is left is rounding error.
    norms = np.sqrt(_column_products(times * values, values))
    norms[norms < 1e-5 * np.sqrt(counts.sum(axis=0))] = np.inf
    values /= norms
    return Scores(
        values,
        _column_products(times * values * values, values) * np.sqrt(total),
        shares(lengths / deviations),
        shares(1 - _VARIANCE_FLOOR / variances),
        residuals(counts - capped) / norms,
    )


def _variances(expected: np.ndarray, burstiness: np.ndarray) -> np.ndarray:
    return expected * (1 + burstiness * expected) + _VARIANCE_FLOOR


def _burstiness(
    counts: np.ndarray, expected: np.ndarray, variances: np.ndarray, times: np.ndarray
) -> np.ndarray:
    """The variance between documents beyond sampling noise, over the squared rate."""
    weights = times * np.square(expected / variances)
    excess = _column_products(weights, np.square(counts - expected) - expected)
    return np.maximum(excess, 0) / (_column_products(weights, np.square(expected)) + _TINY)


def _column_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
