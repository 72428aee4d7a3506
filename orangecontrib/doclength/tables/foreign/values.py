"""What the numbers of a table from elsewhere are: counts, rates, or neither."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table

from ...core.errors import InputError
from ...core.matrices import Matrix, Survey, dense, each_row, each_value, exceeds, row_sums
from ...core.scaling.normalization import Normalization
from ..numbers import is_plain_number
from . import doubts
from .answers import USUAL_BASES, Answers, OpenQuestion

ARE_WEIGHTS = "The values are weights, not counts, and this step needs counts."

_SAY_WHAT = "Say what they are under {}."
# Rounded rates can give a few counts too many.
_ROUNDING = 0.02
_SAVED_DIGITS = 1e-4
_SAMPLED = 200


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
    if not found.whole:
        return Reading(values, None, _what_are_they(values, lengths))
    names = [variable.name for variable in table.domain.attributes]
    odd = [] if answers.values else doubts.odd_columns(names, values, found.row_sums)
    question = None
    if lengths is None and answers.length is None:
        columns = {names[column]: dense(values[:, [column]])[:, 0] for column in odd}
        sums = found.row_sums - sum(columns.values())
        numeric = filter(is_plain_number, table.domain.metas)
        columns |= {v.name: table.get_column(v).astype(float) for v in numeric}
        question = doubts.may_be_the_length(columns, sums)
    if not question and odd:
        question = doubts.not_counts_question([names[column] for column in odd])
    if not (question or answers.values) and doubts.look_like_rates(values, found.row_sums, lengths):
        cause = "The values do not grow with the documents, so they may be rates."
        question = OpenQuestion(cause, _SAY_WHAT, "values")
    return Reading(values, None, question)


def _what_are_they(values: Matrix, lengths: np.ndarray | None) -> OpenQuestion:
    return OpenQuestion(
        f"The values are not whole counts.{_hint(values, lengths)}", _SAY_WHAT, "values"
    )


def _hint(values: Matrix, lengths: np.ndarray | None) -> str:
    if lengths is None:
        return ""
    sample = dense(values[:_SAMPLED, :_SAMPLED]), lengths[:_SAMPLED]
    fitting = [base for base in USUAL_BASES if not _misfit(*sample, base)]
    return f" They fit rates per {fitting[0]:,}." if len(fitting) == 1 else ""


def _misfit(values: np.ndarray, lengths: np.ndarray, per: float) -> bool:
    """Whether no counts would give these rates, as far as they are written out."""
    implied = values * lengths[:, None] / per
    counts = np.rint(implied)
    decimals = next((d for d in range(12) if np.allclose(values.round(d), values, 0, 1e-13)), 12)
    slack = 0.51 * 10.0**-decimals * lengths[:, None] / per + _SAVED_DIGITS * implied
    is_multiple = np.count_nonzero(counts) > 10 and np.gcd.reduce(counts.astype(int), None) >= 10
    too_many = exceeds(counts.sum(1), lengths * (1 + _ROUNDING)).any()
    return bool(is_multiple or too_many or (np.abs(implied - counts) > slack).any())


def _as_rates(values: Matrix, lengths: np.ndarray, per: float) -> Reading:
    implied = each_row(values, np.multiply, lengths / per)
    counts = each_value(implied, np.rint)
    if _misfit(dense(values[:_SAMPLED, :_SAMPLED]), lengths[:_SAMPLED], per):
        cause = f"No counts give these rates per {per:,g} at these lengths.{_hint(values, lengths)}"
        remedy = "Check the lengths, and under {} the number that the rates are per."
        return Reading(values, None, OpenQuestion(cause, remedy, "values"))
    if exceeds(row_sums(counts), lengths).any():
        return Reading(values, None, InputError("The rates are rounded too far to give counts."))
    notes = []
    if abs(implied - counts).max() > 0.05:
        notes.append("The rates are rounded, so the nearest whole counts are taken.")
    normalization = Normalization("probability") if per == 1 else Normalization("per", base=per)
    return Reading(normalization.apply(counts, lengths)[0], normalization, None, notes)
