"""Numbers and names as they read in a sentence."""

from collections.abc import Sequence

import numpy as np


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(
    names: Sequence[str], most: int = 3, total: int | None = None, quoted: bool = True
) -> str:
    """The first few names. `total` is for when `names` holds only those few."""
    more = (total or len(names)) - most
    shown = ", ".join(f"“{name}”" if quoted else name for name in names[:most])
    return shown + (f" and {more:,} more" if more > 0 else "")


def shown_threshold(threshold: float, lengths: np.ndarray) -> str:
    """The nearest whole number, or the next if a short document has just that length."""
    nearest = round(threshold)
    hides_short = ((lengths >= nearest) & (lengths < threshold)).any()
    return f"{nearest + int(hides_short):,}"
