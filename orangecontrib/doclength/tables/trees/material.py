"""What every tree of one table starts from, whatever its settings."""

from typing import NamedTuple

import numpy as np

from ...core.groups.passages import CountedText
from ...core.groups.sources import find_sources
from ...core.groups.trees.growing import GrownTree, TreeOptions, require_tree_size
from ...core.matrices import Matrix, column_sums
from ...core.progress import Progress, stage
from ...core.threshold.rule import CountedCorpus, Rule, Threshold
from ...core.threshold.verdict import judge
from ..frequencies import Frequencies
from ..thresholds import METHOD_NAMES


class Material(NamedTuple):
    """Copies and excerpts of one text share a code in `sources`."""

    source: Frequencies
    counts: Matrix
    text: CountedText | None
    sources: np.ndarray
    copies: np.ndarray
    threshold: float | None
    threshold_method: str

    @classmethod
    def of(cls, source: Frequencies, progress: Progress) -> "Material":
        require_tree_size(len(source.lengths))
        counts = source.counts(stage(progress, 0, 0.1))
        text = source.text(stage(progress, 0.1, 0.6))
        texts = text.texts if text else None
        found = find_sources(counts, texts, source.sources(), stage(progress, 0.6, 0.9))
        threshold = _threshold(source, counts, stage(progress, 0.9, 1))
        return cls(source, counts, text, found.codes, found.copies, *threshold)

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
