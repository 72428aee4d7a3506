"""Counts within one block. It shares no state, so it can run on any thread."""

from collections.abc import Callable, Sequence

import numpy as np

from .alphabet import GAP
from .blocks import Block
from .keys import KEY_SPACE, examples, key_type, pack, rank, rank_sequences, run_starts, unpack
from .ledger import Tally
from .options import CountingOptions

# The size of each row, and the key and the count of each of its cells.
Cells = tuple[np.ndarray, np.ndarray, np.ndarray]


def tally_ngrams(block: Block, options: CountingOptions) -> Tally:
    """Counts by the fastest way that the number of possible n-grams allows."""
    base, n, rows = block.alphabet_size, options.n, len(block.row_starts)
    space = base**n
    windows = _windows(block.symbols, n)
    if space * rows >= KEY_SPACE:
        positions = np.flatnonzero(_are_ngrams(windows, options))
        ranks, distinct = rank_sequences([window[positions] for window in windows])
        firsts = positions[examples(ranks, distinct)]
        ngrams = np.array([window[firsts] for window in windows], np.min_scalar_type(base))
        cells = count_cells(ranks, distinct, np.searchsorted(positions, block.row_starts))
        return Tally(block.first_row, *cells, block.continues, ngrams)

    row_sizes, keys, counts = count_cells(
        pack(windows, base, key_type(space * rows)),
        space,
        block.row_starts,
        lambda keys: _are_ngrams(windows if keys is None else list(unpack(keys, base, n)), options),
    )
    columns = np.arange(len(keys))
    if rows > 1:
        columns, distinct = rank(keys, space)
        keys = keys[examples(columns, distinct)]
    ngrams = unpack(keys, base, n)
    return Tally(block.first_row, row_sizes, columns, counts, block.continues, ngrams)


def count_cells(
    keys: np.ndarray,
    space: int,
    row_starts: np.ndarray,
    wanted: Callable[[np.ndarray | None], np.ndarray] | None = None,
) -> Cells:
    """Counts `keys`, which are below `space` and may be overwritten, row by row.

    `wanted` masks the keys that it is given, or, given None, all of `keys`.
    """
    size, rows = len(keys), len(row_starts)
    keys = keys.astype(key_type(space * rows), copy=False)
    row_keys = np.arange(rows, dtype=keys.dtype) * space
    if rows > 1:
        keys += row_keys.repeat(np.diff(row_starts.clip(max=size), append=size))

    if 0 < space * rows <= 2 * size:
        counts = np.bincount(keys)
        cells = np.flatnonzero(counts != 0)
        if wanted:
            cells = cells[wanted(cells)]
        counts = counts[cells]
    else:
        if wanted:
            keys = keys.compress(wanted(None))
        keys.sort()
        firsts = np.flatnonzero(run_starts(keys))
        cells, counts = keys.take(firsts), np.diff(firsts, append=len(keys))

    row_sizes = np.diff(np.searchsorted(cells, row_keys), append=len(cells))
    if rows > 1:
        cells -= row_keys.repeat(row_sizes)
    return row_sizes, cells, counts


def _windows(symbols: np.ndarray, n: int) -> list[np.ndarray]:
    size = max(0, len(symbols) - n + 1)
    return [symbols[place : place + size] for place in range(n)]


def _are_ngrams(places: Sequence[np.ndarray], options: CountingOptions) -> np.ndarray:
    if options.boundaries == "marked" and options.n == 2:
        return (places[0] != GAP) | (places[1] != GAP)
    if options.boundaries == "marked" and options.n > 2:
        places = places[1:-1]
    letters_only = places[0] != GAP
    for place in places[1:]:
        letters_only &= place != GAP
    return letters_only
