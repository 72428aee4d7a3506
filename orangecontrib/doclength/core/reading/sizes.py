"""How many words and letters were read, by the counter's own rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..counting.alphabet import Alphabet
from ..counting.blocks import read_blocks
from ..counting.counts import recount
from ..counting.options import CountingOptions
from ..counting.packed_words import word_bounds
from ..errors import LimitError
from ..progress import Progress, no_progress, stage
from .parts import PART_NAMES, Part, Selection


class PartSize(NamedTuple):
    part: Part
    is_read: bool
    files: int
    share: float  # of the letters of the work and of all parts


def word_counts(texts: Sequence[str], progress: Progress = no_progress) -> np.ndarray:
    options, counts = CountingOptions(unit="words"), np.zeros(len(texts))
    try:
        for block in read_blocks(texts, Alphabet(options), options, progress):
            starts, _ = word_bounds(block.symbols)
            by_row = np.diff(np.searchsorted(starts, block.row_starts), append=len(starts))
            counts[block.first_row : block.first_row + len(by_row)] += by_row
    except LimitError:  # such texts can still be read, and the counter will say why not counted
        return np.full(len(texts), np.nan)
    return counts


def part_sizes(
    texts: Sequence[str],
    parts: Mapping[Part, list[str]],
    selection: Selection,
    progress: Progress = no_progress,
) -> list[PartSize]:
    """`parts` holds each part's text in each file. The parts that were read are in `texts`."""
    if not parts:
        return []
    letters = {part: _letters(found, stage(progress, 0, 0)) for part, found in parts.items()}
    unread = sum(counts.sum() for part, counts in letters.items() if not selection.reads(part))
    total = _letters(texts, progress).sum() + unread
    return [
        PartSize(part, selection.reads(part), int(files), float(letters[part].sum() / total))
        for part in PART_NAMES
        if total and part in letters and (files := np.count_nonzero(letters[part]))
    ]


def _letters(texts: Sequence[str], progress: Progress) -> np.ndarray:
    if not texts:
        return np.zeros(0)
    try:
        return recount(CountingOptions(n=1), [], texts, progress)[1]
    except LimitError:
        return np.array([sum(map(str.isalpha, text)) for text in texts])
