"""What becomes of each column when rows are joined."""

import numpy as np
from Orange.data import ContinuousVariable, StringVariable, Table, Variable

from ..core.matrices import add_rows
from ..core.progress import Progress
from ..core.text.joining import SEPARATOR, agreed, join_strings, linked_sources
from .building import Column, meta_columns, number_column
from .computed import count_behind
from .documents import (
    Names,
    choose_text_column,
    declared_texts,
    plain_texts,
    read_texts,
    read_whole_texts,
)
from .frequencies import Frequencies
from .grouping import source_variable
from .model.labels import role_of
from .model.scales import on_scale
from .new_rows import as_text, new_documents

# These describe the parts, even where the parts agree. So do all our columns of numbers.
_STALE_ROLES = ("excerpt", "document", "parts", "too short")


def running_texts(data: Table) -> list[Variable]:
    """The columns to join in a table of texts, the main one first."""
    return list(dict.fromkeys([choose_text_column(data), *declared_texts(data)]))


def joined_table(
    source: Frequencies | Table, into: np.ndarray, names: list[str], progress: Progress
) -> Table:
    """Row `i` goes into row `into[i]`. A document that stays alone keeps its id."""
    features, lengths, moved = None, [], []
    if isinstance(source, Frequencies):
        data, length = source.table, source.length
        counted, plain = {how.text for how in source.record.counted}, plain_texts(data)
        texts = [v for v in data.domain.metas if v.name in counted or v in plain]
        features = _count_variables(source), add_rows(source.counts(progress), into)
        lengths = [(length, add_rows(source.lengths, into))]
    else:
        data, texts = source, running_texts(source)
        moved = [(v, data.get_column(v)) for v in data.domain.attributes]
    progress(0.5)
    metas = [
        _joined_column(data, variable, values, into, texts)
        for variable, values in (*meta_columns(data), *moved)
        if not _is_stale(variable)
    ]
    parts = np.bincount(into)
    progress(0.7)
    table = new_documents(
        data,
        names=("Document", names),
        metas=[*filter(None, metas), *lengths],
        added=[
            (
                StringVariable("Parts"),
                np.array(join_strings(Names(data).every(), into, "; "), object),
            ),
            number_column("Number of parts", parts.astype(float), 0),
        ],
        classes=[
            (variable, agreed(data.get_column(variable), into, np.nan))
            for variable in data.domain.class_vars
            if variable not in texts
        ],
        features=features,
        weights=add_rows(data.W, into) / parts if data.has_weights() else None,
    )
    alone = parts[into] == 1
    with table.unlocked_reference():
        table.ids = table.ids.copy()
        table.ids[into[alone]] = data.ids[alone]
    if isinstance(source, Frequencies) and not alone.all():
        return source.recording(table, threshold=None, cut=None)
    return table


def _count_variables(source: Frequencies) -> list[Variable]:
    if source.normalization is None:
        return source.variables
    return [
        on_scale(ContinuousVariable(v.name, 0), None, 0)
        if count_behind(v) is v
        else count_behind(v)
        for v in source.variables
    ]


def _is_stale(variable: Variable) -> bool:
    role = role_of(variable)
    return role in _STALE_ROLES or (role is not None and variable.is_continuous)


def _joined_column(
    data: Table, variable: Variable, values: np.ndarray, into: np.ndarray, texts: list[Variable]
) -> Column | None:
    """None where no joined document has a value."""
    if variable in texts:
        return as_text(variable, join_strings(read_whole_texts(data, variable), into, SEPARATOR))
    if variable.is_string:
        shared = agreed(np.array(read_texts(data, variable), object), into, "")
        return (variable, shared) if shared.any() else None
    values = values.astype(float)
    if variable is source_variable(data):
        sources = linked_sources(np.nan_to_num(values, nan=-1).astype(np.intp), into)
        return variable, np.where(sources < 0, np.nan, sources)
    shared = agreed(values, into, np.nan)
    return None if np.isnan(shared).all() else (variable, shared)
