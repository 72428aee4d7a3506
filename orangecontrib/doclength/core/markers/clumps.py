"""How easily short documents miss a feature that comes in clumps.

Scraps that miss every clump all look alike, so their scores seem sure. Shuffling cannot show
this, because it mixes them with the long documents.
"""

import numpy as np
import scipy.sparse as sp
from scipy.special import chdtri, ndtr, xlogy

from ..matrices import Matrix
from .contrasts import Contrasts

# Nearer in length than this, the two sides show their clumps about equally well.
_TIMES_LONGER = 2
# That the clumps are larger than they are taken to be.
_DOUBT = 0.05


def chance_of_missing(
    counts: sp.csc_matrix, lengths: np.ndarray, groups: np.ndarray, found: Contrasts
) -> np.ndarray:
    """A p-value for each contrast in which most of the far shorter side lacks it; else 0.

    It is that of the log-likelihood test, with the totals counted in clumps.
    """
    is_more = found.strengths > 0

    def more_and_less(values: Matrix) -> np.ndarray:
        inside, outside = found.sums(values, groups)
        return np.where(is_more, [inside, outside], [outside, inside])

    documents = more_and_less(np.ones(len(groups)))
    typical = np.exp(more_and_less(np.log(lengths)) / documents)
    at_risk = typical[0] > _TIMES_LONGER * typical[1]
    at_risk &= 2 * more_and_less(counts > 0)[1] < documents[1]
    if not at_risk.any():
        return np.zeros(len(at_risk))
    seen, length = more_and_less(counts), more_and_less(lengths)
    # The clump's size is the variance over the mean, among the longer documents.
    rate, squared_lengths = seen[0] / length[0], more_and_less(lengths**2)[0]
    squares = more_and_less(counts.power(2))[0] + rate**2 * squared_lengths
    squares -= 2 * rate * more_and_less(sp.diags(lengths) @ counts)[0]
    sizes = squares / np.maximum(seen[0] * (1 - squared_lengths / length[0] ** 2), 1e-9)
    freedom = np.maximum(documents[0] - 1, 1)
    sizes = np.maximum(sizes * freedom / chdtri(freedom, 1 - _DOUBT), 1)
    expected = length * seen.sum(axis=0) / length.sum(axis=0)
    deviance = np.maximum(2 * xlogy(seen, seen / expected).sum(axis=0), 0)
    return np.where(at_risk, 2 * ndtr(-np.sqrt(deviance / sizes)), 0)
