"""What a widget's job gives back."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from Orange.data import Table

from ...core.progress import Progress
from ...tables.methods import methods_paragraph


@dataclass
class Outcome:
    headline: str  # the answer, in one sentence
    next_step: str = ""  # what to do now, in one sentence
    _: KW_ONLY
    detail: str = ""  # the rest, a click away
    outputs: dict[str, Any] = field(default_factory=dict)  # by their names in Outputs
    warnings: list[str] = field(default_factory=list)  # always in view
    notes: list[str] = field(default_factory=list)  # in the status bar and the details
    view: Any = None
    failed: bool = False

    @property
    def methods(self) -> str:
        """The paragraph for the whole chain, from the first output that records its steps."""
        tables = (output for output in self.outputs.values() if isinstance(output, Table))
        return next(filter(None, map(methods_paragraph, tables)), "")


Job = Callable[[Progress], Outcome]


class Memo:
    """The last result of a costly step. A widget's jobs run one at a time."""

    def __init__(self) -> None:
        self._entry: tuple[object, Any] | None = None

    def get(self, key: object, compute: Callable[[], Any]) -> Any:
        if self._entry is None or self._entry[0] != key:
            self._entry = None  # frees the old result first
            self._entry = key, compute()
        return self._entry[1]
