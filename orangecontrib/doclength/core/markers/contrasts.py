"""Each group against the other documents, for the true labels or for shuffled ones."""

from typing import NamedTuple

import numpy as np

from ..matrices import Matrix, add_rows, dense
from ..runs import run_starts
from .blocks import Block, Members
from .scores import Scores

# In standard errors. A smaller difference is never a marker, and is not looked at further.
LEAST_EVIDENCE = 2.0


class Contrasts(NamedTuple):
    """The differences that are worth a look, one in each place of these arrays."""

    groups: np.ndarray
    columns: np.ndarray
    strengths: np.ndarray  # correlations; negative where the group uses the feature less
    evidence: np.ndarray  # the same in standard errors, less what skewed scores give by chance
    shared_with: np.ndarray  # a group that was set aside for using it more too, or -1

    def sums(self, values: Matrix, groups: np.ndarray) -> np.ndarray:
        """A row for inside each contrast's group, and one for outside it.

        `values` has a number for each document, or a row of them with one for each feature.
        """
        totals = dense(add_rows(values, groups))
        places = (self.columns,) * (totals.ndim - 1)
        own = totals[self.groups, *places]
        return np.array([own, totals.sum(axis=0)[*places] - own])


def correlations(members: Members, block: Block, scores: Scores, sizes: np.ndarray) -> np.ndarray:
    """Of the scores with belonging to a group, by labelling, group and column."""
    sums = members.sums(block, scores.values)
    sums /= np.sqrt(sizes * (1 - sizes / sizes.sum())).astype(np.float32)[:, None]
    return sums


def allowing_for_length(
    members: Members, block: Block, scores: Scores, sizes: np.ndarray
) -> np.ndarray:
    """`correlations` for one labelling, lowered where lengths alone could raise them.

    Shuffling mixes long and short documents, so it cannot show what a group gains from
    holding only one kind.
    """
    (plain,) = correlations(members, block, scores, sizes)
    chance = (sizes * (1 - sizes / sizes.sum()))[:, None]
    # Capping takes more from short documents. Give back the part that follows length, along
    # with the noise in it.
    trend, times, total = np.log(block.lengths), block.times, sizes.sum()
    trend -= times @ trend / total
    trend /= max(np.sqrt(times @ trend**2), 1e-9)
    follows = members.sums(block, trend[:, None])[0] / np.sqrt(chance)
    # Shuffling covers as much of a link with length as chance gives.
    follows[np.abs(follows) * np.sqrt(total - 1) < LEAST_EVIDENCE] = 0
    off = scores.capped_off
    noise = total * np.einsum("i,ij->j", times * trend**2, off * (off + 2 * scores.values))
    restored = plain + follows * np.einsum("i,ij->j", times * trend, off)
    restored /= np.sqrt(1 + follows**2 * np.maximum(noise, 0))
    smaller = np.clip(restored, np.minimum(plain, 0), np.maximum(plain, 0))
    # The scores of long documents vary more than those of scraps.
    (weight,), (variance,) = (members.sums(block, v) for v in (scores.weights, scores.variances))
    actual = variance * (1 - weight) ** 2 + (1 - variance) * weight**2
    return (smaller / np.sqrt(np.maximum(actual * total / chance, 1)))[None]


def contrasts(correlated: np.ndarray, skewness: np.ndarray, sizes: np.ndarray) -> Contrasts:
    """The larger of the `correlations`, with the evidence that each gives."""
    total = int(sizes.sum())
    root = np.sqrt(total - 1)
    places = np.flatnonzero(np.abs(correlated) >= np.float32(LEAST_EVIDENCE / root))
    strengths = correlated.take(places).astype(float)
    rows, columns = np.divmod(places, len(skewness))
    labellings, groups = np.divmod(rows, len(sizes))
    shared_with = np.full(len(places), -1)
    if len(sizes) > 2:
        more = np.flatnonzero(strengths > 0)
        features = labellings[more] * len(skewness) + columns[more]
        own, other = (more[side] for side in _strongest_other(features, strengths[more]))
        # Most of the other documents must be left to compare with.
        is_minor = 2 * sizes[groups[other]] < total - sizes[groups[own]]
        own, other = own[is_minor], other[is_minor]
        odds = sizes / (total - sizes)
        overlap = -np.sqrt(odds[groups[own]] * odds[groups[other]])
        strengths[own] = _partial_correlation(strengths[own], strengths[other], overlap)
        shared_with[own] = groups[other]
    # The skewness of a sum drawn without replacement, on the side of the difference.
    of_sum = (total - 2 * sizes) / np.sqrt(sizes * (total - sizes)) * root / max(total - 2, 1)
    skew = np.maximum(skewness[columns] * of_sum[groups] * np.sign(strengths), 1e-3)
    # Wilson and Hilferty's cube root puts rare and frequent features on one scale.
    evidence = 6 / skew * (np.cbrt(1 + skew * np.abs(strengths) * root / 2) - 1)
    return Contrasts(groups, columns, strengths, evidence, shared_with)


def _strongest_other(keys: np.ndarray, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places that share their key, and for each the strongest other place with it."""
    order = np.argsort(2.0 * keys - strengths)
    is_first = run_starts(keys[order])
    firsts = np.flatnonzero(is_first)
    others = firsts[np.cumsum(is_first) - 1] + is_first
    has_other = ~(is_first & np.append(is_first[1:], True)[: len(order)])
    return order[has_other], order[others[has_other]]


def _partial_correlation(own: np.ndarray, other: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    unexplained = np.maximum(1 - other**2, 1e-9) * (1 - overlap**2)
    return np.minimum((own - other * overlap) / np.sqrt(unexplained), 1)
