"""Where texts may be cut. Short texts are read many at a time, and long ones in blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..counting.characters import CODE_POINTS, distinct_codes, to_codes
from ..progress import Progress, stage
from .letters import BRACKETS, attaches, is_letter
from .spelling import LINE_END_HYPHEN

_UNSEEN, _LETTER, _ATTACHES, _BRACKET, _OTHER = range(5)
_BLOCK_CHARACTERS = 300_000
# Neither a letter nor a space, so nothing is read across it.
_BETWEEN = "\0"


class CutPoints(NamedTuple):
    """The start, the places to cut, and the end of each of some texts, strung into `text`."""

    text: str
    first_row: int
    offsets: np.ndarray  # in characters
    positions: np.ndarray  # in units, rising throughout
    origins: np.ndarray  # the position at which each text starts
    lasts: np.ndarray  # which of the points is each text's end

    @property
    def lengths(self) -> np.ndarray:
        return self.positions[self.lasts] - self.origins


def find_cut_points(
    texts: Sequence[str], in_words: bool, whole_words: bool, progress: Progress
) -> Iterator[CutPoints]:
    kinds = np.zeros(CODE_POINTS, np.uint8)
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(_BETWEEN)
    ends = np.cumsum(sizes)
    row = 0
    while row < len(texts):
        done = ends[row] - sizes[row]
        stop = max(row + 1, int(np.searchsorted(ends, done + _BLOCK_CHARACTERS)))
        report = stage(progress, done / ends[-1], ends[stop - 1] / ends[-1])
        text, own_ends = _BETWEEN.join(texts[row:stop]), ends[row:stop] - done - len(_BETWEEN)
        offsets, letters = _unit_starts(text, own_ends, kinds, in_words or whole_words, report)
        lasts = np.searchsorted(offsets, own_ends)
        firsts = np.append(0, lasts[:-1] + 1)
        # What comes before a text's first letter belongs to its first excerpt.
        offsets[firsts] = own_ends - sizes[row:stop] + len(_BETWEEN)
        if in_words:
            positions = np.arange(len(offsets))
        else:
            positions = letters + np.repeat(np.arange(len(lasts)), lasts - firsts + 1)
        yield CutPoints(text, row, offsets, positions, positions[firsts], lasts)
        row = stop


def _unit_starts(
    text: str, ends: np.ndarray, kinds: np.ndarray, of_words: bool, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of the letters or words, and of the `ends`; and the letters before each."""
    offsets, letters = [], []
    letters_before, carried = 0, np.full(2, _OTHER, np.uint8)
    for start in range(0, len(text) + 1, _BLOCK_CHARACTERS):
        progress(start / (len(text) + 1))
        block = (text[start : start + _BLOCK_CHARACTERS] + _BETWEEN)[:_BLOCK_CHARACTERS]
        kind = _classify(to_codes(block), kinds)
        lettered = kind == _LETTER
        may_cut = lettered.copy()
        if of_words:
            bases = kind != _ATTACHES
            read = np.concatenate([carried, kind[bases]])
            may_cut[bases] = _starts_word(read)
            carried = read[-2:]
        may_cut[ends[(ends >= start) & (ends < start + len(block))] - start] = True
        found = np.flatnonzero(may_cut)
        so_far = np.cumsum(lettered, dtype=np.int32)
        offsets.append(start + found)
        letters.append(so_far[found].astype(np.int64) - lettered[found] + letters_before)
        letters_before += int(so_far[-1])
    offset, before = np.concatenate(offsets), np.concatenate(letters)
    # A word divided at a line's end is one word here, so that it can be rejoined later.
    if of_words and (rejoined := [match.end() for match in LINE_END_HYPHEN.finditer(text)]):
        allowed = ~np.isin(offset, rejoined)
        lasts = np.searchsorted(offset, ends)
        allowed[lasts] = allowed[lasts[:-1] + 1] = allowed[0] = True
        return offset[allowed], before[allowed]
    return offset, before


def _starts_word(kinds: np.ndarray) -> np.ndarray:
    """For all but the first two, which are only there to look back at."""
    lettered = kinds == _LETTER
    return lettered[2:] & ~lettered[1:-1] & ~((kinds[1:-1] == _BRACKET) & lettered[:-2])


def _classify(codes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    kind = kinds.take(codes)
    if kind.min() == _UNSEEN:
        for code in distinct_codes(codes[kind == _UNSEEN]):
            kinds[code] = _kind(chr(code))
        kind = kinds.take(codes)
    return kind


def _kind(character: str) -> int:
    if attaches(character):
        return _ATTACHES
    if character in BRACKETS:
        return _BRACKET
    return _LETTER if is_letter(character) else _OTHER
