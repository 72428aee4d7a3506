"""The tree for scripts."""

from functools import cached_property

import numpy as np
from Orange.data import Table
from Orange.misc import DistMatrix

from ...core.errors import require_whole
from ...core.groups.trees.growing import Linkage, Measure, TreeOptions
from ...core.progress import Progress, no_progress, stage
from ..frequencies import script_frequencies
from ..notes import warn_of
from . import outputs, wording
from .leaves import SupportedTree
from .material import Material


class DocumentTree:
    """The result of `document_tree`.

    names, rows: each leaf's name, and its row in the table. Empty documents have no leaf.
    linkage: the tree, as `scipy.cluster.hierarchy.linkage` gives it.
    support: for each row of `linkage`, the share of resampled trees with that branch,
        overlooking a few that stray. The last row is the root, which has 1.
    exact_support: the same, overlooking none.
    one_source: for each row of `linkage`, whether it only joins copies or excerpts of one text.
    wanderers: for each leaf with no firm place, where it goes, in words.
    summary: the result in one sentence.
    """

    def __init__(self, tree: SupportedTree) -> None:
        self._tree = tree
        self.names: list[str] = tree.names
        self.rows: np.ndarray = tree.rows
        self.linkage: np.ndarray = tree.grown.linkage
        self.support: np.ndarray = tree.support.lenient
        self.exact_support: np.ndarray = tree.support.exact
        self.one_source: np.ndarray = tree.one_source[tree.shape.leaves :]
        self.wanderers: dict[int, str] = tree.whereabouts
        self.summary: str = wording.headline(tree)

    @cached_property
    def distances(self) -> DistMatrix:
        """A square array over the leaves, which Orange's own functions take too."""
        return outputs.distance_matrix(self._tree)

    @cached_property
    def branches(self) -> Table:
        """A row for each branch, best supported first."""
        return outputs.branch_table(self._tree)

    def data(self, clusters: int | None = None) -> Table:
        """The table, with the metas `Cluster`, `Support` and `Firm place`.

        clusters: how many to cut the tree into. By default they are the well-supported
            branches that stand out most.
        """
        if clusters is not None:
            require_whole("clusters", clusters, 1)
        return outputs.data_table(self._tree, *outputs.clusters_of(self._tree, clusters))

    def newick(self, collapse: bool = False) -> str:
        """The tree as Newick text, with the support in percent.

        collapse: leaves out the branches that are not well supported.
        """
        return self._tree.newick(collapse)

    def __repr__(self) -> str:
        return f"<DocumentTree of {len(self.names):,} documents: {self.summary}>"


def document_tree(
    table: Table,
    *,
    measure: Measure = "length-aware",
    linkage: Linkage = "ward",
    features: int | None = None,
    resamples: int = 200,
    seed: int = 0,
    length: str | None = None,
    progress: Progress = no_progress,
) -> DocumentTree:
    """A tree of the documents, with support on every branch.

    table: counts, as from `NgramCounter` or any later step, best with their texts.
    measure: "length-aware", "euclidean" (on probabilities, as Moisl's), "burrows-delta" or
        "cosine-delta".
    linkage: "ward", "average", "complete" or "single".
    features: for the two Deltas, how many of the most frequent columns; 300 by default.
    resamples: how many trees the support rests on.
    seed: picks the resamples. It does not change the tree.
    length: the column of lengths, if not the recorded one.
    progress: is called with the share of the work that is done.
    """
    options = TreeOptions(measure, linkage, features, resamples, seed)
    material = Material.of(script_frequencies(table, length), stage(progress, 0, 0.2))
    grown = material.grow(options, stage(progress, 0.2, 0.5))
    tree = SupportedTree(material, grown, grown.support(stage(progress, 0.5, 1)))
    warn_of(wording.cautions(tree))
    return DocumentTree(tree)
