"""From the products of the documents' vectors to the distances between them."""

import numpy as np
from scipy.spatial.distance import squareform

ROUNDING = 1e-6
# How much two documents' company counts, beside 1 for their own likeness.
_COMPANY = 0.2
# A link far weaker than this leaves a document on its own.
_FAINT_LINK = 1e-3


def distances_of(products: np.ndarray) -> np.ndarray:
    """Between unit vectors, centred once more now that every document weighs the same."""
    likeness = _cosines(products)
    means = likeness.mean(0)
    likeness -= means
    likeness -= (means - means.mean())[:, None]
    likeness = _cosines(likeness)
    likeness += _COMPANY * _company(likeness.astype(np.float32))
    halves = likeness.diagonal() / 2
    likeness -= halves
    likeness -= halves[:, None]
    # A resample can overshoot zero. Stopping there would make ties, which always fall one way.
    squares = np.abs(squareform(likeness, checks=False)) * (2 / (1 + _COMPANY))
    return np.sqrt(np.where(squares > 10 * ROUNDING, squares, 0))


def _company(likeness: np.ndarray) -> np.ndarray:
    """How alike the places are that two steps among similar documents lead to.

    One pair of short documents says little, but the many pairs around it agree.
    """
    links = np.square(_cosines(likeness @ likeness.T).clip(0))
    np.fill_diagonal(links, 0)
    np.fill_diagonal(links, np.maximum(links.max(1), _FAINT_LINK * likeness.diagonal()))
    _scale(links, links.sum(1))
    steps = links @ links.T
    return _cosines(steps @ steps.T)


def _cosines(products: np.ndarray) -> np.ndarray:
    """In place."""
    _scale(products, products.diagonal())
    return products


def _scale(products: np.ndarray, squares: np.ndarray) -> None:
    """A vector that is only rounding error has no direction."""
    scales = np.where(squares > ROUNDING, squares, np.inf) ** -0.5
    products *= scales
    products *= scales[:, None]
