"""Where a marker stands: the words that carry it, and lines in the original spelling.

Places are found by counting stretches of text as the table was counted, so they follow the
same letters, word ends and spelling rules.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..counting.counts import NgramCounts
from ..counting.options import WORD_MARKER
from ..groups.passages import CountedText, places_in_runs
from ..progress import Progress, no_progress, stage
from ..text.letters import split_units
from ..text.spelling import HYPHENS, LINE_END_HYPHEN

MOST_LINES = 200
ACROSS_WORDS = "(across words)"

_STRETCH = 400
_AROUND = 45
_LONGEST_WORD = 40
# No word, spelling rule or rejoined hyphen is split at a space that follows something else.
_SPACE = re.compile(rf"(?<=[^\s{HYPHENS}])\s")
_WORD = re.compile(rf"(?:{LINE_END_HYPHEN.pattern}|\S)++")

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


def carrying_words(
    words: NgramCounts, ngram: str, inside: np.ndarray, outside: np.ndarray, counts: np.ndarray
) -> Carriers:
    """`inside` and `outside` are masks of the rows, and `counts` is the n-gram's column.

    The most frequent inside come first.
    """
    wanted, bare = split_units(ngram), ngram.strip(WORD_MARKER)
    columns, times = [], []
    for column, word in enumerate(words.features):
        if bare in word:
            units = [WORD_MARKER, *split_units(word), WORD_MARKER]
            if found := sum(units[i : i + len(wanted)] == wanted for i in range(len(units))):
                columns.append(column)
                times.append(found)
    names = [*(words.features[column] for column in columns), ACROSS_WORDS]
    held = words.matrix[:, columns]
    own, others = (
        np.append(within := rows.astype(float) @ held * times, counts[rows].sum() - within.sum())
        for rows in (inside, outside)
    )
    order = np.lexsort((-others, -own))
    order = order[(own + others)[order] > 0]
    return Carriers([names[i] for i in order], own[order], others[order])


def lines_in_context(
    text: CountedText, feature: str, counts: np.ndarray, progress: Progress = no_progress
) -> list[Line]:
    """A line for each word in which the one column of `text` occurs, up to `MOST_LINES`.

    `counts` holds its count in each document, or 0 to pass one over. Where there are more
    places, every document gives its first few.
    """
    quotas = _shared_out(counts.astype(np.intp))
    stretches: list[_Span] = []
    for row in np.flatnonzero(quotas).tolist():
        progress(0)
        whole, start = text.texts[row], 0
        while start < len(whole) * min(1, 8 * quotas[row] / counts[row]):
            end = _space_after(whole, start + _STRETCH)
            stretches.append((row, start, end))
            start = end
    words = [
        (row, *word.span())
        for row, start, end in _holding(text, stretches, quotas, stage(progress, 0, 0.8))
        for word in _WORD.finditer(text.texts[row], start, end)
    ]
    return [
        _line(row, text.texts[row], start, end, feature)
        for row, start, end in _holding(text, words, quotas, stage(progress, 0.8, 1))
    ]


def _shared_out(counts: np.ndarray) -> np.ndarray:
    """How many lines each document gives: all get one before any gets a second."""
    rows = np.flatnonzero(counts)
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_LINES)).astype(int)]
    offered = np.minimum(counts[rows], MOST_LINES)
    taken = np.argsort(places_in_runs(offered), kind="stable")[:MOST_LINES]
    return np.bincount(np.repeat(rows, offered)[taken], minlength=len(counts))


def _space_after(text: str, offset: int) -> int:
    space = _SPACE.search(text, offset)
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
        end = min(end, start + _STRETCH)
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    return Line(row, *(" ".join(part.split()) for part in (before, text[start:end], after)))
