"""Ridge regression from the scores of passages to their groups."""

from typing import NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from ..matrices import Matrix, add_rows, column_sums, divide_rows, row_blocks
from ..progress import Progress, no_progress, stage
from .documents import Documents
from .familiarity import LEAST_COMMONNESS, Plain, commonness_of
from .scores import Scores, Scoring, bursts_within

MOST_COLUMNS = 25_000
# The solution takes the cube of this many steps, whatever the size of the corpus.
MOST_PASSAGES = 2_000

_PENALTY = 1.0
_BEND = 2.0
# A slight lean to frequent columns, which depend less on what a text is about.
_FREQUENCY_POWER = 0.05
# How hard a column is turned down for coming in bursts, as names and subject words do.
_BURST_POWER = 0.9
# Pairs repeat part of what their words say.
_PAIR_EMPHASIS = 0.6
_BLOCK_CELLS = 1_000_000
_MOST_READ = 200
_COMMONEST = 150


class Examples(NamedTuple):
    """Passages, each with the code of its group and of its source."""

    counts: sp.csr_matrix
    lengths: np.ndarray
    groups: np.ndarray
    sources: np.ndarray

    def where(self, rows: np.ndarray) -> "Examples":
        return Examples(*(values[rows] for values in self))


class Readings(NamedTuple):
    """What the classifier makes of some texts.

    `scores` has a column for each group: near 0 for a text that is like none, and minus
    infinity for a group that was not learnt. `familiarity` is how common the text's
    features are in the corpus, as a share of what is usual in its best group. `oddity` is
    the Hellinger distance from the corpus, in the commonest features.
    """

    scores: np.ndarray
    familiarity: np.ndarray
    oddity: np.ndarray
    lengths: np.ndarray


class Evidence(NamedTuple):
    """The columns that speak for a group against its rival, strongest first."""

    frequent: np.ndarray
    rare: np.ndarray


class Measure(NamedTuple):
    """Scores in deviations of sampling noise, each column with an emphasis of its own."""

    mean: np.ndarray
    emphasis: np.ndarray

    @classmethod
    def fit(cls, examples: Examples) -> "Measure":
        """Bursts mislead as far as passages share their sources, and so their topics."""
        counts, lengths, groups, sources = examples
        mean = column_sums(counts) / lengths.sum()
        # Within the groups only: what differs between them is what is to be learnt.
        bursts = bursts_within(counts, lengths, groups)
        shared = 1 - len(np.unique(sources)) / len(sources)
        return cls(mean, mean**_FREQUENCY_POWER / bursts ** (_BURST_POWER * shared))

    def score(self, counts: Matrix, lengths: np.ndarray) -> Scores:
        scoring = Scoring(self.mean, np.zeros_like(self.mean))
        return scoring.score(counts, lengths, _BEND, self.emphasis)


class Classifier(NamedTuple):
    """`nearness` is what a group's passages would score for another, had it not been learnt."""

    columns: np.ndarray
    measure: Measure
    weights: np.ndarray
    commonness: np.ndarray
    usual_commonness: np.ndarray
    # Models saved by 1.1.0 fall back on these defaults.
    intercepts: np.ndarray | float = 0
    nearness: float = 0

    @classmethod
    def fit(cls, examples: Examples, group_count: int, plain: Plain) -> "Classifier":
        """Every group weighs the same, however much text it has."""
        columns = _shared_columns(examples)
        examples = _pooled(examples._replace(counts=examples.counts[:, columns]))
        counts, lengths, groups, sources = examples
        is_plain = columns < plain.width
        measure = Measure.fit(examples)
        measure.emphasis[~is_plain] *= _PAIR_EMPHASIS
        weights = np.minimum(lengths / np.median(lengths), 1)
        weights /= np.bincount(groups, weights)[groups]
        weights = (weights / weights.mean()).astype(np.float32)

        values = measure.score(counts, lengths).dense()
        _set_works_apart(values, sources * group_count + groups, groups, weights)
        targets = (groups[:, None] == np.arange(group_count)).astype(np.float32)
        centre = weights @ values / len(weights)
        for side, mean in ((values, centre), (targets, weights @ targets / len(weights))):
            side -= mean
            side *= np.sqrt(weights)[:, None]

        totals = np.bincount(groups, lengths, group_count)
        by_group = sp.csr_matrix(add_rows(counts, groups, group_count) @ sp.diags(1.0 * is_plain))
        familiar = commonness_of(by_group, totals, plain.rarest)
        slopes, residuals = _ridge(values, targets)
        nearness = _nearness(targets[:, totals > 0], residuals[:, totals > 0])
        return cls(columns, measure, slopes, *familiar, -centre @ slopes, nearness)

    @property
    def is_learnt(self) -> np.ndarray:
        return self.usual_commonness > 0

    def read(
        self, counts: Matrix, lengths: np.ndarray, progress: Progress = no_progress
    ) -> Readings:
        scores = np.empty((len(lengths), self.weights.shape[1]), np.float32)
        commonness, oddity = np.empty((2, len(lengths)))
        means = self.measure.mean * (self.commonness > 0)
        commonest = np.argsort(-means, kind="stable")[: min(_COMMONEST, np.count_nonzero(means))]
        for rows in row_blocks(counts, _BLOCK_CELLS):
            progress(rows.start / len(lengths))
            own = sp.csr_matrix(counts[rows])[:, self.columns]
            scores[rows] = self.measure.score(own, lengths[rows]).times(self.weights)
            commonness[rows] = own @ self.commonness / np.maximum(lengths[rows], 1)
            shares = divide_rows(own[:, commonest], lengths[rows]).toarray()
            oddity[rows] = np.linalg.norm(np.sqrt(shares) - np.sqrt(means[commonest]), axis=1)
        scores += self.intercepts
        scores[:, ~self.is_learnt] = -np.inf
        commonness += LEAST_COMMONNESS
        familiarity = commonness / self.usual_commonness[scores.argmax(1)]
        return Readings(scores, familiarity, oddity, lengths)

    def read_documents(
        self, documents: Documents, longest: float, progress: Progress = no_progress
    ) -> Readings:
        """A document far over `longest` gets the mean of its passages of that length.

        Scores grow with length, and only those up to `longest` have been put to the test.
        """
        if not (documents.lengths >= 1.5 * longest).any():
            return self.read(documents.counts, documents.lengths, progress)
        cut = documents.cut(longest, _MOST_READ, stage(progress, 0, 0.5))
        parts = self.read(cut.counts, cut.lengths, stage(progress, 0.5, 1))
        is_unlearnt = ~self.is_learnt
        learnt = np.where(is_unlearnt, 0, parts.scores)
        values = np.column_stack([learnt, parts.familiarity, parts.oddity])
        size = len(documents.lengths)
        sums = add_rows(values * cut.lengths[:, None], cut.documents, size)
        means = divide_rows(sums, np.bincount(cut.documents, cut.lengths, size))
        scores = np.where(is_unlearnt, -np.inf, means[:, :-2])
        return Readings(scores, means[:, -2], means[:, -1], documents.lengths)

    def evidence(self, counts: sp.csr_matrix, length: float, group: int, rival: int) -> Evidence:
        """For one text."""
        values = self.measure.score(counts[:, self.columns], np.array([length])).dense()[0]
        leads = values * (self.weights[:, group] - self.weights[:, rival])
        order = np.argsort(-leads)[: np.count_nonzero(leads > 0)]
        columns, is_frequent = self.columns[order], values[order] > 0
        return Evidence(columns[is_frequent], columns[~is_frequent])


def _set_works_apart(
    values: np.ndarray, works: np.ndarray, groups: np.ndarray, weights: np.ndarray
) -> None:
    """In place, to twice as far from their group, so that less rests on where they differ."""
    works = np.unique(works, return_inverse=True)[1]
    of_works, of_groups = _means(values, works, weights), _means(values, groups, weights)
    for rows in row_blocks(values):
        values[rows] += of_works[works[rows]] - of_groups[groups[rows]]


def _means(values: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean of the rows with each code."""
    shares = (weights / np.bincount(codes, weights)[codes]).astype(values.dtype)
    return sp.csr_matrix((shares, (codes, np.arange(len(codes))))) @ values


def _shared_columns(examples: Examples) -> np.ndarray:
    """The most frequent, not counting the source that has most: so no hero's name."""
    totals = column_sums(examples.counts)
    columns = np.flatnonzero(totals)
    if len(columns) <= MOST_COLUMNS:
        return columns if len(columns) else np.arange(1)
    by_source = add_rows(examples.counts, examples.sources)
    elsewhere = totals - by_source.max(0).toarray().ravel()
    return np.sort(np.lexsort((-totals, -elsewhere))[:MOST_COLUMNS])


def _pooled(examples: Examples) -> Examples:
    """Where there are too many passages, neighbours in a group are added up."""
    counts, lengths, groups, sources = examples
    if len(lengths) <= 1.25 * MOST_PASSAGES:
        return examples
    order = np.argsort(groups, kind="stable")
    pools = np.empty(len(order), np.intp)
    pools[order] = np.cumsum(lengths[order]) * (MOST_PASSAGES / lengths.sum()) + groups[order]
    _, firsts, pools = np.unique(pools, return_index=True, return_inverse=True)
    sums = add_rows(counts, pools, len(firsts)), np.bincount(pools, lengths)
    return Examples(*sums, groups[firsts], sources[firsts])


def _nearness(targets: np.ndarray, residuals: np.ndarray) -> float:
    """The mean over the groups. As for one left-out row, the residuals give it with no new fit."""
    if targets.shape[1] < 3:
        return 0
    products = targets.T @ residuals
    shares = -products / products.diagonal()[:, None]
    return float(shares.max(1).mean() - 1 / (len(shares) - 1))


def _ridge(values: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The slopes and the residuals. Solved on the shorter side of the matrix."""
    is_wide = values.shape[0] < values.shape[1]
    products = values @ values.T if is_wide else values.T @ values
    products[np.diag_indices_from(products)] += _PENALTY
    factor = scipy.linalg.cho_factor(products.T, overwrite_a=True, check_finite=False)
    if is_wide:
        by_row = scipy.linalg.cho_solve(factor, targets)
        return values.T @ by_row, _PENALTY * by_row
    slopes = scipy.linalg.cho_solve(factor, values.T @ targets)
    return slopes, targets - values @ slopes
