"""Where things stand on the page of a tree, in pixels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from AnyQt.QtCore import QPointF, QRectF, QSize, Qt
from AnyQt.QtGui import QFont, QFontMetricsF

from .figure import Figure

MARGIN, GAP, KEY_WIDTH = 8, 12, 26
# Qt saves no taller picture.
_TALLEST = 32_000
_NARROWEST_TREE = 220
_WIDEST_NAME, _WIDEST_CLASS = 250, 150
_MOST_LEGEND_CLASSES = 12


class Column(NamedTuple):
    title: str
    text: Callable[[int], str]
    left: float
    width: float
    alignment: Qt.AlignmentFlag


class Sheet:
    """From the top: the legend, the scale with the columns' titles, and a row for each leaf."""

    def __init__(self, figure: Figure, font: QFont, room: QSize, whole: bool) -> None:
        self.figure, self.font, self.metrics = figure, font, QFontMetricsF(font)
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
        self.x = self.x_of(figure.heights)
        self.y = self.y_of(figure.rows)

    def _place_legend(self, width: float, has_labels: bool) -> None:
        """An entry is a mark's name, or the code of a class."""
        entries: list[tuple[str | int, str]] = list(self.figure.legend.items())
        if not has_labels:
            entries = [entry for entry in entries if entry[0] != "loose"]
            if len(self.figure.classes.names) <= _MOST_LEGEND_CLASSES:
                entries += enumerate(self.figure.classes.names)
        self.legend, x, y = [], float(MARGIN), float(MARGIN)
        for mark, whole in entries:
            text = self.metrics.elidedText(whole, Qt.ElideRight, 2 * _WIDEST_CLASS)
            size = KEY_WIDTH + self.metrics.horizontalAdvance(text) + GAP
            if x > MARGIN and x + size > width:
                x, y = MARGIN, y + self.line + 2
            self.legend.append((mark, text, QRectF(x, y, size, self.line)))
            x += size
        self.scale_top = y + self.line + MARGIN
        self.top = self.scale_top + 2 * self.line + MARGIN

    def _place_columns(self, width: float) -> None:
        figure, tree, leaves = self.figure, self.figure.tree, range(len(self.figure.tree.rows))
        numbers, unit = tree.source_numbers, tree.source.unit
        wanted: list[tuple[str, Callable[[int], str], int, Qt.AlignmentFlag]] = [
            ("", tree.names.__getitem__, _WIDEST_NAME, Qt.AlignLeft),
            (figure.classes.title, figure.class_name, _WIDEST_CLASS, Qt.AlignLeft),
            ("Source", lambda leaf: str(numbers[leaf] or ""), _WIDEST_CLASS, Qt.AlignHCenter),
            (unit.capitalize(), lambda i: f"{tree.lengths[i]:,.0f}", _WIDEST_CLASS, Qt.AlignRight),
        ]
        columns, left = [], 0.0
        for title, text, widest, alignment in wanted if self.has_labels else []:
            longest = sorted(set(map(text, leaves)), key=len)[-20:]
            if any(longest):
                size = min(max(map(self.metrics.horizontalAdvance, [title, *longest])) + 4, widest)
                columns.append(Column(title, text, left, size, alignment))
                left += size + GAP
        left = left if self.has_labels else 4 * GAP
        brackets = self.metrics.horizontalAdvance(f"C{len(figure.clusters)}") + GAP
        labels = 1.5 * GAP + left + brackets
        self.width = max(width, MARGIN + _NARROWEST_TREE + labels)
        self.tips = self.width - labels
        self.columns = [c._replace(left=c.left + self.tips + 1.5 * GAP) for c in columns]
        self.brackets = self.width - brackets

    def x_of(self, heights: np.ndarray) -> np.ndarray:
        return self.tips - self.figure.along_scale(heights) * (self.tips - 2 * MARGIN)

    def y_of(self, rows: np.ndarray) -> np.ndarray:
        return self.top + rows * self.row

    def span(self, node: int) -> tuple[float, float]:
        """The top and the height of a node's leaves."""
        shape = self.figure.tree.shape
        return float(self.top + shape.starts[node] * self.row), float(shape.sizes[node] * self.row)

    def node_at(self, point: QPointF) -> int | None:
        """A leaf by its label, or else the smallest branch around the point."""
        shape, place = self.figure.tree.shape, (point.y() - self.top) / self.row
        around = (shape.starts <= place) & (place < shape.starts + shape.sizes) & self.figure.shown
        # A click on a branch's stem or number means that branch.
        on_stem = (np.abs(self.y - point.y()) < 4) & (self.x[self.figure.parents] + 4 < point.x())
        on_stem &= shape.sizes > 1
        nodes = np.flatnonzero(around & ((self.x - 4 <= point.x()) | on_stem))
        return int(nodes[0]) if len(nodes) and nodes[0] != shape.root else None

    def clusters_at(self, point: QPointF) -> int | None:
        """For a point on the scale, into how many branches a cut there parts the tree."""
        if not (self.scale_top <= point.y() < self.top and point.x() < self.tips):
            return None
        joins = self.figure.tree.heights[self.figure.tree.shape.leaves :]
        return max(2, 1 + int((self.x_of(joins) < point.x()).sum()))
