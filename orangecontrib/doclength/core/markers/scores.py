"""How far each document lies from the usual rate of a feature, given its length."""

from typing import NamedTuple

import numpy as np

# A count is capped this many deviations above what its document's length leads one to expect.
_CAP = 2
_CAPPING_ROUNDS = 2
# Added to each variance, so that a single occurrence in a scrap is not a huge score.
_VARIANCE_FLOOR = 0.3
_TINY = 1e-20


class Scores(NamedTuple):
    """A row for each document. Each column of `values` has sum 0 and sum of squares 1."""

    values: np.ndarray
    skewness: np.ndarray
    weights: np.ndarray  # each document's share in the usual rate
    variances: np.ndarray  # its share in the variance that chance gives
    capped_off: np.ndarray  # what capping took from `values`


def score_documents(counts: np.ndarray, lengths: np.ndarray) -> Scores:
    """Scores are linear in the counts up to the cap, so their mean is 0 at any length."""
    counts = counts.astype(np.float32)
    lengths = lengths.astype(np.float32)[:, None]
    capped = counts
    rates = counts.sum(axis=0) / lengths.sum()
    burstiness = np.ones_like(rates)
    for round_ in range(_CAPPING_ROUNDS + 1):
        variances = _variances(lengths * rates, burstiness)
        rates = _usual_rates(capped, lengths, np.sqrt(variances))
        expected = lengths * rates
        burstiness = _burstiness(capped, expected, variances)
        variances = _variances(expected, burstiness)
        deviations = np.sqrt(variances)
        if round_ < _CAPPING_ROUNDS:
            capped = np.minimum(counts, np.maximum(1, expected + _CAP * deviations))
    values = _residuals(capped, lengths, deviations)
    values -= values.mean(axis=0)
    # Where all documents have the same rate, what is left is rounding error.
    norms = np.sqrt(_column_products(values, values))
    norms[norms < 1e-5 * np.sqrt(counts.sum(axis=0))] = np.inf
    values /= norms
    return Scores(
        values,
        _column_products(values * values, values) * np.float32(np.sqrt(len(values))),
        _shares(lengths / deviations),
        _shares(1 - _VARIANCE_FLOOR / variances),
        _residuals(counts - capped, lengths, deviations) / norms,
    )


def _variances(expected: np.ndarray, burstiness: np.ndarray) -> np.ndarray:
    return expected * (1 + burstiness * expected) + _VARIANCE_FLOOR


def _usual_rates(counts: np.ndarray, lengths: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    weights = 1 / deviations
    return _column_products(counts, weights) / (lengths * weights).sum(axis=0)


def _residuals(counts: np.ndarray, lengths: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    return (counts - lengths * _usual_rates(counts, lengths, deviations)) / deviations


def _burstiness(counts: np.ndarray, expected: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """The variance between documents beyond sampling noise, over the squared rate."""
    weights = np.square(expected / variances)
    excess = _column_products(weights, np.square(counts - expected) - expected)
    return np.maximum(excess, 0) / (_column_products(weights, np.square(expected)) + _TINY)


def _column_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)


def _shares(values: np.ndarray) -> np.ndarray:
    return values / (values.sum(axis=0) + _TINY)
