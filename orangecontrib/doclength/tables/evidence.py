"""What trees and markers start from: the counts, the texts, and which rows share a source."""

from dataclasses import dataclass

import numpy as np

from ..core.groups.passages import CountedText
from ..core.groups.sources import find_sources
from ..core.matrices import Matrix
from ..core.progress import Progress, no_progress, stage
from .frequencies import Frequencies


@dataclass(frozen=True, eq=False)
class Evidence:
    """Copies and excerpts of one text share a code in `sources`."""

    source: Frequencies
    counts: Matrix
    text: CountedText | None
    sources: np.ndarray
    copies: np.ndarray


def gather_evidence(source: Frequencies, progress: Progress = no_progress) -> Evidence:
    counts = source.counts(stage(progress, 0, 0.1))
    text = source.text(stage(progress, 0.1, 0.6))
    texts = text.texts if text else None
    found = find_sources(counts, texts, source.sources(), stage(progress, 0.6, 1))
    return Evidence(source, counts, text, found.codes, found.copies)
