"""The user's table of spelling equivalences."""

from collections.abc import Iterable, Sequence

from AnyQt.QtCore import QLocale, QModelIndex, QSignalBlocker, pyqtSignal
from AnyQt.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...core.text.spelling import PRESETS
from ...tables.characters import with_codes
from .banner import plain_label


class _LetterChoice(QStyledItemDelegate):
    """A cell to type in, with a list of the letters that a keyboard may lack."""

    letters: Sequence[str] = ()

    def displayText(self, text: str, _locale: QLocale) -> str:
        """Most fonts show every private-use letter as the same box."""
        return with_codes(text)

    def createEditor(
        self, parent: QWidget, _option: QStyleOptionViewItem, _index: QModelIndex
    ) -> QComboBox:
        editor = QComboBox(parent, editable=True, insertPolicy=QComboBox.NoInsert)
        editor.setCompleter(None)
        editor.addItems(self.letters)
        editor.activated.connect(lambda: self.commitData.emit(editor))
        return editor

    def destroyEditor(self, editor: QComboBox, index: QModelIndex) -> None:
        # A closed box whose text is on its list would be “activated” as it loses the focus.
        editor.blockSignals(True)
        super().destroyEditor(editor, index)

    def setEditorData(self, editor: QComboBox, index: QModelIndex) -> None:
        editor.setCurrentIndex(-1)
        editor.setEditText(index.data())
        editor.lineEdit().selectAll()


class RuleEditor(QWidget):
    """Always ends in an empty row to type in."""

    changed = pyqtSignal(list)

    def __init__(self, rules: Iterable[Sequence[str]]) -> None:
        super().__init__()
        self.table = QTableWidget(0, 2)
        self.table.setHorizontalHeaderLabels(["Written as", "Counted as"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        self.table.setAlternatingRowColors(True)
        self.table.setEditTriggers(QTableWidget.AllEditTriggers)
        self._cells = _LetterChoice(self)
        self.table.setItemDelegate(self._cells)
        self.table.itemChanged.connect(self._edited)
        self.set_rules(rules)

        presets = QPushButton("Add a Preset", autoDefault=False)
        presets.setMenu(QMenu(presets))
        for name, pairs in PRESETS.items():
            shown = ", ".join(f"{written} → {counted}" for written, counted in pairs)
            presets.menu().addAction(f"{name} ({shown})", lambda n=name: self.add_preset(n))
        remove = QPushButton("Remove Rule", autoDefault=False, clicked=self.remove_current)
        buttons = QHBoxLayout()
        buttons.addWidget(presets)
        buttons.addWidget(remove)
        buttons.addStretch()
        layout = QVBoxLayout(self)
        hint = (
            "Type letters on each side, or pick one from the list. An empty right side drops them."
        )
        layout.addWidget(plain_label(hint))
        layout.addWidget(self.table)
        layout.addLayout(buttons)

    def rules(self) -> list[list[str]]:
        return [row for row in self._rows() if row[0]]

    def offer_letters(self, letters: Sequence[str]) -> None:
        self._cells.letters = letters

    def start_rule(self, character: str) -> None:
        """Opens the character's rule. A new one changes nothing until it is typed over."""
        written = [row[0].casefold() for row in self._rows()]
        if character.casefold() in written:
            row = written.index(character.casefold())
        else:
            row = len(written) - 1
            with QSignalBlocker(self.table):
                for column in (0, 1):
                    self.table.item(row, column).setText(character)
            self._append(("", ""))
        self.table.setCurrentCell(row, 1)

    def edit_current(self) -> None:
        index = self.table.currentIndex()
        if self.table.indexWidget(index) is None:
            self.table.edit(index)
        self.table.indexWidget(index).setFocus()

    def _rows(self) -> list[list[str]]:
        return [
            [self.table.item(row, column).text().strip() for column in (0, 1)]
            for row in range(self.table.rowCount())
        ]

    def set_rules(self, rules: Iterable[Sequence[str]]) -> None:
        self.table.setRowCount(0)
        for rule in (*rules, ("", "")):
            self._append(rule)

    def _append(self, rule: Sequence[str]) -> None:
        with QSignalBlocker(self.table):
            row = self.table.rowCount()
            self.table.insertRow(row)
            for column, text in enumerate(rule):
                self.table.setItem(row, column, QTableWidgetItem(text))

    def add_preset(self, name: str) -> None:
        # On a Mac a button takes no focus, so the cell being typed in is still open.
        self.table.setCurrentIndex(QModelIndex())
        rules = [row for row in self._rows() if any(row)]
        taken = {written for written, _ in rules}
        self.set_rules([*rules, *(pair for pair in PRESETS[name] if pair[0] not in taken)])
        self._edited()

    def remove_current(self) -> None:
        if self.table.currentRow() < self.table.rowCount() - 1:
            self.table.removeRow(self.table.currentRow())
            self._edited()

    def _edited(self) -> None:
        if any(self._rows()[-1]):
            self._append(("", ""))
        self.changed.emit(self.rules())
