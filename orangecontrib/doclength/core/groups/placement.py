"""How long a sample must be to land in its own group, found by experiment."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ..errors import InputError, LimitError
from ..labels import group_codes
from ..limits import MAX_PLACEMENT_GROUPS
from ..matrices import Matrix, as_matrix, checked_lengths, dense, most_frequent
from ..progress import Progress, no_progress
from .sampling import DrawSampler, Passages, PassageSampler

MOST_COLUMNS = 1000
RESAMPLES = 50

_MOST_SOURCES = 200
_SAMPLES_PER_SIZE = 1000
_SIZES = np.outer(10 ** np.arange(9), [1, 2, 3, 5, 7]).ravel()
_MOST_SIZES = 15
_Z = 1.96


class Curve(NamedTuple):
    """By sample size, the share placed in their own group, with a 95% interval."""

    sizes: np.ndarray
    share: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def length_for(self, target: float) -> float | None:
        """The size from which the share stays at `target` or above, if it does."""
        if not 0 < target <= 1:
            raise InputError("target is a share above 0 and up to 1, such as 0.95.")
        missed = np.flatnonzero(self.share < target)
        if not len(missed):
            return float(self.sizes[0])
        if missed[-1] == len(self.sizes) - 1:
            return None
        step = slice(missed[-1], missed[-1] + 2)
        between = np.interp(target, self.share[step], np.log(self.sizes[step]))
        return float(np.rint(np.exp(between)))


@dataclass(frozen=True, eq=False)
class Placement:
    """`overall` rests on the same `sources` at every size, so its points compare.

    `stays`, `elsewhere` (an index into `groups`, or -1) and `elsewhere_share` tell
    where each document goes when resampled.
    """

    overall: Curve
    by_group: dict[Any, Curve]
    groups: list[Any]
    sources: np.ndarray
    groups_without_sources: list[Any]
    from_passages: bool
    stays: np.ndarray
    elsewhere: np.ndarray
    elsewhere_share: np.ndarray


class _Profiles:
    """Each group's pooled proportions, and the nearest of them to a sample."""

    def __init__(self, counts: Matrix, lengths: np.ndarray, codes: np.ndarray) -> None:
        known = np.flatnonzero(codes >= 0)
        members = sp.csr_matrix(
            (np.ones(len(known)), (codes[known], known)), (codes.max() + 1, len(codes))
        )
        self.sizes = np.bincount(codes[known])
        self._pooled, self._lengths = dense(members @ counts), members @ lengths
        self._proportions = self._pooled / np.maximum(self._lengths, 1)[:, None]
        self._squares = np.where(self.sizes, (self._proportions**2).sum(1), np.inf)

    def nearest(self, samples: np.ndarray, group: int, source: np.ndarray) -> np.ndarray:
        """Takes the source out of its group; the sample only, if the source is alone."""
        proportions = samples[:, :-1] / samples.sum(1, keepdims=True)
        distances = self._squares - 2 * proportions @ self._proportions.T
        if group >= 0:
            held_out = source[None] if self.sizes[group] > 1 else samples
            rest = self._pooled[group] - held_out[:, :-1]
            rest /= self._lengths[group] - held_out.sum(1, keepdims=True)
            distances[:, group] = (rest * (rest - 2 * proportions)).sum(1)
        return distances.argmin(1)


def placement_test(
    matrix: Any,
    groups: Any = None,
    *,
    lengths: Any = None,
    passages: Passages | None = None,
    longest_share: float = 0.25,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Placement:
    """Place samples of growing size, from the `longest_share` of each group.

    Without `groups`, each document is its own. Without `passages`, samples are random
    draws from the counts, which is optimistic.
    """
    counts = as_matrix(matrix)
    lengths = np.rint(checked_lengths(counts, lengths, whole=True))
    size = len(lengths)
    names, codes = group_codes(range(size) if groups is None else groups, size)
    codes[lengths == 0] = -1
    _check(codes, longest_share)
    columns = most_frequent(counts)[:MOST_COLUMNS]
    if not len(columns):
        raise InputError("Every count is zero. Keep some columns that occur.")
    counts = counts[:, columns]
    profiles = _Profiles(counts, lengths, codes)
    random = np.random.default_rng(seed)

    # A document alone in its group keeps half of itself to be compared with.
    alone = (codes >= 0) & (profiles.sizes.take(codes, mode="clip") == 1)
    room = np.where(alone, lengths // 2, lengths)
    sources, sizes = _plan(np.where(alone, len(names), codes), room, longest_share, random)
    per_size = int(np.clip(_SAMPLES_PER_SIZE // len(sources), 20, 100))
    hits = {row: np.full(len(sizes), np.nan) for row in sources.tolist()}
    stays, elsewhere_share = np.full((2, size), np.nan)
    elsewhere = np.full(size, -1)

    samplers = _samplers(counts, lengths, columns, passages, random)
    for row, sampler in enumerate(samplers):
        progress(row / size)
        if not room[row]:
            continue
        group = codes[row]
        for index in np.flatnonzero(sizes <= room[row]) if row in hits else ():
            progress(row / size)
            samples = sampler.parts(sizes[index], per_size)
            placed = profiles.nearest(samples, group, sampler.counts)
            hits[row][index] = (placed == group).mean()
        if alone[row]:
            samples = sampler.parts(int(room[row]), RESAMPLES)
        else:
            samples = sampler.resamples(RESAMPLES)
        placed = profiles.nearest(samples, group, sampler.counts)
        stays[row] = (placed == group).mean() if group >= 0 else np.nan
        strays = np.bincount(placed[placed != group], minlength=1)
        elsewhere[row] = strays.argmax() if strays.any() else -1
        elsewhere_share[row] = strays.max() / RESAMPLES

    shares = np.array(list(hits.values()))
    by_group = {
        names[code]: _curve(sizes, shares[codes[sources] == code], per_size)
        for code in np.unique(codes[sources])
    }
    complete = room[sources] >= sizes[-1]
    return Placement(
        _curve(sizes, shares[complete], per_size),
        by_group,
        names,
        sources[complete],
        [names[code] for code in np.setdiff1d(codes[codes >= 0], codes[sources[complete]])],
        passages is not None,
        stays,
        elsewhere,
        elsewhere_share,
    )


def _check(codes: np.ndarray, longest_share: float) -> None:
    groups = len(np.unique(codes[codes >= 0]))
    if not 0 < longest_share <= 1:
        raise InputError("longest_share must be above 0 and up to 1.")
    if groups < 2:
        raise InputError("The test needs at least two groups that hold some text.")
    if groups > MAX_PLACEMENT_GROUPS:
        raise LimitError(
            f"That makes {groups:,} groups, over the limit of {MAX_PLACEMENT_GROUPS:,}. "
            "Group by a class or by clusters."
        )


def _plan(
    strata: np.ndarray, room: np.ndarray, share: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The longest documents of each stratum, and the sample sizes to draw from them."""
    chosen = []
    for stratum in np.unique(strata[strata >= 0]):
        members = np.flatnonzero(strata == stratum)
        longest_first = members[np.argsort(-room[members], kind="stable")]
        chosen.append(longest_first[: int(np.ceil(share * len(members)))])
    sources = np.concatenate(chosen)
    # As far as the long documents of the corpus, and of half the strata, can go.
    largest = min(
        np.quantile(room[strata >= 0], 1 - share, method="higher"),
        np.median([room[members[0]] for members in chosen]),
    )
    if len(sources) > _MOST_SOURCES:
        sources = random.choice(sources, _MOST_SOURCES, replace=False)
    sizes = _SIZES[min(largest, room[sources].max()) >= _SIZES][-_MOST_SIZES:]
    if not len(sizes):
        raise InputError("The documents are too short to draw samples from.")
    return np.sort(sources[room[sources] >= sizes[0]]), sizes


def _samplers(
    counts: Matrix,
    lengths: np.ndarray,
    columns: np.ndarray,
    passages: Passages | None,
    random: np.random.Generator,
) -> Iterator[DrawSampler]:
    rows = (dense(counts[row : row + 1])[0] for row in range(len(lengths)))
    full = (np.append(r, max(0, n - r.sum())) for r, n in zip(rows, lengths, strict=True))
    if passages is None:
        yield from (DrawSampler(row, random) for row in full)
        return
    for row, sequence in zip(full, passages(columns), strict=True):
        if not np.array_equal(np.bincount(sequence, minlength=len(row)), row):
            raise TextsDiffer("These are not the texts, or the lengths, of the counts.")
        yield PassageSampler(row, random, sequence)


class TextsDiffer(InputError):
    pass


def _curve(sizes: np.ndarray, shares: np.ndarray, per_size: int) -> Curve:
    """A Wilson interval, widened by how much the source documents disagree."""
    tested = ~np.isnan(shares).any(0)
    shares, documents = shares[:, tested], len(shares)
    share = shares.mean(0)
    between = ((shares - share) ** 2).sum(0) / max(documents - 1, 1)
    binomial = np.maximum(share * (1 - share), 1e-12) / per_size
    trials = documents * per_size / np.maximum(1, between / binomial)
    pull = _Z**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Curve(sizes[tested], share, middle - margin, middle + margin)
