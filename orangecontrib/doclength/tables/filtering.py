"""Which documents a threshold removes, and whether it should."""

from dataclasses import dataclass, replace

import numpy as np
from Orange.data import DiscreteVariable, Table
from Orange.preprocess import Preprocess

from ..core.errors import InputError
from ..core.phrases import counted, shown_threshold
from ..core.progress import Progress, no_progress
from ..core.threshold.noise import Noise
from ..core.threshold.rule import DEFAULT_VARIABLES, CountedCorpus, is_short
from ..core.threshold.verdict import judge_cut
from .building import annotated, require_rows, take_rows
from .frequencies import Frequencies, script_frequencies
from .methods import with_step
from .model.labels import metas_in_role
from .model.record import RecordedThreshold, fingerprint
from .notes import warn_of
from .thresholds import KEEP_SHORT_ONES, bias_warning, counted_corpus


@dataclass(frozen=True, kw_only=True)
class Filtering:
    threshold: float | None = None  # the length under consideration
    applied: bool = False
    origin: str = ""  # where the threshold came from, as the end of a sentence
    variables: int = DEFAULT_VARIABLES
    headline: str
    advice: str
    detail: str = ""
    warning: str = ""

    @property
    def is_withheld(self) -> bool:
        """Whether there is a cut that the user could still ask for."""
        return bool(self.threshold) and not self.applied

    def removed(self, lengths: np.ndarray) -> np.ndarray:
        return is_short(lengths, self.threshold if self.applied else None)


def corpus_if_counts(source: Frequencies, progress: Progress = no_progress) -> CountedCorpus | None:
    """Lengths are enough to filter, if not to weigh the cut."""
    try:
        return counted_corpus(source, progress)
    except InputError:
        return None


def decide(
    source: Frequencies, corpus: CountedCorpus | None, own: float | None, anyway: bool
) -> Filtering:
    """The user's `own` threshold always applies; the recorded one, if it helps or `anyway`."""
    require_rows(source.table)
    if own is not None:
        return _applied(source, corpus, RecordedThreshold(length=own, method=""), "")
    recorded = source.record.threshold
    if recorded is None:
        return _kept(
            source,
            "no threshold came with them",
            "Put Sample-Size Threshold before this widget, or choose your own.",
        )
    if not recorded.holds_for(source.lengths) and not _saved_with_these(source, corpus, recorded):
        others = "documents that the table does not record"
        if recorded.documents is not None:
            others = counted(recorded.documents, "other document")
        if anyway and recorded.length:
            origin = f", a threshold that {recorded.method} gave for {others}"
            return _applied(source, corpus, recorded, origin)
        advice = "Put Sample-Size Threshold right before this widget, to find one for these."
        return _kept(source, f"the threshold was found for {others}", advice, recorded)
    if recorded.length is None:
        return _kept(source, f"{recorded.method} gave no length to cut at", KEEP_SHORT_ONES)

    verdict = judge_cut(recorded.length, source.lengths, source.unit, corpus, recorded.variables)
    helps = verdict.kind != "futile" if recorded.helps is None else recorded.helps
    leaves_none = is_short(source.lengths, recorded.length).all()
    if anyway or (helps and not leaves_none):
        origin = f", a threshold given by {recorded.method}"
        return _applied(source, corpus, recorded, origin)
    reason = "nothing would remain" if helps else "filtering will not help"
    advice = verdict.headline
    if verdict.obstacle:
        advice = f"{advice.removesuffix('.')}, but the documents are {verdict.obstacle}."
    return replace(_kept(source, reason, advice, recorded), detail=KEEP_SHORT_ONES)


def _saved_with_these(
    source: Frequencies, corpus: CountedCorpus | None, recorded: RecordedThreshold
) -> bool:
    """1.0.0 saved no fingerprint, but the reliabilities that came with a threshold are one."""
    saved = metas_in_role(source.table, "reliability")
    if recorded.fingerprint or not saved or corpus is None:
        return False
    return np.allclose(source.table.get_column(saved[0]), Noise(corpus).reliability(), atol=1e-5)


def _kept(
    source: Frequencies, reason: str, advice: str, recorded: RecordedThreshold | None = None
) -> Filtering:
    size = len(source.lengths)
    subject = "The one document is" if size == 1 else f"All {size:,} documents are"
    headline = f"{subject} kept, since {reason}."
    return Filtering(
        threshold=recorded.length if recorded else None,
        origin=f", since {reason}",
        variables=recorded.variables if recorded else DEFAULT_VARIABLES,
        headline=headline,
        advice=advice,
        warning=headline,
    )


def _applied(
    source: Frequencies, corpus: CountedCorpus | None, cut: RecordedThreshold, origin: str
) -> Filtering:
    length = cut.length or 0
    verdict = judge_cut(length, source.lengths, source.unit, corpus, cut.variables)
    short = is_short(source.lengths, length)
    advice = f"They are removed, which leaves {counted(int((~short).sum()), 'document')}."
    if short.all() or not short.any():
        advice = verdict.advice
    warnings = [bias_warning(source.table, short)]
    if verdict.obstacle and not cut.helps:
        warnings.insert(0, f"This cut will not help: the documents are {verdict.obstacle}.")
    elif short.mean() > 0.5:
        warnings.insert(0, f"The cut removes most documents: {short.sum():,} of {len(short):,}.")
    return Filtering(
        threshold=length,
        applied=True,
        origin=origin,
        variables=cut.variables,
        headline=verdict.headline,
        advice=advice,
        detail=" ".join(filter(None, [verdict.noise, KEEP_SHORT_ONES if short.any() else ""])),
        warning=" ".join(filter(None, warnings)),
    )


def kept_table(source: Frequencies, filtering: Filtering) -> Table:
    removed = filtering.removed(source.lengths)
    sentence = f"We removed no document for its length{filtering.origin}."
    if filtering.applied:
        sentence = (
            f"We removed the documents {_shorter_than(source, filtering)}: {removed.sum():,} of "
            f"{len(removed):,}, leaving {counted(int((~removed).sum()), 'document')}."
        )
    cut = filtering.threshold if removed.any() else source.cut
    return with_step(_part(source, ~removed, cut), sentence, after=source.table)


def short_table(source: Frequencies, filtering: Filtering) -> Table:
    removed = filtering.removed(source.lengths)
    taken = counted(int(removed.sum()), "document")
    sentence = f"We took the {taken} {_shorter_than(source, filtering)}."
    return with_step(_part(source, removed, None), sentence, after=source.table)


def marked_table(source: Frequencies, filtering: Filtering) -> Table:
    """Every document, marked by the threshold even where it is not applied."""
    holds = filtering.applied or source.threshold
    short = is_short(source.lengths, filtering.threshold if holds else None)
    variable = DiscreteVariable("Too short", ("No", "Yes"))
    return annotated(source.table, [(variable, short.astype(float))])


def _shorter_than(source: Frequencies, filtering: Filtering) -> str:
    length = shown_threshold(filtering.threshold or 0, source.lengths)
    return f"shorter than {length} {source.unit}{filtering.origin}"


def _part(source: Frequencies, rows: np.ndarray, cut: float | None) -> Table:
    """The threshold goes on holding for either side of its own cut."""
    threshold = source.threshold
    if threshold:
        threshold = replace(threshold, fingerprint=fingerprint(source.lengths[rows]))
    return source.recording(take_rows(source.table, rows), threshold=threshold, cut=cut)


class ShortDocumentFilter(Preprocess):
    """Keeps the documents that are long enough.

    threshold: the shortest length to keep. By default it is the one that `SampleSizeThreshold`
        recorded; if filtering will not help, or that threshold was found for other documents,
        all are kept, with a warning.
    anyway: applies the recorded threshold in those cases too.
    length: the column of lengths, if not the recorded one.
    """

    anyway = False  # for those pickled by 1.0.0

    def __init__(
        self, threshold: float | None = None, *, anyway: bool = False, length: str | None = None
    ) -> None:
        self.threshold, self.anyway, self.length = threshold, anyway, length

    def __call__(self, data: Table) -> Table:
        source = script_frequencies(data, self.length)
        if self.threshold is None and source.record.threshold is None:
            raise InputError("Give a threshold, or apply SampleSizeThreshold first.")
        filtering = decide(source, corpus_if_counts(source), self.threshold, self.anyway)
        how = f" {filtering.advice} To cut all the same, pass anyway=True."
        warn_of([filtering.warning + (how if filtering.is_withheld else "")])
        return kept_table(source, filtering)
