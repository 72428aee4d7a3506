"""The Counter's list of characters, in which a click starts a spelling rule."""

from typing import NamedTuple

from AnyQt.QtCore import QModelIndex, pyqtSignal
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QVBoxLayout, QWidget

from ...core.counting.census import Census
from ...core.counting.options import CountingOptions
from ...core.counting.roles import Role, roles_of
from ...core.text.spelling import can_have_rule
from ...tables.characters import name_of, visible
from .banner import plain_label
from .listing import Field, Listing

_KINDS = {
    "letter": "Letter",
    "mark": "Part of a letter",
    "invisible": "Invisible",
    "bracket": "Invisible in a word",
    "break": "Break",
}
_RULE_COLUMN = 1
_OFFERED_LETTERS = 100


class Characters(NamedTuple):
    characters: list[str]
    fields: list[Field]
    hard_to_type: list[str]  # the most frequent letters that a keyboard may lack


def describe_characters(census: Census, options: CountingOptions) -> Characters:
    """Made in the job, as a corpus may have many thousands."""
    characters = census.characters
    roles = roles_of(characters, options)
    letters = dict.fromkeys(role.counted_as for role in roles if role.kind == "letter")
    return Characters(
        characters,
        [
            Field("", [visible(character) for character in characters]),
            Field("Rule", ["Add…" if can_have_rule(c) else "" for c in characters]),
            Field("Name", list(map(name_of, characters))),
            Field("Counted as", list(map(_counted_as, characters, roles))),
            Field("Count", census.counts, ","),
            Field("Texts", census.documents, ","),
            Field("Example", [visible(example) for example in census.examples]),
        ],
        [letter for letter in letters if not letter.isascii()][:_OFFERED_LETTERS],
    )


def _counted_as(character: str, role: Role) -> str:
    if role.kind == "letter" and role.counted_as != character:
        return f"Letter: {role.counted_as}"
    return _KINDS[role.kind]


class _Link(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        super().initStyleOption(option, index)
        option.palette.setBrush(QPalette.Text, option.palette.link())


class CharacterList(QWidget):
    rule_wanted = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self._characters: list[str] = []
        self._scrolled = 0
        self.listing = Listing(stretch_last=True)
        self.listing.setItemDelegateForColumn(_RULE_COLUMN, _Link(self))
        self.listing.clicked.connect(self._clicked)
        self.listing.activated.connect(self._start_rule)
        layout = QVBoxLayout(self)
        hint = "A break ends a word. To count a character as something else, click “Add…”."
        layout.addWidget(plain_label(hint))
        layout.addWidget(self.listing)

    def show_characters(self, characters: Characters) -> None:
        self._characters = characters.characters
        self.listing.show_fields(*characters.fields)
        self.listing.updateGeometries()
        self.listing.verticalScrollBar().setValue(self._scrolled)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == _RULE_COLUMN:
            self._start_rule(index)

    def _start_rule(self, index: QModelIndex) -> None:
        character = self._characters[self.listing.model().order[index.row()]]
        if can_have_rule(character):
            # The rule will bring a new list, which should open at the same place.
            self._scrolled = self.listing.verticalScrollBar().value()
            self.rule_wanted.emit(character)
