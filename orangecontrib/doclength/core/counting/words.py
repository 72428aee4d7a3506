"""The words of a corpus: tallies each block by them, orders them and spells them out."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from .alphabet import GAP, Alphabet
from .blocks import Block
from .characters import to_codes, to_text
from .keys import count_cells, count_sorted, group, number_after, rank_sequences, spans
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
            which, examples = group(words.keys)
            keys = words.keys.take(examples)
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
        codes, places = self._spelled()
        words = np.array(_split(codes), object)
        rarity = np.empty(len(words), np.int64)
        rarity[places] = totals.max(initial=0) - totals
        columns = _rank_alphabetically(rarity, codes, words)
        word_of_column = np.empty_like(columns)
        word_of_column[columns] = np.arange(len(columns))
        return Columns(columns.take(places), partial(_pick, words, word_of_column))

    def positions_in(self, features: Sequence[str]) -> np.ndarray:
        codes, places = self._spelled()
        position = {feature: place for place, feature in enumerate(features)}
        return np.array([position.get(word, -1) for word in _split(codes)], np.int32).take(places)

    def _spelled(self) -> tuple[np.ndarray, np.ndarray]:
        """The words as code points with a space after each, and each entry's place there."""
        symbols, places = self._words.spelled()
        letters = [letter or " " for letter in self._alphabet.letters]
        letters[GAP] = " "
        codes = to_codes("".join(letters))
        if len(codes) > len(letters):
            sizes = np.array([len(letter) for letter in letters])
            symbols = spans((np.cumsum(sizes) - sizes).take(symbols), sizes.take(symbols))
        return codes.take(symbols), places


def _split(codes: np.ndarray) -> list[str]:
    return to_text(codes).split(" ")[:-1]


def _pick(words: np.ndarray, word_of_column: np.ndarray, columns: np.ndarray) -> list[str]:
    return words.take(word_of_column.take(columns)).tolist()


def _rank_alphabetically(rarity: np.ndarray, codes: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each word's rank by `rarity`, and then by its spelling."""
    ends = np.flatnonzero(codes == ord(" "))
    starts = np.append(0, ends + 1)[:-1]
    beginnings = (codes.take(np.minimum(starts + k, ends)) for k in range(_SORTED_AS_ARRAYS))
    ranks, _ = rank_sequences([rarity, *beginnings])
    sharing = np.bincount(ranks)
    tied = np.flatnonzero(sharing.take(ranks) > 1)
    # Python's sort is stable and quick on runs, and these are nearly in order.
    tied = tied[np.argsort(ranks[tied])]
    tied = tied[np.argsort(words[tied], kind="stable")]
    tied = tied[np.argsort(ranks[tied], kind="stable")]
    result = (np.cumsum(sharing) - sharing).take(ranks)
    shared = sharing[sharing > 1]
    result[tied] += spans(np.zeros_like(shared), shared)
    return result.astype(np.int32)
