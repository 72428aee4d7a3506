"""One marker in its documents: rates, the words that carry it, and lines in context."""

from typing import NamedTuple

import numpy as np

from ..core.counting.counts import count_with
from ..core.counting.options import CountingOptions
from ..core.markers.context import Carriers, Line, WordList, lines_in_context
from ..core.matrices import dense
from ..core.progress import Progress, no_progress
from .computed import counting_behind
from .evidence import Evidence
from .markers import RATES_PER, Marking


class MarkerInContext(NamedTuple):
    place: int  # among the markers
    rows: np.ndarray  # the documents that were compared
    rates: np.ndarray  # in those documents
    carriers: Carriers | None  # None for words, and without the texts
    lines: list[Line] | None  # those of the marker's group first; None without the texts


def words_behind(evidence: Evidence, progress: Progress = no_progress) -> WordList | None:
    """The words of the texts whose n-grams were counted, under the same spelling rules."""
    recipe = counting_behind(evidence.source.variables[0])
    if evidence.text is None or recipe is None or recipe.options.unit == "words":
        return None
    case, spelling = recipe.options.ignore_case, recipe.options.spelling
    options = CountingOptions(ignore_case=case, spelling=spelling, unit="words")
    return WordList(count_with(evidence.text.texts, options, progress))


def marker_in_context(
    marking: Marking, place: int, words: WordList | None, progress: Progress = no_progress
) -> MarkerInContext:
    evidence, feature = marking.evidence, marking.features[place]
    column, lengths = marking.markers.columns[[place]], evidence.source.lengths
    compared = (marking.grouping.codes >= 0) & (lengths > 0)
    inside = marking.grouping.codes == marking.markers.groups[place]
    counts = dense(evidence.counts[:, column])[:, 0] * compared
    carriers = lines = None
    if words is not None:
        carriers = words.carrying(feature, inside, compared & ~inside, counts)
    if evidence.text is not None:
        text = evidence.text.in_columns(column)
        lines = lines_in_context(text, feature, counts * inside, progress)
        lines += lines_in_context(text, feature, counts * ~inside, progress)
    rows = np.flatnonzero(compared)
    return MarkerInContext(place, rows, RATES_PER * counts[rows] / lengths[rows], carriers, lines)
