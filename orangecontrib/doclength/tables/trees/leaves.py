"""A tree beside its table: what is known of each leaf and branch."""

from functools import cached_property

import numpy as np

from ...core.groups.trees import findings
from ...core.groups.trees.growing import GrownTree
from ...core.groups.trees.newick import as_newick
from ...core.groups.trees.support import Support, percent
from ...core.phrases import listed
from ...core.threshold.rule import is_short
from .material import Material


class NamedTree:
    """Arrays over leaves are in the order of `rows`; those over nodes start with the leaves."""

    def __init__(self, material: Material, grown: GrownTree) -> None:
        self.material, self.grown = material, grown
        self.source, self.shape, self.rows = material.source, grown.shape, grown.rows
        self.names = [self.source.names[row] for row in self.rows]
        self.lengths = self.source.lengths[self.rows]
        self.short = is_short(self.lengths, material.threshold)
        self.sources = material.sources[self.rows]
        self.heights = np.concatenate([np.zeros(len(self.rows)), grown.linkage[:, 2]])
        self.one_source = (self.shape.shared(self.sources) >= 0) & (self.shape.sizes > 1)

    def node_name(self, node: int) -> str:
        """A branch goes by its longest document."""
        members = self.shape.members(node)
        longest = self.names[members[self.lengths[members].argmax()]]
        return listed([longest], 1, len(members))

    def members_listed(self, node: int, most: int) -> str:
        return self.source.names.listed(self.rows[self.shape.members(node)], most)

    @cached_property
    def source_numbers(self) -> np.ndarray:
        """From 1 down the drawing, for leaves that share their source; 0 for the others."""
        shared = np.bincount(self.sources)[self.sources] > 1
        drawn = self.sources[self.shape.order][shared[self.shape.order]]
        numbers = {code: number for number, code in enumerate(dict.fromkeys(drawn.tolist()), 1)}
        return np.array([numbers.get(code, 0) for code in self.sources.tolist()])


class SupportedTree(NamedTree):
    def __init__(self, material: Material, grown: GrownTree, support: Support) -> None:
        super().__init__(material, grown)
        self.support = support
        self.shares = np.concatenate([np.full(len(self.rows), np.nan), support.lenient])
        self.firm = findings.firm_nodes(self.shape, support)
        self.loose = findings.loose_leaves(self.shape, support)

    @cached_property
    def groups(self) -> np.ndarray:
        """Marks the firm branches that are not owed to copies.

        Copies stand apart from all else, which makes a firm branch of the rest too.
        """
        copied = np.where(self.material.copies[self.rows], self.sources, -1)
        only_copies, sides = self.shape.shared(copied) >= 0, self.shape.children[-1]
        groups = self.firm & ~only_copies
        groups[sides] &= ~(only_copies & self.one_source)[sides[::-1]]
        return groups

    @cached_property
    def haunts(self) -> dict[int, tuple[tuple[int, float], ...]]:
        """For each loose leaf, the nodes that it goes with, and how often."""
        loose, haunts = np.flatnonzero(self.loose), {}
        # A few at a time, and as plain tuples: the garbage collector counts other objects
        # towards a full collection, which stalls the canvas.
        for leaves in np.array_split(loose, len(loose) // 100 + 1):
            found = findings.haunts(self.shape, self.support, leaves)
            for leaf, to in zip(leaves.tolist(), found, strict=True):
                haunts[leaf] = tuple((haunt.node, haunt.share) for haunt in to)
        return haunts

    @cached_property
    def whereabouts(self) -> dict[int, str]:
        return {
            leaf: "; ".join(f"{percent(share)}% with {self.node_name(node)}" for node, share in to)
            for leaf, to in self.haunts.items()
        }

    def kept(self, collapse: bool) -> np.ndarray:
        return self.firm if collapse else np.ones_like(self.firm)

    def newick(self, collapse: bool) -> str:
        kept = self.kept(collapse)
        return as_newick(self.shape, self.heights, self.names, self.support.lenient, kept)
