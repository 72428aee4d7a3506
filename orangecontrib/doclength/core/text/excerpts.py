"""Cuts texts into excerpts without splitting a letter, nor by default a word."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..counting.counts import as_texts
from ..errors import InputError, LimitError, require_choice, require_whole
from ..limits import MAX_EXCERPT_CHARACTERS, MAX_EXCERPTS
from ..progress import Progress, no_progress
from ..runs import places_in_runs, run_starts
from .cut_points import CutPoints, find_cut_points

Mode = Literal["pieces", "parts", "random", "prefixes"]
Unit = Literal["letters", "words"]
Remainder = Literal["drop", "keep", "merge"]

MODES, UNITS, REMAINDERS = get_args(Mode), get_args(Unit), get_args(Remainder)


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
    whole_size: int = 0  # of the texts that gave some
    dropped: int = 0  # what follows the last excerpt of those texts

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return list(
            map(Excerpt, self.sources, self.numbers, self.positions, self.sizes, self.texts)
        )


class _Spans(NamedTuple):
    """The excerpts wanted: the text of each, and its start and end there in units."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def cut_excerpts(
    texts: Iterable[str | None],
    size: int | None = None,
    mode: Mode = "pieces",
    *,
    unit: Unit = "letters",
    count: int | None = None,
    overlap: int = 0,
    remainder: Remainder = "drop",
    whole_words: bool = True,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Excerpts:
    """Cut each text into excerpts.

    Args:
        texts: a missing text counts as empty.
        size: of each excerpt, or of the first prefix. "parts" takes none.
        mode: "pieces" of one size, one after another; a number of equal "parts"; "random"
            passages that never overlap; or "prefixes" that double in size.
        unit: what `size` and `overlap` are measured in.
        count: the number of "parts", and otherwise the most to take from each text. The
            default is one random passage, and all the pieces or prefixes that fit.
        overlap: how much of each of the "pieces" the next one repeats.
        remainder: what becomes of the end that is too short for a piece: "drop" it, "keep"
            it as a shorter piece, or "merge" it into the last one. The last two also keep
            a text that is shorter than `size`.
        whole_words: move each cut to the nearest start of a word.
        seed: for random passages.
        progress: called with the share done.
    """
    require_choice("unit", unit, UNITS)
    _require_fitting(size, mode, count, overlap, remainder)
    random = np.random.default_rng(seed)
    result, characters = Excerpts(), 0
    for points in find_cut_points(as_texts(texts), unit == "words", whole_words, progress):
        lengths = points.lengths
        if size is None:
            wanted = _parts(lengths, count or 1)
        elif mode == "pieces":
            wanted = _pieces(lengths, size, count, overlap, remainder)
        elif mode == "random":
            wanted = _random_passages(lengths, size, count or 1, random)
        else:
            wanted = _prefixes(lengths, size, count)
        rows, first, last = _snap(points, wanted, apart=mode != "prefixes" and not overlap)
        starts, ends = points.offsets[first], points.offsets[last]
        characters += int((ends - starts).sum())
        _refuse_if_too_many(len(result.texts) + len(rows), characters)
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        taken = np.bincount(rows, minlength=len(lengths))
        result.texts += [points.text[start:end].strip() for start, end in spans]
        result.sources += (points.first_row + rows).tolist()
        result.numbers += (places_in_runs(taken) + 1).tolist()
        result.positions += (points.positions[first] - points.origins[rows]).tolist()
        result.sizes += (points.positions[last] - points.positions[first]).tolist()
        result.whole_size += int(lengths[taken > 0].sum())
        finals = last[np.cumsum(taken)[taken > 0] - 1]
        text_ends = points.positions[points.lasts[taken > 0]]
        result.dropped += int((text_ends - points.positions[finals]).sum())
        result.too_short += (points.first_row + np.flatnonzero(taken == 0)).tolist()
    return result


def _require_fitting(
    size: int | None, mode: Mode, count: int | None, overlap: int, remainder: Remainder
) -> None:
    require_choice("mode", mode, MODES)
    require_choice("remainder", remainder, REMAINDERS)
    if mode == "parts" and (size is not None or count is None):
        raise InputError("For equal parts give their number as count, and no size.")
    if mode != "pieces" and (overlap or remainder != "drop"):
        raise InputError('overlap and remainder only apply to the mode "pieces".')
    if mode != "parts":
        require_whole("size", size, 1)
    if count is not None:
        require_whole("count", count, 1)
    require_whole("overlap", overlap, 0)
    if size is not None and overlap >= size:
        raise InputError(f"The overlap ({overlap:,}) must be smaller than the size ({size:,}).")


def _numbered(taken: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The text of each excerpt, and its place there from 0."""
    _refuse_if_too_many(int(taken.sum()), 0)
    return np.repeat(np.arange(len(taken)), taken), places_in_runs(taken)


def _pieces(
    lengths: np.ndarray, size: int, count: int | None, overlap: int, remainder: Remainder
) -> _Spans:
    step = size - overlap
    fit = np.maximum((lengths - overlap) // step, 0)
    if remainder != "drop":
        covered = np.where(fit > 0, fit * step + overlap, 0)
        fit += (covered < lengths) & ((fit == 0) | (remainder == "keep"))
    rows, places = _numbered(np.minimum(fit, count or fit))
    to_the_end = (places == fit[rows] - 1) & (remainder != "drop")
    return _Spans(rows, places * step, np.where(to_the_end, lengths[rows], places * step + size))


def _parts(lengths: np.ndarray, count: int) -> _Spans:
    rows, places = _numbered(count * (lengths >= count))
    return _Spans(rows, lengths[rows] * places // count, lengths[rows] * (places + 1) // count)


def _random_passages(
    lengths: np.ndarray, size: int, count: int, random: np.random.Generator
) -> _Spans:
    taken = np.minimum(lengths // size, count)
    rows, places = _numbered(taken)
    skipped = random.integers((lengths - taken * size + 1)[rows])
    starts = places * size + skipped[np.lexsort((skipped, rows))]
    return _Spans(rows, starts, starts + size)


def _prefixes(lengths: np.ndarray, size: int, count: int | None) -> _Spans:
    fit = np.frexp(lengths // size)[1].astype(np.intp)
    rows, places = _numbered(np.minimum(fit, count or fit))
    return _Spans(rows, np.zeros_like(rows), size * 2**places)


def _snap(
    points: CutPoints, wanted: _Spans, *, apart: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each excerpt's text, and its two nearest cut points, with at least a word between."""
    origins = points.origins[wanted.rows]
    first = _nearest(points.positions, origins + wanted.starts)
    first = np.minimum(first, points.lasts[wanted.rows] - 1)
    last = np.maximum(_nearest(points.positions, origins + wanted.ends), first + 1)
    # One long word can swallow a whole piece, or make two prefixes the same.
    distinct = run_starts(last)
    first, last = first[distinct], last[distinct]
    if apart:
        first[1:] = np.maximum(first[1:], last[:-1])
    return wanted.rows[distinct], first, last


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
