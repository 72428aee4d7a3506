"""Runs of neighbouring places in an array."""

import numpy as np


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """True where a value differs from the one before."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def spans(starts: np.ndarray, sizes: np.ndarray, step: int = 1) -> np.ndarray:
    """Many ranges in one array: from each start, so many positions."""
    offsets = (starts - (np.cumsum(sizes) - sizes) * step).repeat(sizes)
    offsets += np.arange(0, len(offsets) * step, step)
    return offsets


def places_in_runs(sizes: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... within each of several runs of the given sizes."""
    return spans(np.zeros(len(sizes), np.intp), sizes)
