"""A tree as Newick text, which programs for drawing and comparing trees read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from .findings import collapsed_heights
from .shape import Shape
from .support import percent


def as_newick(
    tree: Shape, heights: np.ndarray, names: Sequence[str], support: np.ndarray, kept: np.ndarray
) -> str:
    """Branches are labelled with their support in percent. Those not `kept` are dissolved."""
    heights = collapsed_heights(tree, heights, kept)
    lengths = heights[tree.parents] - heights
    labels = ("'" + name.replace("'", "''") + "'" for name in _distinct(names))
    texts = {leaf: f"{label}:{lengths[leaf]:.6g}" for leaf, label in enumerate(labels)}
    for row, (left, right) in enumerate(tree.children.tolist()):
        node, inner = tree.leaves + row, f"{texts.pop(left)},{texts.pop(right)}"
        is_branch = kept[node] and node != tree.root
        texts[node] = (
            f"({inner}){percent(support[row])}:{lengths[node]:.6g}" if is_branch else inner
        )
    return f"({texts[tree.root]});"


def _distinct(names: Sequence[str]) -> list[str]:
    """Readers refuse a name that is used twice."""
    while len(times := Counter(names)) < len(names):
        names = [
            name if times[name] == 1 else f"{name} #{row}" for row, name in enumerate(names, 1)
        ]
    return list(names)
