"""Documents selected in a plot, which belong to one table and are forgotten with it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from Orange.widgets.utils.annotated_data import create_annotated_table

from ...tables.building import rows_if_any
from ...tables.frequencies import Frequencies
from .frequency_widget import FrequencyWidget
from .plot import Plot
from .settings import saved


class SelectingWidget(FrequencyWidget, openclass=True):  # type: ignore[call-arg]
    """Subclasses call `selection_reader` in `analysis`, and `offer_points` in `display`."""

    selection = saved([])
    # Which documents the rows were selected among; 1.0.0 saved only how many they were.
    selection_among: Any = saved("")

    def __init__(self) -> None:
        super().__init__()
        self._points: dict[Plot, tuple[Frequencies, np.ndarray, np.ndarray, np.ndarray]] = {}

    def selectable_plot(self, title: str) -> Plot:
        plot = self.pages.add(title, Plot(selectable=True))
        plot.selected.connect(lambda area: self.select_area(plot, area))
        return plot

    def selection_reader(self) -> Callable[[Frequencies], np.ndarray]:
        """A function for the job, from a source to the mask of its selected rows."""
        rows, among = self.selection, self.selection_among

        def selected(source: Frequencies) -> np.ndarray:
            mask = np.zeros(len(source.lengths), bool)
            if rows and among in (source.signature, len(mask)):
                mask[rows] = True
            return mask

        return selected

    def offer_points(
        self, plot: Plot, source: Frequencies, rows: np.ndarray, x: np.ndarray, y: np.ndarray
    ) -> None:
        """Makes the documents `rows`, drawn at `x` and `y`, selectable, and rings those chosen."""
        self._points[plot] = source, rows, plot.position(x), y
        mask = self.selection_reader()(source)
        self.selection = np.flatnonzero(mask).tolist()
        self.selection_among = source.signature if self.selection else ""
        plot.rings(x[mask[rows]], y[mask[rows]])

    def redraw(self) -> None:
        self._points = {}
        super().redraw()

    def select_area(self, plot: Plot, area: QRectF) -> None:
        if plot not in self._points or self.task is not None:
            return
        source, rows, x, y = self._points[plot]
        inside = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
        adds = QApplication.keyboardModifiers() & (Qt.ShiftModifier | Qt.ControlModifier)
        self.selection = sorted({*rows[inside].tolist(), *(self.selection if adds else ())})
        self.selection_among = source.signature
        self.refresh()


def selection_outputs(table: Table, selected: np.ndarray) -> tuple[Table, Table | None]:
    """The whole table with Orange's Selected column, and the selected rows if any."""
    return create_annotated_table(table, np.flatnonzero(selected)), rows_if_any(table, selected)
