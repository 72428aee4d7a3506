"""Where things stand on the page of a tree, in pixels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from AnyQt.QtCore import QPointF, QRectF, QSize, Qt
from AnyQt.QtGui import QFont, QFontMetricsF, QTransform

from .figure import Figure

MARGIN, GAP, KEY_WIDTH = 8, 12, 26
# Qt saves no taller picture.
_TALLEST = 32_000
_NARROWEST_TREE = 160
# Names are cut short to fit the window, but on paper only if they are absurdly long.
_NARROWEST_NAME, _WIDEST_NAME, _WIDEST_KEY = 90, 700, 300
_MOST_LEGEND_CLASSES = 12


class Column(NamedTuple):
    title: str
    text: Callable[[int], str]
    left: float
    width: float
    alignment: Qt.AlignmentFlag


class Sheet:
    """From the top: the legend, the scale with the columns' titles, and a row for each leaf."""

    def __init__(
        self, figure: Figure, font: QFont, room: QSize, whole: bool, printed: bool
    ) -> None:
        self.figure, self.font, self.metrics = figure, font, QFontMetricsF(font)
        self.lines, self._printed = figure.lines, printed
        self.line = float(np.ceil(self.metrics.height()))
        leaves = figure.tree.shape.leaves
        self._place_legend(room.width(), has_labels=True)
        fitting = (room.height() - self.top - MARGIN) / leaves
        self.row = min(max(fitting, 0 if whole else self.line), 2.6 * self.line, _TALLEST / leaves)
        self.has_labels = self.row >= 0.8 * self.line
        if not self.has_labels:
            self._place_legend(room.width(), has_labels=False)
            if whole:
                self.row = max(room.height() - self.top - MARGIN, self.line) / leaves
        self.height = self.top + self.row * leaves + MARGIN
        self._place_columns(room.width())
        self.x = self.x_of(self.lines.heights)
        self.y = self.y_of(self.lines.rows)
        self.from_lines = QTransform(2 * MARGIN - self.tips, 0, 0, self.row, self.tips, self.top)

    def _place_legend(self, width: float, has_labels: bool) -> None:
        """An entry is a mark's name, or the code of a class."""
        entries: list[tuple[str | int, str]] = list(self.figure.legend.items())
        if not has_labels:
            entries = [entry for entry in entries if entry[0] != "loose"]
            if len(self.figure.classes.names) <= _MOST_LEGEND_CLASSES:
                entries += enumerate(self.figure.classes.names)
        self.legend, x, y = [], float(MARGIN), float(MARGIN)
        for mark, whole in entries:
            text = self.metrics.elidedText(whole, Qt.ElideRight, _WIDEST_KEY)
            size = KEY_WIDTH + self.metrics.horizontalAdvance(text) + GAP
            if x > MARGIN and x + size > width:
                x, y = MARGIN, y + self.line + 2
            self.legend.append((mark, text, QRectF(x, y, size, self.line)))
            x += size
        self.scale_top = y + self.line + MARGIN
        self.top = self.scale_top + 2 * self.line + GAP

    def _wanted_columns(self) -> list[Column]:
        figure, tree, leaves = self.figure, self.figure.tree, range(len(self.figure.tree.rows))
        numbers, unit = tree.source_numbers, tree.source.unit
        offered: list[tuple[str, Callable[[int], str], Qt.AlignmentFlag]] = [
            ("", tree.names.__getitem__, Qt.AlignLeft),
            (figure.classes.title, figure.class_name, Qt.AlignLeft),
            ("Source", lambda leaf: str(numbers[leaf] or ""), Qt.AlignHCenter),
            (unit.capitalize(), lambda leaf: f"{tree.lengths[leaf]:,.0f}", Qt.AlignRight),
        ]
        columns = []
        for title, text, alignment in offered:
            longest = sorted(set(map(text, leaves)), key=len)[-20:]
            if any(longest):
                size = max(self.metrics.horizontalAdvance(t[:300]) for t in [title, *longest]) + 4
                columns.append(Column(title, text, 0, min(size, _WIDEST_NAME), alignment))
        return columns

    def _place_columns(self, width: float) -> None:
        columns = self._wanted_columns() if self.has_labels else []
        sizes = np.array([column.width for column in columns])
        brackets = self.metrics.horizontalAdvance(f"C{len(self.figure.clusters)}") + GAP
        around = GAP * (1.5 + max(len(columns), 1.5)) + brackets
        tree = max(_NARROWEST_TREE, 0.45 * width if self._printed else 0.36 * width)
        if not self._printed:
            spare = np.maximum(sizes - _NARROWEST_NAME, 0)
            lacking = tree + sizes.sum() + around - width
            sizes = sizes - spare * np.clip(lacking / max(spare.sum(), 1), 0, 1)
            tree = _NARROWEST_TREE
        self.width = max(width, int(tree + sizes.sum() + around))
        self.tips = self.width - sizes.sum() - around
        lefts = self.tips + 1.5 * GAP + np.cumsum(sizes + GAP) - sizes - GAP
        self.columns = [
            column._replace(left=left, width=size)
            for column, left, size in zip(columns, lefts, sizes, strict=True)
        ]
        self.brackets = self.width - brackets

    def x_of(self, heights: np.ndarray) -> np.ndarray:
        return self.tips - self.lines.along_scale(heights) * (self.tips - 2 * MARGIN)

    def y_of(self, rows: np.ndarray) -> np.ndarray:
        return self.top + rows * self.row

    def span(self, node: int) -> tuple[float, float]:
        """The top and the height of a node's leaves."""
        shape = self.figure.tree.shape
        return float(self.top + shape.starts[node] * self.row), float(shape.sizes[node] * self.row)

    def node_at(self, point: QPointF) -> int | None:
        """A leaf by its label, or else the smallest branch around the point."""
        shape, place = self.figure.tree.shape, (point.y() - self.top) / self.row
        around = (shape.starts <= place) & (place < shape.starts + shape.sizes) & self.lines.shown
        # A click on a branch's stem or number means that branch.
        on_stem = (np.abs(self.y - point.y()) < 4) & (self.x[self.lines.parents] + 4 < point.x())
        on_stem &= shape.sizes > 1
        nodes = np.flatnonzero(around & ((self.x - 4 <= point.x()) | on_stem))
        return int(nodes[0]) if len(nodes) and nodes[0] != shape.root else None

    def clusters_at(self, point: QPointF) -> int | None:
        """For a point on the scale, into how many branches a cut there parts the tree."""
        if not (self.scale_top <= point.y() < self.top and point.x() < self.tips):
            return None
        joins = self.figure.tree.heights[self.figure.tree.shape.leaves :]
        return max(2, 1 + int((self.x_of(joins) < point.x()).sum()))
