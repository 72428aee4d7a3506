"""The length diagnosis of a table."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable
from Orange.misc import DistMatrix

from ..core.diagnosis.diagnose import MOST_TESTED, Diagnosis, Scale, diagnose_length
from ..core.diagnosis.effects import PERMUTATIONS
from ..core.diagnosis.geometry import centre_of, noise_curve
from ..core.diagnosis.verdict import Filtering
from ..core.errors import InputError
from ..core.phrases import counted
from ..core.progress import Progress, no_progress, stage
from .building import annotated, number_column
from .filtering import corpus_if_counts, decide
from .frequencies import Frequencies
from .methods import with_step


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
        scale=_scale(source),
        filtering=_filtering(source),
        distances=None if distances is None else _between(distances, source.table, rows),
        clusters=cluster_codes,
        genres=genre_codes,
        progress=stage(progress, 0.1, 0.8),
    )
    noise = None
    if counts is not None:
        centre = centre_of(values)
        noise = noise_curve(counts, lengths, source.normalization, centre, stage(progress, 0.8, 1))

    figures = np.full((4, len(source.lengths)), np.nan)
    figures[:, rows] = [diagnosis.norms, diagnosis.centre_distances, *diagnosis.projection.points.T]
    names = "Vector norm", "Distance from centre", "Component 1", "Component 2"
    table = annotated(source.table, list(map(number_column, names, figures)))
    sentence = _sentence(diagnosis, len(rows), distances is not None)
    return TableDiagnosis(diagnosis, rows, noise, with_step(table, sentence, after=source.table))


def _scale(source: Frequencies) -> Scale:
    if source.obstacle:
        return "other"
    if source.normalization is None:
        return "counts"
    # The pivoted method keeps some length on purpose; the values show how much.
    return "other" if source.normalization.method == "pivoted" else "normalized"


def _filtering(source: Frequencies) -> Filtering | None:
    """What the Filter has done with these documents, or would do with their threshold."""
    if source.cut:
        return "filtered"
    if source.threshold is None:
        return None
    corpus = corpus_if_counts(source) if source.threshold.helps is None else None
    filtering = decide(source, corpus, None, anyway=False)
    if not filtering.applied:
        return "futile"
    return "helps" if filtering.removed(source.lengths[source.lengths > 0]).any() else "needless"


def _sentence(diagnosis: Diagnosis, size: int, has_distances: bool) -> str:
    tested = counted(size, "document")
    if size > MOST_TESTED:
        tested = f"a random {MOST_TESTED:,} of the {tested}"
    return (
        f"We tested {tested} for an effect of length, on "
        f"{'the given' if has_distances else 'Euclidean'} distances, against {PERMUTATIONS} "
        f"permutations of the lengths. {diagnosis.verdict.figures}"
    )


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
