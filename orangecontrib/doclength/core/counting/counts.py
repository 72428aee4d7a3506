"""Letter n-gram counts of a collection of texts."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..errors import InputError
from ..groups.sampling import Passages
from ..progress import Progress, no_progress, stage
from ..text.spelling import AS_WRITTEN, Spelling
from .alphabet import GAP, Alphabet
from .blocks import BLOCK_CHARACTERS, Block, read_blocks
from .ledger import Ledger
from .options import WORD_MARKER, CountingOptions
from .tally import Tally, in_text_order, tally

_TALLY_THREADS = 2


@dataclass(frozen=True, eq=False, repr=False)
class NgramCounts:
    """A row for each text; columns by falling frequency, ties alphabetically.

    `lengths` counts every n-gram of a text, including those of dropped columns.
    """

    matrix: sp.csr_matrix
    lengths: np.ndarray
    options: CountingOptions
    _letters: list[str]
    _symbols: np.ndarray

    @cached_property
    def ngrams(self) -> list[str]:
        return _spell_out(self._letters, self._symbols)

    def select(self, top: int | None = None, min_share: float = 0.0) -> "NgramCounts":
        """The `top` most frequent of the n-grams in at least `min_share` of texts."""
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
        return replace(self, matrix=self.matrix[:, kept], _symbols=self._symbols[:, kept])

    def columns_for(self, ngrams: Sequence[str]) -> sp.csr_matrix:
        """The counts of the given n-grams, in that order; zeros for unseen ones."""
        rows, width = self.matrix.shape
        column_of = {ngram: column for column, ngram in enumerate(self.ngrams)}
        padded = sp.csr_matrix(self.matrix)
        padded.resize(rows, width + 1)
        return padded[:, [column_of.get(ngram, width) for ngram in ngrams]]

    def passages(self, texts: Iterable[str | None]) -> Passages:
        """The counted texts, in the form that `placement_test` samples from."""
        return ngram_passages(as_texts(texts), self.options, self.ngrams)

    def __repr__(self) -> str:
        return "<NgramCounts: {} texts, {} n-grams>".format(*self.matrix.shape)


def count_ngrams(
    texts: Iterable[str | None],
    n: int = 2,
    boundaries: str = "within",
    *,
    ignore_case: bool = True,
    spelling: Spelling = AS_WRITTEN,
    top: int | None = None,
    min_share: float = 0.0,
    progress: Progress = no_progress,
) -> NgramCounts:
    """Count the letter n-grams of each text. A missing text counts as empty.

    `boundaries` is "within" (words), "marked" (`_` at each end of a word) or "across".
    """
    options = CountingOptions(n, boundaries, ignore_case, spelling)
    return count_with(texts, options, progress).select(top, min_share)


def count_with(
    texts: Iterable[str | None],
    options: CountingOptions,
    progress: Progress = no_progress,
) -> NgramCounts:
    texts = as_texts(texts)
    alphabet = Alphabet(options)
    blocks = read_blocks(texts, alphabet, options, stage(progress, 0, 0.9))
    ledger = Ledger(options.n)
    if sum(map(len, texts)) > 2 * BLOCK_CHARACTERS:
        tallies = _tally_on_threads(blocks, options)
    else:
        tallies = (tally(block, options) for block in blocks)
    for counted in tallies:
        ledger.add(counted)
    matrix, symbols = ledger.close(alphabet.letters, stage(progress, 0.9, 1))
    lengths = np.asarray(matrix.sum(axis=1)).ravel()
    return NgramCounts(matrix, lengths, options, alphabet.letters, symbols)


def recount(
    options: CountingOptions,
    features: Sequence[str],
    texts: Sequence[str],
    progress: Progress = no_progress,
) -> tuple[sp.csr_matrix, np.ndarray]:
    """The counts of the given features in new texts, and the texts' full lengths."""
    counts = count_with(texts, options, progress)
    return counts.columns_for(features), counts.lengths


def _tally_on_threads(blocks: Iterator[Block], options: CountingOptions) -> Iterator[Tally]:
    """Tallies in order while the next block is read, holding only a few at a time."""
    with ThreadPoolExecutor(_TALLY_THREADS) as pool:
        running: deque[Future[Tally]] = deque()
        for block in blocks:
            running.append(pool.submit(tally, block, options))
            if len(running) > _TALLY_THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def ngram_passages(
    texts: Sequence[str], options: CountingOptions, ngrams: Sequence[str]
) -> Passages:
    return lambda columns: ngram_sequences(texts, options, [ngrams[c] for c in columns])


def ngram_sequences(
    texts: Sequence[str], options: CountingOptions, ngrams: Sequence[str]
) -> Iterator[np.ndarray]:
    """Each text as the positions of its n-grams in `ngrams`; len(ngrams) for others."""
    column_of = {ngram: column for column, ngram in enumerate(ngrams)}
    alphabet = Alphabet(options)
    pieces: list[np.ndarray] = []
    for block in read_blocks(texts, alphabet, options, no_progress):
        listed = in_text_order(block, options)
        names = _spell_out(alphabet.letters, listed.ngrams)
        own = np.array([column_of.get(name, len(ngrams)) for name in names], np.int32)
        pieces.append(own.take(listed.columns))
        if not block.continues:
            row_ends = np.cumsum(listed.row_sizes)[:-1]
            yield from np.split(np.concatenate(pieces), row_ends)
            pieces = []


def as_counted(text: str, options: CountingOptions) -> str:
    """The letters of a short text as the counter sees them."""
    alphabet = Alphabet(options)
    blocks = read_blocks([text], alphabet, replace(options, n=1), no_progress)
    symbols = np.concatenate([block.symbols for block in blocks]).tolist()
    words = "".join(" " if s == GAP else alphabet.letters[s] for s in symbols).split()
    if options.boundaries == "marked" and options.n > 1:
        words = [WORD_MARKER + word + WORD_MARKER for word in words]
    return " ".join(words)


def as_texts(texts: Iterable[str | None]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise InputError("Give a list of texts, not one text: [text].")
    if hasattr(texts, "keys") and getattr(texts, "ndim", 2) > 1:
        raise InputError("Give a list of texts: a dictionary's values, or one column of a table.")
    return [t if isinstance(t, str) else _missing_text(t) for t in texts]


def _missing_text(value: object) -> str:
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return ""
    raise InputError(f"Texts must be strings, not {type(value).__name__}.")


def _spell_out(letters: list[str], symbols: np.ndarray) -> list[str]:
    places = np.array(letters, object)[symbols].tolist()
    return list(map("".join, zip(*places, strict=True)))
