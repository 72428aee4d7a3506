"""From counts to a tree, and from the tree to its support."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import scipy.sparse as sp
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from ... import limits
from ...errors import InputError, LimitError, require_choice, require_whole
from ...matrices import Matrix, most_frequent
from ...progress import Progress, no_progress, stage
from ..documents import Documents
from ..passages import CountedText
from .length_aware import LengthAware, telling_columns
from .published import Published, burrows_delta, cosine_delta, euclidean
from .shape import Shape
from .stretches import STRETCHES, draw_stretches
from .support import Support, measure_support

Measure = Literal["length-aware", "euclidean", "burrows-delta", "cosine-delta"]
Linkage = Literal["ward", "average", "complete", "single"]

DELTA_FEATURES = 300
FEWEST_RESAMPLES = 20
_FORMULAS = {"euclidean": euclidean, "burrows-delta": burrows_delta, "cosine-delta": cosine_delta}


@dataclass(frozen=True)
class TreeOptions:
    """`features` is for the two Deltas: how many of the most frequent columns they compare."""

    measure: Measure = "length-aware"
    linkage: Linkage = "ward"
    features: int | None = None
    resamples: int = 200
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("measure", self.measure, get_args(Measure))
        require_choice("linkage", self.linkage, get_args(Linkage))
        if self.features is not None:
            if not self.is_delta:
                raise InputError("Only Burrows's Delta and Cosine Delta take a number of features.")
            require_whole("features", self.features, 1)
        require_whole("resamples", self.resamples, FEWEST_RESAMPLES)
        require_whole("seed", self.seed, 0)
        if self.resamples > limits.MAX_TREE_RESAMPLES:
            raise LimitError(f"The limit is {limits.MAX_TREE_RESAMPLES:,} resamples.")

    @property
    def is_delta(self) -> bool:
        return self.measure.endswith("delta")


class GrownTree:
    """The tree of the documents in `rows`: those that have something to compare."""

    def __init__(
        self,
        counts: Matrix,
        lengths: np.ndarray,
        text: CountedText | None,
        options: TreeOptions,
        progress: Progress = no_progress,
    ) -> None:
        require_tree_size(len(lengths))
        self.options = options
        documents = Documents(sp.csr_matrix(counts, dtype=float, copy=True), lengths, text)
        documents.counts.eliminate_zeros()
        documents = documents.in_columns(_compared_columns(documents, options))
        is_aware = options.measure == "length-aware"
        self.rows = np.flatnonzero(documents.counts.getnnz(1) if is_aware else lengths)
        self.features: int = documents.counts.shape[1]
        if len(self.rows) < 3 or not self.features:
            raise InputError(
                "A tree needs at least 3 documents that are not empty. "
                "Add documents, or cut these into excerpts."
            )
        # Chance is dealt out in an order that the documents set, not the order of the table.
        checksums = documents.counts[self.rows] @ np.sqrt(np.arange(self.features) + 2)
        self._lengths = lengths[self.rows]
        self._order = np.lexsort((checksums, self._lengths))
        documents, measuring = documents.where(self.rows[self._order]), stage(progress, 0, 0.9)
        self._measure = (
            LengthAware(documents, measuring)
            if is_aware
            else Published(documents, _FORMULAS[options.measure])
        )
        distances, places = self._measure.distances(), np.argsort(self._order)
        self.distances: np.ndarray = squareform(distances)[np.ix_(places, places)]
        progress(0.95)
        self.linkage = self._linked(distances)
        self.shape = Shape.of(self.linkage)

    def support(self, progress: Progress = no_progress) -> Support:
        random, shapes = np.random.default_rng(self.options.seed), []
        resampled = self._measure.resampler(stage(progress, 0, 0.15))
        for done in range(self.options.resamples):
            progress(0.15 + 0.8 * done / self.options.resamples)
            distances = resampled(draw_stretches(len(self.rows), random))
            # Ties would always fall the same way, and pass for support.
            distances += 1e-9 * (distances.max() or 1) * random.random(len(distances))
            shapes.append(Shape.of(self._linked(distances)))
        support = measure_support(self.shape, shapes, random, stage(progress, 0.95, 1))
        # A side too short to cut into stretches hardly varies, and would seem firm.
        is_untested = self.shape.totals(self._lengths)[self.shape.children[:-1]].min(1) < STRETCHES
        support.exact[:-1][is_untested] = support.lenient[:-1][is_untested] = 0
        return support

    def _linked(self, distances: np.ndarray) -> np.ndarray:
        linkage = hierarchy.linkage(distances, self.options.linkage)
        children = linkage[:, :2]
        is_leaf = children < len(self.rows)
        children[is_leaf] = self._order[children[is_leaf].astype(np.intp)]
        return linkage


def require_tree_size(documents: int) -> None:
    if documents > limits.MAX_TREE_DOCUMENTS:
        raise LimitError(
            f"A tree of {documents:,} documents is over the limit of "
            f"{limits.MAX_TREE_DOCUMENTS:,}. Join short documents, or take a sample."
        )


def _compared_columns(documents: Documents, options: TreeOptions) -> np.ndarray:
    if options.measure == "length-aware":
        return telling_columns(documents)
    columns = most_frequent(documents.counts)
    return columns[: options.features or DELTA_FEATURES] if options.is_delta else columns
