"""Numbers the different words of a corpus, exactly, without making a string of each.

Symbols are read eight bytes at a time, as chunks. A word that fits one chunk is its own
key. A longer word's key is a hash, and the word is compared with the one on record.
"""

from typing import NamedTuple

import numpy as np

from .alphabet import GAP
from .key_table import SCRAMBLER, KeyTable

_CHUNK = np.dtype("<u8")


class _Chunks(NamedTuple):
    """Some words, chunk by chunk. Each word ends in at least one symbol of zero."""

    values: np.ndarray
    places: np.ndarray  # of each chunk within its word
    sizes: np.ndarray  # of each word, in chunks
    firsts: np.ndarray


class Lexicon:
    """For symbols of one type, which decides how many of them make a chunk."""

    def __init__(self, symbol_type: np.dtype) -> None:
        self.symbol_type = symbol_type
        self._per_chunk = _CHUNK.itemsize // symbol_type.itemsize
        self._symbol_bits = 8 * symbol_type.itemsize
        masks = [(1 << self._symbol_bits * kept) - 1 for kept in range(self._per_chunk + 1)]
        self._masks = np.array(masks, _CHUNK)
        self._table = KeyTable()
        self._record = np.empty(0, _CHUNK)
        self._recorded = 0
        self._first_chunks = np.empty(0, np.intp)

    def __len__(self) -> int:
        return self._table.size

    def number(self, symbols: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The number of each word in `symbols`. New words get the next numbers."""
        padded = np.concatenate([symbols, np.zeros(self._per_chunk, symbols.dtype)])
        chunk_at = np.ndarray(len(symbols) + 1, "V8", padded, strides=padded.strides)
        return self._number(chunk_at, starts, lengths, attempt=1)

    def symbols(self) -> np.ndarray:
        """The words in the order of their numbers, each followed by a gap."""
        padded = self._record[: self._recorded].view(self.symbol_type)
        kept = padded != 0
        kept[1:] |= padded[:-1] != 0
        return np.maximum(padded.compress(kept), GAP)

    def _number(
        self, chunk_at: np.ndarray, starts: np.ndarray, lengths: np.ndarray, attempt: int
    ) -> np.ndarray:
        keys = chunk_at[starts].view(_CHUNK)
        keys &= self._masks.take(lengths, mode="clip")
        long = np.flatnonzero(lengths > self._per_chunk)
        chunks = self._chunks(chunk_at, starts[long], lengths[long])
        # No word begins with a gap, so no hash passes for a short word.
        keys[long] = _hashes(chunks, attempt) & ~self._masks[1] | GAP
        known = len(self)
        numbers, new = self._table.number(keys)
        if len(new):
            self._add(self._chunks(chunk_at, starts[new], lengths[new]), known)

        on_record = self._first_chunks.take(numbers[long]).repeat(chunks.sizes) + chunks.places
        differs = self._record.take(on_record, mode="clip") != chunks.values
        if differs.any():
            mistaken = long[np.logical_or.reduceat(differs, chunks.firsts)]
            again = self._number(chunk_at, starts[mistaken], lengths[mistaken], attempt + 1)
            numbers[mistaken] = again
        return numbers

    def _chunks(self, chunk_at: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> _Chunks:
        sizes = lengths // self._per_chunk + 1
        ends = np.cumsum(sizes)
        firsts = ends - sizes
        places = np.arange(ends[-1] if len(ends) else 0) - firsts.repeat(sizes)
        values = chunk_at[starts.repeat(sizes) + places * self._per_chunk].view(_CHUNK)
        values[ends - 1] &= self._masks.take(lengths & (self._per_chunk - 1))
        return _Chunks(values, places, sizes, firsts)

    def _add(self, words: _Chunks, known: int) -> None:
        self._first_chunks = _appended(self._first_chunks, known, words.firsts + self._recorded)
        self._record = _appended(self._record, self._recorded, words.values)
        self._recorded += len(words.values)


def _hashes(words: _Chunks, attempt: int) -> np.ndarray:
    mixed = (words.places + (attempt << 32)).view(np.uint64) * SCRAMBLER
    mixed ^= words.values
    for _ in range(2):
        mixed *= SCRAMBLER
        mixed ^= mixed >> np.uint64(32)
    return np.diff(np.cumsum(mixed)[words.firsts + words.sizes - 1], prepend=np.uint64(0))


def _appended(store: np.ndarray, used: int, values: np.ndarray) -> np.ndarray:
    """`store` with `values` after its `used` part. It doubles when it is full."""
    end = used + len(values)
    if end > len(store):
        store = np.concatenate([store[:used], np.zeros(2 * end - used, store.dtype)])
    store[used:end] = values
    return store
