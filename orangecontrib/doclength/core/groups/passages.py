"""Stretches of the counted texts, each counted as a document of its own."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..matrices import Matrix, row_sums
from ..progress import Progress, no_progress
from ..runs import places_in_runs

# Texts to their counts in a fixed list of columns, and to their full lengths.
Recount = Callable[[Sequence[str], Progress], tuple[sp.csr_matrix, np.ndarray]]

_SPACE = re.compile(r"\s")
# Scripts that are written without spaces are cut where the size falls.
_LONGEST_WORD = 60


class WordOrder(NamedTuple):
    """The column of each word, or -1, text after text; and each text's number of words."""

    columns: np.ndarray
    lengths: np.ndarray


class CountedText(NamedTuple):
    """The texts behind a matrix of counts, and the way to count any other text alike.

    `in_order` is there if the columns are words.
    """

    texts: Sequence[str]
    recount: Recount
    in_order: Callable[[Sequence[str], Progress], WordOrder] | None = None

    def in_columns(self, columns: np.ndarray) -> "CountedText":
        """The same texts, to go with `counts[:, columns]`."""

        def recount(texts: Sequence[str], progress: Progress) -> tuple[sp.csr_matrix, np.ndarray]:
            counts, lengths = self.recount(texts, progress)
            return counts[:, columns], lengths

        return CountedText(self.texts, recount)

    def in_rows(self, rows: np.ndarray) -> "CountedText":
        """Some of the texts, to go with `counts[rows]`."""
        return self._replace(texts=np.array(self.texts, object)[rows].tolist())


class Passages(NamedTuple):
    """In the order of the texts. `starts` and `ends` are shares of the document, 0 to 1."""

    documents: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    counts: sp.csr_matrix
    lengths: np.ndarray


def cut_passages(
    counts: Matrix,
    lengths: np.ndarray,
    text: CountedText | None,
    size: float | np.ndarray,
    *,
    most: int | None = None,
    progress: Progress = no_progress,
) -> Passages:
    """Each document in equal passages of about `size` counted units, cut between words.

    A document under one and a half sizes is one passage, and an empty one gives none.
    Of a document with more than `most` passages, that many are taken, evenly spread.
    `size` may differ by document. Without `text`, each document's counts are
    dealt out at random: such passages are more alike than real ones, which have topics.
    """
    pieces = np.maximum(np.rint(lengths / size), lengths > 0).astype(np.intp)
    taken = pieces if most is None else np.minimum(pieces, most).astype(np.intp)
    documents = np.repeat(np.arange(len(lengths)), taken)
    places = (2 * places_in_runs(taken) + 1) * pieces[documents] // (2 * taken[documents])
    starts, ends = places / pieces[documents], (places + 1) / pieces[documents]
    is_cut = pieces[documents] > 1
    cut, whole = documents[is_cut], documents[~is_cut]
    if text is None or not len(cut):
        parts, part_lengths = _deal(counts, lengths, pieces, np.where(pieces > 1, taken, 0))
    else:
        stretches = zip(cut.tolist(), starts[is_cut].tolist(), ends[is_cut].tolist(), strict=True)
        texts = [stretch_of(text.texts[row], start, end) for row, start, end in stretches]
        parts, part_lengths = text.recount(texts, progress)
    order = np.argsort(np.argsort(~is_cut, kind="stable"))
    stacked = sp.vstack([parts, sp.csr_matrix(counts[whole])], "csr", float)
    all_lengths = np.concatenate([part_lengths, lengths[whole]]).astype(float)
    return Passages(documents, starts, ends, stacked[order], all_lengths[order])


def stretch_of(text: str, start: float, end: float) -> str:
    """The passage between two shares of a text."""
    return text[_cut_at(text, start) : _cut_at(text, end)]


def _cut_at(text: str, share: float) -> int:
    wanted = round(len(text) * share)
    space = _SPACE.search(text, wanted, wanted + _LONGEST_WORD) if wanted else None
    return space.start() if space else wanted


def _deal(
    counts: Matrix, lengths: np.ndarray, pieces: np.ndarray, taken: np.ndarray
) -> tuple[sp.csr_matrix, np.ndarray]:
    """`taken` of each document's `pieces`, every occurrence falling in one piece by chance."""
    random = np.random.default_rng(0)
    rows = np.flatnonzero(taken)
    own = sp.csr_matrix(counts[rows])
    # One more column, for all that the table leaves out.
    uncounted = sp.csr_matrix(np.maximum(lengths[rows] - row_sums(own), 0)[:, None])
    cells = sp.hstack([own, uncounted], "coo")
    owners, columns, left = rows[cells.row], cells.col, np.rint(cells.data).astype(np.int64)
    firsts = np.cumsum(taken) - taken
    found = [(left[:0], owners[:0], columns[:0])]
    for piece in range(taken.max(initial=0)):
        dealt = random.binomial(left, 1 / (pieces[owners] - piece))
        some = dealt > 0
        found.append((dealt[some], firsts[owners[some]] + piece, columns[some]))
        goes_on = (left > dealt) & (taken[owners] > piece + 1)
        owners, columns, left = owners[goes_on], columns[goes_on], (left - dealt)[goes_on]
    values, passages, columns = map(np.concatenate, zip(*found, strict=True))
    full = sp.csr_matrix((values, (passages, columns)), (taken.sum(), cells.shape[1]), float)
    return full[:, :-1], row_sums(full)
