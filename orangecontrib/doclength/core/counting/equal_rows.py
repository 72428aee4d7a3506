"""Finds the equal rows of an array of 64-bit keys, without sorting.

A hash sends each row to a slot, where the last to arrive stays. Rows equal to that one are
settled, and the few others try again with another hash. Only comparing settles a row, so
a poor hash can cost time, but never give a wrong answer.
"""

from functools import lru_cache

import numpy as np

from ..runs import run_starts
from .keys import count_sorted

# Multiplying by this spreads any difference between keys into their highest bits.
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
_FEWEST_SLOTS = 4096


def group(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which distinct one each row is, and one position for each."""
    twins, numbers = _twins(rows), np.arange(len(rows))
    examples = np.flatnonzero(twins == numbers)
    numbers[examples] = np.arange(len(examples))
    return numbers.take(twins), examples


def count_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and how often each comes. It may reorder `rows`."""
    if rows.shape[1] == 1:  # NumPy sorts single keys faster than they can be grouped
        keys = rows.ravel()
        keys.sort()
        keys, counts = count_sorted(keys)
        return keys[:, None], counts
    counts = np.bincount(_twins(rows))
    examples = np.flatnonzero(counts != 0)
    return rows.take(examples, axis=0), counts.take(examples)


def _twins(rows: np.ndarray) -> np.ndarray:
    """For each row, the position of the one that stands for all that equal it."""
    twins, unsettled = _try_slots(rows)
    waiting = unsettled
    while len(waiting):
        rows = _scrambled(rows.take(unsettled, axis=0))
        found, unsettled = _try_slots(rows)
        twins[waiting] = waiting.take(found)
        waiting = waiting.take(unsettled)
    return twins


def _try_slots(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row that holds each row's slot, and the rows that differ from it."""
    bits = max(2 * len(rows), _FEWEST_SLOTS).bit_length()
    slots = _hashes(rows)
    slots >>= 64 - bits
    slots = slots.view(np.int64)
    holders = np.empty(1 << bits, np.int32)
    holders[slots] = np.arange(len(rows), dtype=np.int32)
    twins = holders.take(slots).astype(np.intp)
    return twins, _rows_with_any(rows.take(twins, axis=0) != rows)


def _rows_with_any(flags: np.ndarray) -> np.ndarray:
    """Far faster than `any` along short rows, where few flags are set."""
    found = np.flatnonzero(flags)
    if flags.shape[1] == 1:
        return found
    found //= flags.shape[1]
    return found.compress(run_starts(found))


def _hashes(rows: np.ndarray) -> np.ndarray:
    width = rows.shape[1]
    return rows.ravel() * _SCRAMBLER if width == 1 else rows @ _factors(width)


@lru_cache(maxsize=4)
def _factors(width: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**64, size=width, dtype=np.uint64) | 1


def _scrambled(rows: np.ndarray) -> np.ndarray:
    """Other keys, which are equal just where these are."""
    # A product carries a difference only upwards, so the high half is first copied down.
    return (rows ^ rows >> 32) * _SCRAMBLER
