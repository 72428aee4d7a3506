"""Group labels as integer codes."""

from typing import Any

import numpy as np

from .errors import InputError


def group_codes(labels: Any, size: int) -> tuple[list[Any], np.ndarray]:
    """The labels in order of appearance, and each one's code; -1 for None or NaN."""
    codes: dict[Any, int] = {}
    coded = [
        -1 if label is None or label != label else codes.setdefault(label, len(codes))
        for label in labels
    ]
    if len(coded) != size:
        raise InputError(f"Give one label for each of the {size:,} documents.")
    return list(codes), np.array(coded, np.intp)
