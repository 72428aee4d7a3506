"""Counts the n-grams of one block. It shares no state, so it can run on any thread."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .alphabet import GAP
from .blocks import Block
from .keys import (
    KEY_SPACE,
    examples,
    key_type,
    pack,
    rank,
    rank_sequences,
    run_starts,
    unpack,
)
from .options import CountingOptions


class Tally(NamedTuple):
    """Sparse rows over the block's own n-grams."""

    ngrams: np.ndarray  # n rows of symbols, a column for each distinct n-gram
    first_row: int
    row_sizes: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    continues: bool
    repeats_cells: bool = False


def tally(block: Block, options: CountingOptions) -> Tally:
    """Counts by the fastest way that the number of possible n-grams allows."""
    base, n, rows = block.alphabet_size, options.n, len(block.row_starts)
    space = base**n
    if space * rows >= KEY_SPACE:
        return in_text_order(block, options)

    windows = _windows(block.symbols, n)
    size = len(windows[0])
    keys = pack(windows, base, key_type(space * rows))
    row_keys = np.arange(rows, dtype=keys.dtype) * space
    if rows > 1:
        keys += row_keys.repeat(np.diff(block.row_starts.clip(max=size), append=size))

    if space * rows <= 2 * size:
        counts = np.bincount(keys)
        cells = np.flatnonzero(counts != 0)
        cells = cells[_are_ngrams(list(unpack(cells, base, n)), options)]
        counts = counts[cells]
    else:
        keys = keys.compress(_are_ngrams(windows, options))
        keys.sort()
        firsts = np.flatnonzero(run_starts(keys))
        cells, counts = keys.take(firsts), np.diff(firsts, append=len(keys))

    row_sizes = np.diff(np.searchsorted(cells, row_keys), append=len(cells))
    if rows > 1:
        cells -= row_keys.repeat(row_sizes)
        columns, distinct = rank(cells, space)
        cells = cells[examples(columns, distinct)]
    else:
        columns = np.arange(len(cells))
    ngrams = unpack(cells, base, n)
    return Tally(ngrams, block.first_row, row_sizes, columns, counts, block.continues)


def in_text_order(block: Block, options: CountingOptions) -> Tally:
    """Every n-gram as a cell of its own, in the order of the text."""
    windows = _windows(block.symbols, options.n)
    positions = np.flatnonzero(_are_ngrams(windows, options))
    columns, distinct = rank_sequences([window[positions] for window in windows])
    firsts = positions[examples(columns, distinct)]
    return Tally(
        np.array([window[firsts] for window in windows], np.min_scalar_type(block.alphabet_size)),
        block.first_row,
        np.diff(np.searchsorted(positions, block.row_starts), append=len(positions)),
        columns,
        np.ones(len(columns), np.int64),
        block.continues,
        repeats_cells=True,
    )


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
