"""What the numbers of a table from elsewhere are: counts, rates, or neither."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table

from ...core.errors import InputError
from ...core.matrices import Matrix, Survey, each_row, each_value, exceeds, row_sums
from ...core.scaling.normalization import Normalization
from . import doubts
from .answers import Answers, OpenQuestion

ARE_WEIGHTS = "The values are weights, not counts, and this step needs counts."

_SAY_WHAT = "Say what they are under {}."
# Rounded rates can give a few counts too many.
_ROUNDING = 0.02


class Reading(NamedTuple):
    values: Matrix
    normalization: Normalization | None = None
    obstacle: InputError | None = None
    notes: list[str] = []


def interpret(table: Table, found: Survey, lengths: np.ndarray | None, answers: Answers) -> Reading:
    values = table.X
    if found.missing or not values.shape[1]:
        return Reading(values)
    if found.negative:
        return Reading(
            values, None, InputError("Some values are negative, so they are not counts.")
        )
    if answers.values == "weights":
        return Reading(values, None, InputError(ARE_WEIGHTS))
    sum_to_one = not found.whole and np.allclose(found.row_sums[found.row_sums > 0], 1, atol=1e-4)
    if lengths is not None and (answers.values == "rates" or (sum_to_one and not answers.values)):
        return _as_rates(values, lengths, answers.per)
    question = None
    if not found.whole:
        question = OpenQuestion("The values are not whole counts.", _SAY_WHAT, "values")
    elif answers.values is None:
        names = [variable.name for variable in table.domain.attributes]
        question = doubts.odd_columns(names, values, found.row_sums)
        if not question and doubts.look_like_rates(found.row_sums, lengths):
            cause = "The values do not grow with the documents, so they may be rates."
            question = OpenQuestion(cause, _SAY_WHAT, "values")
    return Reading(values, None, question)


def _as_rates(values: Matrix, lengths: np.ndarray, per: float) -> Reading:
    implied = each_row(values, np.multiply, lengths / per)
    counts = each_value(implied, np.rint)
    if exceeds(row_sums(counts), lengths).any():
        rounded = not exceeds(row_sums(implied), lengths * (1 + _ROUNDING)).any()
        cause = "The rates are rounded too far" if rounded else f"The rates exceed {per:,g} a row"
        remedy = "Give the counts, or check {} and the number that they are per."
        return Reading(values, None, OpenQuestion(f"{cause} to give counts.", remedy, "values"))
    notes = []
    if abs(implied - counts).max() > 0.05:
        notes.append("The rates do not give whole counts, so the nearest are taken.")
    normalization = Normalization("probability") if per == 1 else Normalization("per", base=per)
    return Reading(normalization.apply(counts, lengths)[0], normalization, None, notes)
