"""Tables that are fit for a spreadsheet."""

import numpy as np
from Orange.data import Domain, Table, Variable

from .building import meta_array, meta_columns
from .documents import declared_texts
from .model.history import read_history, with_history
from .model.record import length_columns, read_record

FORMULA_SIGNS = ("=", "+", "-", "@")


def without_texts(table: Table) -> Table:
    """`table`, of counts or results, without the texts that were counted.

    It is far smaller to save, and fits a spreadsheet: a name that would be read as a formula
    gets a space in front, which Orange drops on reading, and a category an apostrophe.
    A Corpus becomes a plain table.
    """
    counted = {how.text for v in length_columns(table) for how in read_record(v).counted}
    texts = [v for v in table.domain.metas if v.name in counted] or declared_texts(table)
    metas = [
        (_with_plain_values(v), _plain_cells(column) if v.is_string else column)
        for v, column in meta_columns(table, texts)
    ]
    metas = with_history(metas, read_history(table))
    classes = list(map(_with_plain_values, table.domain.class_vars))
    domain = Domain(table.domain.attributes, classes, [variable for variable, _ in metas])
    cells, weights = meta_array(metas, len(table)), table.W if table.has_weights() else None
    plain = Table.from_numpy(domain, table.X, table.Y, cells, weights, table.attributes, table.ids)
    plain.name = table.name
    return plain


def _plain(text: object) -> object:
    return f" {text}" if isinstance(text, str) and text.startswith(FORMULA_SIGNS) else text


def _plain_cells(column: np.ndarray) -> np.ndarray:
    return np.array(list(map(_plain, column)), object)


def _with_plain_values(variable: Variable) -> Variable:
    # The header lists a category's values without their spaces, so these need an apostrophe.
    named = variable.values if variable.is_discrete else ()
    values = tuple(f"'{value}" if value.startswith("=") else _plain(value) for value in named)
    return variable.copy(values=values) if values and values != variable.values else variable
