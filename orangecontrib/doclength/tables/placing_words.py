"""What the Placer found, in sentences."""

import numpy as np

from ..core.groups.calibration import ANSWERS, NONE, PLACED, SURE_ENOUGH, UNSURE
from ..core.groups.placer import Course
from ..core.phrases import counted, listed
from .placing import Placing

_MOST_FEATURES = 6
_WORTH_NAMING = 0.05


def as_shown(probability: np.ndarray) -> np.ndarray:
    """Rounded down, so 95% is never "unsure"; and never 100%, which a few works cannot show."""
    return np.minimum(np.floor(probability * 100), 99) / 100


def percent(probability: np.ndarray) -> str:
    return "under 1%" if probability < 0.01 else f"{as_shown(probability):.0%}"


def summary(placing: Placing) -> str:
    kinds, best = placing.answers.kinds, placing.answers.best
    placed, unsure, none = np.bincount(kinds, minlength=len(ANSWERS))
    homes = np.unique(best[kinds == PLACED])
    home = f" with “{placing.groups.names[homes[0]]}”" if len(homes) == 1 else ""
    sentence = (
        f"Of {counted(len(kinds), 'document')}: {placed:,} placed{home}, {unsure:,} unsure, "
        f"{none:,} like no group"
    )
    if unsure > 1 and not none and best.min() == best.max() >= 0:
        sentence += f"; all are nearest “{placing.groups.names[best[0]]}”"
    return sentence + "."


def may_be_outsiders(placing: Placing) -> np.ndarray:
    """The documents that are unsure although no other group comes near."""
    answers = placing.answers
    is_alone = answers.probability >= SURE_ENOUGH * answers.probabilities.sum(1)
    return (answers.kinds == UNSURE) & is_alone


def known_sentence(placing: Placing) -> str:
    held_out = placing.placer.held_out
    tested = held_out.best >= 0
    right = (held_out.best == placing.groups.codes)[tested].sum()
    return (
        f"Held out in turn, {right:,} of {counted(tested.sum(), 'known document')} land in their "
        "own group."
    )


def candidates(placing: Placing, row: int) -> np.ndarray:
    """The groups, likeliest first."""
    learnt = np.flatnonzero(placing.placer.classifier.is_learnt)
    return learnt[np.argsort(-placing.answers.probabilities[row, learnt], kind="stable")]


def answer_sentence(placing: Placing, row: int) -> str:
    """Without its subject, the document."""
    answers, length = placing.answers, placing.documents.lengths[row]
    probabilities, unit = answers.probabilities[row], placing.source.unit
    if length < placing.placer.calibration.sizes[0]:
        return f"is too short to judge (length {length:.0f}, in {unit})."
    if answers.kinds[row] == NONE:
        return "resembles none of the groups."
    ranked = candidates(placing, row)[:3]
    named = [
        f"“{placing.groups.names[group]}” ({percent(probabilities[group])})"
        for group in ranked
        if group == ranked[0] or probabilities[group] >= _WORTH_NAMING
    ]
    if answers.kinds[row] == PLACED:
        return f"is placed with {named[0]}."
    if may_be_outsiders(placing)[row]:
        sentence = f"is nearest {named[0]}, but an outsider's text could come as near."
    else:
        sentence = f"cannot be placed surely. The likeliest: {', '.join(named)}."
    settling = placing.placer.held_out.settling_length
    if settling and settling > length:
        rounded = float(f"{settling:.2g}")
        sentence += f" It has {length:,.0f} {unit}; about {rounded:,.0f} would usually settle it."
    return sentence


def hands_sentence(placing: Placing, course: Course | None) -> str:
    """Empty unless stretches of the document are placed with different groups."""
    if course is None or len(course.hands) < 2:
        return ""
    names = " and ".join(f"“{placing.groups.names[group]}”" for group in course.hands[:4])
    return f"Long stretches of it go with {names}, so it may be a mixture."


def evidence_sentence(placing: Placing, row: int) -> str:
    """The features that speak most for the best match, against the next best."""
    document, placer = placing.documents.where(np.array([row])), placing.placer
    is_short = document.lengths[0] < placer.calibration.sizes[0]
    if is_short or placing.answers.kinds[row] == NONE:
        return ""
    group, rival = candidates(placing, row)[:2]
    evidence = placer.evidence(document, group, rival, placing.source.feature_names, _MOST_FEATURES)
    parts = [
        f"{how} here: {listed(features, _MOST_FEATURES)}"
        for how, features in zip(("frequent", "rare or absent"), evidence, strict=True)
        if features
    ]
    names = placing.groups.names
    return (
        f"For “{names[group]}” rather than “{names[rival]}”, {'; '.join(parts)}." if parts else ""
    )
