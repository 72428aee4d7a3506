"""Whether length shapes a table: one score, a permutation test and a verdict."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import geometry
from .errors import InputError
from .groups import group_codes
from .matrices import (
    Matrix,
    as_matrix,
    checked_lengths,
    divide_rows,
    row_norms,
    row_sums,
    survey,
)
from .progress import Progress, no_progress
from .verdict import Verdict

PERMUTATIONS = 999
MOST_TESTED = 1500

_FEWEST_DOCUMENTS = 5
_FEW_DOCUMENTS = 20
_SIGNIFICANCE = 0.05
_SMALLEST_THAT_MATTERS = 0.1
_BEYOND_DOUBT = 0.5
_SMALLEST_NOISE = 0.05
_UNEVEN_LENGTHS = 2.0
# Norms that grow as at least this power of length show that length is still there.
_UNNORMALIZED_POWER = 0.15


class Effect(NamedTuple):
    score: float  # a share of the variation
    p_value: float

    @property
    def matters(self) -> bool:
        return self.p_value <= _SIGNIFICANCE and self.score >= _SMALLEST_THAT_MATTERS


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
    shuffles = _shuffles(np.zeros(len(sample)), random)
    unnormalized = _grows_with_length(norms, lengths)
    position, scatter = _effects(products, tested, unnormalized, shuffles)
    progress(0.7)
    noise = _noise_excess(values if counts is None else as_matrix(counts), lengths)
    if noise < _SMALLEST_NOISE:
        # Short documents may stand apart by period or genre; that is not their length.
        scatter = scatter._replace(score=min(scatter.score, noise))
    kind, effect = _read(position, scatter, unnormalized)
    if kind == "filter" and not _are_uneven(lengths):
        kind = "even"
    if kind == "filter" and genres is not None:
        strata = group_codes(genres, size)[1][sample]
        # Groups of one or two leave nothing to shuffle.
        if 3 * len(np.unique(strata)) <= len(strata):
            within = _effects(products, tested, False, _shuffles(strata, random))[1]
            kind, effect = (kind if within.matters else "genre"), within
    progress(0.9)
    by_cluster = None
    if clusters is not None:
        by_cluster = _cluster_effect(group_codes(clusters, size)[1][sample], tested, random)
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


def _grows_with_length(norms: np.ndarray, lengths: np.ndarray) -> bool:
    x, y = np.log(lengths[norms > 0]), np.log(norms[norms > 0])
    if not len(x) or not np.ptp(x):
        return False
    x = x - x.mean()
    return bool(x @ y / (x @ x) > _UNNORMALIZED_POWER)


def _longer_half(lengths: np.ndarray) -> np.ndarray:
    return np.argsort(lengths)[len(lengths) // 2 :]


def _are_uneven(lengths: np.ndarray) -> bool:
    inverse = 1 / lengths
    longer = inverse[_longer_half(lengths)].mean()
    return bool(2 * inverse.mean() - longer >= _UNEVEN_LENGTHS * longer)


def _noise_excess(counts: Matrix, lengths: np.ndarray) -> float:
    """The share of variation that noise adds by documents not all being long ones."""
    found = survey(counts)
    if found.negative:
        return 1.0
    proportions = divide_rows(counts, lengths if found.whole else row_sums(counts))
    centre = geometry.centre_of(proportions)
    variation = (geometry.distances_from(proportions, centre) ** 2).mean()
    excess = (1 / lengths).mean() - (1 / lengths[_longer_half(lengths)]).mean()
    return float(centre @ (1 - centre) * excess / variation) if variation else 0.0


def _shuffles(strata: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Orders that keep each document in its stratum; the first changes nothing."""
    by_stratum = np.argsort(strata, kind="stable")
    noise = random.random((PERMUTATIONS + 1, len(strata)))
    orders = np.empty(noise.shape, np.intp)
    orders[:, by_stratum] = np.argsort(strata + noise, axis=1)
    orders[0] = np.arange(len(strata))
    return orders


def _p_value(statistics: np.ndarray) -> float:
    return float((statistics >= statistics[0] - 1e-9 * abs(statistics[0])).mean())


def _effects(
    products: np.ndarray, lengths: np.ndarray, unnormalized: bool, shuffles: np.ndarray
) -> tuple[Effect, Effect]:
    """Length moving documents one way (position), and short ones straying (scatter)."""
    total, size = np.trace(products), len(lengths)
    if total <= 0 or not np.ptp(lengths):
        return Effect(0.0, 1.0), Effect(0.0, 1.0)
    predictor = lengths if unnormalized else np.log(lengths)
    predictor = predictor - predictor.mean()
    shuffled = (predictor / np.linalg.norm(predictor))[shuffles]
    explained = ((shuffled @ products) * shuffled).sum(1) / total
    adjusted = (explained[0] * (size - 1) - 1) / (size - 2)

    squares = np.diag(products)
    excess = 1 - squares[_longer_half(lengths)].mean() / squares.mean()
    pairs = (adjusted, explained), (excess, (1 / lengths)[shuffles] @ squares)
    # Doubled, since the verdict takes whichever of the two is stronger.
    position, scatter = (
        Effect(float(np.clip(score, 0, 1)), min(1.0, 2 * _p_value(statistics)))
        for score, statistics in pairs
    )
    return position, scatter


def _read(position: Effect, scatter: Effect, unnormalized: bool) -> tuple[str, Effect]:
    if unnormalized and position.score >= _BEYOND_DOUBT:
        return "normalize", position
    if scatter.matters and not (position.matters and position.score > scatter.score):
        return "filter", scatter
    if position.matters:
        return "normalize" if unnormalized else "genre", position
    return "none", min(position, scatter, key=lambda e: (e.p_value, -e.score))


def _cluster_effect(
    codes: np.ndarray, lengths: np.ndarray, random: np.random.Generator
) -> Effect | None:
    """The share of the variance in log length that lies between clusters."""
    known = codes >= 0
    _, codes, sizes = np.unique(codes[known], return_inverse=True, return_counts=True)
    logs = np.log(lengths[known])
    if not 1 < len(sizes) < len(codes) or not np.ptp(logs):
        return None
    logs -= logs.mean()
    sums = [np.bincount(codes, logs[order]) for order in _shuffles(0 * codes, random)]
    between = (np.array(sums) ** 2 / sizes).sum(1) / (logs @ logs)
    return Effect(float(between[0]), _p_value(between))


_WORDING = {
    "normalize": (
        "Length dominates: normalize.",
        "Documents group by how long they are. Use Length Normalizer, with probability or cosine.",
    ),
    "filter": (
        "Short documents are outliers: filter.",
        "They stray much farther from the centre than long ones. Use Sample-Size "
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
    if effect.p_value > _SIGNIFICANCE and kind == "none":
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
    return Verdict(kind, headline, " ".join(filter(None, sentences)))
