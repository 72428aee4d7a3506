"""All that the drawing of a tree needs, made ready off the GUI thread."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from Orange.data import Variable

from ....core.groups.trees.support import percent
from ....core.phrases import counted
from ....tables.trees.leaves import NamedTree
from ....tables.trees.wording import FIRM, LINKAGE_NAMES, MEASURE_NAMES, threshold_phrase
from .dendrogram import Dendrogram


class Classes(NamedTuple):
    """A code for each leaf, or -1; and each class's turn at being given a colour."""

    title: str
    names: list[str]
    codes: np.ndarray
    turns: np.ndarray

    @classmethod
    def of(cls, tree: NamedTree, variable: Variable | None) -> "Classes":
        if variable is None:
            return cls("", [], np.full(len(tree.rows), -1), np.arange(0))
        values = tree.source.table.get_column(variable).astype(float)[tree.rows]
        present = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), -1, np.searchsorted(present, values))
        drawn = codes[tree.shape.order]
        # Down the drawing, so that neighbours get unlike colours.
        turns = np.unique(drawn[drawn >= 0], return_index=True)[1].argsort().argsort()
        return cls(variable.name, [variable.values[int(value)] for value in present], codes, turns)


@dataclass
class Figure:
    """A dendrogram, and what the user has chosen to show on it."""

    lines: Dendrogram
    classes: Classes
    clusters: np.ndarray = field(default_factory=lambda: np.arange(0))
    selected: np.ndarray = field(default_factory=lambda: np.arange(0))
    is_cut: bool = False

    def __post_init__(self) -> None:
        self.tree, self.supported = self.lines.tree, self.lines.supported

    @property
    def scale_title(self) -> str:
        options = self.tree.grown.options
        title = f"Distance: {MEASURE_NAMES[options.measure]}, {LINKAGE_NAMES[options.linkage]}"
        return f"{title} (log scale)" if self.lines.is_log else title

    @property
    def legend(self) -> dict[str, str]:
        """What each mark in use means."""
        tree, lines = self.tree, self.lines
        twins = lines.firm & tree.one_source
        weak = lines.shown & ~lines.firm & (tree.shape.sizes > 1)
        short = counted(int(tree.short.sum()), "document")
        entries = {
            "firm": ((lines.firm & ~twins).any(), f"support of {FIRM} or more"),
            "twins": (twins.any(), f"{FIRM} or more, within one source"),
            "weak": (weak[:-1].any(), "weak" if self.supported else "support not yet known"),
            "loose": (lines.loose.any(), "no firm place"),
            "short": (tree.short.any(), f"{short} under {threshold_phrase(tree)}"),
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
            if supported and supported.loose[node]:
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
