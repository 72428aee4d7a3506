"""Every character of a corpus, as it is written."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..progress import Progress, no_progress
from . import blocks
from .characters import CODE_POINTS, narrow_codes
from .keys import count_cells, examples

_CONTEXT = 12
_SEARCHED_ONE_BY_ONE = 50


class Census(NamedTuple):
    """By falling frequency."""

    characters: list[str]
    counts: np.ndarray
    documents: np.ndarray
    examples: list[str]  # a word in which each stands


def take_census(texts: Sequence[str], progress: Progress = no_progress) -> Census:
    counts, documents = np.zeros((2, CODE_POINTS), np.int64)
    example_of: dict[int, str] = {}
    for batch in blocks.batches(texts):
        in_batch = []
        for share, pieces in _pieces(texts[batch.first_row : batch.end_row]):
            progress(batch.start + share * (batch.end - batch.start))
            starts = np.append(0, np.cumsum(np.fromiter(map(len, pieces[:-1]), np.intp)))
            joined = "".join(pieces)
            codes = narrow_codes(joined)
            space = int(codes.max(initial=0)) + 1
            _, found, times = count_cells(codes, space, starts)
            found = found.astype(np.intp)
            new = np.unique(found[counts[found] == 0])
            np.add.at(counts, found, times)
            in_batch.append(found)
            if len(new) > _SEARCHED_ONE_BY_ONE:
                example_of |= _examples(pieces, starts, new, examples(codes, space)[new])
            elif len(new):
                positions = np.array([joined.index(chr(code)) for code in new])
                example_of |= _examples(pieces, starts, new, positions)
        # The pieces of one long text are one document.
        found = np.unique(np.concatenate(in_batch)) if len(in_batch) > 1 else in_batch[0]
        np.add.at(documents, found, 1)
    seen = np.array(sorted(example_of), np.intp)
    order = seen[np.argsort(-counts[seen], kind="stable")].tolist()
    return Census(
        list(map(chr, order)), counts[order], documents[order], [example_of[c] for c in order]
    )


def _pieces(texts: Sequence[str]) -> Iterator[tuple[float, Sequence[str]]]:
    """Short texts together, or a long one bit by bit, after the share that is done."""
    if len(texts) > 1 or not texts[0]:
        yield 0, texts
        return
    for start in range(0, len(texts[0]), blocks.BLOCK_CHARACTERS):
        yield start / len(texts[0]), [texts[0][start : start + blocks.BLOCK_CHARACTERS]]


def _examples(
    pieces: Sequence[str], starts: np.ndarray, codes: np.ndarray, positions: np.ndarray
) -> dict[int, str]:
    rows = np.searchsorted(starts, positions, "right") - 1
    return {
        int(code): _word_around(pieces[row], at)
        for code, row, at in zip(codes, rows, positions - starts[rows], strict=True)
    }


def _word_around(text: str, at: int) -> str:
    if text[at].isspace():
        return ""
    before, after = text[max(0, at - _CONTEXT) : at + 1], text[at : at + _CONTEXT + 1]
    return before.split()[-1] + after.split()[0][1:]
