"""Sequences of small integers as single keys, and the distinct ones among them."""

from collections.abc import Sequence

import numpy as np

KEY_SPACE = 2**63


def key_type(space: int) -> type[np.integer]:
    """The narrowest fast type for keys below `space`."""
    return np.uint32 if space < 2**32 else np.int64


def pack(digits: Sequence[np.ndarray], base: int, dtype: type) -> np.ndarray:
    keys: np.ndarray = digits[0].astype(dtype)
    for digit in digits[1:]:
        keys *= base
        keys += digit
    return keys


def unpack(keys: np.ndarray, base: int, n: int) -> np.ndarray:
    digits = np.empty((n, len(keys)), np.min_scalar_type(base))
    for place in reversed(range(n)):
        rest = keys // base
        digits[place] = keys - rest * base
        keys = rest
    return digits


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """True where a value differs from the one before."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def _fits_a_table(space: int, size: int) -> bool:
    return space <= 8 * size + 4096


def rank(keys: np.ndarray, space: int) -> tuple[np.ndarray, int]:
    """Each key's rank among the distinct keys, and how many of those there are."""
    if _fits_a_table(space, len(keys)):
        keys = keys.astype(np.intp, copy=False)
        present = np.zeros(space, bool)
        present[keys] = True
        found = np.flatnonzero(present)
        table = np.empty(space, np.int32)
        table[found] = np.arange(len(found))
        return table.take(keys), len(found)
    index_bits = len(keys).bit_length()
    if space << index_bits < KEY_SPACE:
        # Sorting keys that carry their index is several times faster than argsort.
        tagged = keys.astype(np.int64) << index_bits | np.arange(len(keys))
        tagged.sort()
        order, ordered = tagged & ((1 << index_bits) - 1), tagged >> index_bits
    else:
        order = np.argsort(keys)
        ordered = keys[order]
    starts = run_starts(ordered)
    ranks = np.empty(len(keys), np.int32)
    ranks[order] = np.cumsum(starts, dtype=np.int32) - 1
    return ranks, int(np.count_nonzero(starts))


def rank_sequences(digits: Sequence[np.ndarray]) -> tuple[np.ndarray, int]:
    """`rank` for sequences of any length, in dictionary order."""
    size = len(digits[0])
    if not size:
        return np.empty(0, np.int32), 0
    keys, space = np.zeros(size, np.int64), 1
    for digit in digits:
        low = int(digit.min())
        base = int(digit.max()) - low + 1
        leaves_table = _fits_a_table(space, size) and not _fits_a_table(space * base, size)
        if space * base >= KEY_SPACE or (leaves_table and space > 1):
            ranks, space = rank(keys, space)
            keys = ranks.astype(np.int64)
        keys *= base
        keys += digit - low
        space *= base
    return rank(keys, space)


def examples(ranks: np.ndarray, distinct: int) -> np.ndarray:
    """One position for each rank."""
    positions = np.empty(distinct, np.intp)
    positions[ranks] = np.arange(len(ranks))
    return positions
