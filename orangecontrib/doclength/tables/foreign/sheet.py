"""A spreadsheet of frequencies, put in order: documents in rows, and only counts as features."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, StringVariable, Table, Variable
from Orange.data.util import get_unique_names_duplicates

from ...core.errors import InputError
from ...core.matrices import Matrix, Survey, column_sums, dense, exceeds, row_sums, survey
from ...core.phrases import listed
from ..building import Column, meta_columns, rebuilt, require_table_width, take_rows
from ..documents import read_texts, text_columns, title_column
from ..model.labels import role_of
from ..model.record import LENGTH, is_length, length_columns
from ..model.scales import DIVISOR, is_frequency
from ..numbers import holds_numbers, is_plain_number, read_numbers
from . import doubts
from .answers import ROW_SUMS, Answers
from .cells import written_numbers

# Our numeric metas, which come back as features from a file saved without annotations.
_OUR_METAS = frozenset(
    {DIVISOR, "Reliability", "Stays in group", "Goes there", "Silhouette", "Probability"}
    | {"Vector norm", "Distance from centre", "Component 1", "Component 2", "Support"}
)
_SAMPLED = 200


class Sheet(NamedTuple):
    table: Table
    survey: Survey
    length: Variable | None
    notes: list[str]


def arrange(data: Table, answers: Answers) -> Sheet:
    notes: list[str] = []
    turned = answers.documents_in == "columns"
    table = _with_numbers(data, answers.not_documents if turned else answers.not_counts, notes)
    if turned:
        table = _transposed(table)
        table = _set_aside(
            table, [v for v in table.domain.attributes if v.name in answers.not_counts]
        )
    elif answers.not_documents:
        names = _row_names(table)
        table = take_rows(table, np.array([n not in answers.not_documents for n in names], bool))
    surveyed, found = table.X, survey(table.X)
    # Beside a recorded length, as after PCA, the rows are known to be documents.
    if len(table) and table.domain.attributes and not length_columns(table):
        title, sums = title_column(table), found.row_sums
        names = _row_names(table) if title else []
        columns = [variable.name for variable in table.domain.attributes]
        headings = [variable.name for variable in text_columns(table)]
        question = doubts.may_be_transposed(headings, names, columns, table.X, sums)
        if question and answers.documents_in is None:
            raise question
        table = _without_totals(table, names, sums, answers, notes)
    length = _length_column(table, answers, notes)
    table = _set_aside(table, [length] if length else [])
    return Sheet(table, found if table.X is surveyed else survey(table.X), length, notes)


def _with_numbers(data: Table, excluded: tuple[str, ...], notes: list[str]) -> Table:
    """Every column of numbers as a numeric feature, and the others as metas."""
    numeric = [
        variable
        for variable in data.domain.attributes
        if holds_numbers(variable)
        and role_of(variable) is None
        and variable.name not in _OUR_METAS
        and variable.name not in excluded
    ]
    taken = {variable.name for variable in numeric}
    rest = [(v, data.get_column(v)) for v in data.domain.attributes if v.name not in taken]
    others = [*meta_columns(data), *rest]
    texts = [v for v, _ in others if v.is_string or v.is_discrete]
    written, remarks = written_numbers(
        data, [v for v in texts if not role_of(v) and v.name not in excluded]
    )
    metas = [(variable, column) for variable, column in others if variable.name not in written]
    notes += remarks
    unasked = [v.name for v, _ in rest if v.name not in written and v.name not in excluded]
    if unasked:
        notes.append(f"Not counts, so moved to the metas: {listed(unasked)}.")

    values = read_numbers(data, numeric)
    features = [v if is_plain_number(v) else ContinuousVariable(v.name, 0) for v in numeric]
    if written:
        values = np.column_stack([dense(values), *written.values()])
        features += [ContinuousVariable(name, 0) for name in written]
    return _without_blanks(rebuilt(data, features=(features, values), metas=metas))


def _without_blanks(table: Table) -> Table:
    """Rows and columns with no number at all, such as a separator at each line's end leaves."""
    if sp.issparse(table.X) or not (np.isnan(table.X[:1]).any() or np.isnan(table.X[:, :1]).any()):
        return table
    if length_columns(table):
        return table
    filled = ~np.isnan(table.X)
    features = [v for v, used in zip(table.domain.attributes, filled.any(0), strict=True) if used]
    table = rebuilt(table, features=(features, table.X[:, filled.any(0)]))
    title = title_column(table)
    is_named = np.array(read_texts(table, title), bool) if title else np.zeros(len(table), bool)
    return take_rows(table, filled.any(1) | is_named)


def _row_names(table: Table) -> list[str]:
    title = title_column(table)
    names = read_texts(table, title) if title else [""] * len(table)
    return [name or _unnamed(row) for row, name in enumerate(names)]


def _unnamed(row: int) -> str:
    return f"Row {row + 1}"


def names_to_tick(data: Table, documents_in: str | None) -> tuple[list[str], list[str]]:
    """The names on offer as not counts, and as not documents."""
    title = title_column(data)
    columns = [v.name for v in (*data.domain.attributes, *data.domain.metas) if v is not title]
    rows = _row_names(data)
    return (rows, columns) if documents_in == "columns" else (columns, rows)


def length_candidates(data: Table, documents_in: str | None) -> list[str]:
    if documents_in == "columns":
        return _row_names(data)
    columns = (*data.domain.metas, *data.domain.attributes)
    return [v.name for v in columns if is_plain_number(v) and not is_frequency(v)]


def _transposed(table: Table) -> Table:
    require_table_width(len(table))
    names = np.array([[variable.name] for variable in table.domain.attributes], object)
    words = get_unique_names_duplicates(["Document", *_row_names(table)])
    domain = Domain(list(map(ContinuousVariable, words[1:])), metas=[StringVariable(words[0])])
    values = table.X.T.tocsr() if sp.issparse(table.X) else table.X.T.copy()
    turned = Table.from_numpy(domain, values, metas=names.reshape(-1, 1))
    turned.name = table.name
    return turned


def _without_totals(
    table: Table, names: list[str], sums: np.ndarray, answers: Answers, notes: list[str]
) -> Table:
    suspects = [row for row, name in enumerate(names) if doubts.is_summary(name)]
    suspects = sorted({*suspects, *doubts.rank_rows(table.X)})
    total = doubts.sum_of_the_rest(table.X, sums)
    if total is not None:
        is_nameless = names[total:] == [_unnamed(total)]
        if suspects == [total] or is_nameless:
            notes.append(f"The row “{names[total]}” is the sum of the others, and was left out.")
            return take_rows(table, np.arange(len(table)) != total)
        suspects = sorted({*suspects, total})
    if suspects and answers.documents_in != "rows":
        raise doubts.odd_rows([names[row] if names else _unnamed(row) for row in suspects])
    return table


def _length_column(table: Table, answers: Answers, notes: list[str]) -> Variable | None:
    if answers.length == ROW_SUMS:
        return None
    numeric = [v for v in (*table.domain.metas, *table.domain.attributes) if is_plain_number(v)]
    marked = [] if answers.length else list(filter(is_length, numeric))
    named = marked or [v for v in numeric if v.name == (answers.length or LENGTH)]
    if answers.length and not named:
        raise InputError(f"The table has no numeric column called “{answers.length}”.")
    if named:
        return named[0]
    if total := _total_column(table.domain.attributes, table.X):
        notes.append(f"“{total.name}” is taken as the length, and not as a count.")
    return total


def _total_column(variables: list[Variable], values: Matrix) -> Variable | None:
    """A column that is the sum of the others, or is named like one and covers them."""
    if len(variables) < 2 or not values.shape[0]:
        return None
    index = int(column_sums(values[:_SAMPLED]).argmax())
    own = dense(values[:, [index]])[:, 0]
    if exceeds(row_sums(values[:_SAMPLED]), 2 * own[:_SAMPLED]).any():
        return None
    others = row_sums(values) - own
    is_sum = len(variables) > 2 and len(own) > 1 and own.any() and np.array_equal(own, others)
    is_named = doubts.names_a_length(variables[index].name)
    return variables[index] if is_sum or (is_named and not exceeds(others, own).any()) else None


def _set_aside(table: Table, variables: list[Variable]) -> Table:
    """Moves those that are features to the metas."""
    names = {variable.name for variable in variables}
    features = table.domain.attributes
    moved: list[Column] = [(v, table.get_column(v)) for v in features if v.name in names]
    if not moved:
        return table
    kept = [index for index, variable in enumerate(features) if variable.name not in names]
    return rebuilt(
        table,
        features=([features[index] for index in kept], table.X[:, kept]),
        metas=meta_columns(table) + moved,
    )
