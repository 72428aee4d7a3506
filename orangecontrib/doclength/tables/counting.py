"""A table of texts as a table of letter n-gram counts."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table, Variable
from Orange.data.util import get_unique_names

from ..core.counting.counts import NgramCounts, count_with
from ..core.counting.options import CountingOptions
from ..core.errors import InputError
from ..core.progress import Progress, no_progress
from .building import (
    Column,
    as_output,
    free_name,
    labelled,
    meta_columns,
    rebuilt,
    require_table_width,
    role_of,
)
from .computed import EXTRA, ComputedColumn, Counting
from .documents import choose_text_column, preprocessed_texts, read_texts
from .lengths import LENGTH, as_length
from .scales import COUNT, SCALE, is_frequency

DEFAULT_TOP = 5000

# Metas that describe earlier counts, and would be stale beside new ones.
_ROLES_OF_COUNTS = ("length", "divisor", "reliability")


@dataclass(frozen=True, eq=False)
class CountedTexts:
    data: Table
    text: Variable
    preprocessed: bool
    texts: list[str]
    counts: NgramCounts

    def table(self, selected: NgramCounts) -> Table:
        """The input with the `selected` counts as its features."""
        require_table_width(selected.matrix.shape[1])
        values = as_output(selected.matrix)
        corpus = self.data if self.preprocessed else None
        recipe = Counting(self.text.name, selected.options, selected.ngrams, corpus)
        metas = descriptive_columns(self.data)
        taken = [*self.data.domain.class_vars, *(variable for variable, _ in metas)]
        length = ContinuousVariable(free_name(taken, LENGTH), 0, ComputedColumn(recipe, EXTRA))
        metas.append(
            (as_length(length, selected.options.unit_name), selected.lengths.astype(float))
        )

        used = {variable.name for variable in (*taken, length)}
        is_sparse = sp.issparse(values)
        variables = [
            labelled(
                ContinuousVariable(
                    get_unique_names(used, ngram) if ngram in used else ngram,
                    0,
                    ComputedColumn(recipe, column),
                    sparse=is_sparse,
                ),
                **{SCALE: COUNT},
            )
            for column, ngram in enumerate(selected.ngrams)
        ]
        return rebuilt(self.data, features=(variables, values), metas=metas)

    def garbled_rows(self) -> np.ndarray:
        """The documents with replacement characters, the trace of a wrong encoding."""
        return np.flatnonzero(["\ufffd" in text for text in self.texts])


def count_table(
    data: Table,
    options: CountingOptions,
    text: str | None = None,
    preprocessed: bool = False,
    progress: Progress = no_progress,
) -> CountedTexts:
    if not len(data):
        raise InputError("The table has no rows.")
    variable = choose_text_column(data, text)
    texts = preprocessed_texts(data) if preprocessed else read_texts(data, variable)
    counts = count_with(texts, options, progress)
    return CountedTexts(data, variable, preprocessed, texts, counts)


def descriptive_columns(data: Table) -> list[Column]:
    """The metas and the features, without earlier counts and what went with them."""
    stale = [v for v in data.domain.metas if role_of(v) in _ROLES_OF_COUNTS]
    features = [
        variable
        for variable in data.domain.attributes
        if not is_frequency(variable) and role_of(variable) not in _ROLES_OF_COUNTS
    ]
    return meta_columns(data, stale) + [(v, data.get_column(v)) for v in features]
