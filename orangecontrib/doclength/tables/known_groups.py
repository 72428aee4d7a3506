"""The groups that placing learns, and what a user must be told about a test on them."""

from typing import NamedTuple

import numpy as np
from Orange.data import Variable

from ..core.groups.documents import Documents
from ..core.groups.placer import HeldOut
from ..core.phrases import counted, listed
from ..core.progress import Progress
from .frequencies import Frequencies
from .grouping import is_found_in_data

# Values of a class that say "we do not know", and so name no group.
_NO_GROUP = (
    "disputed", "unknown", "anonymous", "anon", "uncertain", "doubtful", "dubious", "unattributed",
)  # fmt: skip
_FEW_SOURCES = 8


class KnownGroups(NamedTuple):
    """`codes` index the values of `variable`; -1 for none, and for the value `set_aside`."""

    variable: Variable
    codes: np.ndarray
    set_aside: str
    are_clusters: bool

    @classmethod
    def read(cls, source: Frequencies, variable: Variable, set_aside: str | None) -> "KnownGroups":
        """With None for `set_aside`, a value such as "Disputed" is taken."""
        values = source.table.get_column(variable.name).astype(float)
        codes = np.nan_to_num(values, nan=-1).astype(np.intp)
        set_aside = doubtful_value(variable) if set_aside is None else set_aside
        if set_aside in variable.values:
            codes[codes == variable.values.index(set_aside)] = -1
        return cls(variable, codes, set_aside, is_found_in_data(source.table, variable))

    @property
    def names(self) -> tuple[str, ...]:
        return self.variable.values

    @property
    def set_aside_note(self) -> str:
        return self.set_aside and f"“{self.set_aside}” is not taken as a group."


def doubtful_value(variable: Variable) -> str:
    return next((v for v in variable.values if v.casefold().strip(" .") in _NO_GROUP), "")


def documents_of(source: Frequencies, progress: Progress) -> Documents:
    return Documents.checked(source.counts(progress), source.lengths, None)._replace(
        text=source.text(progress)
    )


def cautions(source: Frequencies, held_out: HeldOut, groups: KnownGroups | None) -> list[str]:
    """What makes the figures weaker than they look."""
    found = []
    if groups and groups.are_clusters:
        found.append(
            "The clusters were found on these very documents, so the figures flatter them: "
            "even clusters of noise can pass."
        )
    elif groups and held_out.within_works:
        found.append(
            "Too few groups have a second work, so the test used other parts of the same "
            "works. New works will be harder to place than the figures say."
        )
    if not held_out.from_passages:
        found.append(
            "The table does not hold the counted texts, so random draws stand in for passages. "
            "The figures for short texts are rough, and may be optimistic."
        )
    if held_out.copies.any():
        found.append(
            f"{source.names.listed(np.flatnonzero(held_out.copies))} share text with each other "
            "or with further documents. Such copies were held out together."
        )
    return found


def remarks(held_out: HeldOut, groups: KnownGroups) -> list[str]:
    """What limits the test, without making its figures wrong."""
    found = [groups.set_aside_note]
    learnt = np.unique(groups.codes[held_out.sources >= 0])
    untested = np.setdiff1d(learnt, groups.codes[held_out.best >= 0])
    if len(untested):
        names = listed([groups.names[code] for code in untested])
        found.append(
            f"Not tested, for want of a second work to hold out: {names}. New texts "
            "of such a group are less often recognized."
        )
    if (works := held_out.sources.max() + 1) < _FEW_SOURCES:
        found.append(f"The figures rest on only {counted(works, 'work')}, so they are rough.")
    return list(filter(None, found))


def classifier_sentence(held_out: HeldOut) -> str:
    learnt = "passages" if held_out.from_passages else "random parts of the counts"
    if held_out.with_pairs:
        learnt = "words and word pairs in passages"
    held = "parts of works" if held_out.within_works else "whole works, with their copies,"
    return (
        f"A ridge classifier learnt the groups from length-adjusted scores of {learnt}, and was "
        f"tested by holding out {held} in turn."
    )
