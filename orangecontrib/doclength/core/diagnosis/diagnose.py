"""Whether length shapes a table: one score, a permutation test and a verdict."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from ..errors import InputError, require_choice
from ..labels import group_codes
from ..matrices import (
    Matrix,
    Survey,
    as_matrix,
    checked_lengths,
    each_row,
    each_value,
    most_frequent,
    row_norms,
    row_sums,
    survey,
)
from ..progress import Progress, no_progress
from ..threshold.rule import DEFAULT_VARIABLES, estimate_threshold
from ..threshold.verdict import judge
from . import effects, geometry
from .effects import Effect, draw_shuffles
from .verdict import Evidence, Filtering, LengthVerdict, conclude

Scale = Literal["counts", "normalized", "other"]

MOST_TESTED = 1500

_FEWEST_DOCUMENTS = 5
# Length is still in the values if their norms, or the distances between neighbours, grow
# as at least these powers of it. Nothing that it causes grows much faster than itself.
_POWER_OF_NORMS = 0.15
_POWER_OF_DISTANCES = 0.3
_HIGHEST_POWER = 2.0
# Lengths whose deviation is a smaller share of their mean are as good as equal.
_EQUAL_LENGTHS = 0.1


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`verdict.kind` is "normalize", "filter", "genre" or "none"."""

    verdict: LengthVerdict
    score: float  # the share of the variation that the verdict rests on
    p_value: float
    clusters: Effect | None
    norms: np.ndarray
    norm_correlation: float | None  # with length; None where either is constant
    centre_distances: np.ndarray
    projection: geometry.Projection


def diagnose_length(
    matrix: Any,
    lengths: Any = None,
    *,
    counts: Any = None,
    scale: Scale | None = None,
    filtering: Filtering | None = None,
    distances: Any = None,
    clusters: Any = None,
    genres: Any = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Diagnosis:
    """Test whether length shapes a matrix.

    matrix: a row for each document, dense or sparse; counts, or anything made from them.
    lengths: the row sums unless given; give them if the values are not complete counts.
    counts: the counts behind a normalized matrix, to size its noise and find its threshold.
        Without them, rows that are not negative are taken to be in proportion to the counts.
    scale: "counts", "normalized", or "other" for values that may hold some length, such as
        principal components or tf-idf. By default whole numbers are taken for counts, and
        other values are examined for length.
    filtering: what a threshold does for these documents, if known: "helps", "futile",
        "needless", or "filtered" once it was applied. By default, as `judge` finds.
    distances: a square matrix, to be tested in place of the Euclidean distances.
    clusters: a label for each document; the clusters are tested for differences in length.
    genres: a label for each document; short ones must stray within their genre too.
    seed: fixes the permutations, and the sample of a large table.
    progress: called with the share of the work done.
    """
    require_choice("scale", scale or "counts", get_args(Scale))
    require_choice("filtering", filtering or "helps", get_args(Filtering))
    values = as_matrix(matrix)
    found = survey(values)
    lengths = _checked(values, found, lengths)
    if counts is not None:
        counts = as_matrix(counts)
        checked_lengths(counts, lengths, whole=True)
    elif not found.negative and scale != "other":
        counts = _counts_behind(values, lengths, found.whole)
        scale = scale or ("counts" if counts is values else None)

    random = np.random.default_rng(seed)
    total = len(lengths)
    sample = np.sort(random.choice(total, min(total, MOST_TESTED), replace=False))
    products = geometry.products_of_rows(values[sample])
    progress(0.2)
    projection = geometry.project(values, sample, products)
    progress(0.4)
    norms = row_norms(values)
    if distances is not None:
        # A distance may normalize by itself, as the cosine does.
        scale, products = None, geometry.products_of_distances(_sampled(distances, total, sample))

    tested = lengths[sample]
    shuffles = draw_shuffles(np.zeros(len(sample)), random)
    size = _size(scale, norms[sample] if distances is None else None, products, tested, shuffles)
    position, scatter = effects.measure_effects(products, tested, size is not None, shuffles)
    progress(0.7)
    within_genres = by_cluster = None
    if genres is not None and scatter.matters:
        within_genres = _scatter_within(
            group_codes(genres, total)[1][sample], products, tested, random
        )
    if clusters is not None:
        by_cluster = effects.cluster_effect(group_codes(clusters, total)[1][sample], tested, random)
    progress(0.9)
    verdict = conclude(
        Evidence(
            documents=total,
            position=position,
            scatter=scatter,
            size=size,
            lengths_differ=lengths.std() >= _EQUAL_LENGTHS * lengths.mean(),
            known_counts=scale == "counts",
            noise=None if counts is None else effects.noise_excess(counts, lengths),
            filtering=filtering or _filtering(counts, lengths),
            within_genres=within_genres,
            clusters=by_cluster,
        )
    )
    return Diagnosis(
        verdict=verdict,
        score=verdict.effect.score,
        p_value=verdict.effect.p_value,
        clusters=by_cluster,
        norms=norms,
        norm_correlation=_correlation(norms, lengths),
        centre_distances=geometry.distances_from(values, geometry.centre_of(values)),
        projection=projection,
    )


def _checked(values: Matrix, found: Survey, lengths: Any) -> np.ndarray:
    if lengths is None:
        lengths = checked_lengths(values, None, whole=True)
    lengths = np.asarray(lengths, float)
    if found.missing:
        raise InputError("The table has missing values. Remove those rows first.")
    if lengths.shape != values.shape[:1] or not (lengths > 0).all():
        raise InputError("Give a length above zero for each document; drop empty ones.")
    if len(lengths) < _FEWEST_DOCUMENTS:
        raise InputError(
            f"The test needs at least {_FEWEST_DOCUMENTS} documents that are not empty."
        )
    return lengths


def _sampled(distances: Any, size: int, sample: np.ndarray) -> np.ndarray:
    distances = np.asarray(distances, float)
    if distances.shape != (size, size):
        raise InputError("The distances must be between the rows of this same table.")
    distances = distances[np.ix_(sample, sample)]
    if not np.isfinite(distances).all():
        raise InputError("Some distances are missing. Remove empty documents first.")
    return distances


def _correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    if any(np.ptp(values) <= 1e-4 * values.max() for values in (x, y)):
        return None
    return float(np.corrcoef(x, y)[0, 1])


def _counts_behind(values: Matrix, lengths: np.ndarray, are_whole: bool) -> Matrix:
    """Exact for counts and proportions, and for other rates if no column was dropped."""
    sums = row_sums(values)
    if are_whole and (sums <= lengths).all():
        return values
    scaled = each_row(values, np.multiply, lengths)
    counts = each_value(scaled, np.rint)
    if (sums <= 1 + 1e-6).all() and abs(scaled - counts).max() < 0.01:
        return counts
    scaled = each_row(values, np.multiply, (lengths + 1e-6) / np.where(sums > 0, sums, 1))
    return each_value(scaled, np.floor)


def _size(
    scale: Scale | None,
    norms: np.ndarray | None,
    products: np.ndarray,
    lengths: np.ndarray,
    shuffles: np.ndarray,
) -> Effect | None:
    """How closely the size of the rows follows length; None once length is taken out."""
    if scale == "normalized":
        return None
    if norms is not None:
        effect, power = effects.size_effect(norms, lengths, shuffles)
        if scale == "counts" or _POWER_OF_NORMS < power < _HIGHEST_POWER:
            return effect
    # This sign of raw counts survives PCA, and shows in a matrix of distances.
    effect, power = effects.size_effect(geometry.nearest_distances(products), lengths, shuffles)
    return effect if _POWER_OF_DISTANCES < power < _HIGHEST_POWER else None


def _scatter_within(
    strata: np.ndarray, products: np.ndarray, lengths: np.ndarray, random: np.random.Generator
) -> Effect | None:
    if 3 * len(np.unique(strata)) > len(strata):
        return None  # groups of one or two leave nothing to shuffle
    return effects.measure_effects(products, lengths, False, draw_shuffles(strata, random))[1]


def _filtering(counts: Matrix | None, lengths: np.ndarray) -> Filtering:
    """What the default threshold does; without counts, only the lengths can tell."""
    if counts is None or not len(columns := most_frequent(counts)[:DEFAULT_VARIABLES]):
        return "helps" if effects.are_uneven(lengths) else "futile"
    kind = judge(estimate_threshold(counts[:, columns], lengths)).kind
    return "futile" if kind == "futile" else "needless" if kind == "none" else "helps"
