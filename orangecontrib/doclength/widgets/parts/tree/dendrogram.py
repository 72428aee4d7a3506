"""The lines of a tree, drawn by Orange's dendrogram module, off the GUI thread.

Orange's `DendrogramWidget` calls the same functions, but keeps an item for each node, and so
stalls the canvas at 2,000 leaves. Here all lines that look alike share one path.
"""

from collections.abc import Iterator

import numpy as np
from AnyQt.QtGui import QPainterPath
from Orange.clustering.hierarchical import SingletonData, Tree, preorder
from Orange.widgets.utils.dendrogram import Element, Right, dendrogram_path, path_toQtPath

from ....core.groups.trees.findings import collapsed_heights
from ....core.groups.trees.shape import Shape
from ....tables.trees.leaves import NamedTree, SupportedTree

_MOST_ON_PLAIN_SCALE = 30
# Orange makes some twenty objects for each leaf. Python collects garbage at every 700 that stay
# alive, and in the end does a full collection, which stalls the canvas.
_MOST_AT_ONCE = 24


class Dendrogram:
    """Across, it runs from 0 at the leaves to 1 at the root; down, it has a row for each leaf.

    Until its support is known, the tree is only a `NamedTree`, and every branch is weak.
    """

    def __init__(self, tree: NamedTree, collapse: bool = False) -> None:
        self.tree, shape = tree, tree.shape
        self.supported = tree if isinstance(tree, SupportedTree) else None
        self.firm = np.zeros(len(shape.sizes), bool)
        self.loose, self.shown = self.firm[: shape.leaves], ~self.firm
        if self.supported:
            self.firm, self.loose = self.supported.firm, self.supported.loose
            self.shown = self.supported.kept(collapse) | (shape.sizes == 1)
            self.shown[shape.root] = True
        self.heights = collapsed_heights(shape, tree.heights, self.shown)
        # Each stem hangs from the nearest branch that is shown.
        self.parents = shape.nearest_above(self.shown)[shape.parents]
        self._choose_scale()
        self._draw()

    def _choose_scale(self) -> None:
        joins = self.heights[self.tree.shape.leaves :]
        self.high = float(joins.max()) or 1.0
        # The last joins of a large tree would squeeze all the others into a strip.
        self.is_log = len(joins) >= _MOST_ON_PLAIN_SCALE and joins.min() > self.high / 100
        # Lengths of bare stem say nothing, so the scale starts just under the lowest join.
        self.low = max(0.0, joins.min() - max(np.ptp(joins) / 12, self.high / 50))
        if self.is_log:
            self.low = 0.9 * joins.min()

    def along_scale(self, heights: np.ndarray) -> np.ndarray:
        heights = np.maximum(heights, self.low)
        if self.is_log:
            return np.log(heights / self.low) / np.log(self.high / self.low)
        return (heights - self.low) / (self.high - self.low)

    def _draw(self) -> None:
        """A branch is its stem and its fork; a leaf's stem is drawn like the fork that holds it."""
        shape = self.tree.shape
        owners = np.where(self.shown & (shape.sizes > 1), np.arange(len(shape.sizes)), self.parents)
        self.is_thick = self.firm[owners]
        self.is_thick[owners == shape.root] = self.firm[shape.children[-1]].all()
        looks = np.where(self.tree.one_source[owners], "twins", "firm")
        looks = np.where(self.is_thick, looks, "weak").tolist()
        self.paths = {look: QPainterPath() for look in ("weak", "twins", "firm")}
        self.rows = shape.starts + 0.5
        for node, (anchor, points) in _brackets(shape, self.along_scale(self.heights), self.rows):
            upper, lower = shape.children[node - shape.leaves]
            for start, part in enumerate([upper, node, lower]):
                if points[start] != points[start + 1]:
                    line = path_toQtPath(Element(anchor, points[start : start + 2]))
                    self.paths[looks[part]].addPath(line)
        self.tops, self.bottoms = self.rows.copy(), self.rows.copy()
        self.tops[shape.leaves :], self.bottoms[shape.leaves :] = self.rows[shape.children].T


def _brackets(shape: Shape, heights: np.ndarray, rows: np.ndarray) -> Iterator[tuple[int, Element]]:
    """Orange's bracket for each join. Fills in the `rows` of the branches on the way.

    Orange gets a piece at a time: a small branch with all that it holds, or a single join.
    """
    is_small = shape.sizes <= _MOST_AT_ONCE
    is_piece = (shape.sizes > 1) & ~(is_small & is_small[shape.parents])
    is_piece[shape.root] = True

    def piece(node: int, depth: int) -> Tree:
        sides = shape.children[node - shape.leaves] if depth and node >= shape.leaves else ()
        value = SingletonData(range=None, height=float(heights[node]), index=node)
        return Tree(value, tuple(piece(side, depth - 1) for side in sides))

    for top in np.flatnonzero(is_piece):
        upper, lower = shape.children[top - shape.leaves]
        step = 1.0 if is_small[top] else float(rows[lower] - rows[upper])
        first = float(shape.starts[top] if is_small[top] else rows[upper] - step / 2)
        whole = dendrogram_path(piece(top, _MOST_AT_ONCE if is_small[top] else 1), Right)
        for branch, (anchor, path) in (drawn.value for drawn in preorder(whole) if drawn.branches):
            points = [(x, first + step * y) for x, y in path]
            # In a single join, Orange takes the two sides for leaves.
            for end, side in ((0, branch.left), (3, branch.right)):
                points[end] = side.value.height, points[end][1]
            rows[branch.value.index] = row = first + step * anchor.y
            yield branch.value.index, Element((anchor.x, row), points)
