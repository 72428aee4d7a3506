"""How long a passage of a new text must be to land in its own group, found by experiment."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..labels import group_codes
from ..progress import Progress, no_progress, stage
from .curves import Curve
from .documents import Documents
from .passages import CountedText
from .placer import HeldOut, Placer

# A rival under this probability is not worth naming.
_LEAST_RIVAL = 0.01


@dataclass(frozen=True, eq=False)
class Placement:
    """`overall` weighs every group the same, at each size those that have texts so long.

    `stays` is each document's probability for its own group when held out, or NaN.
    `elsewhere` is its likeliest other group (an index into `groups`, or -1), and
    `elsewhere_share` the probability of that. `held_out` has the rest of the test.
    """

    overall: Curve
    by_group: dict[Any, Curve]
    groups: list[Any]
    stays: np.ndarray
    elsewhere: np.ndarray
    elsewhere_share: np.ndarray
    held_out: HeldOut

    @property
    def from_passages(self) -> bool:
        return self.held_out.from_passages

    @property
    def beats_guessing(self) -> bool:
        """By odds of a right answer that are twice those of a guess, at some size."""
        return bool(self.held_out.measured.share.max() > 2 / (len(self.groups) + 1))

    def shares_at(self, length: float) -> dict[Any, float]:
        """Each group's share at that length; NaN if it was not tested there.

        A group whose texts end before the next size has its share of the size before.
        """
        sizes = self.overall.sizes
        before = sizes[sizes <= length].max(initial=0)
        shares = dict.fromkeys(self.groups, np.nan)
        for group, curve in self.by_group.items():
            if curve.sizes[-1] >= before:
                shares[group] = curve.share_at(min(length, curve.sizes[-1]))
        return shares


def placement_test(
    matrix: Any,
    groups: Any = None,
    *,
    lengths: Any = None,
    passages: CountedText | None = None,
    sources: Any = None,
    longest_share: float = 1.0,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Placement:
    """Place passages of growing size, each by a classifier that never saw its source.

    Args:
        matrix: Whole counts, a row for each document.
        groups: A label for each document, None for unknown. They must not be clusters found
            on these counts, which would confirm themselves. By default each source is a group.
        lengths: The documents' lengths, if the matrix leaves columns out.
        passages: `counts.passages(texts)`. Without it, samples are drawn from the counts.
        sources: A label for each document, the same for pieces of one work. Copies and
            overlapping pieces are found without it.
        longest_share: Samples come from this share of each group's documents, longest first.
        seed: Another seed gives other samples.
        progress: Called with the share done.
    """
    documents = Documents.checked(matrix, lengths, passages)
    size = len(documents.lengths)
    declared = None if sources is None else group_codes(sources, size)[1]
    if groups is None:
        found = documents.sources(declared).codes
        groups = np.unique(found, return_index=True)[1][found].tolist()
    names, codes = group_codes(groups, size)
    placer = Placer.fit(
        documents,
        codes,
        len(names),
        declared,
        longest_share=longest_share,
        seed=seed,
        progress=stage(progress, 0, 0.9),
    )
    held_out = placer.held_out
    probabilities = held_out.probabilities.copy()
    unknown = np.flatnonzero((codes < 0) & (documents.lengths > 0))
    answers = placer.place(documents.where(unknown), stage(progress, 0.9, 1))
    probabilities[unknown] = answers.probabilities
    is_own = codes[:, None] == np.arange(len(names))
    stays = np.where(codes >= 0, (probabilities * is_own).sum(1), np.nan)
    others = probabilities * ~is_own
    return Placement(
        held_out.right,
        {names[code]: curve for code, curve in held_out.by_group.items()},
        names,
        stays,
        np.where(others.max(1) >= _LEAST_RIVAL, others.argmax(1), -1),
        others.max(1),
        held_out,
    )
