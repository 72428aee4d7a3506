"""What the measured effects of length come to, in plain words."""

from typing import Literal, NamedTuple

from .effects import SIGNIFICANCE, SMALLEST_THAT_MATTERS, Effect

Remedy = Literal["normalize", "filter", "genre", "none"]
Finding = Literal[
    "dominant", "shaping", "growing", "raw", "outliers", "futile", "needless", "filtered",
    "apart", "within genres", "clusters", "not noise", "unclear", "nothing",
]  # fmt: skip
# What a threshold does for the documents.
Filtering = Literal["helps", "futile", "needless", "filtered"]

_DOMINANT = 0.5
_SMALLEST_NOISE = 0.05
_FEW_DOCUMENTS = 20


class Evidence(NamedTuple):
    documents: int
    position: Effect  # length moves documents one way
    scatter: Effect  # short documents stray
    size: Effect | None  # values grow with length; None if they are normalized
    lengths_differ: bool
    known_counts: bool
    noise: float | None  # the least share that shortness adds; None without counts
    filtering: Filtering
    within_genres: Effect | None  # the scatter, with lengths shuffled within each genre
    clusters: Effect | None


class LengthVerdict(NamedTuple):
    """`kind` is the remedy, and `finding` the reason; `effect` is what `figures` quote."""

    kind: Remedy
    headline: str
    advice: str
    figures: str
    finding: Finding
    effect: Effect


_NORMALIZE = "Turn the counts into proportions before you compare the documents."
_READ = "Read short and long ones side by side: they may be different kinds of text."
_NOISIER = "Shorter documents are noisier, but"
_WORDING: dict[Finding, tuple[Remedy, str, str]] = {
    "dominant": ("normalize", "Length dominates: normalize.", _NORMALIZE),
    "shaping": ("normalize", "Length shapes the table: normalize.", _NORMALIZE),
    "growing": ("normalize", "Longer documents have larger values: normalize.", _NORMALIZE),
    "raw": ("normalize", "These are raw counts of unequal documents: normalize.", _NORMALIZE),
    "outliers": (
        "filter",
        "Short documents are outliers: filter.",
        "Set aside those under the threshold before you compare the rest.",
    ),
    "futile": (
        "none",
        f"{_NOISIER} filtering will not help.",
        "Keep them all, and trust the places of the shortest least.",
    ),
    "needless": (
        "none",
        f"{_NOISIER} none is too short.",
        "Keep them all, and trust the places of the shortest least.",
    ),
    "filtered": (
        "none",
        f"{_NOISIER} those too short are already gone.",
        "Do not filter again; trust the places of the shortest least.",
    ),
    "apart": ("genre", "Short and long documents differ in more than length.", _READ),
    "within genres": (
        "genre",
        "Length goes with the kind of text.",
        "The outliers belong to the short genres, so a cut would fall on those as a whole.",
    ),
    "clusters": ("genre", "The clusters differ in length.", _READ),
    "not noise": (
        "none",
        "Length itself has little effect.",
        "Keep them all: the shorter ones probably stand apart by period, author or genre.",
    ),
    "unclear": ("none", "No clear length effect.", "The test gives no reason to change the table."),
    "nothing": (
        "none",
        "No length effect that matters.",
        "The test gives no reason to change the table.",
    ),
}
_BY_FILTERING: dict[Filtering, Finding] = {
    "helps": "outliers",
    "futile": "futile",
    "needless": "needless",
    "filtered": "filtered",
}


def conclude(evidence: Evidence) -> LengthVerdict:
    finding, effect = _left_in(evidence) or _once_normalized(evidence)
    kind, headline, advice = _WORDING[finding]
    if finding in ("not noise", "unclear", "nothing") and evidence.filtering == "helps":
        advice = (
            "Some documents are still under the threshold: filter if each one's place must be "
            "trusted."
        )
    figures = " ".join(_figures(finding, effect, evidence))
    return LengthVerdict(kind, headline, advice, figures, finding, effect)


def _left_in(evidence: Evidence) -> tuple[Finding, Effect] | None:
    """The finding, if the values still hold the documents' lengths."""
    position, size = evidence.position, evidence.size
    if size is None:
        return None
    if position.matters:
        return "dominant" if position.score >= _DOMINANT else "shaping", position
    # With many rare columns, long documents lie far out, but each in its own direction.
    if evidence.lengths_differ and (size.matters or evidence.known_counts):
        return "growing" if size.matters else "raw", size
    return None


def _once_normalized(evidence: Evidence) -> tuple[Finding, Effect]:
    position, scatter, noise = evidence.position, evidence.scatter, evidence.noise
    if position.matters:
        if noise is not None and noise >= position.score:
            # Square roots and the like turn the zeros of short documents into a direction.
            return _BY_FILTERING[evidence.filtering], max(position, scatter, key=_weight)
        if _weight(position) > _weight(scatter):
            return "apart", position
    if scatter.matters and (noise is None or noise >= _SMALLEST_NOISE):
        within = evidence.within_genres
        if evidence.filtering == "helps" and within and not within.matters:
            return "within genres", scatter
        return _BY_FILTERING[evidence.filtering], scatter
    if position.matters:
        return "apart", position
    if evidence.clusters and evidence.clusters.matters:
        return "clusters", evidence.clusters
    if scatter.matters:
        return "not noise", scatter._replace(score=noise or 0.0)
    strongest = max(position, scatter, key=lambda effect: (effect.score, -effect.p_value))
    return "unclear" if strongest.is_large else "nothing", strongest


def _weight(effect: Effect) -> tuple[bool, float]:
    return effect.matters, effect.score


def _figures(finding: Finding, effect: Effect, evidence: Evidence) -> list[str]:
    if finding == "not noise":
        sentences = [
            f"The shorter documents stray farther, by {_quoted(evidence.scatter)}, but random "
            f"sampling at their lengths would give only {effect.score:.0%}."
        ]
    elif finding in ("growing", "raw"):
        figure = _quoted(effect, "the variation in the size of the rows")
        sentences = [f"Length goes with {figure}{_caveat(effect)}."]
        if finding == "raw":
            sentences.append("Still, raw counts always hold some length, and normalizing is safe.")
    elif finding == "clusters":
        sentences = []
    else:
        sentences = [f"Length goes with {_quoted(effect)}{_caveat(effect)}."]
    if finding == "within genres" and (within := evidence.within_genres):
        sentences.append(f"Within each genre, chance could give that (p = {within.p_value:.3f}).")
    if finding in ("unclear", "nothing") and evidence.documents < _FEW_DOCUMENTS:
        sentences.append(f"With only {evidence.documents} documents, a weak effect would not show.")
    if clusters := evidence.clusters:
        figure = _quoted(clusters, "the variation in length")
        sentences.append(f"The clusters account for {figure}{_caveat(clusters)}.")
    return sentences


def _quoted(effect: Effect, whole: str = "the variation between documents") -> str:
    # A share too small to matter is never rounded up to one that does.
    share = effect.score if effect.is_large else min(effect.score, SMALLEST_THAT_MATTERS - 0.01)
    return f"{share:.0%} of {whole} (p = {effect.p_value:.3f})"


def _caveat(effect: Effect) -> str:
    if effect.p_value > SIGNIFICANCE:
        return ", which chance could give"
    return "" if effect.matters else ", too little to matter"
