"""Excerpts as the rows of a table."""

from copy import deepcopy

import numpy as np
from Orange.data import DiscreteVariable, Domain, StringVariable, Table, Variable
from Orange.data.util import get_unique_names_duplicates

from ..core.text.excerpts import Excerpts
from .building import (
    annotated,
    meta_array,
    meta_columns,
    number_column,
    rebuilt,
)
from .counting import descriptive_columns
from .documents import Names
from .model.labels import labelled, role_of, unlabelled


def excerpts_table(data: Table, text: Variable, excerpts: Excerpts) -> Table:
    """Each excerpt has its source's class and metas, and an id of its own."""
    rows = np.array(excerpts.sources)
    # A Corpus takes its text and its titles from these two attributes.
    columns = [
        (unlabelled(variable, "title", "include"), column[rows])
        for variable, column in descriptive_columns(data)
        if variable != text
    ]
    own_text = labelled(StringVariable(text.name), include=True)
    columns.append((own_text, np.array(excerpts.texts, object)))
    variables, metas = [variable for variable, _ in columns], meta_array(columns, len(rows))
    classes = [variable for variable in data.domain.class_vars if variable != text]
    targets = np.array([data.get_column(v)[rows] for v in classes]).reshape(-1, len(rows))
    table = Table.from_numpy(
        Domain([], classes, variables), np.empty((len(rows), 0)), targets.T.copy(), metas
    )

    sources, codes = np.unique(rows, return_inverse=True)
    names = Names(data)
    titles = get_unique_names_duplicates([names[row] for row in sources])
    own_names = [
        f"{titles[code]} {number}" for code, number in zip(codes, excerpts.numbers, strict=True)
    ]
    table = annotated(
        table,
        [
            (labelled(StringVariable("Excerpt"), title=True), np.array(own_names, object)),
            (DiscreteVariable("Source", titles), codes.astype(float)),
            number_column("Position", np.array(excerpts.positions, float), 0),
            number_column("Size", np.array(excerpts.sizes, float), 0),
        ],
    )
    # Hierarchical Clustering labels its leaves with the first string column.
    metas_in_order = sorted(meta_columns(table), key=lambda c: role_of(c[0]) != "excerpt")
    table = rebuilt(table, metas=metas_in_order)
    weights = data.W[rows] if data.has_weights() else None
    result = type(data).from_numpy(
        table.domain, table.X, table.Y, table.metas, weights, deepcopy(data.attributes)
    )
    result.name = data.name
    return result
