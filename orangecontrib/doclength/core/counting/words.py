"""The words of a corpus: tallies each block by them, orders them and spells them out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..runs import spans
from .alphabet import GAP, Alphabet
from .blocks import Block
from .characters import to_codes, to_text
from .equal_rows import count_rows
from .keys import count_cells, examples, rank_sequences
from .ledger import Columns, Tally
from .packed_words import Words, join_words, shelve, word_bounds

# Words that agree in their count and in this many characters are sorted as strings.
_SORTED_AS_ARRAYS = 32
_SORTED_AT_ONCE = 8
_FEW = 500
_SPELLED_AT_ONCE = 4096  # more would not fit the cache


class WordVocabulary:
    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._words = Words([np.empty((0, 1), np.uint64)], np.dtype(np.uint8))
        self._word_of_entry = np.empty(0, np.intp)

    def __len__(self) -> int:
        return len(self._word_of_entry)

    def tally(self, block: Block) -> Tally[Words]:
        if len(block.row_starts) == 1:
            words, _ = shelve(block.symbols, *word_bounds(block.symbols))
            shelves, by_shelf = zip(*map(count_rows, words.shelves), strict=True)
            words, counts = words._replace(shelves=list(shelves)), np.concatenate(by_shelf)
            row_sizes, columns = np.array([len(counts)]), np.arange(len(counts))
        else:
            words, in_order, row_starts = words_in_order(block)
            row_sizes, columns, counts = count_cells(in_order, words.size, row_starts)
        return Tally(words, block.first_row, row_sizes, columns, counts, block.continues)

    def enter(self, lists: Sequence[Words]) -> list[np.ndarray]:
        self._words, (known, *new) = join_words([self._words, *lists])
        entry_of_word = np.full(self._words.size, -1, np.int32)
        entry_of_word[known.take(self._word_of_entry)] = np.arange(len(self))
        entry_of_word[entry_of_word < 0] = np.arange(len(self), len(entry_of_word))
        self._word_of_entry = examples(entry_of_word, len(entry_of_word))
        return [entry_of_word.take(which) for which in new]

    def by_frequency(self, totals: np.ndarray) -> Columns:
        spellings = self._spellings()
        columns = _rank_alphabetically(totals.max(initial=0) - totals, spellings)
        return Columns(columns, spellings.take(examples(columns, len(columns))).strings)

    def positions_in(self, features: Sequence[str]) -> np.ndarray:
        spellings = self._spellings()
        position = {feature: place for place, feature in enumerate(features)}
        # Only words that begin like a feature, and are as long, are made strings.
        wanted = [ord(feature[0]) | len(feature) + 1 << 32 for feature in features if feature]
        outlines = spellings.codes.take(spellings.starts) | spellings.sizes << 32
        likely = np.flatnonzero(np.isin(outlines, wanted))
        positions = np.full(len(self), -1, np.int32)
        positions[likely] = [position.get(word, -1) for word in spellings.strings(likely)]
        return positions

    def _spellings(self) -> "_Spellings":
        letters = [letter or " " for letter in self._alphabet.letters]
        letters[GAP] = " "
        own, sizes = to_codes("".join(letters)), np.array([len(letter) for letter in letters])
        starts = np.cumsum(sizes) - sizes
        pieces = self._words.spelled()
        if len(own) > len(letters):  # some letters have marks
            pieces = (spans(starts.take(symbols), sizes.take(symbols)) for symbols in pieces)
        codes = np.concatenate([own.take(piece) for piece in pieces])
        bounds = np.append(0, np.flatnonzero(codes == ord(" ")) + 1)
        return _Spellings(codes, bounds[:-1], np.diff(bounds)).take(self._word_of_entry)


def words_in_order(block: Block) -> tuple[Words, np.ndarray, np.ndarray]:
    """A block's different words, which of them each word is, and where its rows start."""
    starts, lengths = word_bounds(block.symbols)
    words, places = shelve(block.symbols, starts, lengths)
    words, which = words.distinct()
    in_order = np.empty(len(which), np.int32)
    in_order[np.concatenate(places)] = which
    return words, in_order, np.searchsorted(starts, block.row_starts)


class _Spellings(NamedTuple):
    """Words as stretches of code points, each of which ends in a space."""

    codes: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    def take(self, words: np.ndarray) -> "_Spellings":
        return _Spellings(self.codes, self.starts.take(words), self.sizes.take(words))

    def strings(self, words: np.ndarray) -> list[str]:
        strings = []
        for first in range(0, len(words), _SPELLED_AT_ONCE):
            _, starts, sizes = self.take(words[first : first + _SPELLED_AT_ONCE])
            strings += to_text(self.codes.take(spans(starts, sizes))).split(" ")[:-1]
        return strings


def _rank_alphabetically(rarity: np.ndarray, spellings: _Spellings) -> np.ndarray:
    """Each word's rank by `rarity`, and then by its spelling."""
    # Words that are still tied share the first of the ranks that are open to them.
    ranks = rarity.copy()
    tied = open_ranks = np.arange(len(ranks))
    for start in range(0, _SORTED_AS_ARRAYS + 1, _SORTED_AT_ONCE):
        if not len(tied):
            break
        order, _ = rank_sequences([ranks.take(tied), *_sort_keys(spellings, tied, start)])
        sharing = np.bincount(order)
        ranks[tied] = open_ranks.take(np.cumsum(sharing) - sharing).take(order)
        tied = tied.compress(sharing.take(order) > 1)
        open_ranks = open_ranks.compress((sharing > 1).repeat(sharing))
    return ranks.astype(np.int32)


def _sort_keys(spellings: _Spellings, words: np.ndarray, start: int) -> list[np.ndarray]:
    """The next few characters from `start`, or for the last or few, each whole word's place."""
    if start == _SORTED_AS_ARRAYS or len(words) < _FEW:
        strings = spellings.strings(words)
        return [np.argsort(sorted(range(len(strings)), key=strings.__getitem__))]
    codes, starts, sizes = spellings.take(words)
    spaces = starts + sizes - 1
    places = range(start, start + _SORTED_AT_ONCE)
    return [codes.take(np.minimum(starts + place, spaces)) for place in places]
