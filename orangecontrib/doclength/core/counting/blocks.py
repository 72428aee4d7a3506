"""Feeds documents to the counter in blocks that fit the processor's cache.

Short documents share a block; a long one is cut where no letter or rule is split, and
the unfinished n-gram or word of each piece is carried into the next.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..progress import Progress, stage
from ..text.letters import attaches
from ..text.spelling import LINE_END_HYPHEN, SAFE_CUT
from .alphabet import DOCUMENT_START, GAP, Alphabet
from .keys import positions_of
from .options import CountingOptions

BLOCK_CHARACTERS = 400_000

# The first character becomes DOCUMENT_START; the second takes any leading marks.
_OPENING = "\n "
_SAFE_CUT_OR_LETTER = re.compile(rf"{SAFE_CUT.pattern}|(?<=\w)\w")
_NOWHERE = np.empty(0, np.intp)


class Block(NamedTuple):
    symbols: np.ndarray
    alphabet_size: int
    first_row: int
    row_starts: np.ndarray
    continues: bool  # its document goes on in the next block


class Batch(NamedTuple):
    """Some short texts, or one long one. `start` and `end` are shares of all the text."""

    first_row: int
    end_row: int
    start: float
    end: float


def batches(texts: Sequence[str]) -> Iterator[Batch]:
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(_OPENING)
    bounds = np.append(0, np.cumsum(sizes))
    # Sharing a block costs a pass over it, which only short documents repay.
    alone = np.append(np.flatnonzero(sizes > BLOCK_CHARACTERS // 8), len(texts))
    row = 0
    while row < len(texts):
        next_alone = int(alone[np.searchsorted(alone, row)])
        full = int(np.searchsorted(bounds, bounds[row] + BLOCK_CHARACTERS // 2))
        end_row = max(row + 1, min(next_alone, full))
        yield Batch(row, end_row, bounds[row] / bounds[-1], bounds[end_row] / bounds[-1])
        row = end_row


def read_blocks(
    texts: Sequence[str],
    alphabet: Alphabet,
    options: CountingOptions,
    progress: Progress,
) -> Iterator[Block]:
    reader = _Reader(alphabet, options)
    for row, end_row, start, end in batches(texts):
        progress(start)
        if end_row > row + 1:
            yield reader.together(texts[row:end_row], row)
        else:
            yield from reader.pieces(texts[row], row, stage(progress, start, end))


class _Reader:
    def __init__(self, alphabet: Alphabet, options: CountingOptions) -> None:
        self._alphabet = alphabet
        self._options = options

    def together(self, texts: Sequence[str], first_row: int) -> Block:
        texts = self._rejoined(texts)
        sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + len(_OPENING)
        starts = np.append(0, np.cumsum(sizes))
        symbols = self._alphabet.encode(_OPENING.join(["", *texts, ""]), starts)
        starts = positions_of(DOCUMENT_START, symbols)
        symbols[starts] = GAP
        return Block(symbols, len(self._alphabet.letters), first_row, starts[:-1], False)

    def pieces(self, text: str, row: int, progress: Progress) -> Iterator[Block]:
        step = len(text) // (len(text) // BLOCK_CHARACTERS + 1) + 1
        carried: list[np.ndarray] = []
        start, continues = 0, True
        while continues:
            end = self._next_cut(text, start + step)
            continues = end < len(text)
            (piece,) = self._rejoined([text[start:end]])
            padded = "".join(["" if start else " ", piece, "" if continues else " "])
            symbols = self._alphabet.encode(padded, _NOWHERE)
            if start or continues:
                symbols, carried = self._carry(carried, symbols)
            size = len(self._alphabet.letters)
            yield Block(symbols, size, row, np.zeros(1, np.intp), continues)
            progress(end / max(1, len(text)))
            start = end

    def _next_cut(self, text: str, position: int) -> int:
        """Before a space, or if no rule can tell, between two plain letters."""
        pattern = SAFE_CUT if self._alphabet.rewrites_sequences else _SAFE_CUT_OR_LETTER
        for match in pattern.finditer(text, position):
            cut = match.start()
            if text[cut].isspace() or not any(map(attaches, text[cut - 1 : cut + 1])):
                return cut
        return len(text)

    def _carry(
        self, carried: list[np.ndarray], symbols: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """What can be counted now, and what the next piece has to begin with."""
        if self._options.unit == "ngrams":
            symbols = np.concatenate([*carried, symbols]) if carried else symbols
            return symbols, [symbols[max(0, len(symbols) - self._options.n + 1) :]]
        end = (symbols == GAP).tobytes().rfind(1) + 1
        if not end:
            return symbols[:0], [*carried, symbols]
        return np.concatenate([*carried, symbols[:end]]), [symbols[end:]]

    def _rejoined(self, texts: Sequence[str]) -> Sequence[str]:
        if self._options.spelling.join_hyphenated:
            return [LINE_END_HYPHEN.sub("", text) for text in texts]
        return texts
