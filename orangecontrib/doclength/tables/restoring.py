"""A reopened table's columns learn again, from its record, to compute themselves on new texts."""

from Orange.data import Table, Variable

from ..core.scaling.normalization import Normalization
from .building import meta_columns, rebuilt, wanted_name
from .computed import EXTRA, ComputedColumn, Counting, Normalizing
from .model.labels import role_of
from .model.record import read_record


def restored(table: Table, length: Variable, normalization: Normalization | None) -> Table:
    features, counted = table.domain.attributes, read_record(length).counted
    # What Preprocess Text did is not recorded.
    if not counted or counted[0].preprocessed or any(v.compute_value for v in features):
        return table
    names, lengths = list(map(wanted_name, features)), table.get_column(length).astype(float)
    counting = Counting(counted[0].text, counted[0].options, names, lengths=lengths)
    length = length.copy(compute_value=ComputedColumn(counting, EXTRA))
    recipe: Counting | Normalizing = counting
    if normalization:
        recipe = Normalizing(counting.variables([v.name for v in features]), length, normalization)

    def meta(variable: Variable) -> Variable:
        if normalization and role_of(variable) == "divisor":
            return variable.copy(compute_value=ComputedColumn(recipe, EXTRA))
        return length if variable.name == length.name else variable

    variables = [v.copy(compute_value=ComputedColumn(recipe, i)) for i, v in enumerate(features)]
    metas = [(meta(variable), column) for variable, column in meta_columns(table)]
    return rebuilt(table, features=(variables, table.X), metas=metas)
