"""Tells words apart, exactly, without making a string of each.

A word that fits eight bytes is its own key. Longer words are read in chunks of four keys,
grouped by a hash, and then compared in full.
"""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from ..runs import places_in_runs, spans
from .alphabet import GAP
from .keys import SCRAMBLER, group

_KEY = np.dtype("<u8")
_KEYS_IN_CHUNK = 4  # NumPy fetches 32 bytes from anywhere as fast as it fetches 8


class LongWords(NamedTuple):
    """Word after word. Each is padded with zeros, at least one."""

    chunks: np.ndarray  # a row for each
    sizes: np.ndarray  # in chunks

    def take(self, words: np.ndarray) -> "LongWords":
        sizes = self.sizes.take(words)
        firsts = np.cumsum(self.sizes).take(words) - sizes
        return LongWords(self.chunks.take(spans(firsts, sizes), axis=0), sizes)

    def distinct(self) -> tuple["LongWords", np.ndarray]:
        """The different words, and which of them each word is."""
        ends = np.cumsum(self.sizes)
        firsts = ends - self.sizes
        places = places_in_runs(self.sizes)
        for attempt in count(1):
            which, examples = group(_hashes(self.chunks, places, ends, attempt))
            # Thanks to the padding, words of different sizes also differ in a chunk.
            twins = firsts.take(examples).take(which).repeat(self.sizes) + places
            if np.array_equal(self.chunks.take(twins, axis=0, mode="clip"), self.chunks):
                break
        return self.take(examples), which


class Words(NamedTuple):
    """A key for each word. A long word's key is a zero symbol, then its place in `long`."""

    keys: np.ndarray
    long: LongWords
    symbol_type: np.dtype

    def spelled(self) -> tuple[np.ndarray, np.ndarray]:
        """Different words as symbols with a gap after each, and each one's place there."""
        short = _is_short(self.keys, self.symbol_type)
        keys = self.keys.compress(short)
        places = np.where(short, np.cumsum(short) - 1, self._long_places() + len(keys))
        every = np.append(np.column_stack([keys, np.zeros_like(keys)]), self.long.chunks)
        padded = every.view(self.symbol_type)
        kept = padded != 0
        kept[1:] |= padded[:-1] != 0
        return np.maximum(padded.compress(kept), GAP), places

    def widened(self, symbol_type: np.dtype) -> "Words":
        """Different words, in the same order, once the alphabet needs wider symbols."""
        if symbol_type == self.symbol_type:
            return self
        symbols, places = self.spelled()
        words, _ = find_words(symbols.astype(symbol_type))
        return words._replace(keys=words.keys.take(places))

    def _long_places(self) -> np.ndarray:
        return self.keys.view(np.int64) >> 8 * self.symbol_type.itemsize


def word_bounds(symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each word starts, and its length."""
    in_word = np.zeros(len(symbols) + 2, bool)
    np.not_equal(symbols, GAP, out=in_word[1:-1])
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    return edges[::2], edges[1::2] - edges[::2]


def find_words(symbols: np.ndarray) -> tuple[Words, np.ndarray]:
    """The words in the order of the text, and where each starts."""
    per_key = _KEY.itemsize // symbols.itemsize
    per_chunk = per_key * _KEYS_IN_CHUNK
    starts, lengths = word_bounds(symbols)
    padded = np.concatenate([symbols, np.zeros(per_chunk, symbols.dtype)])
    keys = _stretches(padded, starts, per_key).ravel()
    keys &= _masks(symbols.dtype, per_key).take(lengths, mode="clip")

    long = np.flatnonzero(lengths > per_key)
    lengths = lengths.take(long)
    sizes = lengths // per_chunk + 1
    chunks = _stretches(padded, spans(starts[long], sizes, per_chunk), per_chunk)
    filled = np.full(len(chunks), per_chunk)
    filled[np.cumsum(sizes) - 1] = lengths & (per_chunk - 1)
    chunks &= _masks(symbols.dtype, per_chunk).take(filled, axis=0)
    long_words, which = LongWords(chunks, sizes).distinct()
    keys[long] = _long_keys(which, symbols.dtype)
    return Words(keys, long_words, symbols.dtype), starts


def _stretches(symbols: np.ndarray, starts: np.ndarray, size: int) -> np.ndarray:
    """A row of keys for each start, which holds `size` symbols from there."""
    width = size * symbols.itemsize
    at = np.ndarray(len(symbols) - size + 1, f"V{width}", symbols, 0, symbols.strides)
    return at[starts].view(_KEY).reshape(-1, width // _KEY.itemsize)


@cache
def _masks(symbol_type: np.dtype, size: int) -> np.ndarray:
    """Row n keeps the first n of `size` symbols."""
    return (np.tri(size + 1, size, -1, symbol_type) * np.iinfo(symbol_type).max).view(_KEY)


def join_words(lists: Sequence[Words]) -> Words:
    """Lists of different words as one list, in which equal words have equal keys."""
    symbol_type = np.result_type(*{words.symbol_type for words in lists})
    lists = [words.widened(symbol_type) for words in lists]
    long, which = LongWords(
        np.concatenate([words.long.chunks for words in lists]),
        np.concatenate([words.long.sizes for words in lists]),
    ).distinct()
    joined = Words(np.concatenate([words.keys for words in lists]), long, symbol_type)
    are_long = np.flatnonzero(~_is_short(joined.keys, symbol_type))
    sizes = np.array([len(words.long.sizes) for words in lists])
    places = joined._replace(keys=joined.keys.take(are_long))._long_places()
    places += (np.cumsum(sizes) - sizes).repeat(sizes)
    joined.keys[are_long] = _long_keys(which.take(places), symbol_type)
    return joined


def _is_short(keys: np.ndarray, symbol_type: np.dtype) -> np.ndarray:
    return keys.astype(symbol_type) != 0


def _long_keys(places: np.ndarray, symbol_type: np.dtype) -> np.ndarray:
    return places.astype(_KEY) << 8 * symbol_type.itemsize


def _hashes(chunks: np.ndarray, places: np.ndarray, ends: np.ndarray, attempt: int) -> np.ndarray:
    factors = _factors(attempt)
    # A product carries a difference only upwards, so its high half is copied down.
    folded = chunks * factors[0]
    folded ^= folded >> 32
    mixed = folded @ factors
    mixed += places.view(np.uint64) * SCRAMBLER
    for _ in range(2):
        mixed ^= mixed >> 32
        mixed *= SCRAMBLER
    sums = np.cumsum(mixed).take(ends - 1)
    sums[1:] -= sums[:-1].copy()
    return sums


@cache
def _factors(attempt: int) -> np.ndarray:
    return np.random.default_rng(attempt).integers(2**64, size=_KEYS_IN_CHUNK, dtype=np.uint64) | 1
