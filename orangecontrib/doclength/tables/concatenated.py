"""Count tables that Concatenate has joined: doubled columns, and gaps where one lacked some."""

from dataclasses import replace

import numpy as np
from Orange.data import Table, Variable

from ..core.counting.counts import count_with, recount
from ..core.errors import InputError
from ..core.matrices import dense
from ..core.progress import Progress
from .building import meta_columns, rebuilt, wanted_name
from .computed import Counting, counting_behind, feature_name
from .documents import Names
from .model.history import read_history, with_history
from .model.record import is_length, length_columns, read_record, recording
from .model.scales import is_recorded, read_scale

_COUNT_ONCE = "Concatenate the texts first, and count them together."


def require_one_way(data: Table) -> None:
    records = [read_record(variable) for variable in length_columns(data)]
    ways = {(c.options, c.preprocessed) for record in records for c in record.counted}
    units = sorted({options.unit_name for options, _ in ways} | {r.unit for r in records})
    if len(ways) > 1 or len(units) > 1:
        how = " and ".join(units) if len(units) > 1 else f"{units[0]} with different options"
        raise InputError(f"The table joins counts of {how}. {_COUNT_ONCE}")


def needs_mending(data: Table, has_gaps: bool) -> bool:
    lengths = length_columns(data)
    if len(lengths) > 1 or (has_gaps and lengths and _has_grown(data)):
        return True
    if not any(read_record(length).counted for length in lengths):
        return False  # a spreadsheet may number its homographs
    numbered = [v for v in data.domain.attributes if v.name.endswith(")") and is_recorded(v)]
    return len(set(map(wanted_name, numbered))) < len(numbered)


def _has_grown(data: Table) -> bool:
    """Whether rows have come in from another table since its last step."""
    steps = read_history(data)
    if not steps or len(data) == steps[-1].rows_out:
        return False
    return len(data) > steps[-1].rows_out or len(steps) > steps[-1].order + 1


def require_counted_alike(data: Table, lengths: np.ndarray, progress: Progress) -> None:
    """Concatenate's Primary Data keeps one table's record, whatever the other's was."""
    recipe = counting_behind(data.domain.attributes[0]) if _has_grown(data) else None
    if recipe is None or recipe.preprocessed or (texts := recipe.texts(data)) is None:
        return
    found = count_with(texts, recipe.options, progress).lengths
    if len(rows := np.flatnonzero((found != lengths) & (found > 0))):
        raise InputError(
            f"The text of {Names(data).listed(rows)} does not give its counts, so the table may "
            f"join counts made with different options. {_COUNT_ONCE}"
        )


def mended(data: Table) -> Table:
    """One column for each n-gram or word, and one for the lengths, with no gaps."""
    features = list(filter(is_recorded, data.domain.attributes))
    if not features or any(read_scale([variable]) for variable in features):
        raise InputError(
            "The table joins tables that were normalized apart. Concatenate the counts first, "
            "and normalize them together."
        )
    length, *others = length_columns(data)
    record = read_record(length)
    lengths = _merged(data, [length, *others])
    doubles: dict[str, list[Variable]] = {}
    for variable in features:
        doubles.setdefault(feature_name(variable), []).append(variable)
    data = data.to_dense()
    counts = np.column_stack([_merged(data, variables) for variables in doubles.values()])
    # A document whose counts make up its whole length has none of the other columns.
    complete = np.nansum(counts, axis=1) == lengths
    counts[complete] = np.nan_to_num(counts[complete])
    if len(rows := np.flatnonzero(np.isnan(counts).any(1))):
        counts[rows] = _recounted(data[rows], length, list(doubles), lengths[rows])

    metas = [(v, c) for v, c in meta_columns(data) if not is_length(v)]
    taken = {v.name for v in (*data.domain.class_vars, *(v for v, _ in metas))}

    def plain(variable: Variable, name: str) -> Variable:
        return variable.copy(compute_value=None, name=variable.name if name in taken else name)

    length = recording(plain(length, wanted_name(length)), replace(record, threshold=None))
    metas.append((length, lengths))
    metas += [(v, data.get_column(v)) for v in data.domain.attributes if not is_recorded(v)]
    variables = [plain(variables[0], name) for name, variables in doubles.items()]
    return rebuilt(
        data, features=(variables, counts), metas=with_history(metas, read_history(data))
    )


def _merged(data: Table, variables: list[Variable]) -> np.ndarray:
    columns = np.array([data.get_column(variable) for variable in variables], float)
    low, high = np.fmin.reduce(columns), np.fmax.reduce(columns)
    if (low < high).any():
        raise InputError(
            f"“{variables[0].name}” and “{variables[1].name}” count the same thing, and differ. "
            "Keep one set of counts, with its lengths, in Select Columns."
        )
    return high


def _recounted(data: Table, length: Variable, names: list[str], lengths: np.ndarray) -> np.ndarray:
    for how in read_record(length).counted:
        texts = None if how.preprocessed else Counting(how.text, how.options, names).texts(data)
        if texts is not None:
            counts, found = recount(how.options, names, texts)
            if np.array_equal(found, lengths):
                return dense(counts)
    lacking = Names(data).listed(range(len(data)))
    raise InputError(
        f"The tables kept different columns, and the text of {lacking} "
        f"is not here to count the missing ones. {_COUNT_ONCE}"
    )
