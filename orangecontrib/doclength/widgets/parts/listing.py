"""A sortable table that formats only the cells in view."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt
from AnyQt.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from AnyQt.QtWidgets import QApplication, QHeaderView, QTableView

from ...tables.exporting import FORMULA_SIGNS

_REPORTED_ROWS = 100
_MEASURED_ROWS = 70
_NARROWEST_TEXT = 110


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows `text`."""
    return f"<p>{escape(text)}</p>".replace("\n", "<br>")


def as_cell(text: str) -> str:
    """One cell of a spreadsheet, which reads it as text and never as a formula."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith((*FORMULA_SIGNS, '"')) else text


class Field(NamedTuple):
    title: str
    values: Sequence[Any] | np.ndarray
    form: str = ""  # a number format; without one the values are text
    widest: int = 240  # in pixels, until there is room to spare
    tip: str = ""  # on the heading

    def text(self, row: int) -> str:
        value = self.values[row]
        return "–" if self.form and np.isnan(value) else format(value, self.form)

    def cell(self, row: int) -> str:
        if not self.form:
            return as_cell(self.text(row))
        return "" if np.isnan(self.values[row]) else self.text(row).replace(",", "")


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.fields: Sequence[Field] = ()
        self.order = np.arange(0)

    def set_fields(self, fields: Sequence[Field]) -> None:
        self.beginResetModel()
        self.fields = fields
        self.order = np.arange(len(fields[0].values) if fields else 0)
        self.endResetModel()

    def rowCount(self, _parent: QModelIndex | None = None) -> int:
        return len(self.order)

    def columnCount(self, _parent: QModelIndex | None = None) -> int:
        return len(self.fields)

    def headerData(self, section: int, orientation: int, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal or section >= len(self.fields):
            return None
        field = self.fields[section]
        if role == Qt.ToolTipRole and field.tip:
            return tooltip(field.tip)
        return f" {field.title} " if role == Qt.DisplayRole else self._alignment(field, role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        field = self.fields[index.column()]
        if role in (Qt.DisplayRole, Qt.ToolTipRole):
            text = field.text(self.order[index.row()])
            return f" {text} " if role == Qt.DisplayRole else tooltip(text)
        return self._alignment(field, role)

    @staticmethod
    def _alignment(field: Field, role: int) -> Any:
        side = Qt.AlignRight if field.form else Qt.AlignLeft
        return side | Qt.AlignVCenter if role == Qt.TextAlignmentRole else None

    def sort(self, column: int, order: int = Qt.AscendingOrder) -> None:
        if not 0 <= column < len(self.fields):
            return
        field = self.fields[column]
        self.beginResetModel()
        values = np.array(field.values, float if field.form else object)
        self.order = np.argsort(values)
        if order == Qt.DescendingOrder:  # missing numbers stay last
            self.order = np.argsort(-values) if field.form else self.order[::-1]
        self.endResetModel()


class Listing(QTableView):
    """A `compact` one leaves no room for the arrow that shows the sorting, so more columns fit."""

    def __init__(self, stretch_last: bool = False, *, compact: bool = False) -> None:
        super().__init__(showGrid=False, alternatingRowColors=True, wordWrap=False)
        self._margin = 17 if compact else 36
        self._widths: list[int] = []
        self.setModel(_Model(self))
        self.setSelectionBehavior(QTableView.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.AscendingOrder)
        header.setStretchLastSection(stretch_last)
        header.setSectionResizeMode(QHeaderView.Interactive)
        self.setSortingEnabled(True)

    def reset_page(self) -> None:
        self._widths = []
        self.model().set_fields(())

    def show_fields(self, *fields: Field) -> None:
        model, header, metrics = self.model(), self.horizontalHeader(), self.fontMetrics()
        self._widths = []
        model.set_fields(fields)
        model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        for field in fields:
            rows = model.order[:: max(1, len(model.order) // _MEASURED_ROWS)]
            texts = [field.title, *(field.text(row)[:150] for row in rows)]
            self._widths.append(max(map(metrics.horizontalAdvance, texts)) + self._margin)
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Long names get whatever room the other columns leave."""
        if not self._widths:
            return
        widths = np.minimum(self._widths, [field.widest for field in self.model().fields])
        wanted = np.array(self._widths) - widths
        if self.horizontalHeader().stretchLastSection():
            wanted[-1] = 0
        spare = self.viewport().width() - widths.sum()
        if spare < 0:  # text gives way, so that the last columns stay in view
            is_text = [not field.form for field in self.model().fields]
            wanted = np.minimum(0, _NARROWEST_TEXT - widths) * is_text
        widths = widths + wanted * min(1, abs(spare) / max(1, abs(wanted.sum())))
        if self.horizontalHeader().stretchLastSection():
            widths[-1] = 80
        for column, width in enumerate(widths):
            self.setColumnWidth(column, int(width))

    def selected_rows(self) -> list[int]:
        """As they stand on screen."""
        spans = self.selectionModel().selection()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def as_cells(self) -> str:
        """The selected rows, or else all, to paste into a spreadsheet."""
        fields, order = self.model().fields, self.model().order
        selected = self.selected_rows()
        rows = order[selected] if selected else order
        lines = [[as_cell(field.title) for field in fields]]
        lines += [[field.cell(row) for field in fields] for row in rows]
        return "\n".join(map("\t".join, lines))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.Copy):
            QApplication.clipboard().setText(self.as_cells())
        else:
            super().keyPressEvent(event)

    def as_html(self) -> str:
        fields, order = self.model().fields, self.model().order
        rows = ["".join(f"<th>{escape(field.title)}</th>" for field in fields)]
        rows += [
            "".join(f"<td>{escape(field.text(row))}</td>" for field in fields)
            for row in order[:_REPORTED_ROWS]
        ]
        if len(order) > _REPORTED_ROWS:
            rows.append(f"<td>and {len(order) - _REPORTED_ROWS:,} more</td>")
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
