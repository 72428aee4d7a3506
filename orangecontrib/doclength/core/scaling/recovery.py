"""Works counts back from normalized values, and tells how unlabelled ones were made."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from ..matrices import Matrix, each_row, each_value, exceeds, row_blocks, row_norms, row_sums
from ..progress import Progress, no_progress
from .normalization import Normalization

_USUAL_BASES = (1e2, 1e3, 1e4, 1e5, 1e6)
_ENOUGH_TO_TELL = 20
_RELATIVE_ERROR = 1e-4
# Residuals do not keep a zero exact.
_RESIDUAL_ERROR = 0.05


def recover_counts(
    values: Matrix,
    normalization: Normalization,
    lengths: np.ndarray,
    divisors: np.ndarray,
    progress: Progress = no_progress,
) -> Matrix | None:
    """The whole counts behind `values`, or None if these are not what it gives."""
    restored = normalization.restore(values, lengths, divisors, progress)
    cells = restored.data[:, None] if sp.issparse(restored) else restored
    slack = _RESIDUAL_ERROR if normalization.residuals else 0
    for rows in row_blocks(cells):
        block = cells[rows]
        if not (np.abs(block - np.rint(block)) <= _RELATIVE_ERROR * block + slack).all():
            return None
    counts = each_value(restored, np.rint)
    return None if exceeds(row_sums(counts), lengths).any() else counts


def recognize(
    values: Matrix, lengths: np.ndarray, divisors: np.ndarray | None
) -> tuple[Normalization, np.ndarray] | None:
    """A normalization, with its divisors, under which `values` were whole counts."""
    for normalization, tried in _candidates(values, lengths, divisors):
        if recover_counts(values, normalization, lengths, tried) is not None:
            return normalization, tried
    return None


def _candidates(
    values: Matrix, lengths: np.ndarray, divisors: np.ndarray | None
) -> Iterator[tuple[Normalization, np.ndarray]]:
    if divisors is not None:
        yield Normalization("cosine" if _all_near(row_norms(values), 1) else "pivoted"), divisors
    yield Normalization("probability"), lengths
    yield Normalization("hellinger"), lengths
    for base in _USUAL_BASES:
        yield Normalization("per", base=base), lengths
    # With any other base, the smallest value is a count of one.
    scaled = each_row(values, np.multiply, lengths)
    cells = scaled.data if sp.issparse(scaled) else scaled
    if np.count_nonzero(cells) >= _ENOUGH_TO_TELL:
        yield Normalization("per", base=float(cells[cells > 0].min())), lengths
    if _all_near(row_norms(values), 1):
        sums = row_sums(values)
        yield Normalization("cosine"), lengths / np.where(sums > 0, sums, 1)


def growth_with_length(sizes: np.ndarray, lengths: np.ndarray) -> float:
    """The power of length that `sizes` grow by: 1 for counts, 0 for rates."""
    known = (sizes > 0) & (lengths > 0)
    x, y = np.log(lengths[known]), np.log(sizes[known])
    if not len(x) or not np.ptp(x):
        return 0.0
    x = x - x.mean()
    return float(x @ y / (x @ x))


def _all_near(values: np.ndarray, expected: float) -> bool:
    return bool(np.allclose(values[values != 0], expected, rtol=0.02))
