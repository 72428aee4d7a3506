"""Works counts back from normalized values."""

import numpy as np
import scipy.sparse as sp

from ..matrices import Matrix, each_value, exceeds, row_blocks, row_sums
from ..progress import Progress, no_progress
from .normalization import Normalization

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
