"""Paints the part of a tree that is in view, in the colours of a palette."""

from typing import Any

import numpy as np
from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette, QPen
from matplotlib.ticker import MaxNLocator
from Orange.widgets.utils.dendrogram import make_pen

from ....core.groups.trees.support import percent
from ..plot import BLUE, GOLD, GREEN, GREY, ORANGE, PINK, faint
from .sheet import GAP, KEY_WIDTH, MARGIN, Sheet

# Far enough apart to be told in small print. Orange marks the short documents.
_FEW_COLOURS = (BLUE, GREEN, PINK, GOLD, "#6B3FC4")
_GOLDEN_TURN = 0.381966
# One of these in a name would make an SVG file that no program opens.
_NOT_IN_XML = dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], " ")


def _is_crossed(box: QRectF, xs: np.ndarray, tops: np.ndarray, bottoms: np.ndarray) -> bool:
    """By any of these upright lines."""
    beside = (tops < box.bottom()) & (box.top() < bottoms)
    return bool((beside & (box.left() - 1 < xs) & (xs < box.right() + 1)).any())


class Painting:
    def __init__(self, painter: QPainter, sheet: Sheet, palette: QPalette, area: QRectF) -> None:
        self.painter, self.sheet, self.figure, self.area = painter, sheet, sheet.figure, area
        self.ink, self.paper = palette.color(QPalette.Text), palette.color(QPalette.Base)
        self.is_dark = self.paper.lightness() < 128
        self.lines = sheet.lines
        self.pens = {
            "weak": make_pen(QColor(GREY)),
            "twins": make_pen(QColor(GREY), 2),
            "firm": make_pen(self.ink, 2),
        }
        rows = (np.array([area.top(), area.bottom()]) - sheet.top) / sheet.row + [-1, 2]
        self.leaves = self.figure.tree.shape.order[slice(*np.maximum(rows, 0).astype(int))]

    def paint(self) -> None:
        self.painter.fillRect(self.area, self.paper)
        self.painter.setFont(self.sheet.font)
        # Straight lines and bands are sharp without it, and far quicker.
        self.painter.setRenderHint(QPainter.Antialiasing, False)
        self._bands()
        numbers = self._placed_numbers()
        self._clusters()
        self._lines("weak")
        for _, box in numbers:
            self.painter.fillRect(box.adjusted(-1, 0, 1, 0), faint(self.paper, 215))
        self._lines("twins")
        self._lines("firm")
        self._dots()
        if self.area.top() < self.sheet.top:
            self._legend()
            self._scale()
        if self.sheet.has_labels:
            self._labels()
        self._numbers(numbers)

    def colour(self, code: int) -> QColor:
        """Dark enough to read as text on white, or light enough on a dark palette."""
        if code < 0:
            return self.ink
        if len(self.figure.classes.names) <= len(_FEW_COLOURS):
            colour = QColor(_FEW_COLOURS[code])
            return colour.lighter(130) if self.is_dark else colour.darker(120)
        turn = self.figure.classes.turns[code]
        lightness = (0.7 if self.is_dark else 0.28) + 0.08 * (turn % 2)
        return QColor.fromHslF((0.57 + turn * _GOLDEN_TURN) % 1, 0.7, lightness)

    def _text(self, box: QRectF, text: str, colour: QColor, side: int = Qt.AlignLeft) -> None:
        self.painter.setPen(colour)
        self.painter.drawText(
            box, side | Qt.AlignVCenter | Qt.TextSingleLine, text.translate(_NOT_IN_XML)
        )

    def _bands(self) -> None:
        sheet = self.sheet
        for node in self.figure.selected:
            (top, height), left = sheet.span(node), sheet.x[node] - 5
            box = QRectF(left, top, sheet.brackets - left - 4, max(height, 1))
            self.painter.fillRect(box & self.area, faint(BLUE, 55))
        left = sheet.tips + GAP
        for leaf in self.leaves[self.figure.tree.short[self.leaves]]:
            top, height = sheet.span(leaf)
            box = QRectF(left, top, sheet.brackets - left - 6, max(height, 1))
            self.painter.fillRect(box, faint(ORANGE, 55 if sheet.has_labels else 220))

    def _lines(self, look: str) -> None:
        self.painter.strokePath(self.sheet.from_lines.map(self.lines.paths[look]), self.pens[look])

    def _dot(self, centre: QPointF, colour: QColor, is_hollow: bool) -> None:
        self.painter.setPen(QPen(colour, 1.3))
        self.painter.setBrush(self.paper if is_hollow else colour)
        self.painter.setRenderHint(QPainter.Antialiasing)
        self.painter.drawEllipse(centre, 3.3, 3.3)
        self.painter.setRenderHint(QPainter.Antialiasing, False)

    def _dots(self) -> None:
        sheet, codes = self.sheet, self.figure.classes.codes
        colours = {code: self.colour(code) for code in set(codes[self.leaves].tolist())}
        for leaf in self.leaves:
            if sheet.has_labels:
                centre = QPointF(sheet.tips + 5, sheet.y[leaf])
                self._dot(centre, colours[codes[leaf]], self.lines.loose[leaf])
            elif codes[leaf] >= 0:
                top, height = sheet.span(leaf)
                box = QRectF(sheet.tips + 2, top, GAP - 3, height)
                self.painter.fillRect(box, colours[codes[leaf]])

    def _labels(self) -> None:
        sheet = self.sheet
        for leaf in self.leaves:
            (top, height), colour = sheet.span(leaf), self.colour(self.figure.classes.codes[leaf])
            for column in sheet.columns:
                text = sheet.metrics.elidedText(column.text(leaf), Qt.ElideMiddle, column.width)
                box = QRectF(column.left, top - 2, column.width, height + 4)
                is_name = column.alignment == Qt.AlignLeft
                self._text(box, text, colour if is_name else self.ink, column.alignment)

    def _number_font(self, node: int) -> QFont:
        font, is_roomy = QFont(self.sheet.font), self.sheet.row > 1.5 * self.sheet.line
        font.setPointSizeF(font.pointSizeF() * (0.95 if is_roomy else 0.75))
        font.setBold(bool(self.lines.firm[node]))
        return font

    def _placed_numbers(self) -> list[tuple[int, QRectF]]:
        """On the branch's stem, or in its fork. Of two that overlap, the better supported shows."""
        sheet, tree = self.sheet, self.figure.supported
        if tree is None:
            return []
        near = np.abs(sheet.y - self.area.center().y()) < self.area.height() / 2 + 4 * sheet.line
        lines, shape = self.lines, tree.shape
        # Without names, only a firm branch that is as tall as its number has one.
        has_room = sheet.has_labels | (lines.firm & (shape.sizes * sheet.row > 0.6 * sheet.line))
        nodes = np.flatnonzero((lines.shown & near & has_room & (shape.sizes > 1))[:-1])
        placed: list[tuple[int, QRectF]] = []
        thick = lines.is_thick
        forks = sheet.x[thick], sheet.y_of(lines.tops[thick]), sheet.y_of(lines.bottoms[thick])
        for node in nodes[np.argsort(-tree.shares[nodes], kind="stable")]:
            metrics, x, y = QFontMetricsF(self._number_font(node)), sheet.x[node], sheet.y[node]
            width = metrics.horizontalAdvance(str(percent(tree.shares[node])))
            height = metrics.capHeight() + 2
            above = QRectF(x - width - 3, y - height - 2, width, height)
            places = [above, above.translated(0, height + 5)]
            in_fork = sheet.x[tree.shape.children[node - tree.shape.leaves]].min() - x
            if x - sheet.x[self.lines.parents[node]] < width + 5 < in_fork:
                places.insert(0, QRectF(x + 3, y - height / 2, width, height))
            clear = [box for box in places if not _is_crossed(box, *forks)]
            places = clear or (places if lines.firm[node] else [])
            taken = [box for _, box in placed if abs(box.top() - y) < 4 * height]
            placed += [(node, box) for box in places if not any(map(box.intersects, taken))][:1]
        return placed

    def _numbers(self, placed: list[tuple[int, QRectF]]) -> None:
        tree: Any = self.figure.supported
        for node, box in placed:
            self.painter.setFont(self._number_font(node))
            self.painter.setPen(self.ink if self.lines.firm[node] else QColor(GREY))
            text = str(percent(tree.shares[node]))
            self.painter.drawText(box.bottomLeft() - QPointF(0, 1), text)

    def _clusters(self) -> None:
        sheet, figure = self.sheet, self.figure
        free_from = 0.0
        for number, node in enumerate(figure.clusters, 1):
            top, height = sheet.span(node)
            box = QRectF(
                sheet.brackets + 4, top + (height - sheet.line) / 2, sheet.width, sheet.line
            )
            if height > 3 and top < self.area.bottom() + 2 and self.area.top() - 2 < top + height:
                self.painter.fillRect(QRectF(sheet.brackets - 1, top + 1, 2, height - 2), self.ink)
                if box.top() >= free_from:
                    self._text(box, f"C{number}", self.ink)
                    free_from = box.top() + 0.75 * sheet.line
        if figure.is_cut:
            joins = figure.tree.heights[::-1][len(figure.clusters) - 2 :][:2]
            x = float(sheet.x_of(joins).mean())
            self.painter.setPen(make_pen(QColor(BLUE), 2, Qt.DashLine))
            self.painter.drawLine(QLineF(x, sheet.top - MARGIN / 2, x, sheet.height - MARGIN))

    def _legend(self) -> None:
        for mark, text, box in self.sheet.legend:
            key = QRectF(box.left(), box.top() + 2, KEY_WIDTH - 6, box.height() - 4)
            if isinstance(mark, int):
                self.painter.fillRect(key, self.colour(mark))
            elif mark == "short":
                self.painter.fillRect(key, faint(ORANGE, 55 if self.sheet.has_labels else 220))
            elif mark == "loose":
                self._dot(key.center() + QPointF(5, 0), self.ink, True)
            else:
                self.painter.setPen(self.pens[mark])
                y = key.center().y()
                self.painter.drawLine(QLineF(key.left(), y, key.right(), y))
            self._text(box.adjusted(KEY_WIDTH, 0, 0, 0), text, self.ink)

    def _ticks(self) -> list[tuple[str, float]]:
        """The finest even steps whose numbers all fit."""
        sheet, low, high = self.sheet, self.lines.low, self.lines.high
        for most in (12, 8, 5, 3, 1):
            values = np.array(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high))
            values = values[(low <= values) & (values <= high)]
            texts, xs = [f"{value:g}" for value in values], sheet.x_of(values)
            widest = max(map(sheet.metrics.horizontalAdvance, texts), default=0)
            if (-np.diff(xs) > widest + GAP / 2).all():
                break
        return [(text, x) for text, x in zip(texts, xs, strict=True) if x >= widest / 2]

    def _scale(self) -> None:
        sheet, figure, line = self.sheet, self.figure, self.sheet.line
        y = sheet.scale_top + 2 * line + 7
        self._text(QRectF(MARGIN, sheet.scale_top, sheet.width, line), figure.scale_title, self.ink)
        self.painter.setPen(self.pens["weak"])
        self.painter.drawLine(QLineF(2 * MARGIN, y, sheet.tips, y))
        for text, x in self._ticks():
            self.painter.setPen(self.pens["weak"])
            self.painter.drawLine(QLineF(x, y - 3, x, y))
            self._text(QRectF(x - 40, y - line - 3, 80, line), text, self.ink, Qt.AlignHCenter)
        for column in sheet.columns:
            title = sheet.metrics.elidedText(column.title, Qt.ElideRight, column.width)
            box = QRectF(column.left, y - line, column.width, line)
            self._text(box, title, self.ink, column.alignment)
