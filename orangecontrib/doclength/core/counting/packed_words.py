"""Tells words apart, exactly, without making a string of each.

A word is a row of 64-bit keys, padded with zeros. Words stand on shelves by their length:
the first has rows of one key, and each further one has rows four times as wide. So however
long the words are, a few whole-array steps deal with all of them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .alphabet import GAP
from .equal_rows import group

_KEY = np.dtype("<u8")
_PIECE_KEYS = 2**14
_WIDENING = 4  # NumPy fetches 32 bytes from anywhere as fast as it fetches 8


class Words(NamedTuple):
    """The words are numbered shelf after shelf."""

    shelves: list[np.ndarray]
    symbol_type: np.dtype

    @property
    def size(self) -> int:
        return sum(map(len, self.shelves))

    def distinct(self) -> tuple["Words", np.ndarray]:
        """The different words, and which of them each word is."""
        shelves: list[np.ndarray] = []
        numbers = []
        for rows in self.shelves:
            which, examples = group(rows)
            numbers.append(which + sum(map(len, shelves)))
            shelves.append(rows.take(examples, axis=0))
        return Words(shelves, self.symbol_type), np.concatenate(numbers)

    def spelled(self) -> Iterator[np.ndarray]:
        """The words as symbols, with a gap after each, in pieces that fit the cache."""
        for shelf in self.shelves:
            for rows in np.array_split(shelf, min(len(shelf), shelf.size // _PIECE_KEYS) + 1):
                ended = np.column_stack([rows, np.zeros(len(rows), _KEY)])
                padded = ended.ravel().view(self.symbol_type)
                kept = padded != 0
                kept[1:] |= padded[:-1] != 0
                yield np.maximum(padded.compress(kept), GAP)


def word_bounds(symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each word starts, and its length."""
    in_word = np.zeros(len(symbols) + 2, bool)
    np.not_equal(symbols, GAP, out=in_word[1:-1])
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    return edges[::2].copy(), edges[1::2] - edges[::2]


def shelve(
    symbols: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> tuple[Words, list[np.ndarray]]:
    """The words, and for each shelf, the places in `starts` of those on it."""
    width = _KEY.itemsize // symbols.itemsize
    too_long = lengths > width
    places, left = [np.flatnonzero(~too_long)], np.flatnonzero(too_long)
    widths = [width]
    while len(left):
        widths.append(widths[-1] * _WIDENING)
        too_long = lengths.take(left) > widths[-1]
        places.append(left.compress(~too_long))
        left = left.compress(too_long)
    padded = np.concatenate([symbols, np.zeros(widths[-1], symbols.dtype)])
    shelves = []
    for own, width in zip(places, widths, strict=True):
        rows = _stretches(padded, starts.take(own), width)
        rows &= _masks(lengths.take(own), width, symbols.dtype)
        shelves.append(rows)
    return Words(shelves, symbols.dtype), places


def _masks(lengths: np.ndarray, size: int, symbol_type: np.dtype) -> np.ndarray:
    """Rows of keys that keep only so many of `size` symbols. `lengths` is used up."""
    stencil = np.zeros(2 * size, symbol_type)
    stencil[:size] = ~stencil[0]
    return _stretches(stencil, np.subtract(size, lengths, out=lengths), size)


def _stretches(symbols: np.ndarray, starts: np.ndarray, size: int) -> np.ndarray:
    """A row of keys for each start, which holds `size` symbols from there."""
    keys = size * symbols.itemsize // _KEY.itemsize
    row = f"V{keys * _KEY.itemsize}"
    at = np.ndarray(len(symbols) - size + 1, row, symbols, 0, symbols.strides)
    # `take` is the faster by far, but first copies every stretch that there is.
    rows = at.take(starts) if len(at) * keys < 6 * len(starts) else at[starts]
    return rows.view(_KEY).reshape(-1, keys)


def join_words(lists: Sequence[Words]) -> tuple[Words, list[np.ndarray]]:
    """The different words of several lists, and which of them each list's words are."""
    symbol_type = np.result_type(*{words.symbol_type for words in lists})
    lists, orders = zip(*(_widened(words, symbol_type) for words in lists), strict=True)
    depth = max(len(words.shelves) for words in lists)
    stacks = [[w.shelves[k] for w in lists if k < len(w.shelves)] for k in range(depth)]
    joined, which = Words(list(map(np.concatenate, stacks)), symbol_type).distinct()
    # `which` runs shelf after shelf, and within a shelf, list after list.
    sizes = np.zeros((depth, len(lists)), int)
    for place, words in enumerate(lists):
        sizes[: len(words.shelves), place] = list(map(len, words.shelves))
    pieces = np.split(which, np.cumsum(sizes)[:-1])
    return joined, [np.concatenate(pieces[k :: len(lists)])[o] for k, o in enumerate(orders)]


def _widened(words: Words, symbol_type: np.dtype) -> tuple[Words, np.ndarray | slice]:
    """The words once the alphabet needs wider symbols, and where each of them went."""
    if words.symbol_type == symbol_type:
        return words, slice(None)
    symbols = np.concatenate(list(words.spelled()), dtype=symbol_type)
    widened, places = shelve(symbols, *word_bounds(symbols))
    return widened, np.argsort(np.concatenate(places))
