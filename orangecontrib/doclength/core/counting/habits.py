"""Finds letters that are frequent in some documents and missing from others."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..progress import Progress, no_progress
from .counts import count_with
from .options import CountingOptions

_FREQUENT_SHARE = 0.005  # of a document's letters
_FREQUENT_COUNT = 10
# A document lacks a letter if it is long enough to show it, and has next to none.
_TELLING_COUNT = 20
_SHORTEST_TELLING_TEXT = 400
_STRAY_SHARE = 0.1  # of the count to be expected: Latin printed with u keeps its capital V
_UNKNOWN_SHARE = 0.01
_EXAMINED_TEXTS = 9
# Corpora that show no habit in a sample of about this size are not counted again.
_SAMPLE_CHARACTERS = 2_000_000
_SHORTEST_SAMPLE = 20_000


class Habit(NamedTuple):
    letter: str
    frequent_in: np.ndarray
    missing_from: np.ndarray


def find_habits(
    texts: Sequence[str], options: CountingOptions, progress: Progress = no_progress
) -> list[Habit]:
    """The letters, as counted under `options`, first those that part the most documents."""
    sizes = list(map(len, texts))
    if max(sizes, default=0) < _SHORTEST_TELLING_TEXT:
        return []
    size = max(_SHORTEST_SAMPLE, _SAMPLE_CHARACTERS // len(texts))
    if sum(sizes) > 2 * size * len(texts):
        starts = (max(0, whole - size) // 2 for whole in sizes)
        middles = [text[start : start + size] for text, start in zip(texts, starts, strict=True)]
        if not _habits(middles, options, no_progress):
            return []
    return _habits(texts, options, progress)


def _habits(texts: Sequence[str], options: CountingOptions, progress: Progress) -> list[Habit]:
    letters = count_with(texts, replace(options, n=1, boundaries="within", unit="ngrams"), progress)
    by_letter, lengths = letters.matrix.tocsc(), letters.lengths
    least = np.maximum(_FREQUENT_COUNT, _FREQUENT_SHARE * lengths)
    frequent_cells = letters.matrix.data >= least.repeat(np.diff(letters.matrix.indptr))
    habits = []
    for column in np.unique(letters.matrix.indices[frequent_cells]):
        letter = letters.features[column]
        if _follows_the_subject(letter):
            continue
        counts = by_letter[:, column].toarray().ravel()
        frequent = counts >= least
        expected = lengths * (counts[frequent].sum() / lengths[frequent].sum())
        telling = ~frequent & (expected >= _TELLING_COUNT)
        missing = telling & (counts <= _STRAY_SHARE * expected)
        # A rare letter such as z is missing here and there, but not from most of the text.
        if 2 * lengths[missing].sum() <= lengths[telling].sum():
            continue
        progress(1)
        unknown_elsewhere = counts[telling].sum() <= _UNKNOWN_SHARE * expected[telling].sum()
        users = [texts[row] for row in np.flatnonzero(frequent)[:_EXAMINED_TEXTS]]
        if unknown_elsewhere or _in_many_words(letter, users, options):
            habits.append(Habit(letter, np.flatnonzero(frequent), np.flatnonzero(missing)))
    return sorted(habits, key=lambda habit: -len(habit.frequent_in) * len(habit.missing_from))


def _in_many_words(letter: str, texts: Sequence[str], options: CountingOptions) -> bool:
    """Whether the letter is frequent apart from one word: a fox's tale is full of x."""
    texts = [text[:_SHORTEST_SAMPLE] for text in texts]
    words = count_with(texts, replace(options, unit="words"))
    carried = words.matrix[:, [letter in word for word in words.features]].toarray()
    rest = carried.sum() - carried.max(axis=1, initial=0).sum()
    return bool(rest >= _FREQUENT_SHARE / 2 * sum(map(len, texts)))


def _follows_the_subject(letter: str) -> bool:
    """Capitals come with names, and the wide letters of East Asia are nearly words."""
    return letter.isupper() or unicodedata.east_asian_width(letter[0]) == "W"
