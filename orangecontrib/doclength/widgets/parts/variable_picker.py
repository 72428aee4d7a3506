"""A list of variables, to choose those that a plot shows."""

from collections.abc import Iterable

from AnyQt.QtCore import QItemSelectionModel, QSize, QStringListModel, pyqtSignal
from AnyQt.QtWidgets import QListView


class VariablePicker(QListView):
    picked = pyqtSignal(list)

    def __init__(self) -> None:
        super().__init__(
            flow=QListView.LeftToRight, isWrapping=True, spacing=3, layoutMode=QListView.Batched
        )
        self.setResizeMode(QListView.Adjust)
        self.setModel(QStringListModel(self))
        self.setSelectionMode(QListView.ExtendedSelection)
        self.setEditTriggers(QListView.NoEditTriggers)
        self.setMinimumHeight(60)
        self._source: object = None
        self._rows: dict[str, int] = {}
        self._updating = False
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    def sizeHint(self) -> QSize:
        return QSize(150, 90)

    def offer(self, source: object, names: Iterable[str]) -> None:
        """Keeps the list, and its scroll position, while the source stays the same."""
        if source is not self._source:
            self._source = source
            self._rows = {name: row for row, name in enumerate(names)}
            self.model().setStringList(list(self._rows))

    def pick(self, names: list[str]) -> list[int]:
        """Selects those on offer, or else the first, and gives their rows."""
        rows = [self._rows[name] for name in names if name in self._rows] or [0]
        if rows != [index.row() for index in self.selectedIndexes()]:
            self._updating = True
            self.clearSelection()
            for row in rows:
                self.selectionModel().select(self.model().index(row), QItemSelectionModel.Select)
            self._updating = False
        return rows

    def _selection_changed(self) -> None:
        if not self._updating and self.selectedIndexes():
            self.picked.emit([index.data() for index in self.selectedIndexes()])
