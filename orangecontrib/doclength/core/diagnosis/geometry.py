"""Where documents lie: their centre, principal components, and what noise alone gives."""

from typing import NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from ..limits import DENSE_OUTPUT_CELLS
from ..matrices import Matrix, column_sums, dense, divide_rows, row_norms
from ..progress import Progress, no_progress
from ..scaling.normalization import Normalization

_CURVE_POINTS = 20
_CURVE_DRAWS = 30


class Projection(NamedTuple):
    points: np.ndarray
    origin: np.ndarray  # where a row of zeros falls
    explained: np.ndarray


def centre_of(values: Matrix) -> np.ndarray:
    return column_sums(values) / values.shape[0]


def distances_from(values: Matrix, point: np.ndarray) -> np.ndarray:
    squares = row_norms(values) ** 2 - 2 * (values @ point) + point @ point
    return np.sqrt(np.maximum(squares, 0))


def products_of_rows(values: Matrix) -> np.ndarray:
    """Inner products of the rows about their centre; zeros if the rows are all one."""
    if sp.issparse(values) and np.prod(values.shape) <= DENSE_OUTPUT_CELLS:
        values = dense(values)
    products = dense(values @ values.T)
    centred = _centred(products)
    return centred * (np.trace(centred) > 1e-10 * np.trace(products))


def products_of_distances(distances: np.ndarray) -> np.ndarray:
    """The same, for points known only by their distances (Gower's centring)."""
    return _centred(-0.5 * distances**2)


def nearest_distances(products: np.ndarray) -> np.ndarray:
    """From each point to the nearest that is not in the same place; 0 if there is none."""
    squares = np.diag(products)
    between = squares + squares[:, None] - 2 * products
    between[between <= 1e-12 * squares.max()] = np.inf
    return np.sqrt(np.nan_to_num(between.min(1), posinf=0))


def _centred(square: np.ndarray) -> np.ndarray:
    means = square.mean(0)
    return square - means - means[:, None] + means.mean()


def project(values: Matrix, sample: np.ndarray, products: np.ndarray) -> Projection:
    """All rows on the first two principal components of the sampled ones."""
    size = len(sample)
    variances, vectors = scipy.linalg.eigh(products, subset_by_index=(size - 2, size - 1))
    variances, vectors = variances[::-1], vectors[:, ::-1]
    real = variances > 1e-12 * variances[0]
    axes = values[sample].T @ (vectors * real / np.sqrt(np.where(real, variances, 1)))
    origin = -centre_of(values[sample]) @ axes
    # The sign of an axis is arbitrary; this puts the origin at the lower left.
    signs = np.where(origin > 0, -1, 1)
    explained = variances * real / (np.trace(products) or 1)
    return Projection((values @ axes + origin) * signs, origin * signs, explained)


def noise_curve(
    counts: Matrix,
    lengths: np.ndarray,
    normalization: Normalization | None,
    centre: np.ndarray,
    progress: Progress = no_progress,
) -> tuple[np.ndarray, np.ndarray]:
    """By length, how far from `centre` random draws from the whole corpus would lie."""
    # The profile whose endless sample would lie at the centre.
    if normalization is None:
        profile = column_sums(counts) / lengths.sum()
    else:
        profile = centre_of(divide_rows(counts, lengths))
    profile = np.append(profile, max(0, 1 - profile.sum()))
    shortest = max(1, lengths[lengths > 0].min())
    sizes = np.unique(np.rint(np.geomspace(shortest, lengths.max(), _CURVE_POINTS)))
    random = np.random.default_rng(0)
    distances = np.empty(len(sizes))
    for index, size in enumerate(sizes):
        progress(index / len(sizes))
        draws = random.multinomial(int(size), profile / profile.sum(), _CURVE_DRAWS)
        rows = draws[:, :-1].astype(float)
        if normalization is not None:
            rows, _ = normalization.apply(rows, np.full(_CURVE_DRAWS, size))
        distances[index] = np.sqrt((distances_from(rows, centre) ** 2).mean())
    return sizes, distances
