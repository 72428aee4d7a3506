"""How common each feature is in the known corpus, which tells a text in another language."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..matrices import column_sums, divide_rows, row_sums

# So low that rare words count too: related languages share their commonest ones.
_RARE_SHARE = 1e-5
# For a group that has none of the counted columns.
LEAST_COMMONNESS = 1e-3


class Plain(NamedTuple):
    """The table's own columns, the first `width`. They alone make a text familiar.

    Not those that occur `rarest` times or less, about where the list was cut off. They may be
    in the table only thanks to a held-out text, which would seem more familiar than new ones.
    """

    width: int
    rarest: float

    @classmethod
    def of(cls, counts: sp.csr_matrix, width: int) -> "Plain":
        totals = column_sums(counts)[:width]
        return cls(width, totals[totals > 0].min(initial=totals.max()))


def commonness_of(
    counts: sp.csr_matrix, totals: np.ndarray, rarest: float
) -> tuple[np.ndarray, np.ndarray]:
    """Of each column, and its mean in each group: zero for a group with no text."""
    profiles = sp.csr_matrix(divide_rows(counts, totals))
    centre, spare = column_sums(profiles), column_sums(counts) - rarest
    unit = (centre.sum() or 1) * _RARE_SHARE
    # No occurrence vouches for itself, or a group with many rare features would expect too much.
    elsewhere = centre[profiles.indices] - 1 / np.repeat(totals, np.diff(profiles.indptr))
    profiles.data *= np.log1p(elsewhere.clip(0) / unit) * (spare[profiles.indices] > 1)
    usual = np.where(totals > 0, row_sums(profiles) + LEAST_COMMONNESS, 0)
    return np.log1p(centre / unit) * (spare > 0), usual
