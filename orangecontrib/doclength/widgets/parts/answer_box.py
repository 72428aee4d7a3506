"""The controls that say how to read a table from elsewhere."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidgetAction
from Orange.data import Table

from ...core.phrases import listed
from ...tables.foreign.answers import CONTROLS, ROW_SUMS, Answers
from ...tables.foreign.sheet import length_candidates, names_to_tick
from ...tables.model.labels import digest
from .form import AUTOMATIC, Form

_MOST_OFFERED = 1000
_VALUES = {AUTOMATIC: "Automatic", "counts": "Counts", "rates": "Rates", "weights": "Other weights"}
_ORIENTATIONS = {AUTOMATIC: "Automatic", "rows": "Rows", "columns": "Columns"}


def _both_ends(names: list[str]) -> list[str]:
    """What is not a count stands at an edge of a large table."""
    return names if len(names) <= _MOST_OFFERED else names[: _MOST_OFFERED - 50] + names[-50:]


class Ticks(QPushButton):
    """A list of names to tick, bound to a setting, and made only when it is opened."""

    def __init__(self, master: Any, setting: str, names: Callable[[], list[str]]) -> None:
        super().__init__(autoDefault=False)
        self._master, self._setting, self._names = master, setting, names
        self.list = QListWidget()
        self.list.itemChanged.connect(self._ticked)
        self.setMenu(QMenu(self))
        action = QWidgetAction(self.menu())
        action.setDefaultWidget(self.list)
        self.menu().addAction(action)
        self.menu().aboutToShow.connect(self.fill)
        setattr(master.controls, setting, self)
        master.connect_control(setting, lambda _names: self._show())
        self._show()

    def fill(self) -> None:
        ticked = getattr(self._master, self._setting)
        self.list.clear()
        for name in dict.fromkeys([*ticked, *_both_ends(self._names())]):
            item = QListWidgetItem(name)
            item.setCheckState(Qt.Checked if name in ticked else Qt.Unchecked)
            self.list.addItem(item)

    def _ticked(self, item: QListWidgetItem) -> None:
        names = [name for name in getattr(self._master, self._setting) if name != item.text()]
        if item.checkState() == Qt.Checked:
            names.append(item.text())
        setattr(self._master, self._setting, names)
        self._master.refresh()

    def _show(self) -> None:
        names = [name[:12] for name in getattr(self._master, self._setting)]
        self.setText(listed(names, 1, quoted=False).replace("&", "&&") or "None")


class AnswerBox:
    """Folded away until a table raises a question."""

    def __init__(self, master: Any) -> None:
        self._master = master
        self._data: Table | None = None
        self.form = form = Form(master, "Table from elsewhere", folded=True)
        tip = "Rates are proportions, percentages and the like. They need a length column."
        form.choice(f"{CONTROLS['values']}:", "values_are", _VALUES, tip)
        tip = "1 for proportions, 100 for percentages, 1,000 for rates per thousand."
        form.number("Rates are per:", "rates_per", (1, 10**9), tip)
        tip = "How many words or n-grams each document has, before any column was dropped."
        self._length = form.choice(f"{CONTROLS['length']}:", "length_column", tip=tip)
        tip = "Word lists often have a row for each word, and a column for each document."
        form.choice(f"{CONTROLS['documents_in']}:", "documents_in", _ORIENTATIONS, tip)
        for place, (setting, tip) in enumerate(
            (("not_counts", "Such as a year."), ("not_documents", "Such as a total."))
        ):
            ticks = Ticks(master, setting, lambda place=place: self._names()[place])  # type: ignore[misc]
            form.add(f"{CONTROLS[setting]}:", ticks, tip)  # type: ignore[index]
        self.offer(None)

    def _names(self) -> tuple[list[str], list[str]]:
        if self._data is None:
            return [], []
        return names_to_tick(self._data, self._master.documents_in)

    def offer(self, data: Table | None) -> None:
        """Answers about one table must not be taken for the next."""
        self._data, master = data, self._master
        if data is not None:
            names = [
                variable.name for variable in (*data.domain.metas, *data.domain.attributes[:50])
            ]
            columns = digest(repr(names).encode("utf-8", "replace"))
            if master.answered_for not in ("", columns):
                master.values_are = master.documents_in = AUTOMATIC
                master.not_counts, master.not_documents = [], []
                if master.length_column == ROW_SUMS:
                    master.length_column = AUTOMATIC
            master.answered_for = columns
        self.answers()

    def answers(self) -> Answers:
        """Also brings the controls in step with each other."""
        master = self._master
        names = [] if self._data is None else length_candidates(self._data, master.documents_in)
        first = {AUTOMATIC: "Automatic", ROW_SUMS: "Sum of each row"}
        self._length.offer(first | {name: name for name in _both_ends(names)})
        are_rates = master.values_are == "rates"
        self.form.show_row(master.controls.rates_per, are_rates)
        return Answers(
            values=master.values_are or None,
            per=master.rates_per if are_rates else 1,
            length=self._length.currentData() or None,
            not_counts=tuple(master.not_counts),
            not_documents=tuple(master.not_documents),
            documents_in=master.documents_in or None,
        )
