"""New tables from old, keeping ids, weights, class, and a Corpus a Corpus."""

import re
from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, Table, Variable
from Orange.data.util import get_unique_names

from ..core.errors import InputError, LimitError
from ..core.limits import DENSE_OUTPUT_CELLS, MAX_TABLE_COLUMNS
from ..core.matrices import Matrix, dense
from .model.labels import role_of, with_role

Column = tuple[Variable, Any]

_CLASH_NUMBERS = re.compile(r"(?: \(\d+\))+$")


def free_name(variables: Iterable[Variable], name: str) -> str:
    similar = [variable.name for variable in variables if variable.name.startswith(name)]
    return get_unique_names(similar, name) if name in similar else name


def wanted_name(variable: Variable) -> str:
    """The name without the number that a clash with another column added."""
    return _CLASH_NUMBERS.sub("", variable.name)


def meta_columns(data: Table, without: Collection[Variable] = ()) -> list[Column]:
    metas = dense(data.metas)
    return [(v, metas[:, i]) for i, v in enumerate(data.domain.metas) if v not in without]


def meta_array(columns: Sequence[Column], rows: int) -> np.ndarray:
    values = np.empty((rows, len(columns)), object)
    for index, (_, column) in enumerate(columns):
        values[:, index] = column
    return values


def rebuilt(
    data: Table,
    *,
    features: tuple[Sequence[Variable], Matrix] | None = None,
    metas: Sequence[Column] | None = None,
) -> Table:
    """The same rows with other features or metas. Unchanged arrays are shared."""
    attributes, values = features or (data.domain.attributes, data.X)
    columns = meta_columns(data) if metas is None else metas
    # Every constructor of a Corpus drops some of its tokens, titles or language.
    table = type(data)()
    table.__dict__.update(data.__dict__)
    table.attributes = deepcopy(data.attributes)
    table.domain = Domain(attributes, data.domain.class_vars, [v for v, _ in columns])
    with table.unlocked_reference():
        table.X, table.metas = values, meta_array(columns, len(data))
    return table


def with_meta(data: Table, variable: Variable) -> Table:
    """The table with `variable`, and its labels, in place of the meta of that name."""
    metas = [(variable if v.name == variable.name else v, c) for v, c in meta_columns(data)]
    return rebuilt(data, metas=metas)


def own_column(variable: Variable, taken: Iterable[Variable]) -> Variable:
    """A copy under a free name, whose role is the name that it was meant to have."""
    return with_role(variable.copy(name=free_name(taken, variable.name)), variable.name.lower())


def annotated(data: Table, columns: Sequence[Column]) -> Table:
    """Adds metas, in place of those that an earlier run of the same step added."""
    roles = {variable.name.lower() for variable, _ in columns}
    metas = meta_columns(data, [v for v in data.domain.metas if role_of(v) in roles])
    for variable, values in columns:
        taken = [*data.domain.variables, *(v for v, _ in metas)]
        metas.append((own_column(variable, taken), values))
    return rebuilt(data, metas=metas)


def number_column(name: str, values: Any, decimals: int | None = None) -> Column:
    return ContinuousVariable(name, decimals), values


def take_rows(data: Table, chosen: np.ndarray) -> Table:
    """The rows under a mask."""
    if chosen.all():
        return data
    rows = np.flatnonzero(chosen)
    table = data[rows]
    if transformed := getattr(data, "_pp_documents", None):
        table.pp_documents = [transformed[row] for row in rows]
    return table


def rows_if_any(data: Table, chosen: np.ndarray) -> Table | None:
    """For an output, which sends nothing in place of an empty table."""
    return take_rows(data, chosen) if chosen.any() else None


def require_rows(data: Table) -> None:
    if not len(data):
        raise InputError("The table has no rows.")


def as_output(values: Matrix) -> Matrix:
    """Dense where it fits: Save Data and several distances refuse sparse tables."""
    rows, width = values.shape
    require_table_width(width)
    values = values.astype(float, copy=False)
    return dense(values) if sp.issparse(values) and rows * width <= DENSE_OUTPUT_CELLS else values


def require_table_width(width: int) -> None:
    if width > MAX_TABLE_COLUMNS:
        raise LimitError(
            f"That makes {width:,} columns, over the limit of {MAX_TABLE_COLUMNS:,}. "
            "Keep only the most frequent, or choose a smaller n."
        )
