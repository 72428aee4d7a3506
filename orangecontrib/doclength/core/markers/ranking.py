"""The features that mark each group, with documents as the unit of evidence."""

from dataclasses import dataclass
from math import comb
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..errors import InputError, LimitError
from ..limits import MAX_MARKER_CELLS, MAX_MARKER_DOCUMENTS, MAX_MARKER_GROUPS
from ..matrices import Matrix, add_rows
from ..progress import Progress, no_progress
from .blocks import Lengths, Members
from .chance import FALSE_ALARM_RATE, FALSE_DISCOVERY_RATE, Chance, q_values, shuffled_labels
from .clumps import chance_of_missing
from .contrasts import (
    LEAST_EVIDENCE,
    Contrasts,
    allowing_for_length,
    contrasts,
    correlations,
)
from .scores import score_documents

# Without a test nothing else ends the list.
MOST_DESCRIBED = 25
FEWEST_DOCUMENTS = 3

_BLOCK_CELLS = 400_000
_NARROWEST_BLOCK = 32


class Side(NamedTuple):
    """For each marker, the documents inside its group or those outside."""

    rates: np.ndarray  # all occurrences over all the length
    having: np.ndarray
    documents: np.ndarray


@dataclass(frozen=True, eq=False)
class Markers:
    """By group, strongest first. Excerpts of one source count as one document."""

    groups: np.ndarray
    columns: np.ndarray
    strengths: np.ndarray  # from -1 to 1; negative where the group uses the feature less
    shared_with: np.ndarray  # another group that uses it more too, or -1
    q_values: np.ndarray | None  # None when the groups were only described
    inside: Side
    outside: Side
    sizes: np.ndarray  # documents in each group
    compared: np.ndarray  # whether a group has two documents, and two outside it
    features: int  # how many occur in enough documents to be looked at

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def ratios(self) -> np.ndarray:
        """The rate inside over the rate outside; infinite where it is never used outside."""
        with np.errstate(divide="ignore"):
            return self.inside.rates / self.outside.rates

    @property
    def too_few_to_test(self) -> bool:
        """Whether the documents can be split in so few ways that no split is rare."""
        total = int(self.sizes.sum())
        ways = (
            comb(total, min(size, total - size, 10)) / (1 + (2 * size == total))
            for size in self.sizes[self.compared].tolist()
        )
        return max(ways) * FALSE_ALARM_RATE < 1


def find_markers(
    counts: Matrix,
    lengths: np.ndarray,
    groups: np.ndarray,
    sources: np.ndarray | None = None,
    *,
    only: int | None = None,
    test: bool = True,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Markers:
    """Rank the features that each group uses more or less than the other documents.

    Where two groups are both listed, each has only what it uses more.

    Args:
        counts: whole counts, a row for each document.
        lengths: the documents' lengths. Empty documents are left out.
        groups: each document's group, from 0, or -1 to leave it out.
        sources: a code for each document, the same for excerpts of one text.
        only: list the markers of this group alone. The test is the same.
        test: keep what passes at a false discovery rate of 5%. Without it, keep the
            strongest few of each group, and claim nothing.
        seed: for the shuffles of the test.
        progress: called with the share done.
    """
    every_group = np.arange(groups.max(initial=-1) + 1)
    counts, lengths, groups = _units_of_evidence(counts, lengths, groups, sources)
    all_sizes = np.bincount(groups, minlength=len(every_group))
    present, groups = np.unique(groups, return_inverse=True)
    sizes = all_sizes[present]
    compared = (all_sizes > 1) & (all_sizes < len(groups) - 1)
    spread = np.diff(counts.indptr)
    # With the rare features side by side, most documents have none of a block's.
    usable = np.argsort(-spread, kind="stable")[: np.count_nonzero(spread >= FEWEST_DOCUMENTS)]
    _require_comparable(sizes, compared if only is None else compared[only], len(usable))
    counts = counts[:, usable]

    found, chance = _contrasts_and_chance(counts, lengths, groups, seed if test else None, progress)
    inside, outside = _sides(counts, lengths, groups, found)
    is_more = found.strengths > 0
    kept = (
        compared[present[found.groups]]
        # The rates on show must tell the same story, and not that of a single document.
        & np.where(is_more, inside.rates > outside.rates, inside.rates < outside.rates)
        & (np.where(is_more, inside.having, outside.having) > 1)
    )
    q, missing = np.ones(len(kept)), chance_of_missing(counts, lengths, groups, found)
    if test:
        p_values = np.maximum(chance.p_values(found), missing)[kept]
        q[kept] = q_values(p_values, found.groups[kept], len(usable), int(compared.sum()))
        kept &= q <= FALSE_DISCOVERY_RATE
    else:
        kept &= (found.evidence >= LEAST_EVIDENCE) & (missing <= FALSE_DISCOVERY_RATE)
    if only is not None:
        kept &= present[found.groups] == only
    elif len(sizes) == 2:
        kept &= is_more
    order = np.lexsort((usable[found.columns], -np.abs(found.strengths), found.groups))
    order = order[kept[order]]
    if not test:
        in_order = found.groups[order]
        order = order[np.arange(len(order)) - np.searchsorted(in_order, in_order) < MOST_DESCRIBED]
    return Markers(
        groups=present[found.groups[order]],
        columns=usable[found.columns[order]],
        strengths=found.strengths[order],
        shared_with=np.append(present, -1)[found.shared_with[order]],
        q_values=q[order] if test else None,
        inside=Side(*(values[order] for values in inside)),
        outside=Side(*(values[order] for values in outside)),
        sizes=all_sizes,
        compared=compared,
        features=len(usable),
    )


def _units_of_evidence(
    counts: Matrix, lengths: np.ndarray, groups: np.ndarray, sources: np.ndarray | None
) -> tuple[sp.csc_matrix, np.ndarray, np.ndarray]:
    """A row for each source within a group."""
    rows = np.flatnonzero((groups >= 0) & (lengths > 0))
    keys = rows if sources is None else sources[rows] * (groups.max(initial=0) + 1) + groups[rows]
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    units = np.full(len(groups), -1)
    units[rows] = codes
    summed = sp.csc_matrix(add_rows(counts, units))
    summed.eliminate_zeros()
    return summed, add_rows(lengths, units), groups[rows[firsts]]


def _require_comparable(sizes: np.ndarray, compared: np.ndarray, columns: int) -> None:
    documents = int(sizes.sum())
    if len(sizes) < 2:
        raise InputError("The documents are not in two groups or more. Choose another column.")
    if not compared.any():
        raise InputError(
            "One text cannot show what marks a group: it takes two inside the group and two "
            "outside. Excerpts of one text count as one. Choose larger groups."
        )
    if not columns:
        raise InputError(
            f"Nothing that was counted occurs in {FEWEST_DOCUMENTS} documents or more. "
            "Count shorter n-grams, or add texts."
        )
    if len(sizes) > MAX_MARKER_GROUPS:
        raise LimitError(
            f"There are {len(sizes):,} groups, over the limit of {MAX_MARKER_GROUPS:,}. "
            "Choose another column, or two of its groups."
        )
    if documents > MAX_MARKER_DOCUMENTS or documents * columns > MAX_MARKER_CELLS:
        raise LimitError(
            f"{documents:,} documents by {columns:,} columns is over the limit of "
            f"{MAX_MARKER_DOCUMENTS:,} documents or {MAX_MARKER_CELLS:,} values. Keep fewer "
            "columns, or join the documents."
        )


def _contrasts_and_chance(
    counts: sp.csc_matrix,
    lengths: np.ndarray,
    groups: np.ndarray,
    seed: int | None,
    progress: Progress,
) -> tuple[Contrasts, Chance]:
    """The contrasts under the true labels, and with a seed also under shuffled ones."""
    sizes, width, by_length = np.bincount(groups), counts.shape[1], Lengths(lengths)
    members = Members(groups[:, None], len(sizes), by_length)
    shuffles = groups[:, None][:, :0] if seed is None else shuffled_labels(groups, width, seed)
    shuffled, tries = Members(shuffles, len(sizes), by_length), shuffles.shape[1]
    chance, parts = Chance(sizes), []
    step = max(_NARROWEST_BLOCK, _BLOCK_CELLS // max(4 * len(groups), tries * len(sizes)))
    for start in range(0, width, step):
        progress(start / width)
        block = by_length.block(counts[:, start : start + step])
        scores = score_documents(block)
        true = allowing_for_length(members, block, scores, sizes)
        found = contrasts(true, scores.skewness, sizes)
        parts.append(found._replace(columns=found.columns + start))
        # The true labels count as one of the shuffles, so no p-value is 0.
        chance.add(found, block.counts.shape[1])
        by_chance = correlations(shuffled, block, scores, sizes)
        chance.add(contrasts(by_chance, scores.skewness, sizes), block.counts.shape[1] * tries)
    return Contrasts(*map(np.concatenate, zip(*parts, strict=True))), chance


def _sides(
    counts: sp.csc_matrix, lengths: np.ndarray, groups: np.ndarray, found: Contrasts
) -> tuple[Side, Side]:
    rates = found.sums(counts, groups) / found.sums(lengths, groups)
    having = found.sums(counts > 0, groups).astype(int)
    documents = found.sums(np.ones(len(groups)), groups).astype(int)
    inside, outside = map(Side, rates, having, documents)
    return inside, outside
