"""Ridge regression from the scores of passages to their groups."""

from typing import NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from ..matrices import Matrix, column_sums, divide_rows, row_blocks
from ..progress import Progress, no_progress, stage
from .documents import Documents
from .scores import Scores, Scoring

MOST_COLUMNS = 6_000
# The solution takes the cube of this many steps, whatever the size of the corpus.
MOST_PASSAGES = 2_000

_PENALTY = 1.0
_BEND = 2.0
# A slight lean to frequent columns, which depend less on what a text is about.
_FREQUENCY_POWER = 0.1
_BLOCK_CELLS = 1_000_000
_MOST_READ = 200
# For a group that has none of the counted columns.
_LEAST_COMMONNESS = 1e-3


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
    features are in the corpus, as a share of what is usual in its best group.
    """

    scores: np.ndarray
    familiarity: np.ndarray
    lengths: np.ndarray


class Evidence(NamedTuple):
    """The columns that speak for a group against its rival, strongest first."""

    frequent: np.ndarray
    rare: np.ndarray


class Classifier(NamedTuple):
    columns: np.ndarray
    scoring: Scoring
    weights: np.ndarray
    commonness: np.ndarray
    usual_commonness: np.ndarray

    @classmethod
    def fit(cls, examples: Examples, group_count: int) -> "Classifier":
        """Every group weighs the same, however much text it has."""
        columns = _shared_columns(examples)
        examples = examples._replace(counts=examples.counts[:, columns])
        counts, lengths, groups = _pooled(examples)
        scoring = Scoring.fit(counts, lengths)
        weights = np.minimum(lengths / np.median(lengths), 1)
        weights /= np.bincount(groups, weights)[groups]
        weights = (weights / weights.mean()).astype(np.float32)

        values = _scores(scoring, counts, lengths).dense()
        targets = (groups[:, None] == np.arange(group_count)).astype(np.float32)
        for side in (values, targets):
            side -= weights @ side / len(weights)
            side *= np.sqrt(weights)[:, None]

        totals = np.bincount(groups, lengths, group_count)
        profiles = divide_rows(sum_rows(counts, groups, group_count), totals)
        centre = column_sums(profiles)
        commonness = np.log1p(centre / (centre.sum() or 1) * 1000)
        usual = np.where(totals > 0, profiles @ commonness + _LEAST_COMMONNESS, 0)
        return cls(columns, scoring, _ridge(values, targets), commonness, usual)

    @property
    def is_learnt(self) -> np.ndarray:
        return self.usual_commonness > 0

    def read(
        self, counts: Matrix, lengths: np.ndarray, progress: Progress = no_progress
    ) -> Readings:
        scores = np.empty((len(lengths), self.weights.shape[1]), np.float32)
        commonness = np.empty(len(lengths))
        for rows in row_blocks(counts, _BLOCK_CELLS):
            progress(rows.start / len(lengths))
            own = sp.csr_matrix(counts[rows])[:, self.columns]
            scores[rows] = _scores(self.scoring, own, lengths[rows]).times(self.weights)
            commonness[rows] = own @ self.commonness / np.maximum(lengths[rows], 1)
        scores[:, ~self.is_learnt] = -np.inf
        commonness += _LEAST_COMMONNESS
        return Readings(scores, commonness / self.usual_commonness[scores.argmax(1)], lengths)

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
        values = np.column_stack([np.where(is_unlearnt, 0, parts.scores), parts.familiarity])
        size = len(documents.lengths)
        sums = sum_rows(values * cut.lengths[:, None], cut.documents, size)
        means = divide_rows(sums, np.bincount(cut.documents, cut.lengths, size))
        scores = np.where(is_unlearnt, -np.inf, means[:, :-1])
        return Readings(scores, means[:, -1], documents.lengths)

    def evidence(self, counts: sp.csr_matrix, length: float, group: int, rival: int) -> Evidence:
        """For one text."""
        values = _scores(self.scoring, counts[:, self.columns], np.array([length])).dense()[0]
        leads = values * (self.weights[:, group] - self.weights[:, rival])
        order = np.argsort(-leads)[: np.count_nonzero(leads > 0)]
        columns, is_frequent = self.columns[order], values[order] > 0
        return Evidence(columns[is_frequent], columns[~is_frequent])


def sum_rows(counts: Matrix, codes: np.ndarray, size: int) -> Matrix:
    """For each of `size` codes, the sum of the rows that have it."""
    cells = np.ones(len(codes)), (codes, np.arange(len(codes)))
    return sp.csr_matrix(cells, (size, len(codes))) @ counts


def _scores(scoring: Scoring, counts: Matrix, lengths: np.ndarray) -> Scores:
    return scoring.score(counts, lengths, _BEND, scoring.mean**_FREQUENCY_POWER)


def _shared_columns(examples: Examples) -> np.ndarray:
    """The most frequent, not counting the source that has most: so no hero's name."""
    totals = column_sums(examples.counts)
    columns = np.flatnonzero(totals)
    if len(columns) <= MOST_COLUMNS:
        return columns if len(columns) else np.arange(1)
    by_source = sum_rows(examples.counts, examples.sources, examples.sources.max() + 1)
    elsewhere = totals - by_source.max(0).toarray().ravel()
    return np.sort(np.lexsort((-totals, -elsewhere))[:MOST_COLUMNS])


def _pooled(examples: Examples) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray]:
    """Where there are too many passages, neighbours in a group are added up."""
    counts, lengths, groups, _ = examples
    if len(lengths) <= 1.25 * MOST_PASSAGES:
        return counts, lengths, groups
    order = np.argsort(groups, kind="stable")
    pools = np.empty(len(order), np.intp)
    pools[order] = np.cumsum(lengths[order]) * (MOST_PASSAGES / lengths.sum()) + groups[order]
    _, firsts, pools = np.unique(pools, return_index=True, return_inverse=True)
    return sum_rows(counts, pools, len(firsts)), np.bincount(pools, lengths), groups[firsts]


def _ridge(values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Solved on the shorter side of the matrix."""
    is_wide = values.shape[0] < values.shape[1]
    products = values @ values.T if is_wide else values.T @ values
    products[np.diag_indices_from(products)] += _PENALTY
    factor = scipy.linalg.cho_factor(products.T, overwrite_a=True, check_finite=False)
    if is_wide:
        return values.T @ scipy.linalg.cho_solve(factor, targets)
    return scipy.linalg.cho_solve(factor, values.T @ targets)
