"""Cuts texts into excerpts without splitting a letter, nor by default a word."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..counting.characters import CODE_POINTS, distinct_codes, to_codes
from ..counting.counts import as_texts
from ..counting.keys import run_starts
from ..errors import InputError, LimitError, require_choice
from ..limits import MAX_EXCERPT_CHARACTERS, MAX_EXCERPTS
from ..progress import Progress, no_progress, stage
from .letters import attaches
from .spelling import LINE_END_HYPHEN

MODES = ("pieces", "random", "prefixes")
UNITS = ("letters", "words")

_UNSEEN, _LETTER, _ATTACHES, _OTHER = range(4)
_BLOCK_CHARACTERS = 1_000_000


class Excerpt(NamedTuple):
    source: int  # the text's place in the input, from 0
    number: int  # from 1 within its text
    position: int  # letters or words before it
    size: int
    text: str


@dataclass
class Excerpts:
    """Held by column: a million small objects would stall the garbage collector."""

    sources: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    too_short: list[int] = field(default_factory=list)  # the texts that gave none

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return list(
            map(Excerpt, self.sources, self.numbers, self.positions, self.sizes, self.texts)
        )


def cut_excerpts(
    texts: Iterable[str | None],
    size: int,
    mode: str = "pieces",
    *,
    unit: str = "letters",
    count: int | None = None,
    whole_words: bool = True,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Excerpts:
    """Equal consecutive "pieces", "random" passages, or "prefixes" that double in size.

    `count` is the most to take from each text; random passages default to one, and
    never overlap. With `whole_words`, each cut moves to the nearest start of a word.
    """
    require_choice("mode", mode, MODES)
    require_choice("unit", unit, UNITS)
    for name, value in (("size", size), ("count", 1 if count is None else count)):
        if not isinstance(value, Integral) or value < 1:
            raise InputError(f"{name} must be a whole number, at least 1.")
    texts = as_texts(texts)
    random = np.random.default_rng(seed)
    kinds = np.zeros(CODE_POINTS, np.uint8)
    result, characters = Excerpts(), 0
    for source, text in enumerate(texts):
        report = stage(progress, source / len(texts), (source + 1) / len(texts))
        offsets, positions = _cut_points(text, kinds, unit, whole_words, report)
        wanted = _spans(int(positions[-1]), size, mode, count, random)
        first, last = _snap(positions, wanted)
        characters += int((offsets[last] - offsets[first]).sum())
        _refuse_if_too_many(len(result.texts) + len(first), characters)
        spans = zip(offsets[first].tolist(), offsets[last].tolist(), strict=True)
        result.texts += [text[start:end].strip() for start, end in spans]
        result.sources += [source] * len(first)
        result.numbers += range(1, len(first) + 1)
        result.positions += positions[first].tolist()
        result.sizes += (positions[last] - positions[first]).tolist()
        if not len(first):
            result.too_short.append(source)
    return result


def _cut_points(
    text: str, kinds: np.ndarray, unit: str, whole_words: bool, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Where the text may be cut, up to its end, and the units that come before each."""
    # A word divided at a line's end is one word here, so that it can be rejoined later.
    rejoined = [match.end() for match in LINE_END_HYPHEN.finditer(text)]
    offsets, positions = [], []
    letters_before, in_word = 0, False
    for start in range(0, len(text), _BLOCK_CHARACTERS):
        progress(start / len(text))
        kind = _classify(to_codes(text[start : start + _BLOCK_CHARACTERS]), kinds)
        bases = np.flatnonzero(kind != _ATTACHES)
        is_letter = np.append(in_word, kind[bases] == _LETTER)
        may_cut = is_letter[1:]
        if whole_words or unit == "words":
            may_cut = may_cut & ~is_letter[:-1]
        found = np.flatnonzero(may_cut)
        offsets.append(start + bases[found])
        positions.append(letters_before + np.cumsum(is_letter[1:])[found] - 1)
        letters_before += int(is_letter[1:].sum())
        in_word = bool(is_letter[-1])
    offset = np.concatenate([*offsets, [len(text)]])
    position = np.concatenate([*positions, [letters_before]])
    if rejoined and (whole_words or unit == "words"):
        allowed = ~np.isin(offset, rejoined)
        allowed[[0, -1]] = True
        offset, position = offset[allowed], position[allowed]
    offset[0] = 0
    return offset, np.arange(len(offset)) if unit == "words" else position


def _classify(codes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    kind = kinds.take(codes)
    if kind.min() == _UNSEEN:
        for code in distinct_codes(codes[kind == _UNSEEN]):
            alone = _LETTER if chr(code).isalpha() else _OTHER
            kinds[code] = _ATTACHES if attaches(chr(code)) else alone
        kind = kinds.take(codes)
    return kind


def _spans(
    length: int, size: int, mode: str, count: int | None, random: np.random.Generator
) -> np.ndarray:
    """The starts and the ends wanted, in units."""
    fit = length // size
    if mode == "prefixes":
        ends = size * 2 ** np.arange(fit.bit_length(), dtype=np.int64)[:count]
        return np.array([np.zeros_like(ends), ends])
    taken = min(fit, count or (1 if mode == "random" else fit))
    _refuse_if_too_many(taken, 0)
    starts = size * np.arange(taken)
    if mode == "random":
        starts += np.sort(random.integers(length - taken * size + 1, size=taken))
    return np.array([starts, starts + size])


def _snap(positions: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cut points nearest to the spans wanted, with at least a word between them."""
    first, last = _nearest(positions, wanted)
    first = np.minimum(first, len(positions) - 2)
    last = np.maximum(last, first + 1)
    # One long word can swallow a whole piece, or make two prefixes the same.
    distinct = run_starts(last)
    first, last = first[distinct], last[distinct]
    if wanted[0].any():
        first[1:] = np.maximum(first[1:], last[:-1])
    return first, last


def _nearest(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    above = np.searchsorted(ordered, wanted)
    below = np.maximum(above - 1, 0)
    return np.where(wanted - ordered[below] < ordered[above] - wanted, below, above)


def _refuse_if_too_many(excerpts: int, characters: int) -> None:
    if excerpts > MAX_EXCERPTS or characters > MAX_EXCERPT_CHARACTERS:
        raise LimitError(
            f"That makes over {MAX_EXCERPTS:,} excerpts or {MAX_EXCERPT_CHARACTERS:,} "
            "characters. Choose a larger size, or fewer from each text."
        )
