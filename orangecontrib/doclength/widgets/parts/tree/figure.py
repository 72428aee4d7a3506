"""All that the drawing of a tree needs, made ready off the GUI thread."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from Orange.data import Variable

from ....core.groups.trees.findings import collapsed_heights
from ....core.groups.trees.support import percent
from ....core.phrases import counted
from ....tables.trees.leaves import NamedTree, SupportedTree
from ....tables.trees.wording import FIRM, LINKAGE_NAMES, MEASURE_NAMES, threshold_phrase

_MOST_ON_PLAIN_SCALE = 30


class Classes(NamedTuple):
    """A code for each leaf, or -1."""

    title: str
    names: list[str]
    codes: np.ndarray

    @classmethod
    def of(cls, tree: NamedTree, variable: Variable | None) -> "Classes":
        if variable is None:
            return cls("", [], np.full(len(tree.rows), -1))
        values = tree.source.table.get_column(variable).astype(float)[tree.rows]
        present = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), -1, np.searchsorted(present, values))
        return cls(variable.name, [variable.values[int(value)] for value in present], codes)


def node_rows(tree: NamedTree) -> np.ndarray:
    """How far down each node stands, in rows, as in Orange's own dendrogram."""
    rows = tree.shape.starts + 0.5
    for node, (left, right) in enumerate(tree.shape.children, tree.shape.leaves):
        rows[node] = (rows[left] + rows[right]) / 2
    return rows


@dataclass
class Figure:
    """Until its support is known, the tree is only a `NamedTree`, and every branch is weak."""

    tree: NamedTree
    rows: np.ndarray
    classes: Classes
    collapse: bool = False
    clusters: np.ndarray = field(default_factory=lambda: np.arange(0))
    selected: np.ndarray = field(default_factory=lambda: np.arange(0))
    is_cut: bool = False

    def __post_init__(self) -> None:
        tree, shape = self.tree, self.tree.shape
        self.supported = tree if isinstance(tree, SupportedTree) else None
        self.firm = np.zeros(len(shape.sizes), bool)
        self.loose, self.shown = self.firm[: shape.leaves], ~self.firm
        self.shares = np.zeros(len(shape.sizes))
        if self.supported:
            self.shares = self.supported.shares
            self.firm, self.loose = self.supported.firm, self.supported.loose
            self.shown = self.supported.kept(self.collapse) | (shape.sizes == 1)
            self.shown[shape.root] = True
        self.heights = collapsed_heights(shape, tree.heights, self.shown)
        # Each stem hangs from the nearest branch that is shown.
        self.parents = shape.nearest_above(self.shown)[shape.parents]
        stems = np.flatnonzero(self.shown)[:-1]
        self.tops, self.bottoms = self.rows.copy(), self.rows.copy()
        np.minimum.at(self.tops, self.parents[stems], self.rows[stems])
        np.maximum.at(self.bottoms, self.parents[stems], self.rows[stems])
        # Lengths of bare stem say nothing, so the scale starts just under the lowest join.
        joins = self.heights[shape.leaves :]
        self.high = float(joins.max()) or 1.0
        # The last joins of a large tree would squeeze all the others into a strip.
        self.is_log = shape.leaves > _MOST_ON_PLAIN_SCALE and joins.min() > self.high / 100
        self.low = max(0.0, joins.min() - max(np.ptp(joins) / 12, self.high / 50))
        if self.is_log:
            self.low = 0.9 * joins.min()

    def along_scale(self, heights: np.ndarray) -> np.ndarray:
        """0 at the leaves, and 1 at the root."""
        heights = np.maximum(heights, self.low)
        if self.is_log:
            return np.log(heights / self.low) / np.log(self.high / self.low)
        return (heights - self.low) / (self.high - self.low)

    @property
    def scale_title(self) -> str:
        options = self.tree.grown.options
        title = f"Distance: {MEASURE_NAMES[options.measure]}, {LINKAGE_NAMES[options.linkage]}"
        return f"{title} (log scale)" if self.is_log else title

    @property
    def legend(self) -> dict[str, str]:
        """What each mark in use means."""
        tree, twins = self.tree, self.firm & self.tree.one_source
        weak = self.shown & ~self.firm & (tree.shape.sizes > 1)
        entries = {
            "firm": ((self.firm & ~twins).any(), f"support of {FIRM} or more"),
            "twins": (twins.any(), f"{FIRM} or more, within one source"),
            "weak": (weak[:-1].any(), "weak" if self.supported else "support not yet known"),
            "loose": (self.loose.any(), "no firm place"),
            "short": (tree.short.any(), f"{tree.short.sum():,} under {threshold_phrase(tree)}"),
        }
        return {mark: text for mark, (is_used, text) in entries.items() if is_used}

    def class_name(self, leaf: int) -> str:
        code = self.classes.codes[leaf]
        return self.classes.names[code] if code >= 0 else ""

    def describe(self, node: int) -> str:
        tree, supported = self.tree, self.supported
        if node < tree.shape.leaves:
            lines = [tree.source.describe(tree.rows[node]), self.class_name(node)]
            if tree.short[node]:
                lines.append(f"Under the threshold of {threshold_phrase(tree)}.")
            if supported and self.loose[node]:
                lines.append(f"No firm place: {supported.whereabouts[node]}.")
        else:
            size = counted(int(tree.shape.sizes[node]), "document")
            lines = [f"{size}: {tree.members_listed(node, 4)}."]
            if supported and node != tree.shape.root:
                share = percent(supported.shares[node])
                exact = percent(supported.support.exact[node - tree.shape.leaves])
                strictly = f" ({exact}% if wandering documents are counted against it)"
                lines.append(f"Support: {share}%{strictly if exact < share else ''}.")
            if tree.one_source[node]:
                lines.append("They are copies or excerpts of one text.")
        return "\n".join(filter(None, lines))
