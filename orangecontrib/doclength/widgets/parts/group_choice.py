"""Choosing a categorical column, with a sensible one chosen for the user."""

from collections.abc import Callable

from Orange.data import Table, Variable

from ...tables.documents import categories
from .form import AUTOMATIC, NO_COLUMN, Choice


class GroupChoice:
    def __init__(
        self, choice: Choice, none: str, automatic: Callable[[Table], Variable | None]
    ) -> None:
        self._choice, self._none, self._automatic = choice, none, automatic
        self._variables: dict[str, Variable | None] = {}

    def offer(self, data: Table | None) -> None:
        automatic = None if data is None else self._automatic(data)
        variables = [] if data is None else categories(data)
        self._variables = {AUTOMATIC: automatic, **{v.name: v for v in variables}}
        first = {AUTOMATIC: f"Automatic ({automatic.name if automatic else 'none'})"}
        self._choice.offer_columns({**first, NO_COLUMN: self._none}, variables)

    @property
    def variable(self) -> Variable | None:
        return self._variables.get(self._choice.currentData())
