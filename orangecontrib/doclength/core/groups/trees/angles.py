"""From the documents' vectors to the distances between them."""

import numpy as np
from scipy.spatial.distance import squareform

ROUNDING = 1e-6
# How much each of two documents' two companies counts, beside 1 for their own likeness.
_COMPANY = 0.12
# The second company is found with so much of the habits added to the likeness.
_HABITS_SHARE = 0.5
# A link far weaker than this leaves a document on its own.
_FAINT_LINK = 1e-3
_STEPS = 4
# Steps among all documents would cost the cube of their number.
_MOST_LANDMARKS = 400


def pick_landmarks(lengths: np.ndarray) -> np.ndarray:
    """Mostly long documents, which show their company best; short groups need some too."""
    waits = np.random.default_rng(0).exponential(size=len(lengths))
    return np.sort(np.argsort(waits / np.square(lengths, dtype=float))[:_MOST_LANDMARKS])


def distances_of(products: np.ndarray, habits: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """From the products of the whole vectors, which it overwrites, and the vectors of habits."""
    # Centred once more, now that every document weighs the same.
    likeness = _cosines(products)
    means = likeness.mean(0)
    likeness -= means
    likeness -= (means - means.mean())[:, None]
    likeness = _cosines(likeness)
    habits, to_landmarks = _unit_rows(habits), likeness.take(landmarks, 1)
    with_habits = to_landmarks + _HABITS_SHARE * habits @ habits[landmarks].T
    company = np.hstack([_company(each, landmarks) for each in (to_landmarks, with_habits)])
    company *= _COMPANY**0.5
    likeness += company @ company.T
    halves = likeness.diagonal() / 2
    likeness -= halves
    likeness -= halves[:, None]
    # A resample can overshoot zero. Stopping there would make ties, which always fall one way.
    squares = np.abs(squareform(likeness, checks=False)) * (2 / (1 + 2 * _COMPANY))
    return np.sqrt(np.where(squares > 10 * ROUNDING, squares, 0), dtype=float)


def _company(likeness: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Where a few steps among similar documents lead, from each one's likeness to the landmarks.

    One pair of short documents says little, but the many pairs around it agree.
    """
    rows = _unit_rows(likeness.astype(np.float32))
    links = (rows @ rows[landmarks].T).clip(0)
    links *= np.square(links)
    # A landmark's link to itself would drown its others, so the strongest sinks to the next.
    strongest = np.arange(len(links)), links.argmax(1)
    faint = _FAINT_LINK * links[strongest]
    links[strongest] = 0
    links[strongest] = np.maximum(links.max(1), faint)
    scales = _inverse_roots(links.sum(1))
    links *= scales[landmarks]
    links *= scales[:, None]
    return _unit_rows(links @ np.linalg.matrix_power(links[landmarks], _STEPS - 1))


def _cosines(products: np.ndarray) -> np.ndarray:
    """In place."""
    scales = _inverse_roots(products.diagonal())
    products *= scales
    products *= scales[:, None]
    return products


def _unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors * _inverse_roots(np.einsum("ij,ij->i", vectors, vectors))[:, None]


def _inverse_roots(squares: np.ndarray) -> np.ndarray:
    """A vector that is only rounding error has no direction."""
    return np.where(squares > ROUNDING, squares, np.inf) ** -0.5
