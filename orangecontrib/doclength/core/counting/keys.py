"""Sequences of small integers as single keys, and the distinct ones among them."""

from collections.abc import Callable, Sequence

import numpy as np

from ..runs import run_starts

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


def positions_of(value: int, symbols: np.ndarray) -> np.ndarray:
    """Where `value` stands. If it is rare, eight places are passed over at a time."""
    found = np.zeros((len(symbols) + 7) // 8 * 8, bool)
    np.equal(symbols, value, out=found[: len(symbols)])
    if not (times := np.count_nonzero(found)):
        return np.empty(0, np.intp)
    if times * 50 > len(found):
        return np.flatnonzero(found)
    eights = found.view(np.uint64)
    holding = np.flatnonzero(eights != 0)
    within = np.flatnonzero(eights.take(holding).view(bool))
    return holding.take(within >> 3) * 8 + (within & 7)


def without(value: int, symbols: np.ndarray) -> np.ndarray:
    return symbols.compress(symbols != value)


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


def number_after(
    known: int, which: np.ndarray, positions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Numbers the items that follow `known` distinct ones, which keep their own numbers.

    `which` says which distinct one each item is, and `positions` where one of each stands.
    Also returns each number's position.
    """
    numbers = np.full(len(positions), -1, np.int32)
    numbers[which[:known]] = np.arange(known)
    new = np.flatnonzero(numbers < 0)
    numbers[new] = np.arange(known, len(positions))
    return numbers.take(which[known:]), np.append(np.arange(known), positions.take(new))


def count_sorted(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys, and how often each comes."""
    firsts = np.flatnonzero(run_starts(ordered))
    return ordered.take(firsts), np.diff(firsts, append=len(ordered))


def count_cells(
    keys: np.ndarray,
    space: int,
    row_starts: np.ndarray,
    wanted: Callable[[np.ndarray | None], np.ndarray] | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The number of distinct keys in each row, those keys, and how often each comes.

    `keys` are below `space`. `wanted` tells which keys count: of those
    that it is given, or, given None, of all.
    """
    size, rows = len(keys), len(row_starts)
    row_keys = np.arange(rows, dtype=key_type(space * rows)) * space
    if rows > 1:
        offsets = row_keys.repeat(np.diff(row_starts.clip(max=size), append=size))
        keys = np.add(offsets, keys, out=offsets, dtype=offsets.dtype, casting="unsafe")

    if 0 < space * rows <= 2 * size:
        counts = _bincount(keys)
        cells = np.flatnonzero(counts != 0)
        if wanted:
            cells = cells[wanted(cells)]
        counts = counts[cells]
    else:
        keys = keys.compress(wanted(None)) if wanted else keys.astype(row_keys.dtype)
        keys.sort()
        cells, counts = count_sorted(keys)

    row_sizes = np.diff(np.searchsorted(cells, row_keys), append=len(cells))
    if rows > 1:
        cells -= row_keys.repeat(row_sizes)
    return row_sizes, cells, counts


def _bincount(keys: np.ndarray) -> np.ndarray:
    """Many one-byte keys are counted two at a time."""
    if keys.itemsize > 1 or len(keys) < 2**17:
        return np.bincount(keys)
    even = len(keys) // 2 * 2
    pairs = np.bincount(keys[:even].view(np.uint16), minlength=2**16).reshape(256, 256)
    return pairs.sum(axis=0) + pairs.sum(axis=1) + np.bincount(keys[even:], minlength=256)
