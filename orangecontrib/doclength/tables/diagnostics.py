"""The length diagnosis of a table."""

from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Table, Variable
from Orange.misc import DistMatrix

from ..core.diagnosis.diagnose import Diagnosis, diagnose_length
from ..core.diagnosis.geometry import centre_of, noise_curve
from ..core.errors import InputError
from ..core.progress import Progress, no_progress, stage
from .building import annotated, number_column, take_rows
from .frequencies import Frequencies


class TableDiagnosis(NamedTuple):
    diagnosis: Diagnosis
    rows: np.ndarray  # those diagnosed: all but the empty ones
    noise: tuple[np.ndarray, np.ndarray] | None
    table: Table


def diagnose_table(
    source: Frequencies,
    distances: DistMatrix | None = None,
    clusters: Variable | None = None,
    genres: Variable | None = None,
    progress: Progress = no_progress,
) -> TableDiagnosis:
    source.require_usable()
    rows = np.flatnonzero(source.lengths > 0)
    chosen = slice(None) if len(rows) == len(source.lengths) else rows
    values, lengths = source.values[chosen], source.lengths[chosen]
    try:
        counts = source.counts(stage(progress, 0, 0.1))[chosen]
    except InputError:
        counts = None  # principal components, say: they have no noise curve
    cluster_codes, genre_codes = (
        None if variable is None else source.table.get_column(variable)[rows]
        for variable in (clusters, genres)
    )
    diagnosis = diagnose_length(
        values,
        lengths,
        counts=counts,
        distances=None if distances is None else _between(distances, source.table, rows),
        clusters=cluster_codes,
        genres=genre_codes,
        progress=stage(progress, 0.1, 0.8),
    )
    noise = None
    # Without its annotations, a pivoted table does not tell its slope.
    scale = source.normalization
    if counts is not None and not (scale and scale.method == "pivoted" and not scale.pivot):
        centre = centre_of(values)
        noise = noise_curve(counts, lengths, scale, centre, stage(progress, 0.8, 1))

    figures = np.full((4, len(source.lengths)), np.nan)
    figures[:, rows] = [diagnosis.norms, diagnosis.centre_distances, *diagnosis.projection.points.T]
    names = "Vector norm", "Distance from centre", "Component 1", "Component 2"
    table = annotated(source.table, list(map(number_column, names, figures)))
    return TableDiagnosis(diagnosis, rows, noise, table)


def selection_tables(table: Table, selected: np.ndarray) -> tuple[Table, Table]:
    """The whole table with a Selected column, and the selected rows."""
    column = DiscreteVariable("Selected", ("No", "Yes")), selected.astype(float)
    return annotated(table, [column]), take_rows(table, selected)


def _between(distances: DistMatrix, data: Table, rows: np.ndarray) -> np.ndarray:
    """The distances between `rows`, matched by id when the matrix knows its rows."""
    items = distances.row_items
    if isinstance(items, Table):
        place = {id_: index for index, id_ in enumerate(items.ids.tolist())}
        rows = np.array([place.get(id_, -1) for id_ in data.ids[rows].tolist()], int)
        matches = distances.axis == 1 and (rows >= 0).all()
    else:
        matches = distances.shape == (len(data), len(data))
    if not matches:
        raise InputError(
            "The distances are not between these documents. Connect Distances to the same "
            "data, and let it compare rows."
        )
    matrix = np.asarray(distances)
    return matrix if np.array_equal(rows, np.arange(len(matrix))) else matrix[np.ix_(rows, rows)]
