"""A column of a table as groups of documents."""

import re
from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable

from ..core.errors import InputError
from ..core.labels import group_codes
from ..core.phrases import listed
from .documents import categories, labels
from .model.labels import metas_in_role, role_of

# What Orange calls clusters, and selections made in a plot.
_FOUND_NAME = re.compile(r"(Cluster|Selected)\b")
_FOUND_VALUE = re.compile(r"[CG]\d+|Other|Unselected")


class Grouping(NamedTuple):
    names: list[str]
    codes: np.ndarray  # -1 for a document with no group

    @classmethod
    def of(cls, data: Table, variable: Variable | None) -> "Grouping":
        """Without a variable, all documents are one group."""
        if variable is None:
            return cls([""], np.zeros(len(data), np.intp))
        if variable.is_string:
            return cls(*group_codes(labels(data, variable), len(data)))
        values = data.get_column(variable).astype(float)
        known = ~np.isnan(values)
        distinct, codes = np.unique(values[known], return_inverse=True)
        every = np.full(len(data), -1)
        every[known] = codes
        return cls([variable.str_val(value) for value in distinct], every)

    def code_of(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"No document is in a group “{name}”, only {listed(self.names, 5)}.")
        return self.names.index(name)


def first_class(data: Table) -> Variable | None:
    return next((v for v in data.domain.class_vars if v.is_discrete), None)


def source_variable(data: Table) -> Variable | None:
    """The column that says which text each excerpt was cut from."""
    return next((v for v in metas_in_role(data, "source") if v.is_discrete), None)


def find_column(data: Table, column: str | Variable) -> Variable:
    name = column if isinstance(column, str) else column.name
    if name not in data.domain:
        raise InputError(f"The table has no column called “{name}”.")
    return data.domain[name]


def is_cluster_column(variable: Variable) -> bool:
    """Orange's clustering widgets, and ours, all name their column so."""
    return variable.name.startswith("Cluster")


def last_clusters(data: Table) -> Variable | None:
    """The last column that a clustering widget added."""
    return next(filter(is_cluster_column, reversed(categories(data))), None)


def is_found_in_data(data: Table, variable: Variable) -> bool:
    """Whether a method, and not the user's own knowledge, put the documents in these groups."""
    values = getattr(variable, "values", ())
    # A user's own class may hold C17 and C18, but seldom C1, C2 and so on.
    is_numbered = set(values) == {f"C{number + 1}" for number in range(len(values))}
    values = values if is_numbered or variable in data.domain.metas else ()
    return bool(
        role_of(variable) not in (None, "source", "too short")
        or _FOUND_NAME.match(variable.name)
        or (values and all(map(_FOUND_VALUE.fullmatch, values)))
    )
