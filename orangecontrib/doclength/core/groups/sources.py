"""Which documents are one source: copies, near-copies, and excerpts that overlap.

A method that is tested on a text's twin has learnt the answer, so twins are held out
together. Texts are compared by a sample of their runs of 24 letters, chosen by content,
so that the same run is chosen wherever it stands.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..matrices import Matrix, row_sums
from ..progress import Progress, no_progress, stage

_RUN = 24
_BLOCK_CHARACTERS = 1_000_000
_WANTED_RUNS = 1_500_000
_SAMPLED_SHARES = 1 / 64, 1 / 8
# Of the shorter text's runs. Stock phrases and quotations stay well under it.
_LEAST_SHARED = 0.25
_FEWEST_SHARED = 5
_MIX = np.uint64(0x9E3779B97F4A7C15)

# Independent samples differ by at least their sampling noise; near-copies by far less.
_MOST_OF_NOISE = 0.12
_FEWEST_COLUMNS = 20
_SKETCHES = 12
_BLOCK_ROWS = 5_000


class Sources(NamedTuple):
    """`codes` numbers the sources from 0, in order of appearance.

    `copies` marks the documents that were found to share text with one that had not
    been declared to be of the same source.
    """

    codes: np.ndarray
    copies: np.ndarray


def find_sources(
    counts: Matrix,
    texts: Sequence[str] | None = None,
    declared: np.ndarray | None = None,
    progress: Progress = no_progress,
) -> Sources:
    """One code for each document. `declared` holds codes known already, or -1.

    Without `texts`, copies and near-copies are found from the counts, but overlaps are not.
    """
    size = counts.shape[0]
    found = _alike_counts(counts, progress) if texts is None else _shared_text(texts, progress)
    declared = np.full(size, -1) if declared is None else np.asarray(declared)
    own = np.where(declared < 0, -1 - np.arange(size), declared)
    known = _first_of_same(own)
    copies = np.zeros(size, bool)
    copies[found[:, own[found[0]] != own[found[1]]]] = True
    links = np.hstack([found, known])
    graph = sp.coo_matrix((np.ones(links.shape[1], bool), tuple(links)), (size, size))
    return Sources(connected_components(graph, directed=False)[1].astype(np.intp), copies)


def _first_of_same(keys: np.ndarray) -> np.ndarray:
    """Links from each place to the first that has its key."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.array([np.arange(len(keys)), firsts[inverse]])


def _shared_text(texts: Sequence[str], progress: Progress) -> np.ndarray:
    sizes = np.fromiter(map(len, texts), np.intp, len(texts))
    hashes = np.fromiter(map(hash, texts), np.int64, len(texts))
    filled = np.flatnonzero(sizes)
    identical = filled[_first_of_same(hashes[filled])]
    if not len(filled):
        return identical
    longest_first = np.argsort(-sizes, kind="stable")
    ranks = np.argsort(longest_first).astype(np.uint64)
    # A key is a run's hash, then the rank of its text: one sort brings the holders together.
    bits = np.uint64(len(texts).bit_length())
    runs = _sampled_runs(texts, sizes, stage(progress, 0, 0.9))
    keys = np.sort(np.concatenate([run >> bits << bits | ranks[rows] for rows, run in runs]))
    keys = keys[np.diff(keys, prepend=~keys[:1]) != 0]
    holders = (keys - (keys >> bits << bits)).astype(np.intp)
    is_first = np.diff(keys >> bits, prepend=~keys[:1]) != 0
    later = np.flatnonzero(~is_first)
    first = np.flatnonzero(is_first)[np.cumsum(is_first)[later] - 1]
    # Each holder is compared with two others, not with all: the longest, and the next longer.
    apart = later - 1 != first
    shorter = holders[np.concatenate([later, later[apart]])]
    longer = holders[np.concatenate([first, later[apart] - 1])]
    pairs, shared = np.unique(shorter * len(texts) + longer, return_counts=True)
    shorter, longer = np.divmod(pairs, len(texts))
    held = np.bincount(holders, minlength=len(texts))
    enough = shared >= np.maximum(_LEAST_SHARED * held[shorter], _FEWEST_SHARED)
    shorter, longer, shared = shorter[enough], longer[enough], shared[enough]
    # A scrap that two long texts both quote joins one of them, and does not make them one.
    joins = (np.diff(shorter, prepend=-1) != 0) | (shared >= _LEAST_SHARED / 2 * held[longer])
    return np.hstack([identical, longest_first[np.array([shorter, longer])[:, joins]]])


def _sampled_runs(
    texts: Sequence[str], sizes: np.ndarray, progress: Progress
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Block by block, the row and the hash of each chosen run."""
    ends = np.cumsum(sizes)
    chosen_below = np.uint32(np.clip(_WANTED_RUNS / ends[-1], *_SAMPLED_SHARES) * 2**32)
    for start in range(0, ends[-1], _BLOCK_CHARACTERS):
        progress(start / ends[-1])
        end = min(start + _BLOCK_CHARACTERS, ends[-1])
        first, last = np.searchsorted(ends, [start, end - 1], "right")
        parts = list(texts[first : last + 1])
        parts[-1] = parts[-1][: end - ends[last] + sizes[last]]
        parts[0] = parts[0][start - ends[first] + sizes[first] :]
        codes = np.frombuffer("".join(parts).encode("utf-32-le", "surrogatepass"), np.uint32)
        letters = _letter_bytes().take(codes, mode="wrap")
        places = np.flatnonzero(letters != 0)
        letters = np.append(letters.take(places), np.zeros(_RUN, np.uint8))
        eights = np.ndarray(len(letters) - 7, np.uint64, letters, strides=(1,))
        fours = np.ndarray(len(places), np.uint32, letters, strides=(1,))
        chosen = np.flatnonzero(fours * np.uint32(0x9E3779B1) < chosen_below)
        row_ends = np.searchsorted(places, ends[first : last + 1] - start)
        rows = np.searchsorted(row_ends, chosen, "right")
        fits = chosen + _RUN <= row_ends[rows]
        chosen, run = chosen[fits], np.zeros(fits.sum(), np.uint64)
        for offset in range(0, _RUN, 8):
            run = (run ^ run >> np.uint64(29) ^ eights[chosen + offset]) * _MIX
        yield first + rows[fits], run


@cache
def _letter_bytes() -> np.ndarray:
    """For each character a byte that ignores case; zero for all but letters."""
    characters = map(chr, range(0x20000))
    return np.array([c.isalpha() and ord(c.lower()[0]) % 255 + 1 for c in characters], np.uint8)


def _alike_counts(counts: Matrix, progress: Progress) -> np.ndarray:
    """Near-copies stay neighbours in a random sketch, so only neighbours are compared."""
    counts = sp.csr_matrix(counts, dtype=float)
    rows = np.flatnonzero(np.diff(counts.indptr) >= _FEWEST_COLUMNS)
    if len(rows) < 2:
        return np.empty((2, 0), np.intp)
    counts = counts[rows]
    totals = row_sums(counts)
    sketches = counts @ np.random.default_rng(0).standard_normal((counts.shape[1], _SKETCHES))
    distinct = np.unique(sketches[:, 0], return_index=True)[1]
    tree, links = KDTree(sketches[distinct]), [_first_of_same(sketches[:, 0])]
    for start in range(0, len(distinct), _BLOCK_ROWS):
        progress(start / len(distinct))
        block = distinct[start : start + _BLOCK_ROWS]
        nearest = tree.query(sketches[block], [min(2, len(distinct))], eps=2)[1]
        links.append(np.array([block, distinct[nearest[:, 0]]]))
    pairs = np.hstack(links)
    pairs = pairs[:, pairs[0] != pairs[1]]
    squares = row_sums((counts[pairs[0]] - counts[pairs[1]]).power(2))
    return rows[pairs[:, squares < _MOST_OF_NOISE * totals[pairs].sum(0)]]
