"""N-gram or word counts of a collection of texts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, cast

import numpy as np
import scipy.sparse as sp

from ..errors import InputError
from ..groups.passages import CountedText, WordOrder
from ..progress import Progress, no_progress, stage
from ..text.spelling import AS_WRITTEN, Spelling
from .alphabet import Alphabet
from .blocks import BLOCK_CHARACTERS, Block, read_blocks
from .ledger import Ledger, Tally, Vocabulary
from .ngrams import NgramVocabulary
from .options import Boundaries, CountingOptions
from .words import WordVocabulary, words_in_order

_TALLY_THREADS = 2


@dataclass(frozen=True, eq=False, repr=False)
class NgramCounts:
    """A row for each text; columns by falling frequency, ties alphabetically.

    `lengths` counts every n-gram or word of a text, including those of dropped columns.
    """

    matrix: sp.csr_matrix
    lengths: np.ndarray
    options: CountingOptions
    _spell: Callable[[np.ndarray], list[str]]
    _kept: np.ndarray

    @cached_property
    def features(self) -> list[str]:
        """The n-gram or word that each column counts."""
        return self._spell(self._kept)

    @property
    def ngrams(self) -> list[str]:
        """The same as `features`."""
        return self.features

    def select(self, top: int | None = None, min_share: float = 0.0) -> "NgramCounts":
        """The `top` most frequent of the features in at least `min_share` of texts."""
        if top is not None and top < 1:
            raise InputError(f"top must be at least 1, or None for all, not {top}.")
        if not 0 <= min_share <= 1:
            raise InputError(f"min_share must be from 0 to 1, not {min_share}.")
        rows, width = self.matrix.shape
        kept = np.arange(width)
        if min_share:
            documents = np.bincount(self.matrix.indices, minlength=width)
            kept = kept[documents / rows >= min_share]
        kept = kept[:top]
        if len(kept) == width:
            return self
        return replace(self, matrix=self.matrix[:, kept], _kept=self._kept[kept])

    def passages(self, texts: Iterable[str | None]) -> CountedText:
        """The counted texts, in the form that `placement_test` samples from."""
        return counted_text(as_texts(texts), self.options, self.features)

    def __repr__(self) -> str:
        rows, width = self.matrix.shape
        what = "words" if self.options.unit == "words" else "n-grams"
        return f"<NgramCounts: {rows} texts, {width} {what}>"


def count_ngrams(
    texts: Iterable[str | None],
    n: int = 2,
    boundaries: Boundaries = "within",
    *,
    ignore_case: bool = True,
    spelling: Spelling = AS_WRITTEN,
    top: int | None = None,
    min_share: float = 0.0,
    progress: Progress = no_progress,
) -> NgramCounts:
    """Count the letter n-grams of each text.

    Args:
        texts: One string for each document. A missing text counts as empty.
        n: How many letters make an n-gram.
        boundaries: "within" words, "marked" with `_` at each end of a word, or "across".
        ignore_case: Whether capitals count as small letters.
        spelling: Rules that make different spellings count alike.
        top: Keep only so many of the most frequent n-grams.
        min_share: Keep only n-grams found in at least this share of the texts.
        progress: Called with the share of the work that is done.
    """
    options = CountingOptions(n, boundaries, ignore_case, spelling)
    return count_with(texts, options, progress).select(top, min_share)


def count_words(
    texts: Iterable[str | None],
    *,
    ignore_case: bool = True,
    spelling: Spelling = AS_WRITTEN,
    top: int | None = None,
    min_share: float = 0.0,
    progress: Progress = no_progress,
) -> NgramCounts:
    """Count the words of each text. A word is a run of letters, of any length.

    Args:
        texts: One string for each document. A missing text counts as empty.
        ignore_case: Whether capitals count as small letters.
        spelling: Rules that make different spellings count alike.
        top: Keep only so many of the most frequent words.
        min_share: Keep only words found in at least this share of the texts.
        progress: Called with the share of the work that is done.
    """
    options = CountingOptions(ignore_case=ignore_case, spelling=spelling, unit="words")
    return count_with(texts, options, progress).select(top, min_share)


def count_with(
    texts: Iterable[str | None],
    options: CountingOptions,
    progress: Progress = no_progress,
) -> NgramCounts:
    ledger = _fill_ledger(as_texts(texts), options, stage(progress, 0, 0.9))
    columns = ledger.vocabulary.by_frequency(ledger.totals)
    width = len(ledger.vocabulary)
    matrix = ledger.close(columns.of_entries, width, stage(progress, 0.9, 1))
    return NgramCounts(matrix, ledger.lengths, options, columns.spell, np.arange(width))


def recount(
    options: CountingOptions,
    features: Sequence[str],
    texts: Sequence[str],
    progress: Progress = no_progress,
) -> tuple[sp.csr_matrix, np.ndarray]:
    """The counts of the given features in new texts, and the texts' full lengths."""
    ledger = _fill_ledger(as_texts(texts), options, stage(progress, 0, 0.9))
    distinct = {feature: column for column, feature in enumerate(dict.fromkeys(features))}
    columns = ledger.vocabulary.positions_in(list(distinct))
    matrix = ledger.close(columns, len(distinct), stage(progress, 0.9, 1))
    if len(distinct) < len(features):
        matrix = matrix[:, [distinct[feature] for feature in features]]
    return matrix, ledger.lengths


def counted_text(
    texts: Sequence[str], options: CountingOptions, features: Sequence[str]
) -> CountedText:
    in_order = partial(_word_order, options, features) if options.unit == "words" else None
    return CountedText(texts, partial(recount, options, features), in_order)


def _word_order(
    options: CountingOptions,
    features: Sequence[str],
    texts: Sequence[str],
    progress: Progress = no_progress,
) -> WordOrder:
    alphabet, lengths = Alphabet(options), np.zeros(len(texts), np.int64)
    lists, orders = [], []
    for block in read_blocks(texts, alphabet, options, stage(progress, 0, 0.9)):
        words, order, starts = words_in_order(block)
        lengths[block.first_row :][: len(starts)] += np.diff(starts, append=len(order))
        lists.append(words)
        orders.append(order)
    vocabulary = WordVocabulary(alphabet)
    entries = vocabulary.enter(lists)
    columns = vocabulary.positions_in(features)
    own = [columns.take(entry).take(order) for entry, order in zip(entries, orders, strict=True)]
    return WordOrder(np.concatenate([columns[:0], *own]), lengths)


def _fill_ledger(texts: Sequence[str], options: CountingOptions, progress: Progress) -> Ledger:
    alphabet = Alphabet(options)
    words = options.unit == "words"
    vocabulary: Vocabulary[Any] = (
        WordVocabulary(alphabet) if words else NgramVocabulary(alphabet, options)
    )
    blocks = read_blocks(texts, alphabet, options, progress)
    first = list(islice(blocks, 1))
    # Threads repay their cost on much text, or where marks make reading as slow as tallying.
    fewest_blocks = 2 if alphabet.has_marks else 20
    mapped = _map_on_threads if sum(map(len, texts)) > fewest_blocks * BLOCK_CHARACTERS else map
    ledger = Ledger(vocabulary, options, len(texts))
    ledger.enter(mapped(vocabulary.tally, chain(first, blocks)))
    return ledger


def _map_on_threads(
    tally: Callable[[Block], Tally[Any]], blocks: Iterable[Block]
) -> Iterator[Tally[Any]]:
    """Tallies in order while the next block is read, holding only a few at a time."""
    with ThreadPoolExecutor(_TALLY_THREADS) as pool:
        running: deque[Future[Tally[Any]]] = deque()
        for block in blocks:
            running.append(pool.submit(tally, block))
            if len(running) > _TALLY_THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def as_texts(texts: Iterable[str | None]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise InputError("Give a list of texts, not one text: [text].")
    if hasattr(texts, "keys") and getattr(texts, "ndim", 2) > 1:
        raise InputError("Give a list of texts: a dictionary's values, or one column of a table.")
    texts = list(texts)
    if set(map(type, texts)) <= {str}:
        return cast(list[str], texts)
    return [t if isinstance(t, str) else _missing_text(t) for t in texts]


def _missing_text(value: object) -> str:
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return ""
    raise InputError(f"Texts must be strings, not {type(value).__name__}.")
