"""Where a marker stands: the words that carry it, and lines in the original spelling.

Places are found by counting stretches of text as the table was counted, so they follow the
same letters, word ends and spelling rules.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..counting.characters import distinct_codes, to_codes
from ..counting.counts import NgramCounts
from ..counting.options import WORD_MARKER
from ..groups.passages import CountedText
from ..progress import Progress, no_progress, stage
from ..runs import places_in_runs
from ..text.letters import is_mark
from ..text.spelling import LINE_END_HYPHEN, SAFE_CUT

MOST_LINES = 200
MOST_WORDS = 1000
ACROSS_WORDS = "(across words)"

_BETWEEN_WORDS = f"{WORD_MARKER} {WORD_MARKER}"
# Characters: the search narrows from long stretches to short ones, and then to words.
_LONG, _SHORT = 4000, 200
_AROUND = 45
_LONGEST_WORD = 40
_WORD = re.compile(rf"(?:{LINE_END_HYPHEN.pattern}|\S)++")
_CUT_START, _CUT_END = re.compile(r"^\S{1,20}(?=\s)"), re.compile(r"(?<=\s)\S{1,20}\Z")

_Span = tuple[int, int, int]  # a row, and two offsets in its text


class Line(NamedTuple):
    row: int
    before: str
    found: str
    after: str


class Carriers(NamedTuple):
    """The words that hold an n-gram, and the occurrences of it that each gives."""

    words: list[str]
    inside: np.ndarray
    outside: np.ndarray


class WordList:
    """The words of the texts, strung together so that an n-gram is found in one pass."""

    def __init__(self, words: NgramCounts) -> None:
        self._words = words
        self._codes = to_codes(_BETWEEN_WORDS.join(["", *words.features, ""]))
        self._starts = np.flatnonzero(self._codes == ord(" "))

    def carrying(
        self, ngram: str, inside: np.ndarray, outside: np.ndarray, counts: np.ndarray
    ) -> Carriers:
        """The most frequent inside come first, up to `MOST_WORDS`.

        `inside` and `outside` are masks of the rows, and `counts` is the n-gram's column.
        """
        columns, times = np.unique(self._words_with(ngram), return_counts=True)
        held = self._words.matrix[:, columns]
        own, others = (
            np.append(
                within := rows.astype(float) @ held * times, counts[rows].sum() - within.sum()
            )
            for rows in (inside, outside)
        )
        order = np.lexsort((-others, -own))
        order = order[(own + others)[order] > 0][:MOST_WORDS]
        names = self._words.features
        words = [names[columns[i]] if i < len(columns) else ACROSS_WORDS for i in order]
        return Carriers(words, own[order], others[order])

    def _words_with(self, ngram: str) -> np.ndarray:
        """A word's column for each time that the n-gram is in it."""
        first, *rest = to_codes(ngram)
        ends = np.flatnonzero(self._codes[:-2] == first)
        for code in rest:
            ends = ends[self._codes[ends + 1] == code] + 1
        # With a mark after it, the last letter is another letter.
        following = self._codes[ends + 1]
        marks = [code for code in distinct_codes(following) if is_mark(chr(code))]
        return np.searchsorted(self._starts, ends[~np.isin(following, marks)]) - 1


def lines_in_context(
    text: CountedText, feature: str, counts: np.ndarray, progress: Progress = no_progress
) -> list[Line]:
    """A line for each word in which the one column of `text` occurs, up to `MOST_LINES`.

    `counts` holds its count in each document, or 0 to pass one over. Where there are more
    places, every document gives its first few.
    """
    quotas = _shared_out(counts.astype(np.intp))
    # Where a marker is frequent, the opening of a text is nearly sure to hold enough of it.
    spans = [
        (row, 0, math.ceil(len(text.texts[row]) * min(1, 8 * quotas[row] / counts[row])))
        for row in np.flatnonzero(quotas).tolist()
    ]
    for size, report in ((_LONG, stage(progress, 0, 0.7)), (_SHORT, stage(progress, 0.7, 0.9))):
        spans = _holding(text, list(_stretches(text.texts, spans, size)), quotas, report)
    words = [
        (row, *word.span())
        for row, start, end in spans
        for word in _WORD.finditer(text.texts[row], start, end)
    ]
    return [
        _line(row, text.texts[row], start, end, feature)
        for row, start, end in _holding(text, words, quotas, stage(progress, 0.9, 1))
    ]


def _stretches(texts: Sequence[str], spans: Sequence[_Span], size: int) -> Iterator[_Span]:
    for row, start, end in spans:
        while start < end:
            stop = _space_after(texts[row], min(start + size, end))
            yield row, start, stop
            start = stop


def _shared_out(counts: np.ndarray) -> np.ndarray:
    """How many lines each document gives: all get one before any gets a second."""
    rows = np.flatnonzero(counts)
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_LINES)).astype(int)]
    offered = np.minimum(counts[rows], MOST_LINES)
    taken = np.argsort(places_in_runs(offered), kind="stable")[:MOST_LINES]
    return np.bincount(np.repeat(rows, offered)[taken], minlength=len(counts))


def _space_after(text: str, offset: int) -> int:
    space = SAFE_CUT.search(text, offset)
    return space.start() if space else len(text)


def _holding(
    text: CountedText, spans: Sequence[_Span], quotas: np.ndarray, progress: Progress
) -> list[_Span]:
    """Each document's first spans in which an occurrence starts; it may end after them."""
    with_sequel, sequels = [], []
    for row, start, end in spans:
        whole = text.texts[row]
        stop = _space_after(whole, end + _AROUND)
        with_sequel.append(whole[start:stop])
        sequels.append(whole[end:stop])
    found = text.recount(with_sequel + sequels, progress)[0].toarray().reshape(2, -1)
    places = np.flatnonzero(found[0] > found[1])
    rows = np.array([spans[place][0] for place in places], np.intp)
    earlier = np.arange(len(rows)) - np.searchsorted(rows, rows)
    return [spans[place] for place in places[earlier < quotas[rows]]]


def _line(row: int, text: str, start: int, end: int, feature: str) -> Line:
    # In a script without spaces a "word" is a paragraph, so look for the letters as they are.
    if end - start > _LONGEST_WORD:
        literal = re.compile(re.escape(feature.strip(WORD_MARKER)), re.IGNORECASE)
        if match := literal.search(text, start, end):
            start, end = match.span()
        end = min(end, start + _SHORT)
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    # A word that was cut would read as another spelling.
    if start > _AROUND and not text[start - _AROUND - 1].isspace():
        before = _CUT_START.sub("", before)
    if text[end + _AROUND : end + _AROUND + 1].strip():
        after = _CUT_END.sub("", after)
    return Line(row, *(" ".join(part.split()) for part in (before, text[start:end], after)))
