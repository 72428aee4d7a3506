"""The tree on screen: scrolling, clicks and tooltips."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from AnyQt.QtCore import QEvent, QRectF, QSize, Qt, pyqtSignal
from AnyQt.QtGui import QMouseEvent, QPainter, QResizeEvent
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView, QToolTip
from orangewidget.io import PngFormat

from ..listing import tooltip
from .figure import Figure
from .painting import Painting
from .sheet import Sheet

_PRINT_SCALE, _TALLEST_SCALED = 3, 8_000
_SMALLEST_PAGE = QSize(720, 480)


class PrintPng(PngFormat):
    """With enough pixels for a printed page."""

    @staticmethod
    def _get_buffer(size: QSize, filename: str, ratio: float = 1) -> Any:
        scale = min(max(_TALLEST_SCALED // size.height(), 1), _PRINT_SCALE)
        return PngFormat._get_buffer(size, filename, scale)


class _Drawing(QGraphicsItem):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.sheet = sheet
        self.setFlag(QGraphicsItem.ItemUsesExtendedStyleOption)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.sheet.width, self.sheet.height)

    def paint(self, painter: QPainter, option: Any, _widget: Any = None) -> None:
        Painting(painter, self.sheet, self.scene().palette(), option.exposedRect).paint()


class TreeView(QGraphicsView):
    # The node, or None beside the tree; and whether it adds to the selection.
    picked = pyqtSignal(object, bool)
    cut = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignLeft | Qt.AlignTop, renderHints=QPainter.Antialiasing)
        self.setScene(QGraphicsScene(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarAlwaysOn)
        # Which numbers fit depends on their neighbours, so a strip cannot be painted alone.
        self.setViewportUpdateMode(QGraphicsView.FullViewportUpdate)
        self.sheet: Sheet | None = None
        self._whole = self._printed = False

    def reset_page(self) -> None:
        """The scene keeps its size, and so the place that was scrolled to."""
        self.sheet = None
        self.scene().clear()

    def show_figure(self, figure: Figure, whole: bool) -> None:
        self.reset_page()
        self._whole = whole
        room = self.viewport().size().expandedTo(_SMALLEST_PAGE if self._printed else QSize())
        self.sheet = Sheet(figure, self.font(), room, whole, self._printed)
        drawing = _Drawing(self.sheet)
        self.scene().addItem(drawing)
        self.scene().setSceneRect(drawing.boundingRect())

    @contextmanager
    def as_printed(self) -> Iterator[None]:
        """With whole names, however narrow the window is, or if it was never opened."""
        self._printed = True
        self._lay_out()
        try:
            yield
        finally:
            self._printed = False
            self._lay_out()

    def _lay_out(self) -> None:
        if self.sheet:
            self.show_figure(self.sheet.figure, self._whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self.scene():
            self.scene().setPalette(self.palette())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.sheet is None or event.button() != Qt.LeftButton:
            return
        point = self.mapToScene(event.pos())
        if clusters := self.sheet.clusters_at(point):
            self.cut.emit(clusters)
        else:
            adds = bool(event.modifiers() & (Qt.ShiftModifier | Qt.ControlModifier))
            self.picked.emit(self.sheet.node_at(point), adds)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() != QEvent.ToolTip or self.sheet is None:
            return bool(super().viewportEvent(event))
        point, text = self.mapToScene(event.pos()), ""
        if clusters := self.sheet.clusters_at(point):
            text = f"Click to cut the tree here, into {clusters:,} clusters."
        elif (node := self.sheet.node_at(point)) is not None:
            text = self.sheet.figure.describe(node)
        QToolTip.showText(event.globalPos(), text and tooltip(text), self)
        return True
