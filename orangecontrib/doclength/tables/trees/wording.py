"""A tree in words: the answer, the next step, warnings, and the methods sentence."""

import numpy as np

from ...core.groups.trees.growing import Measure
from ...core.groups.trees.stretches import STRETCHES, stretches_drawn
from ...core.groups.trees.support import WELL_SUPPORTED
from ...core.phrases import counted, shown_threshold
from ..methods import Source
from .leaves import NamedTree, SupportedTree

MEASURE_NAMES: dict[str, str] = {
    "length-aware": "Length-aware",
    "euclidean": "Euclidean on probabilities",
    "burrows-delta": "Burrows's Delta",
    "cosine-delta": "Cosine Delta",
}
LINKAGE_NAMES: dict[str, str] = {
    "ward": "Ward's method",
    "average": "average linkage",
    "complete": "complete linkage",
    "single": "single linkage",
}
FIRM = f"{WELL_SUPPORTED:.0%}"

_CITES: dict[Measure, list[Source]] = {"burrows-delta": ["burrows"], "cosine-delta": ["evert"]}
_MEASURES: dict[Measure, str] = {
    "length-aware": "a length-aware distance (the angle between scores that allow for each {}'s "
    "length, with a share for the neighbours that two documents have in common)",
    "euclidean": "the Euclidean distance between probabilities, as in Moisl (2008),",
    "burrows-delta": "the Delta of Burrows (2002)",
    "cosine-delta": "the Cosine Delta of Evert and others (2017)",
}
_UNEVEN = 5


def _shows_groups(tree: SupportedTree) -> bool:
    return bool((tree.groups & ~tree.one_source).any())


def headline(tree: SupportedTree) -> str:
    firm, twins = int(tree.firm.sum()), int((tree.firm & tree.one_source).sum())
    if not firm:
        return "There is no sign of groups: no branch is well supported."
    sentence = f"{counted(firm, 'branch is', 'branches are')} well supported"
    if not _shows_groups(tree):
        return f"{sentence}, but only by copies or excerpts of one text."
    if twins:
        sentence += f" ({twins:,} of them within one source text)"
    loose = int(tree.loose.sum())
    if not loose:
        return f"{sentence}."
    # Length is blamed only if it tells the loose documents from the others.
    if tree.short[tree.loose].all() and 2 * tree.short[~tree.loose].sum() < (~tree.loose).sum():
        subject = counted(loose, "document is", "documents are")
        return f"{sentence}; {subject} too short to have a firm place."
    return f"{sentence}; {counted(loose, 'document has', 'documents have')} no firm place."


def next_step(tree: SupportedTree) -> str:
    if _shows_groups(tree):
        return "Rely only on the thick branches; Group Markers shows what sets them apart."
    return "Do not read groups of texts into this tree; longer or joined texts may show some."


def cautions(tree: NamedTree) -> list[str]:
    material, source, found = tree.material, tree.source, []
    left_out = np.setdiff1d(np.arange(len(source.lengths)), tree.rows)
    if len(left_out):
        found.append(f"Left out, with nothing to compare: {source.names.listed(left_out)}.")
    copies = tree.rows[material.copies[tree.rows]]
    if len(copies):
        found.append(f"These share much of their text with another: {source.names.listed(copies)}.")
    if material.text is None:
        found.append("The table has counts but no texts, so the support is optimistic.")
    is_uneven = tree.lengths.max() > _UNEVEN * tree.lengths.min()
    if is_uneven and tree.grown.options.measure != "length-aware":
        found.append("This measure can group documents by their length alone, with high support.")
    return found


def detail(tree: SupportedTree) -> str:
    drawn = "counts" if tree.material.text is None else "stretches of each text"
    parts = [
        f"The tree was grown {tree.grown.options.resamples:,} more times, from {drawn} drawn at "
        "random. The number on a branch is the percentage of those trees that have it, apart from "
        f"a few documents that stray. At {FIRM} or more it is well supported. That shows "
        "that the likeness is no accident of the sample, but not whether it comes from author, "
        "genre, topic or editor."
    ]
    if tree.material.threshold:
        parts.append(
            f"{counted(int(tree.short.sum()), 'document is', 'documents are')} under "
            f"{threshold_phrase(tree)}, the length given by {tree.material.threshold_method}."
        )
    else:
        parts.append("No document is marked as short, since no threshold tells them apart.")
    if tree.source.normalization is not None:
        parts.append(
            "Each measure allows for length in its own way, so the tree starts from the counts "
            "behind the normalized values."
        )
    return "\n\n".join(parts)


def threshold_phrase(tree: NamedTree) -> str:
    return f"{shown_threshold(tree.material.threshold or 0, tree.lengths)} {tree.source.unit}"


def distance_step(tree: NamedTree) -> tuple[str, list[Source]]:
    """The methods sentence for the distances, and the works that it cites."""
    measure, part = tree.grown.options.measure, "passage" if tree.material.text else "document"
    start = "We" if tree.source.normalization is None else "Going back to the counts, we"
    sentence = (
        f"{start} compared {len(tree.rows):,} documents by {_MEASURES[measure].format(part)} on "
        f"{counted(tree.grown.features, 'variable')}."
    )
    return sentence, _CITES.get(measure, [])


def tree_sentence(tree: SupportedTree) -> str:
    options, leaves = tree.grown.options, len(tree.rows)
    parts = "stretches of each text"
    if tree.material.text is None:
        parts = "random parts of each document's counts, which is optimistic"
    return (
        f"We clustered them by {LINKAGE_NAMES[options.linkage]}. A branch's support is its share "
        f"of {options.resamples:,} trees, overlooking documents that wander and, in a large "
        "branch, a change of up to one document in five; for each tree we drew "
        f"with replacement {stretches_drawn(leaves)} of {STRETCHES} {parts}. Of "
        f"{counted(leaves - 2, 'branch', 'branches')}, {tree.firm.sum():,} had {FIRM} or more."
    )
