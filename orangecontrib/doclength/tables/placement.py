"""The placement test of a table, and what it found in words."""

from typing import NamedTuple

import numpy as np
from Orange.data import StringVariable, Table

from ..core.groups.placement import Placement, placement_test
from ..core.phrases import listed
from ..core.progress import Progress, no_progress, stage
from .building import annotated, number_column
from .frequencies import Frequencies
from .known_groups import KnownGroups, classifier_sentence
from .methods import with_step

# A group this far under the target is named, so that the mean does not hide it.
_FAILING_BY = 0.1


class Finding(NamedTuple):
    """`length` is None if the target is not reached, or the groups cannot be tested."""

    length: float | None
    interval: tuple[float | None, float | None]
    sentence: str


class TablePlacement(NamedTuple):
    """Without `groups`, each text is its own."""

    source: Frequencies
    groups: KnownGroups | None
    placement: Placement
    seed: int

    @classmethod
    def run(
        cls,
        source: Frequencies,
        groups: KnownGroups | None,
        longest_share: float,
        seed: int,
        progress: Progress = no_progress,
    ) -> "TablePlacement":
        placement = placement_test(
            source.counts(),
            groups and [None if code < 0 else code for code in groups.codes.tolist()],
            lengths=source.lengths,
            passages=source.text(stage(progress, 0, 0.1)),
            sources=source.sources(),
            longest_share=longest_share,
            seed=seed,
            progress=stage(progress, 0.1, 1),
        )
        return cls(source, groups, placement, seed)

    def name_of(self, group: int) -> str:
        return (self.groups.names if self.groups else self.source.names)[group]

    def others(self) -> np.ndarray:
        """The name of each document's likeliest group other than its own."""
        names = [*map(self.name_of, self.placement.groups), ""]
        return np.array(names, object)[self.placement.elsewhere]

    def finding(self, target: float) -> Finding:
        curve, unit = self.placement.overall, self.source.unit
        length = curve.length_for(target)
        if self.groups and self.groups.are_clusters:
            sentence = "Clusters cannot be tested on the documents that formed them."
            return Finding(None, (None, None), sentence)
        if self.groups is None:
            claim = "passages are traced to their own text"
        elif self.placement.held_out.within_works:
            claim = "passages of these works land in their own group"
        else:
            claim = "passages of new works land in their own group"
        if length is None:
            sentence = (
                f"The test never reaches {target:.0%}: at {curve.sizes[-1]:,} {unit}, the longest "
                f"tried, {np.floor(100 * curve.share[-1]):.0f}% of {claim}"
            )
            return Finding(None, (None, None), sentence + self._exceptions(curve.sizes[-1], target))
        sentence = f"From {length:,.0f} {unit}, {target:.0%} of {claim}"
        interval = curve.interval_for(target)
        return Finding(length, interval, sentence + self._exceptions(length, target))

    def _exceptions(self, length: float, target: float) -> str:
        """Ends the sentence, with the groups for which it does not hold."""
        shares = self.placement.shares_at(length)
        least = min(target, self.placement.overall.share_at(length)) - _FAILING_BY
        # A single text's few samples say little, so only groups are named.
        failing = [g for g in shares if shares[g] < least] if self.groups else []
        failing.sort(key=shares.__getitem__)
        untested = [g for g in shares if np.isnan(shares[g])]
        parts = []
        if failing:
            names = [f"“{self.name_of(g)}” ({shares[g]:.0%})" for g in failing[:3]]
            parts.append(f"fewer for {listed(names, 3, len(failing), quoted=False)}")
        if untested:
            names = list(map(self.name_of, untested[:3]))
            parts.append(f"not tested for {listed(names, 3, len(untested))}")
        return "".join(f"; {part}" for part in parts) + "."

    def interval_sentence(self, finding: Finding) -> str:
        low, high = finding.interval
        if low is None:
            return ""
        if high is None:
            return (
                f"The 95% interval of that length is {low:,.0f} to over "
                f"{self.placement.overall.sizes[-1]:,}, so more works are needed to be sure."
            )
        return f"The 95% interval of that length is {low:,.0f} to {high:,.0f}."

    def table(self, finding: Finding) -> Table:
        """The input with each document's result, carrying the length for the Filter."""
        source, placement = self.source, self.placement
        columns = [
            number_column("Stays in group", placement.stays, 2),
            (StringVariable("Otherwise goes to"), self.others()),
            number_column("Goes there", placement.elsewhere_share, 2),
        ]
        table = annotated(source.table, columns)
        table = source.with_threshold(table, finding.length, "the placement test")
        sizes = placement.overall.sizes
        by = f"the groups of “{self.groups.variable.name}”" if self.groups else "their own texts"
        sentences = [
            f"We placed samples of {sizes[0]:,} to {sizes[-1]:,} {source.unit} in {by} "
            f"(seed {self.seed}).",
            classifier_sentence(placement.held_out),
            finding.sentence,
            self.interval_sentence(finding),
        ]
        return with_step(table, " ".join(filter(None, sentences)), after=source.table)
