"""The words of a corpus: tallies each block by them, and spells them out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from .alphabet import GAP, Alphabet
from .blocks import Block
from .characters import to_codes, to_text
from .ledger import Columns, Tally
from .lexicon import Lexicon
from .tally import count_cells


class WordVocabulary:
    """A word may have several entries: a growing alphabet starts a wider lexicon."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._lexicons = [Lexicon(np.dtype("<u1"))]

    def __len__(self) -> int:
        return sum(map(len, self._lexicons))

    def tallies(self, blocks: Iterable[Block]) -> Iterator[Tally]:
        return map(self._tally, blocks)

    def entries(self, tallies: Sequence[Tally]) -> np.ndarray:
        return np.concatenate([tally.columns for tally in tallies])

    def by_frequency(self, totals: np.ndarray) -> Columns:
        words = self._spelled()
        merged = np.arange(len(words))
        if sum(len(lexicon) > 0 for lexicon in self._lexicons) > 1:
            distinct = list(dict.fromkeys(words))
            words, merged = distinct, self._positions(words, distinct)
            totals = np.bincount(merged, totals)
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.intp)
        order = order[np.argsort(-totals[order], kind="stable")]
        columns = np.empty(len(words), np.int32)
        columns[order] = np.arange(len(words))
        return Columns(
            columns[merged], len(words), partial(np.take, np.array(words, object)[order])
        )

    def positions_in(self, features: Sequence[str]) -> np.ndarray:
        return self._positions(self._spelled(), features)

    @staticmethod
    def _positions(words: list[str], features: Sequence[str]) -> np.ndarray:
        position = {feature: place for place, feature in enumerate(features)}
        return np.array([position.get(word, -1) for word in words], np.int32)

    def _tally(self, block: Block) -> Tally:
        symbol_type = np.min_scalar_type(block.alphabet_size - 1).newbyteorder("<")
        if symbol_type != self._lexicons[-1].symbol_type:
            self._lexicons.append(Lexicon(symbol_type))
        lexicon = self._lexicons[-1]
        earlier = len(self) - len(lexicon)
        symbols = block.symbols.astype(symbol_type, copy=False)
        edges = np.flatnonzero(np.diff(symbols != GAP, prepend=False, append=False))
        starts = edges[::2].copy()
        numbers = lexicon.number(symbols, starts, edges[1::2] - starts)
        row_starts = np.searchsorted(starts, block.row_starts)
        row_sizes, columns, counts = count_cells(numbers, len(lexicon), row_starts)
        return Tally(block.first_row, row_sizes, columns + earlier, counts, block.continues)

    def _spelled(self) -> list[str]:
        symbols = np.concatenate([lexicon.symbols() for lexicon in self._lexicons])
        letters = [letter or " " for letter in self._alphabet.letters]
        letters[GAP] = " "
        codes = to_codes("".join(letters))
        if len(codes) > len(letters):
            sizes = np.array([len(letter) for letter in letters])
            ends, sizes = np.cumsum(sizes).take(symbols), sizes.take(symbols)
            symbols = (ends - np.cumsum(sizes)).repeat(sizes) + np.arange(sizes.sum())
        return to_text(codes.take(symbols)).split(" ")[:-1]
