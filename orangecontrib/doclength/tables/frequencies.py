"""A table of frequencies as the later steps need it: counts, lengths, texts and its record."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from ..core.counting.counts import counted_text
from ..core.counting.options import CountingOptions
from ..core.errors import InputError
from ..core.groups.passages import CountedText
from ..core.matrices import Matrix, Survey, dense, exceeds, row_sums
from ..core.phrases import counted
from ..core.progress import Progress, no_progress
from ..core.scaling.normalization import DIVIDED_BY_NORM, Normalization
from ..core.scaling.recovery import recover_counts
from .building import require_rows, with_meta
from .computed import count_behind, counting_behind, feature_name
from .documents import Names
from .foreign import bags
from .foreign.answers import UNANSWERED, Answers
from .grouping import source_variable
from .model.labels import digest, metas_in_role
from .model.record import Record, RecordedThreshold, fingerprint, read_record, recording
from .model.scales import DIVISOR
from .notes import warn_of
from .opening import NO_COUNTS, open_table, refuse_missing


@dataclass(frozen=True, eq=False)
class Frequencies:
    """`table` has only frequencies for features, and the lengths among its metas."""

    table: Table
    variables: list[Variable]
    values: Matrix
    survey: Survey
    length: Variable
    lengths: np.ndarray
    normalization: Normalization | None  # None: counts, unless there is an `obstacle`
    obstacle: InputError | None  # why the values do not lead to counts
    notes: list[str]

    @cached_property
    def record(self) -> Record:
        return read_record(self.length)

    @property
    def unit(self) -> str:
        return self.record.unit

    @cached_property
    def names(self) -> Names:
        return Names(self.table)

    @cached_property
    def feature_names(self) -> list[str]:
        """The n-gram or word that each column counts."""
        return list(map(feature_name, self.variables))

    @property
    def threshold(self) -> RecordedThreshold | None:
        """The threshold from upstream, unless it was found for other documents."""
        recorded = self.record.threshold
        return recorded if recorded and recorded.holds_for(self.lengths) else None

    @property
    def cut(self) -> float | None:
        """The length at which these documents were filtered, if they were."""
        cut = self.record.cut
        return cut if cut and (self.lengths >= cut).all() else None

    @cached_property
    def signature(self) -> str:
        """Tells these documents, in this order, from any others, also in a later run."""
        ends = [self.names[row] for row in {0, len(self.lengths) - 1} if len(self.lengths)]
        return digest(self.lengths.astype("<f8").tobytes() + repr(ends).encode())

    def describe(self, row: int) -> str:
        return f"{self.names[row]}: {self.lengths[row]:,.0f} {self.unit}"

    def recording(self, table: Table, **changes: Any) -> Table:
        """`table`, made from this one, with those fields of the record changed."""
        length = table.domain[self.length.name]
        return with_meta(table, recording(length, replace(self.record, **changes)))

    def with_threshold(
        self, table: Table, length: float | None, method: str, **details: Any
    ) -> Table:
        """`table`, made from this one, with a threshold that was found on these documents."""
        threshold = RecordedThreshold(
            length=length,
            method=method,
            documents=len(self.lengths),
            fingerprint=fingerprint(self.lengths),
            **{"helps": True} | details,
        )
        return self.recording(table, threshold=threshold)

    def require_usable(self) -> None:
        require_rows(self.table)
        if not self.variables:
            raise InputError(NO_COUNTS)
        refuse_missing(self.table, self.survey)

    def counts(self, progress: Progress = no_progress) -> Matrix:
        """Whole counts, worked back if the table is normalized."""
        self.require_usable()
        if self.obstacle:
            raise self.obstacle
        if self.normalization is None:
            return self.values
        divisors = self.lengths
        if self.normalization.method in DIVIDED_BY_NORM:
            columns = metas_in_role(self.table, "divisor")
            if not columns:
                raise InputError(
                    f"The “{DIVISOR}” column, which leads back to the counts, is gone. Keep "
                    "it, or put this widget before Length Normalizer."
                )
            divisors = self.table.get_column(columns[-1]).astype(float)
        counts = recover_counts(self.values, self.normalization, self.lengths, divisors, progress)
        if counts is None:
            raise InputError(
                "The values or lengths were changed after normalizing, so the counts are "
                "lost. Put this widget before the one that changed them."
            )
        return counts

    def sources(self) -> np.ndarray | None:
        """For excerpts, a code for each row's source text. Other rows get one of their own."""
        column = source_variable(self.table)
        if column is None:
            return None
        codes = self.table.get_column(column).astype(float)
        own = len(column.values) + np.arange(len(codes))
        return np.unique(np.where(np.isnan(codes), own, codes), return_inverse=True)[1]

    def text(self, progress: Progress = no_progress) -> CountedText | None:
        """The counted texts, if the table holds them and they still give its counts."""
        try:
            text = self.text_in(self.table)
        except InputError:
            return None
        if text is None:
            return None
        counts, lengths = text.recount(text.texts, progress)
        is_same = np.array_equal(lengths, self.lengths) and np.array_equal(
            row_sums(counts), row_sums(self.counts())
        )
        return text if is_same else None

    def text_in(self, other: Table) -> CountedText | None:
        """The texts of any table, with the way to count them into this one's columns."""
        if not self.variables:
            return None
        if recipe := counting_behind(self.variables[0]):
            texts = recipe.texts(other)
            return (
                None if texts is None else counted_text(texts, recipe.options, self.feature_names)
            )
        making = bags.making_of(count_behind(self.variables[0]))
        if not making or (texts := bags.corpus_texts(other)) is None:
            return None
        return CountedText(texts, partial(bags.count_tokens, making, self.feature_names))

    def counts_in(self, other: Table) -> tuple[Matrix, np.ndarray]:
        """The counts that a table with no texts holds, in this one's columns; and its lengths."""
        if not other.domain.attributes:
            raise InputError(
                "The new documents have no text to count."
                if self.record.counted
                else "The known documents do not record how to count a text. Count both alike."
            )
        options = self.record.counted[0].options if self.record.counted else None
        return read_frequencies(other).counts_of(self.feature_names, options)

    def counts_of(
        self, names: Sequence[str], options: CountingOptions | None
    ) -> tuple[Matrix, np.ndarray]:
        """The counts of `names`, which were counted by `options`, and the lengths."""
        if options and any(how.options != options for how in self.record.counted):
            raise InputError(
                "The new documents were counted with other options, and have no text to count."
            )
        counts = sp.csr_matrix(self.counts(), dtype=float, copy=True)
        rows, width = counts.shape
        is_whole = not exceeds(self.lengths, row_sums(counts)).any()
        column_of = {name: column for column, name in enumerate(self.feature_names)}
        columns = np.array([column_of.get(name, width) for name in names])
        if not is_whole and (lacking := int((columns == width).sum())):
            warnings.warn(
                f"The new documents lack {counted(lacking, 'counted column')}, taken as zero.",
                stacklevel=2,
            )
        counts.resize(rows, width + 1)
        chosen = counts[:, columns]
        return chosen if sp.issparse(self.values) else dense(chosen), self.lengths


def read_frequencies(
    data: Table, answers: Answers = UNANSWERED, progress: Progress = no_progress
) -> Frequencies:
    opened = open_table(data, answers, progress)
    return Frequencies(
        variables=list(opened.table.domain.attributes), values=opened.table.X, **opened._asdict()
    )


def script_frequencies(data: Table, length: str | None = None) -> Frequencies:
    """For public functions: what a widget would note becomes a warning."""
    source = read_frequencies(data, Answers(length=length))
    warn_of(source.notes)
    return source
