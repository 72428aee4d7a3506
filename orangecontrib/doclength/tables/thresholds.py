"""A threshold as tables: the annotated documents, and the figures for each variable."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ..core.progress import Progress, no_progress, stage
from ..core.threshold.noise import Noise
from ..core.threshold.rule import CountedCorpus, Threshold
from .building import annotated, number_column, rebuilt
from .frequencies import Frequencies
from .lengths import UpstreamThreshold, with_threshold

METHOD_NAMES = {"observed": "the paper's rule", "corrected": "the corrected rule"}


def counted_corpus(source: Frequencies, progress: Progress = no_progress) -> CountedCorpus:
    counts = source.counts(stage(progress, 0, 0.3))
    return CountedCorpus(counts, source.lengths, stage(progress, 0.3, 1))


def threshold_table(source: Frequencies, threshold: Threshold) -> Table:
    """The documents, with their reliability and the threshold for the Filter."""
    reliability = Noise(threshold.corpus, threshold.rule.variables).reliability()
    table = annotated(source.table, [number_column("Reliability", reliability)])
    method = METHOD_NAMES[threshold.rule.spread]
    return with_threshold(table, UpstreamThreshold(threshold.length, method))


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
    return rebuilt(source.table, features=(variables, source.values[:, columns]))
