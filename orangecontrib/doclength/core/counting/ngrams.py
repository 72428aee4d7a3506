"""The n-grams of a corpus: tallies each block by them, and spells them out."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..text.letters import split_units
from .alphabet import GAP, Alphabet
from .blocks import Block
from .keys import (
    KEY_SPACE,
    count_cells,
    examples,
    key_type,
    number_after,
    pack,
    rank,
    rank_sequences,
    unpack,
)
from .ledger import Columns, Tally
from .options import CountingOptions


class NgramVocabulary:
    """A list of n-grams is n rows of symbols, with a column for each n-gram."""

    def __init__(self, alphabet: Alphabet, options: CountingOptions) -> None:
        self._alphabet, self._options = alphabet, options
        self._ngrams = np.empty((options.n, 0), np.uint8)

    def __len__(self) -> int:
        return self._ngrams.shape[1]

    def tally(self, block: Block) -> Tally[np.ndarray]:
        """Counts by the fastest way that the number of possible n-grams allows."""
        base, n, rows = block.alphabet_size, self._options.n, len(block.row_starts)
        space, size = base**n, max(0, len(block.symbols) - n + 1)
        windows = [block.symbols[place : place + size] for place in range(n)]

        def wanted(keys: np.ndarray | None) -> np.ndarray:
            places = windows if keys is None else list(unpack(keys, base, n))
            return _are_ngrams(places, self._options)

        if space * rows >= KEY_SPACE:
            positions = np.flatnonzero(wanted(None))
            ranks, distinct = rank_sequences([window[positions] for window in windows])
            firsts = positions[examples(ranks, distinct)]
            ngrams = np.array([window[firsts] for window in windows])
            row_starts = np.searchsorted(positions, block.row_starts)
            row_sizes, columns, counts = count_cells(ranks, distinct, row_starts)
        else:
            keys = pack(windows, base, key_type(space * rows))
            row_sizes, keys, counts = count_cells(keys, space, block.row_starts, wanted)
            columns = np.arange(len(keys))
            if rows > 1:
                columns, distinct = rank(keys, space)
                keys = keys[examples(columns, distinct)]
            ngrams = unpack(keys, base, n)
        return Tally(ngrams, block.first_row, row_sizes, columns, counts, block.continues)

    def enter(self, lists: Sequence[np.ndarray]) -> list[np.ndarray]:
        ngrams = np.hstack([self._ngrams, *lists])
        ranks, distinct = rank_sequences(list(ngrams))
        entries, kept = number_after(len(self), ranks, examples(ranks, distinct))
        self._ngrams = ngrams.take(kept, axis=1)
        return np.split(entries, np.cumsum([own.shape[1] for own in lists[:-1]], dtype=int))

    def by_frequency(self, totals: np.ndarray) -> Columns:
        letters = np.array(self._alphabet.letters, object)
        letter_ranks = np.argsort(np.argsort(letters)).astype(np.min_scalar_type(len(letters)))
        rarity = totals.max(initial=0) - totals
        columns, width = rank_sequences([rarity, *map(letter_ranks.take, self._ngrams)])
        ngrams = self._ngrams[:, examples(columns, width)]
        return Columns(columns, partial(_spell_out, letters, ngrams))

    def positions_in(self, features: Sequence[str]) -> np.ndarray:
        n = self._options.n
        symbol_of = {letter: symbol for symbol, letter in enumerate(self._alphabet.letters)}
        wanted = np.zeros((n, len(features)), np.int64)  # no n-gram holds a zero
        for place, feature in enumerate(features):
            letters = feature if len(feature) == n else split_units(feature)
            if len(letters) == n:
                wanted[:, place] = [symbol_of.get(letter, 0) for letter in letters]
        ranks, distinct = rank_sequences(list(np.hstack([wanted, self._ngrams])))
        position_of_rank = np.full(distinct, -1, np.int32)
        position_of_rank[ranks[: len(features)]] = np.arange(len(features))
        return position_of_rank.take(ranks[len(features) :])


def _are_ngrams(places: Sequence[np.ndarray], options: CountingOptions) -> np.ndarray:
    if options.boundaries == "marked" and options.n == 2:
        return (places[0] != GAP) | (places[1] != GAP)
    if options.boundaries == "marked" and options.n > 2:
        places = places[1:-1]
    letters_only = places[0] != GAP
    for place in places[1:]:
        letters_only &= place != GAP
    return letters_only


def _spell_out(letters: np.ndarray, ngrams: np.ndarray, columns: np.ndarray) -> list[str]:
    places = letters[ngrams.take(columns, axis=1)].tolist()
    return list(map("".join, zip(*places, strict=True)))
