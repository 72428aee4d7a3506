"""A plot with plain axes, a legend below, names on hover, zoom and selection.

The wheel zooms, and a double click zooms out.
"""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QPoint, QRectF, QSize, Qt, pyqtSignal
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QGraphicsTextItem, QToolTip
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from .axis import PlainAxis
from .listing import tooltip

# Distinct to colour-blind readers, on light and on dark.
BLUE, ORANGE, GREEN, PINK, GOLD, SKY, GREY = (
    "#2F86C8", "#DD6A1A", "#12A07A", "#CC79A7", "#C9A00A", "#56B4E9", "#8C8C8C",
)  # fmt: skip
SERIES = (BLUE, GREEN, PINK, GOLD, SKY)

MOST_POINTS = 3000
_MOST_VECTOR_POINTS = 400
_HOVER_PIXELS = 8


def faint(colour: Any, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


def thinned(size: int, most: int = MOST_POINTS) -> np.ndarray:
    """Evenly spaced rows, few enough to draw at once."""
    return np.linspace(0, size - 1, min(size, most)).astype(int)


class _View(pg.ViewBox):
    selected = pyqtSignal(QRectF)

    def __init__(self, selectable: bool) -> None:
        super().__init__(enableMenu=False)
        self._selectable = selectable
        self.zoom: list[list[float]] | None = None
        self.home: list[list[float]] | None = None

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        self._remembering(lambda: super(_View, self).wheelEvent(event, axis))

    def _remembering(self, move: Callable[[], None]) -> None:
        self.home = self.home or self.viewRange()
        move()
        self.zoom = self.viewRange()

    def zoom_out(self) -> None:
        if self.home:
            self.setRange(xRange=self.home[0], yRange=self.home[1], padding=0)
        self.zoom = self.home = None

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if self._selectable and axis is None and event.button() == Qt.LeftButton:
            event.accept()
            self.updateScaleBox(event.buttonDownPos(), event.pos())
            if event.isFinish():
                self.rbScaleBox.hide()
                self._select(QRectF(event.buttonDownPos(), event.pos()))
        else:
            self._remembering(lambda: super(_View, self).mouseDragEvent(event, axis))

    def mouseClickEvent(self, event: Any) -> None:
        if event.double():
            self.zoom_out()
        elif self._selectable:
            self._select(QRectF(event.pos(), event.pos()).adjusted(-5, -5, 5, 5))

    def _select(self, pixels: QRectF) -> None:
        self.selected.emit(self.childGroup.mapRectFromParent(pixels.normalized()))


class _Legend(pg.GraphicsWidget):
    """A wrapping line of text under the plot, where it hides no points."""

    def __init__(self) -> None:
        super().__init__()
        self.text = QGraphicsTextItem(self)
        self.setMinimumWidth(1)

    def fit(self, html: str | None = None) -> None:
        if html is not None:
            self.text.setHtml(html)
        self.text.setDefaultTextColor(self.palette().color(QPalette.Text))
        self.text.setTextWidth(max(self.size().width(), 200))
        self.setFixedHeight(self.text.boundingRect().height())

    def resizeEvent(self, _event: Any) -> None:
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.PaletteChange:
            self.fit()
        super().changeEvent(event)


class Plot(PlotWidget):
    selected = pyqtSignal(QRectF)

    def __init__(self, selectable: bool = False) -> None:
        axes = {side: PlainAxis(side) for side in ("left", "bottom")}
        super().__init__(viewBox=_View(selectable), axisItems=axes, enableMenu=False)
        self.setAntialiasing(True)
        self.plotItem.hideButtons()
        self.plotItem.setContentsMargins(4, 10, 14, 2)
        self._legend = _Legend()
        self.plotItem.layout.addItem(self._legend, 4, 1)
        self._entries: list[str] = []
        self._hoverable: list[tuple[np.ndarray, np.ndarray, Callable[[int], str]]] = []
        self._log_x = False
        self.plotItem.vb.selected.connect(self.selected)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self.scene():
            for item in self.scene().items():
                if isinstance(item, pg.TextItem):
                    item.setColor(self.palette().color(QPalette.Text))

    def zoom_out(self) -> None:
        self.plotItem.vb.zoom_out()

    def restore_zoom(self) -> None:
        """Selecting draws the plot anew, and must not move it."""
        if zoom := self.plotItem.vb.zoom:
            self.plotItem.vb.setRange(xRange=zoom[0], yRange=zoom[1], padding=0)

    def reset_page(self) -> None:
        self.plotItem.clear()
        self._entries, self._hoverable = [], []
        self._legend.fit("")
        self.plotItem.vb.enableAutoRange()
        for side in ("left", "bottom"):
            self.plotItem.hideAxis(side)

    def set_axes(self, x: str, y: str, *, log_x: bool = False, percent_y: bool = False) -> None:
        self._log_x = self.getAxis("bottom").logarithmic = log_x
        self.getAxis("left").percent = percent_y
        for side, title in (("bottom", x), ("left", y)):
            self.plotItem.setLabel(side, escape(title))

    def position(self, x: Any) -> Any:
        return np.log10(np.maximum(x, 1)) if self._log_x else x

    def note(self, text: str, colour: str | None = None, sign: str = "●") -> None:
        """Adds to the legend."""
        if text:
            key = f'<b style="color:{colour}">{sign}</b>&nbsp;' if colour else ""
            self._entries.append(key + escape(text).replace(" ", "&nbsp;" if colour else " "))
            self._legend.fit(" &nbsp;&nbsp; ".join(self._entries))

    def points(
        self,
        x: np.ndarray,
        y: np.ndarray,
        colours: Any,
        describe: Callable[[int], str] | None = None,
        *,
        shades: np.ndarray | None = None,
        size: int = 7,
    ) -> None:
        """One colour, or a list of them with `shades` to pick from it."""
        x, shown = self.position(x), thinned(len(x))
        if len(shown) < len(x):
            shown = np.union1d(shown, [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
            self.note(f"Showing {len(shown):,} of {len(x):,} points.")
        for shade, colour in enumerate([colours] if shades is None else colours):
            rows = shown if shades is None else shown[shades[shown] == shade]
            if len(rows):
                style = {"size": size, "brush": faint(colour, 190), "pen": pg.mkPen(None)}
                # Cached points draw faster, but are saved as bitmaps.
                cached = len(shown) > _MOST_VECTOR_POINTS
                self.addItem(pg.ScatterPlotItem(x[rows], y[rows], useCache=cached, **style))
        if describe:
            self._hoverable.append((x[shown], y[shown], lambda i: describe(shown[i])))

    def rings(self, x: np.ndarray, y: np.ndarray) -> None:
        """Marks the selected points."""
        if len(x):
            shown, pen = thinned(len(x)), pg.mkPen(ORANGE, width=2)
            self.addItem(
                pg.ScatterPlotItem(self.position(x)[shown], y[shown], size=14, pen=pen, brush=None)
            )
            self.note(f"{len(x):,} selected", ORANGE, "○")
        self.restore_zoom()

    def line(
        self, x: Any, y: Any, colour: Any, label: str = "", *, width: float = 2, **options: Any
    ) -> None:
        pen = pg.mkPen(colour, width=width, style=options.pop("style", Qt.SolidLine))
        x, y = self.position(np.asarray(x, float)), np.asarray(y, float)
        self.addItem(pg.PlotCurveItem(x, y, pen=pen, antialias=True, **options))
        self.note(label, QColor(colour).name(), "━")

    def band(self, x: Any, low: Any, high: Any, colour: str, label: str) -> None:
        x = self.position(np.asarray(x, float))
        edges = [pg.PlotCurveItem(x, np.asarray(y, float)) for y in (low, high)]
        self.addItem(pg.FillBetweenItem(*edges, brush=faint(colour, 45)))
        self.note(label, colour, "░")

    def rule(
        self, x: float, colour: str, label: str, *, dashed: bool = False, movable: bool = False
    ) -> pg.InfiniteLine:
        """A vertical line, always in view."""
        pen = pg.mkPen(colour, width=2, style=Qt.DashLine if dashed else Qt.SolidLine)
        line = pg.InfiniteLine(self.position(x), pen=pen, movable=movable)
        if movable:
            line.setHoverPen(pg.mkPen(colour, width=5))
            line.setCursor(Qt.SizeHorCursor)
        self.addItem(line)
        self.note(label, colour, "┆" if dashed else "┃")
        return line

    def labels(self, points: np.ndarray, texts: list[str]) -> None:
        """Names beside the points that have room; the rest show theirs on hover."""
        gaps = np.linalg.norm(points[:, None] - points, axis=2)
        np.fill_diagonal(gaps, np.inf)
        middle = points[:, 0].mean()
        for (x, y), text, gap in zip(points, texts, gaps.min(1), strict=True):
            if gap > 0.1 * np.ptp(points, axis=0).max():
                colour = self.palette().color(QPalette.Text)
                label = pg.TextItem(text, colour, anchor=(0.75 if x > middle else 0.25, 1))
                label.setPos(x, y)
                self.addItem(label)

    def text_at(self, point: QPoint) -> str:
        view = self.plotItem.vb
        at = view.mapSceneToView(self.mapToScene(point))
        width, height = view.viewPixelSize()
        texts = []
        for x, y, describe in self._hoverable:
            pixels = np.hypot((x - at.x()) / width, (y - at.y()) / height)
            texts += [describe(i) for i in np.argsort(pixels)[:4] if pixels[i] <= _HOVER_PIXELS]
        return "\n".join(texts)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.ToolTip:
            text = self.text_at(event.pos())
            QToolTip.showText(event.globalPos(), tooltip(text) if text else "", self)
            return True
        return super().viewportEvent(event)

    def fit_for_export(self, size: QSize) -> None:
        """A tab that was never shown has not been laid out."""
        if not self.isVisible():
            self.resize(size.expandedTo(QSize(600, 380)))
            self.grab()
