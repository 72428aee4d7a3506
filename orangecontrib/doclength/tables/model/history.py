"""The steps that made a table, each as a sentence for a methods paragraph."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from Orange.data import Table, Variable

from .labels import is_marked_text, packed, packed_keys, unlabelled, unpacked
from .record import is_length

_STEP = "step"


class Step(NamedTuple):
    order: int  # shared by the steps of branches that were concatenated
    sentence: str
    cites: list[str]
    rows_in: int | None  # None for the step that read the texts
    rows_out: int


def read_history(data: Table) -> list[Step]:
    steps = [Step(*saved) for v in data.domain.metas for saved in unpacked(_STEP, v)]
    return sorted({_place(step): step for step in steps}.values(), key=_place)


def _place(step: Step) -> tuple[int, str]:
    return step.order, step.sentence


def with_history(
    metas: Sequence[tuple[Variable, Any]], steps: list[Step]
) -> list[tuple[Variable, Any]]:
    """The columns, with just these steps on the one that a user is least likely to drop."""
    variables = [variable for variable, _ in metas]
    keeper = max(variables, key=lambda v: (is_length(v), is_marked_text(v)), default=None)
    return [(_holding(v, steps if v is keeper else []), column) for v, column in metas]


def _holding(variable: Variable, steps: list[Step]) -> Variable:
    """A copy that holds just these steps; the variable itself if it has and gets none."""
    earlier = packed_keys(_STEP, variable)
    if not earlier and not steps:
        return variable
    copy = unlabelled(variable, *earlier)
    copy.attributes |= packed(_STEP, steps)
    return copy
