"""The words of a corpus: tallies each block by them, orders them and spells them out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..runs import places_in_runs, spans
from .alphabet import GAP, Alphabet
from .blocks import Block
from .characters import to_codes, to_text
from .keys import count_cells, count_sorted, examples, group, number_after, rank_sequences
from .ledger import Columns, Tally
from .packed_words import Words, find_words, join_words

# Words that agree in their count and in this many characters are sorted as strings.
_SORTED_AS_ARRAYS = 10


class WordVocabulary:
    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._words, _ = find_words(np.empty(0, np.uint8))

    def __len__(self) -> int:
        return len(self._words.keys)

    def tally(self, block: Block) -> Tally[Words]:
        words, starts = find_words(block.symbols)
        if len(block.row_starts) == 1:
            words.keys.sort()
            keys, counts = count_sorted(words.keys)
            row_sizes, columns = np.array([len(keys)]), np.arange(len(keys))
        else:
            which, firsts = group(words.keys)
            keys = words.keys.take(firsts)
            row_starts = np.searchsorted(starts, block.row_starts)
            row_sizes, columns, counts = count_cells(which, len(keys), row_starts)
        own = words._replace(keys=keys)
        return Tally(own, block.first_row, row_sizes, columns, counts, block.continues)

    def enter(self, lists: Sequence[Words]) -> list[np.ndarray]:
        words = join_words([self._words, *lists])
        entries, kept = number_after(len(self), *group(words.keys))
        self._words = words._replace(keys=words.keys.take(kept))
        return np.split(entries, np.cumsum([len(own.keys) for own in lists[:-1]], dtype=int))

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
        symbols, places = self._words.spelled()
        letters = [letter or " " for letter in self._alphabet.letters]
        letters[GAP] = " "
        codes = to_codes("".join(letters))
        if len(codes) > len(letters):
            sizes = np.array([len(letter) for letter in letters])
            symbols = spans((np.cumsum(sizes) - sizes).take(symbols), sizes.take(symbols))
        codes = codes.take(symbols)
        bounds = np.append(0, np.flatnonzero(codes == ord(" ")) + 1)
        return _Spellings(codes, bounds[:-1], np.diff(bounds)).take(places)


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
