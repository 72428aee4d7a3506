"""A threshold as tables: the annotated documents, and the figures for each variable."""

from dataclasses import asdict

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.preprocess import Preprocess

from ..core.phrases import counted, listed, shown_threshold
from ..core.progress import Progress, no_progress, stage
from ..core.scaling.spread import SpreadName
from ..core.threshold.noise import Noise
from ..core.threshold.rule import (
    DEFAULT_VARIABLES,
    Consensus,
    CountedCorpus,
    Interval,
    Rule,
    Threshold,
    ToleranceUnit,
)
from ..core.threshold.verdict import Verdict, depleted_classes, judge
from .building import annotated, number_column, rebuilt
from .documents import categories
from .frequencies import Frequencies, script_frequencies
from .methods import with_step
from .model.labels import metas_in_role, role_of
from .notes import warn_of

METHOD_NAMES = {"observed": "Moisl's rule", "corrected": "the noise-corrected rule"}
KEEP_SHORT_ONES = (
    "To use the short ones, join those that belong together with Join Documents, or place "
    "them in known groups with Document Placer."
)

_MOST_CLASSES = 30


def counted_corpus(source: Frequencies, progress: Progress = no_progress) -> CountedCorpus:
    counts = source.counts(stage(progress, 0, 0.3))
    return CountedCorpus(counts, source.lengths, stage(progress, 0.3, 1))


def threshold_table(
    source: Frequencies, threshold: Threshold, interval: Interval, verdict: Verdict
) -> Table:
    """The documents, with their reliability and the threshold for the Filter."""
    rule = threshold.rule
    reliability = Noise(threshold.corpus, rule.variables).reliability()
    table = source.with_threshold(
        annotated(source.table, [number_column("Reliability", reliability)]),
        threshold.length,
        METHOD_NAMES[rule.spread],
        variables=rule.variables,
        helps=verdict.kind != "futile",
    )
    result = threshold.reason
    if threshold.length is not None:
        result = (
            f"It was {shown_threshold(threshold.length, source.lengths)} {source.unit}"
            f"{interval_phrase(threshold, interval)}, and {threshold.short.sum():,} of the "
            f"{counted(len(source.lengths), 'document')} fell below it."
        )
    return with_step(table, f"{_rule_sentence(threshold)} {result}", after=source.table)


def interval_phrase(threshold: Threshold, interval: Interval) -> str:
    if threshold.length is None or interval.low is None:
        return ""
    high = "or more" if interval.high is None else f"to {interval.high:,.0f}"
    return f" (95% interval {interval.low:,.0f} {high})"


def _rule_sentence(threshold: Threshold) -> str:
    rule = threshold.rule
    deviation = "the standard deviation of the documents' proportions"
    if rule.spread == "corrected":
        deviation += ", with sampling noise removed by restricted maximum likelihood"
    tolerance = {
        "sd": deviation if rule.tolerance == 1 else f"{rule.tolerance:g} times {deviation}",
        "relative": f"{rule.tolerance:.1%} of p",
        "absolute": f"{rule.tolerance:g}",
    }[rule.tolerance_unit]
    consensus = {"median": "median", "max": "maximum"}.get(
        str(rule.consensus), f"{rule.quantile:g} quantile"
    )
    return (
        "Following Moisl (2008), we estimated the length that a document needs as "
        f"n = t² p (1 − p) / e², with t = {rule.t:.2f} ({100 * rule.confidence:g}% "
        f"confidence), p a variable's mean proportion, and e set to {tolerance}. The threshold was "
        f"the {consensus} of n over the {len(threshold.columns):,} most frequent variables, "
        "with an interval from a jackknife over the documents."
    )


def is_joined(source: Frequencies) -> bool:
    return bool(metas_in_role(source.table, "parts"))


def threshold_warnings(source: Frequencies, threshold: Threshold, verdict: Verdict) -> list[str]:
    if source.cut:
        return [
            f"These documents were already filtered at {source.cut:,.0f} {source.unit}: report "
            "that length. A threshold found again on what is left is higher, and is no reason "
            "to cut again."
        ]
    if verdict.kind == "futile":
        return [verdict.advice]
    if is_joined(source) and verdict.kind == "most":
        return [
            "These documents were already joined. That raises a threshold found again, which is "
            "no reason to join or cut further."
        ]
    return [bias_warning(source.table, threshold.short)]


def bias_warning(data: Table, short: np.ndarray) -> str:
    """Names the classes that a cut mostly removes, if it leaves anything at all."""
    if short.all():
        return ""
    for variable in categories(data):
        is_class = variable in data.domain.class_vars
        few_values = len(variable.values) <= min(_MOST_CLASSES, len(data) / 3)
        if role_of(variable) or not (is_class or few_values):
            continue
        if lost := depleted_classes(data.get_column(variable), variable.values, short):
            return (
                f"The cut removes most of these groups in {variable.name}, which can bias "
                f"the study: {listed(lost, quoted=False)}."
            )
    return ""


def variables_table(source: Frequencies, threshold: Threshold) -> Table:
    domain = Domain(
        [ContinuousVariable(name) for name in ("p", "e", "n")],
        metas=[StringVariable("Variable")],
    )
    names = np.array([[source.variables[c].name] for c in threshold.columns], object)
    figures = np.column_stack([threshold.p, threshold.e, threshold.n])
    table = Table.from_numpy(domain, figures, metas=names)
    table.name = "Sample sizes"
    return table


def estimable_table(source: Frequencies, threshold: Threshold) -> Table:
    """Every document, with only the variables that the shortest one can estimate."""
    columns = threshold.estimable_columns()
    variables = [source.variables[column] for column in columns]
    sentence = (
        f"We kept the {counted(len(columns), 'variable')} that the shortest document was long "
        "enough to estimate, by the rule of Moisl (2008)."
    )
    table = rebuilt(source.table, features=(variables, source.values[:, columns]))
    return with_step(table, sentence, after=source.table)


class SampleSizeThreshold(Preprocess):
    """Adds the threshold, for `ShortDocumentFilter`, and each document's reliability.

    confidence, tolerance, tolerance_unit, variables, consensus, spread: as in
        `estimate_threshold`.
    length: the column of lengths, if not the recorded one.
    """

    def __init__(
        self,
        *,
        confidence: float = 0.95,
        tolerance: float = 1.0,
        tolerance_unit: ToleranceUnit = "sd",
        variables: int = DEFAULT_VARIABLES,
        consensus: Consensus = "median",
        spread: SpreadName = "observed",
        length: str | None = None,
    ) -> None:
        self.length = length
        self.rule = Rule(
            confidence=confidence,
            tolerance=tolerance,
            tolerance_unit=tolerance_unit,
            variables=variables,
            consensus=consensus,
            spread=spread,
        )

    def estimate(self, data: Table) -> Threshold:
        """The threshold itself, for the table of counts `data`."""
        return Threshold(counted_corpus(script_frequencies(data, self.length)), self.rule)

    def __call__(self, data: Table) -> Table:
        source = script_frequencies(data, self.length)
        threshold = Threshold(counted_corpus(source), self.rule)
        verdict = judge(threshold, source.unit)
        warn_of(threshold_warnings(source, threshold, verdict))
        return threshold_table(source, threshold, threshold.interval(), verdict)

    def __repr__(self) -> str:
        changed = asdict(self.rule).items() - asdict(Rule()).items()
        return f"SampleSizeThreshold({', '.join(f'{k}={v!r}' for k, v in sorted(changed))})"
