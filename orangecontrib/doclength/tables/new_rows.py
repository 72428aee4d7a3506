"""Tables whose rows are new documents, cut or joined from those of another table."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
from Orange.data import Domain, StringVariable, Table, Variable

from ..core.matrices import Matrix
from .building import Column, meta_array, own_column
from .model.labels import labelled, unlabelled


def as_text(variable: Variable, texts: Sequence[str]) -> Column:
    """A Corpus takes its text from the columns with this attribute."""
    return labelled(StringVariable(variable.name), include=True), np.array(texts, object)


def new_documents(
    data: Table,
    *,
    names: tuple[str, Sequence[str]],
    metas: Sequence[Column],
    added: Sequence[Column],
    classes: Sequence[Column],
    features: tuple[Sequence[Variable], Matrix] | None = None,
    weights: np.ndarray | None,
) -> Table:
    """A table of the same kind as `data`.

    `names` is the title of the column that names the rows, and the names. It comes first,
    since Hierarchical Clustering labels its leaves with the first string column. That column
    and those `added` get their titles as roles.
    """
    rows = len(names[1])
    attributes, values = features or ([], np.empty((rows, 0)))
    class_vars = [variable for variable, _ in classes]
    columns = [(unlabelled(variable, "title"), column) for variable, column in metas]
    title = labelled(StringVariable(names[0]), title=True), np.array(names[1], object)
    for variable, column in (*added, title):
        taken = [*attributes, *class_vars, *(v for v, _ in columns)]
        columns.append((own_column(variable, taken), column))
    columns.insert(0, columns.pop())
    table = type(data).from_numpy(
        Domain(attributes, class_vars, [variable for variable, _ in columns]),
        values,
        np.array([column for _, column in classes], float).reshape(-1, rows).T.copy(),
        meta_array(columns, rows),
        weights,
        deepcopy(data.attributes),
    )
    table.name = data.name
    return table
