"""The choice of the groups to learn, and of one value that stands for "not known"."""

from collections.abc import Callable

from Orange.data import Table

from ...tables.frequencies import Frequencies
from ...tables.grouping import first_class, last_clusters
from ...tables.known_groups import KnownGroups, doubtful_value
from .form import AUTOMATIC, NO_COLUMN, Form
from .group_choice import GroupChoice


class GroupControls:
    """For the settings `group_column` and `set_aside`."""

    def __init__(self, form: Form, no_groups: str, label: str, tip: str) -> None:
        column = form.choice("Groups:", "group_column", tip="A class, such as author, or clusters.")
        self._column = GroupChoice(
            column, no_groups, lambda data: first_class(data) or last_clusters(data)
        )
        self._set_aside = form.choice(label, "set_aside", tip=tip)

    def offer(self, data: Table | None) -> None:
        self._column.offer(data)

    def offer_values(self) -> None:
        variable = self._column.variable
        automatic = doubtful_value(variable) if variable else ""
        values = {value: value for value in variable.values} if variable else {}
        first = {AUTOMATIC: f"Automatic ({automatic or 'none'})", NO_COLUMN: "None"}
        self._set_aside.offer(first | values)
        self._set_aside.setEnabled(variable is not None)

    @property
    def set_aside(self) -> str | None:
        """None for the automatic choice."""
        key = self._set_aside.currentData()
        return {AUTOMATIC: None, NO_COLUMN: ""}.get(key, key)

    @property
    def key(self) -> tuple[object, ...]:
        return self._column.variable, self.set_aside

    def reader(self) -> Callable[[Frequencies], KnownGroups | None]:
        """The present choice, for a job to apply."""
        variable, set_aside = self._column.variable, self.set_aside
        return lambda source: variable and KnownGroups.read(source, variable, set_aside)
