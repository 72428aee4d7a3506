"""Whether length shapes a table: one score, a permutation test and a verdict."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..labels import group_codes
from ..matrices import (
    as_matrix,
    checked_lengths,
    row_norms,
    survey,
)
from ..progress import Progress, no_progress
from ..scaling.recovery import growth_with_length
from ..threshold.verdict import Verdict
from . import geometry
from .effects import (
    SIGNIFICANCE,
    Effect,
    are_uneven,
    cluster_effect,
    draw_shuffles,
    measure_effects,
    neighbours_drift_apart,
    noise_excess,
)

MOST_TESTED = 1500

_FEWEST_DOCUMENTS = 5
_FEW_DOCUMENTS = 20
_BEYOND_DOUBT = 0.5
_SMALLEST_NOISE = 0.05
# Norms that grow as at least this power of length show that length is still there.
_UNNORMALIZED_POWER = 0.15


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`verdict.kind` is "normalize", "filter", "genre" or "none"."""

    verdict: Verdict
    score: float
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
    distances: Any = None,
    clusters: Any = None,
    genres: Any = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Diagnosis:
    """Test whether length shapes a matrix, raw or normalized (then give `lengths`).

    With a square matrix of `distances`, the score is about those. `clusters` are tested
    for differences in length. With `genres`, an effect must also hold within them.
    Give the `counts` behind Hellinger values or residuals, to size their noise.
    """
    values = as_matrix(matrix)
    lengths = _checked(values, lengths)
    random = np.random.default_rng(seed)
    size = len(lengths)
    sample = np.sort(random.choice(size, min(size, MOST_TESTED), replace=False))
    products = geometry.products_of_rows(values[sample])
    progress(0.2)
    projection = geometry.project(values, sample, products)
    progress(0.4)
    if distances is not None:
        products = geometry.products_of_distances(_sampled(distances, size, sample))
    norms = row_norms(values)

    tested = lengths[sample]
    shuffles = draw_shuffles(np.zeros(len(sample)), random)
    unnormalized = neighbours_drift_apart(products, tested) or (
        distances is None and growth_with_length(norms, lengths) > _UNNORMALIZED_POWER
    )
    position, scatter = measure_effects(products, tested, unnormalized, shuffles)
    progress(0.7)
    noise = noise_excess(values if counts is None else as_matrix(counts), lengths)
    if noise < _SMALLEST_NOISE:
        # Short documents may stand apart by period or genre; that is not their length.
        scatter = scatter._replace(score=min(scatter.score, noise))
    kind, effect = _read(position, scatter, unnormalized)
    if kind == "filter" and not are_uneven(lengths):
        kind = "even"
    if kind == "filter" and genres is not None:
        strata = group_codes(genres, size)[1][sample]
        # Groups of one or two leave nothing to shuffle.
        if 3 * len(np.unique(strata)) <= len(strata):
            within = measure_effects(products, tested, False, draw_shuffles(strata, random))[1]
            kind, effect = (kind if within.matters else "genre"), within
    progress(0.9)
    by_cluster = None
    if clusters is not None:
        by_cluster = cluster_effect(group_codes(clusters, size)[1][sample], tested, random)
    return Diagnosis(
        _verdict(kind, effect, by_cluster, size),
        *effect,
        by_cluster,
        norms,
        _correlation(norms, lengths),
        geometry.distances_from(values, geometry.centre_of(values)),
        projection,
    )


def _checked(values: Any, lengths: Any) -> np.ndarray:
    if lengths is None:
        lengths = checked_lengths(values, None, whole=True)
    lengths = np.asarray(lengths, float)
    if survey(values).missing:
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


def _read(position: Effect, scatter: Effect, unnormalized: bool) -> tuple[str, Effect]:
    if unnormalized and position.score >= _BEYOND_DOUBT:
        return "normalize", position
    if scatter.matters and not (position.matters and position.score > scatter.score):
        return "filter", scatter
    if position.matters:
        return "normalize" if unnormalized else "genre", position
    return "none", min(position, scatter, key=lambda e: (e.p_value, -e.score))


_WORDING = {
    "normalize": (
        "Length dominates: normalize.",
        "Documents group by how long they are. Use Length Normalizer, with probability or cosine.",
    ),
    "filter": (
        "Short documents are outliers: filter.",
        "They stray farther from the centre than long ones. Use Sample-Size "
        "Threshold and Short Document Filter.",
    ),
    "genre": (
        "Length goes with the kind of text.",
        "Short and long documents differ, but they may be different genres, which "
        "neither normalizing nor filtering would change. Compare them by reading.",
    ),
    "even": (
        "No sign of a length effect that needs a remedy.",
        "The shorter documents are a little noisier, but the lengths are too even for "
        "filtering to help.",
    ),
    "none": ("No sign of a length effect.", ""),
}


def _verdict(kind: str, effect: Effect, clusters: Effect | None, size: int) -> Verdict:
    headline, advice = _WORDING[kind]
    remark = ""
    if effect.p_value > SIGNIFICANCE and kind == "none":
        remark = ", which chance could give"
    elif kind == "none":
        remark = ", too little to matter"
    sentences = [
        f"Length effect: {effect.score:.0%} of the variation (p = {effect.p_value:.3f}){remark}.",
        advice,
    ]
    if kind == "none" and size < _FEW_DOCUMENTS:
        sentences.append(f"With only {size} documents, a weak effect would not show.")
    if clusters is not None:
        sentences.append(
            f"The clusters {'differ' if clusters.matters else 'show no clear difference'}"
            f" in length ({clusters.score:.0%} of its variance, p = {clusters.p_value:.3f})."
        )
    kind = "none" if kind == "even" else kind
    return Verdict(kind, headline, " ".join(filter(None, sentences)))  # type: ignore[arg-type]
