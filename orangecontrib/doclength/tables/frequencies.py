"""Reads any table of frequencies: which columns count, on what scale, and the lengths."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import ContinuousVariable, Table, Variable

from ..core.errors import InputError
from ..core.matrices import Matrix, Survey, column_sums, exceeds, survey
from ..core.normalization import DIVIDED_BY_NORM, Normalization
from ..core.phrases import listed
from ..core.progress import Progress, no_progress
from ..core.recognition import looks_normalized, recognize, recover_counts
from . import lengths as length_column
from .building import free_name, meta_columns, rebuilt, role_of
from .computed import Summing, holds_numbers, is_plain_number, read_numbers
from .documents import Names
from .scales import DIVISOR, SCALE, is_frequency, read_scale

_CHOOSE_LENGTH = "Choose the column that holds the documents' lengths."
_MANY_COLUMNS = 10
_SAMPLED_ROWS = 200


@dataclass(frozen=True, eq=False)
class Frequencies:
    """`table` has only frequencies for features, and the lengths among its metas."""

    table: Table
    variables: list[Variable]
    values: Matrix
    found: Survey
    length: Variable
    lengths: np.ndarray
    length_is_sum: bool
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
        return self.normalization is not None or (
            not self.found.whole and looks_normalized(self.values)
        )

    @cached_property
    def _scale(self) -> tuple[Normalization | None, np.ndarray | None]:
        metas = meta_columns(self.table)
        named = [c for v, c in metas if role_of(v) == "divisor" or v.name == DIVISOR]
        divisors = named[-1].astype(float) if named else None
        labelled = read_scale(self.variables)
        if labelled or self.found.whole or self.found.missing or self.found.negative:
            return labelled, divisors
        return recognize(self.values, self.lengths, divisors) or (None, None)

    def require_usable(self) -> None:
        if not len(self.table):
            raise InputError("The table has no rows.")
        if not self.variables:
            raise InputError(_NO_COUNTS)
        if self.found.missing:
            raise InputError(self._describe(_MISSING, ~np.isfinite(self.found.row_sums)))

    def require_counts_within_lengths(self) -> None:
        if self.found.negative:
            raise InputError(_NEGATIVE)
        too_many = exceeds(self.found.row_sums, self.lengths)
        if too_many.any():
            problem = (
                f"The counts add up to more than “{self.length.name}” in {{}}. Choose "
                "another length column, or move what is not a count (a year) to the "
                "metas with Select Columns."
            )
            raise InputError(self._describe(problem, too_many))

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

    def _describe(self, problem: str, rows: np.ndarray) -> str:
        before, _, after = problem.rpartition("{}")
        return before + self.names.listed(np.flatnonzero(rows)) + after


_NO_COUNTS = "The table has no counts. Connect Letter N-gram Counter or Bag of Words."
_MISSING = (
    "There are missing values in {}. If they mean “never occurs”, set them to 0 with "
    "Impute; otherwise remove those rows."
)
_NEGATIVE = "The table has negative values, so these are not counts."


def read_frequencies(data: Table, length_name: str | None = None) -> Frequencies:
    length = length_column.find_length(data, length_name) or _total_column(data)
    variables, others = _split_features(data, length, chosen=bool(length_name))
    values = read_numbers(data, variables)
    found = survey(values)
    metas = meta_columns(data) + [(v, data.get_column(v)) for v in others]
    notes = []
    if set_aside := [v.name for v in others if v is not length]:
        notes.append(f"Not counts, so moved to the metas: {listed(set_aside)}.")

    if length_is_sum := length is None:
        lengths = _sums_as_lengths(data, variables, found)
        notes += _notes_on_sums(variables, values)
        name = free_name(data.domain, length_column.LENGTH)
        marked = ContinuousVariable(name, 0, Summing(variables))
        words = bool(variables) and "bow-feature" in variables[0].attributes
        length_column.as_length(marked, "words" if words else length_column.DEFAULT_UNIT)
        metas.append((marked, lengths))
    else:
        assert length is not None
        lengths = length_column.read_lengths(data, length)
        marked = length_column.as_length(length.copy(), length_column.unit_of(length))
        metas = [(marked if v is length else _not_the_length(v), c) for v, c in metas]

    features = [v if is_plain_number(v) else ContinuousVariable(v.name, 0) for v in variables]
    table = rebuilt(data, features=(features, values), metas=metas)
    return Frequencies(table, features, values, found, marked, lengths, length_is_sum, notes)


def _not_the_length(variable: Variable) -> Variable:
    if length_column.is_length(variable):
        return length_column.without_length_labels(variable)
    return variable


def _total_column(data: Table) -> Variable | None:
    """A column “length” is a word, unless it covers all the other counts."""
    named = [variable for variable in data.domain if variable.name.lower() == "length"]
    for variable in named:
        if is_plain_number(variable) and not is_frequency(variable):
            others, _ = _split_features(data, variable, chosen=True)
            sums = survey(read_numbers(data, others)).row_sums
            if sums.any() and not exceeds(sums, data.get_column(variable)).any():
                return variable
    return None


def _split_features(
    data: Table, length: Variable | None, *, chosen: bool
) -> tuple[list[Variable], list[Variable]]:
    """The features that are frequencies, and the rest."""
    features = data.domain.attributes
    usable = [
        variable
        for variable in features
        if variable is not length
        and holds_numbers(variable)
        and (is_frequency(variable) or not _is_our_meta(variable))
    ]
    variables = [variable for variable in usable if is_frequency(variable)]
    if not variables:
        variables = usable
        place = next((i for i, v in enumerate(features) if v is length), 0)
        # Saved without type annotations, our metas come back as the first features.
        if not chosen and place < len(features) / 2:
            leading = {variable.name for variable in features[:place]}
            variables = [variable for variable in usable if variable.name not in leading]
    kept = {variable.name for variable in variables}
    return variables, [variable for variable in features if variable.name not in kept]


def _is_our_meta(variable: Variable) -> bool:
    return role_of(variable) is not None or variable.name in _META_NAMES


# The numeric metas that our widgets add after Length.
_META_NAMES = frozenset(
    {length_column.LENGTH, DIVISOR, "Reliability", "Stays in group", "Goes there"}
    | {"Vector norm", "Distance from centre", "Component 1", "Component 2"}
)


def _sums_as_lengths(data: Table, variables: list[Variable], found: Survey) -> np.ndarray:
    if not variables:
        raise InputError(_NO_COUNTS)
    if found.missing:
        rows = np.flatnonzero(~np.isfinite(found.row_sums))
        raise InputError(_MISSING.format(Names(data).listed(rows)))
    if found.negative:
        raise InputError(f"{_NEGATIVE} {_CHOOSE_LENGTH}")
    if read_scale(variables) or not found.whole:
        raise InputError(
            "The values are not counts (they are already normalized, or weighted) and "
            f"there is no Length column. {_CHOOSE_LENGTH}"
        )
    return found.row_sums


def _notes_on_sums(variables: list[Variable], values: Matrix) -> list[str]:
    if SCALE in variables[0].attributes:
        return [
            "The Length column was removed, so each length is the sum of the columns that are left."
        ]
    totals = column_sums(values[:_SAMPLED_ROWS])
    if len(totals) < _MANY_COLUMNS or 2 * totals.max() <= totals.sum():
        return []
    return [
        f"“{variables[totals.argmax()].name}” holds over half of all counts. If it is not "
        "a count, move it to the metas with Select Columns."
    ]
