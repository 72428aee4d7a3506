"""The n-grams of a corpus: tallies each block by them, and spells them out."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import numpy as np

from ..text.letters import split_units
from .alphabet import Alphabet
from .blocks import Block
from .keys import examples, rank_sequences
from .ledger import Columns, Tally
from .options import CountingOptions
from .tally import tally_ngrams

_TALLY_THREADS = 2


class NgramVocabulary:
    def __init__(self, alphabet: Alphabet, options: CountingOptions, threaded: bool) -> None:
        self._alphabet, self._options, self._threaded = alphabet, options, threaded
        self._ngrams = np.empty((options.n, 0), np.uint8)

    def __len__(self) -> int:
        return self._ngrams.shape[1]

    def tallies(self, blocks: Iterable[Block]) -> Iterator[Tally]:
        """Tallies in order while the next block is read, holding only a few at a time."""
        if not self._threaded:
            yield from (tally_ngrams(block, self._options) for block in blocks)
            return
        with ThreadPoolExecutor(_TALLY_THREADS) as pool:
            running: deque[Future[Tally]] = deque()
            for block in blocks:
                running.append(pool.submit(tally_ngrams, block, self._options))
                if len(running) > _TALLY_THREADS:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def entries(self, tallies: Sequence[Tally]) -> np.ndarray:
        known = len(self)
        ngrams = np.hstack([self._ngrams, *(tally.ngrams for tally in tallies)])
        ranks, distinct = rank_sequences(list(ngrams))
        entry_of_rank = np.full(distinct, -1, np.int32)
        entry_of_rank[ranks[:known]] = np.arange(known)
        new = np.flatnonzero(entry_of_rank < 0)
        entry_of_rank[new] = np.arange(known, distinct)
        self._ngrams = np.hstack([self._ngrams, ngrams[:, examples(ranks, distinct)[new]]])

        ends = np.cumsum([tally.ngrams.shape[1] for tally in tallies])
        by_tally = np.split(entry_of_rank.take(ranks[known:]), ends[:-1])
        return np.concatenate(
            [own.take(t.columns) for own, t in zip(by_tally, tallies, strict=True)]
        )

    def by_frequency(self, totals: np.ndarray) -> Columns:
        letters = np.array(self._alphabet.letters, object)
        letter_ranks = np.argsort(np.argsort(letters)).astype(np.min_scalar_type(len(letters)))
        rarity = (totals.max(initial=0) - totals).astype(np.int64)
        columns, width = rank_sequences([rarity, *map(letter_ranks.take, self._ngrams)])
        ngrams = self._ngrams[:, examples(columns, width)]
        return Columns(columns, width, partial(_spell_out, letters, ngrams))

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


def _spell_out(letters: np.ndarray, ngrams: np.ndarray, columns: np.ndarray) -> np.ndarray:
    places = letters[ngrams[:, columns]].tolist()
    return np.array(list(map("".join, zip(*places, strict=True))), object)
