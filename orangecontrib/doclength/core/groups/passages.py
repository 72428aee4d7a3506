"""Stretches of the counted texts, each counted as a document of its own."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..progress import Progress, no_progress

# Texts to their counts in a fixed list of columns, and to their full lengths.
Recount = Callable[[Sequence[str], Progress], tuple[sp.csr_matrix, np.ndarray]]

_SPACE = re.compile(r"\s")
# Scripts that are written without spaces are cut where the size falls.
_LONGEST_WORD = 60


class CountedText(NamedTuple):
    """The texts behind a matrix of counts, and the way to count any other text alike."""

    texts: Sequence[str]
    recount: Recount


class Passages(NamedTuple):
    """In the order of the texts. `starts` and `ends` are offsets in characters."""

    documents: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    counts: sp.csr_matrix
    lengths: np.ndarray


def cut_passages(
    text: CountedText, pieces: np.ndarray, progress: Progress = no_progress
) -> Passages:
    """Each document in its own number of equal `pieces`, cut between words."""
    documents, starts, ends, passages = [], [], [], []
    for row, (whole, number) in enumerate(zip(text.texts, pieces.tolist(), strict=True)):
        cuts = [0]
        for piece in range(1, number):
            wanted = max(cuts[-1], len(whole) * piece // number)
            space = _SPACE.search(whole, wanted, wanted + _LONGEST_WORD)
            cuts.append(space.start() if space else wanted)
        cuts += [len(whole)] * (number > 0)
        documents += [row] * number
        starts += cuts[:-1]
        ends += cuts[1:]
        passages += [whole[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]
    places = (np.array(values, np.intp) for values in (documents, starts, ends))
    return Passages(next(places), next(places), next(places), *text.recount(passages, progress))
