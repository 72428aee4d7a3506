"""Reads any table of frequencies: which columns count, on what scale, and the lengths."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import ContinuousVariable, Table, Variable

from ..core.errors import InputError
from ..core.matrices import Matrix, Survey, exceeds, survey
from ..core.phrases import listed
from ..core.progress import Progress, no_progress
from ..core.scaling.normalization import DIVIDED_BY_NORM, Normalization
from ..core.scaling.recovery import growth_with_length, recognize, recover_counts
from . import lengths as length_column
from .building import free_name, meta_columns, rebuilt, role_of
from .columns import Covering, counts_other_things, covering_column, split_features
from .computed import Summing
from .documents import Names
from .numbers import is_plain_number, read_numbers
from .scales import DIVISOR, SCALE, is_word, read_scale

_CHOOSE_LENGTH = "Choose the column that holds the documents' lengths."
_NO_COUNTS = "The table has no counts. Connect Letter N-gram Counter or Bag of Words."
_NEGATIVE = "The table has negative values, so these are not counts."


@dataclass(frozen=True, eq=False)
class Frequencies:
    """`table` has only frequencies for features, and the lengths among its metas."""

    table: Table
    variables: list[Variable]
    values: Matrix
    found: Survey
    length: Variable
    lengths: np.ndarray
    notes: list[str]

    @property
    def unit(self) -> str:
        return length_column.unit_of(self.length)

    @cached_property
    def names(self) -> Names:
        return Names(self.table)

    @property
    def normalization(self) -> Normalization | None:
        return self._scale[0]

    @property
    def is_normalized(self) -> bool:
        if self.normalization is not None:
            return True
        # Rounded rates cannot be worked back, but unlike counts they ignore length.
        is_fractional = not self.found.whole and not self.found.negative
        return is_fractional and growth_with_length(self.found.row_sums, self.lengths) < 0.5

    @cached_property
    def _scale(self) -> tuple[Normalization | None, np.ndarray | None]:
        metas = meta_columns(self.table)
        named = [c for v, c in metas if role_of(v) == "divisor" or v.name == DIVISOR]
        divisors = named[-1].astype(float) if named else None
        labelled = read_scale(self.variables)
        if labelled or self.found.whole or self.found.missing or self.found.negative:
            return labelled, divisors
        return recognize(self.values, self.lengths, divisors) or (None, None)

    def describe(self, row: int) -> str:
        return f"{self.names[row]}: {self.lengths[row]:,.0f} {self.unit}"

    def require_usable(self) -> None:
        if not len(self.table):
            raise InputError("The table has no rows.")
        if not self.variables:
            raise InputError(_NO_COUNTS)
        _refuse_missing(self.table, self.found)

    def require_counts_within_lengths(self) -> None:
        if self.found.negative:
            raise InputError(_NEGATIVE)
        too_many = exceeds(self.found.row_sums, self.lengths)
        if too_many.any():
            raise InputError(
                f"The counts add up to more than “{self.length.name}” in "
                f"{self.names.listed(np.flatnonzero(too_many))}. Choose another length column, "
                "or move what is not a count (a year) to the metas with Select Columns."
            )

    def counts(self, progress: Progress = no_progress) -> Matrix:
        """Whole counts, worked back if the table is normalized."""
        self.require_usable()
        normalization, divisors = self._scale
        if normalization is None:
            if not self.found.whole and not self.found.negative:
                raise InputError(
                    "The values are weighted or rounded, so the counts behind them are "
                    "lost. Use plain counts (in Bag of Words: no IDF, no regularization)."
                )
            self.require_counts_within_lengths()
            return self.values
        if divisors is None and normalization.method in DIVIDED_BY_NORM:
            raise InputError(
                f"The “{DIVISOR}” column, which leads back to the counts, is gone. Keep "
                "it, or put this widget before Length Normalizer."
            )
        divisors = self.lengths if divisors is None else divisors
        counts = recover_counts(self.values, normalization, self.lengths, divisors, progress)
        if counts is None:
            raise InputError(
                "The values or lengths were changed after normalizing, so the counts are "
                "lost. Put this widget before the one that changed them."
            )
        return counts


def read_frequencies(data: Table, length_name: str | None = None) -> Frequencies:
    length = length_column.find_length(data, length_name)
    variables, others = split_features(data, length, chosen=bool(length_name))
    if length is not None and not length_name and counts_other_things(length, variables):
        length = None
    values = read_numbers(data, variables)
    found = survey(values)
    covering = None
    if length is None and found.whole:
        covering = covering_column(variables, values, found.row_sums)
    if covering is not None and covering.is_total:
        source = read_frequencies(data, covering.name)
        source.notes.append(f"“{covering.name}” is taken as the length, and not as a count.")
        return source
    metas = meta_columns(data) + [(v, data.get_column(v)) for v in others]
    notes = []
    if set_aside := [v.name for v in others if v is not length]:
        notes.append(f"Not counts, so moved to the metas: {listed(set_aside)}.")

    if length is None:
        lengths = _sums_as_lengths(data, variables, found)
        notes += _notes_on_sums(variables, covering)
        unit = "words" if is_word(variables[0]) else length_column.DEFAULT_UNIT
        name = free_name(data.domain, length_column.LENGTH)
        marked = length_column.as_length(ContinuousVariable(name, 0, Summing(variables)), unit)
        metas = [*((_not_the_length(v), c) for v, c in metas), (marked, lengths)]
    else:
        lengths = length_column.read_lengths(data, length)
        marked = length_column.as_length(length.copy(), length_column.unit_of(length))
        metas = [(marked if v is length else _not_the_length(v), c) for v, c in metas]

    features = [v if is_plain_number(v) else ContinuousVariable(v.name, 0) for v in variables]
    table = rebuilt(data, features=(features, values), metas=metas)
    return Frequencies(table, features, values, found, marked, lengths, notes)


def _notes_on_sums(variables: list[Variable], covering: Covering | None) -> list[str]:
    if SCALE in variables[0].attributes:
        return ["Length was removed, so each length is the sum of the columns left."]
    if covering is None:
        return []
    return [
        f"“{covering.name}” outweighs all the other columns. If it is not a count, choose it "
        "as the length, or move it to the metas with Select Columns."
    ]


def _not_the_length(variable: Variable) -> Variable:
    if length_column.is_length(variable):
        return length_column.without_length_labels(variable)
    return variable


def _refuse_missing(data: Table, found: Survey) -> None:
    if found.missing:
        names = Names(data).listed(np.flatnonzero(~np.isfinite(found.row_sums)))
        raise InputError(
            f"There are missing values in {names}. If they mean “never occurs”, set them to 0 "
            "with Impute; otherwise remove those rows."
        )


def _sums_as_lengths(data: Table, variables: list[Variable], found: Survey) -> np.ndarray:
    if not variables:
        raise InputError(_NO_COUNTS)
    _refuse_missing(data, found)
    if found.negative:
        raise InputError(f"{_NEGATIVE} {_CHOOSE_LENGTH}")
    if read_scale(variables) or not found.whole:
        raise InputError(
            "The values are not counts (they are already normalized, or weighted) and "
            f"there is no Length column. {_CHOOSE_LENGTH}"
        )
    return found.row_sums
