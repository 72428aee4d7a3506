"""The words of a corpus: tallies each block by them, orders them and spells them out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..runs import places_in_runs, spans
from .alphabet import GAP, Alphabet
from .blocks import Block
from .characters import to_codes, to_text
from .equal_rows import count_rows
from .keys import count_cells, examples, rank_sequences
from .ledger import Columns, Tally
from .packed_words import Words, join_words, shelve, word_bounds

# Words that agree in their count and in this many characters are sorted as strings.
_SORTED_AS_ARRAYS = 10


class WordVocabulary:
    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._words = Words([np.empty((0, 1), np.uint64)], np.dtype(np.uint8))
        self._word_of_entry = np.empty(0, np.intp)

    def __len__(self) -> int:
        return len(self._word_of_entry)

    def tally(self, block: Block) -> Tally[Words]:
        starts, lengths = word_bounds(block.symbols)
        words, places = shelve(block.symbols, starts, lengths)
        if len(block.row_starts) == 1:
            shelves, by_shelf = zip(*map(count_rows, words.shelves), strict=True)
            words, counts = words._replace(shelves=list(shelves)), np.concatenate(by_shelf)
            row_sizes, columns = np.array([len(counts)]), np.arange(len(counts))
        else:
            words, which = words.distinct()
            in_order = np.empty_like(which)
            in_order[np.concatenate(places)] = which
            row_starts = np.searchsorted(starts, block.row_starts)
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
        symbols = self._words.spelled()
        letters = [letter or " " for letter in self._alphabet.letters]
        letters[GAP] = " "
        codes = to_codes("".join(letters))
        if len(codes) > len(letters):
            sizes = np.array([len(letter) for letter in letters])
            symbols = spans((np.cumsum(sizes) - sizes).take(symbols), sizes.take(symbols))
        codes = codes.take(symbols)
        bounds = np.append(0, np.flatnonzero(codes == ord(" ")) + 1)
        return _Spellings(codes, bounds[:-1], np.diff(bounds)).take(self._word_of_entry)


class _Spellings(NamedTuple):
    """Words as stretches of code points, each of which ends in a space."""

    codes: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    def take(self, words: np.ndarray) -> "_Spellings":
        return _Spellings(self.codes, self.starts.take(words), self.sizes.take(words))

    def strings(self, words: np.ndarray) -> list[str]:
        _, starts, sizes = self.take(words)
        return to_text(self.codes.take(spans(starts, sizes))).split(" ")[:-1]


def _rank_alphabetically(rarity: np.ndarray, spellings: _Spellings) -> np.ndarray:
    """Each word's rank by `rarity`, and then by its spelling."""
    codes, starts, sizes = spellings
    spaces = starts + sizes - 1
    beginnings = (codes.take(np.minimum(starts + k, spaces)) for k in range(_SORTED_AS_ARRAYS))
    ranks, _ = rank_sequences([rarity, *beginnings])
    sharing = np.bincount(ranks)
    tied = np.flatnonzero(sharing.take(ranks) > 1)
    in_order = sorted(
        zip(ranks[tied].tolist(), spellings.strings(tied), tied.tolist(), strict=True)
    )
    result = (np.cumsum(sharing) - sharing).take(ranks)
    shared = sharing[sharing > 1]
    result[[word for _, _, word in in_order]] += places_in_runs(shared)
    return result.astype(np.int32)
