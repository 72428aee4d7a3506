"""Tells words apart, exactly, without making a string of each.

Symbols are read eight bytes at a time, as chunks. A word that fits one chunk is its own
key. Longer words are grouped by a hash, and then compared in full.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from .alphabet import GAP
from .keys import SCRAMBLER, group, spans

_CHUNK = np.dtype("<u8")


class LongWords(NamedTuple):
    """Word after word. Each is padded with zeros, at least one."""

    chunks: np.ndarray
    sizes: np.ndarray  # in chunks

    def take(self, words: np.ndarray) -> "LongWords":
        sizes = self.sizes.take(words)
        firsts = np.cumsum(self.sizes).take(words) - sizes
        return LongWords(self.chunks.take(spans(firsts, sizes)), sizes)

    def distinct(self) -> tuple["LongWords", np.ndarray]:
        """The different words, and which of them each word is."""
        ends = np.cumsum(self.sizes)
        firsts = ends - self.sizes
        places = np.arange(len(self.chunks)) - firsts.repeat(self.sizes)
        for attempt in count(1):
            which, examples = group(_hashes(self.chunks, places, ends, attempt))
            # Thanks to the padding, words of different sizes also differ in a chunk.
            twins = firsts.take(examples).take(which).repeat(self.sizes) + places
            if np.array_equal(self.chunks.take(twins, mode="clip"), self.chunks):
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
        chunks = np.append(np.column_stack([keys, np.zeros_like(keys)]), self.long.chunks)
        padded = chunks.view(self.symbol_type)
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


def find_words(symbols: np.ndarray) -> tuple[Words, np.ndarray]:
    """The words in the order of the text, and where each starts."""
    per_chunk = _CHUNK.itemsize // symbols.itemsize
    gaps = np.full(per_chunk, GAP, symbols.dtype)
    padded = np.concatenate([gaps[:1], symbols, gaps])
    chunk_at = np.ndarray(len(symbols) + 1, "V8", padded, symbols.itemsize, padded.strides)
    masks = np.array([256 ** (symbols.itemsize * n) - 1 for n in range(per_chunk + 1)], _CHUNK)

    in_word = padded != GAP
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    starts = edges[::2]
    lengths = edges[1::2] - starts
    keys = chunk_at[starts].view(_CHUNK)
    keys &= masks.take(lengths, mode="clip")

    long = np.flatnonzero(lengths > per_chunk)
    lengths = lengths.take(long)
    sizes = lengths // per_chunk + 1
    chunks = chunk_at[spans(starts[long], sizes, per_chunk)].view(_CHUNK)
    chunks[np.cumsum(sizes) - 1] &= masks.take(lengths & (per_chunk - 1))
    long_words, which = LongWords(chunks, sizes).distinct()
    keys[long] = _long_keys(which, symbols.dtype)
    return Words(keys, long_words, symbols.dtype), starts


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
    return places.astype(_CHUNK) << 8 * symbol_type.itemsize


def _hashes(chunks: np.ndarray, places: np.ndarray, ends: np.ndarray, attempt: int) -> np.ndarray:
    mixed = (places + (attempt << 32)).view(np.uint64) * SCRAMBLER
    mixed ^= chunks
    for _ in range(2):
        mixed *= SCRAMBLER
        mixed ^= mixed >> 32
    sums = np.cumsum(mixed).take(ends - 1)
    sums[1:] -= sums[:-1].copy()
    return sums
