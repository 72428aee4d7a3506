"""Tables that are fit for a spreadsheet."""

import numpy as np
from Orange.data import Domain, Table, Variable

from .building import meta_array, meta_columns
from .documents import declared_texts
from .model.history import read_history, with_history
from .model.record import length_columns, read_record

# Save Data writes the first two to .xlsx as formulas; a spreadsheet reads the rest so from text.
_SAVED_AS_FORMULA = ("=", "{=")
FORMULA_SIGNS = (*_SAVED_AS_FORMULA, "+", "-", "@")


def without_texts(table: Table) -> Table:
    """`table`, of counts or results, without the texts that were counted.

    It is far smaller to save, and fits a spreadsheet: a name that would be read as a formula
    gets a space in front, which Orange drops on reading; a heading keeps its space, and a
    category gets an apostrophe. A Corpus becomes a plain table.
    """
    counted = {how.text for v in length_columns(table) for how in read_record(v).counted}
    texts = [v for v in table.domain.metas if v.name in counted] or declared_texts(table)
    metas = [
        (_plain_variable(v), _plain_cells(column) if v.is_string else column)
        for v, column in meta_columns(table, texts)
    ]
    metas = with_history(metas, read_history(table))
    classes = list(map(_plain_variable, table.domain.class_vars))
    features = list(map(_plain_variable, table.domain.attributes))
    domain = Domain(features, classes, [variable for variable, _ in metas])
    cells, weights = meta_array(metas, len(table)), table.W if table.has_weights() else None
    plain = Table.from_numpy(domain, table.X, table.Y, cells, weights, table.attributes, table.ids)
    plain.name = table.name
    return plain


def _plain(text: object) -> object:
    return f" {text}" if isinstance(text, str) and text.startswith(FORMULA_SIGNS) else text


def _plain_cells(column: np.ndarray) -> np.ndarray:
    return np.array(list(map(_plain, column)), object)


def _plain_variable(variable: Variable) -> Variable:
    if variable.name.startswith(_SAVED_AS_FORMULA):
        variable = variable.copy(name=f" {variable.name}")
    # The header lists a category's values without their spaces, so these need an apostrophe.
    named = variable.values if variable.is_discrete else ()
    values = tuple(f"'{v}" if v.startswith(_SAVED_AS_FORMULA) else _plain(v) for v in named)
    return variable.copy(values=values) if values and values != variable.values else variable
