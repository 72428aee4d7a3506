"""What every tree of one table starts from, whatever its settings."""

from dataclasses import dataclass

import numpy as np

from ...core.groups.trees.growing import GrownTree, TreeOptions, require_tree_size
from ...core.matrices import Matrix, column_sums
from ...core.progress import Progress, stage
from ...core.threshold.rule import CountedCorpus, Rule, Threshold
from ...core.threshold.verdict import judge
from ..evidence import Evidence, gather_evidence
from ..frequencies import Frequencies
from ..thresholds import METHOD_NAMES


@dataclass(frozen=True, eq=False)
class Material(Evidence):
    threshold: float | None
    threshold_method: str

    @classmethod
    def of(cls, source: Frequencies, progress: Progress) -> "Material":
        require_tree_size(len(source.lengths))
        evidence = gather_evidence(source, stage(progress, 0, 0.9))
        length, method = _threshold(source, evidence.counts, stage(progress, 0.9, 1))
        return cls(**vars(evidence), threshold=length, threshold_method=method)

    def grow(self, options: TreeOptions, progress: Progress) -> GrownTree:
        return GrownTree(self.counts, self.source.lengths, self.text, options, progress)


def _threshold(source: Frequencies, counts: Matrix, progress: Progress) -> tuple[float | None, str]:
    """The length decided upstream, or else the default rule's, if that tells documents apart."""
    if source.cut:
        return source.cut, "the filter"
    if recorded := source.threshold:
        return recorded.length, recorded.method
    if np.count_nonzero(source.lengths) < 2 or not column_sums(counts).any():
        return None, ""
    found = Threshold(CountedCorpus(counts, source.lengths, progress), Rule())
    if judge(found).kind == "futile":
        return None, ""
    return found.length, f"{METHOD_NAMES[found.rule.spread]} at its default settings"
