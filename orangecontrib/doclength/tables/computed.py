"""Columns that compute themselves on new documents, for Predictions and Apply Domain.

Saved models and pickled tables refer to these classes by name.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.data.util import SharedComputeValue

from ..core.counting.counts import count_with
from ..core.counting.options import CountingOptions
from ..core.matrices import Matrix, dense, row_sums
from ..core.scaling.normalization import Normalization
from .documents import declared_texts, preprocessed_texts, read_texts, text_columns
from .numbers import read_numbers
from .scales import COUNT, SCALE

# The index of the one column that is not a feature: the length, or the divisor.
EXTRA = -1

ColumnSource = Callable[[int], np.ndarray]


class _Recipe:
    """Compared by value, at a cost paid once and not once for each column."""

    def __init__(self, *key: object) -> None:
        self._key = key
        self._hash: int | None = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Recipe) or type(other) is not type(self):
            return False
        if self._key is not other._key:
            if hash(self) != hash(other) or self._key != other._key:
                return False
            self._key = other._key
        return True

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self._key)
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        # Hashes of strings differ between runs.
        return {**self.__dict__, "_hash": None}


class ComputedColumn(SharedComputeValue):
    def __init__(self, recipe: _Recipe, index: int) -> None:
        self.compute_shared, self.variable, self.index = recipe, None, index

    def compute(self, _data: Table, shared_data: ColumnSource) -> np.ndarray:
        return shared_data(self.index)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, ComputedColumn)
            and self.index == other.index
            and self.compute_shared == other.compute_shared
        )

    def __hash__(self) -> int:
        return hash((self.compute_shared, self.index))


def _column_source(values: Matrix, extra: np.ndarray, unknown: np.ndarray) -> ColumnSource:
    values = values.tocsc() if sp.issparse(values) else np.asfortranarray(values)

    def column(index: int) -> np.ndarray:
        if index == EXTRA:
            return extra
        if sp.issparse(values):
            cells = slice(*values.indptr[index : index + 2])
            result = np.zeros(len(extra))
            result[values.indices[cells]] = values.data[cells]
        else:
            result = values[:, index]
        return np.where(unknown, np.nan, result)

    return column


def _unknown_columns(data: Table) -> ColumnSource:
    return lambda _index: np.full(len(data), np.nan)


class Counting(_Recipe):
    """Counts a fixed list of n-grams in a text column, or in preprocessed tokens."""

    InheritEq = True

    def __init__(
        self, text: str, options: CountingOptions, ngrams: list[str], corpus: Any = None
    ) -> None:
        self.text, self.options, self.ngrams = text, options, tuple(ngrams)
        self._corpus_type = None if corpus is None else type(corpus)
        self._preprocessor = None if corpus is None else corpus.used_preprocessor
        steps = getattr(self._preprocessor, "preprocessors", ())
        super().__init__(text, options, self.ngrams, tuple(map(type, steps)))

    def texts(self, data: Table) -> list[str] | None:
        """From the column of the same name, or else the one declared as the text."""
        named = [v for v in text_columns(data) if v.name == self.text]
        found = named or declared_texts(data)
        if len(found) != 1:
            return None
        if self._corpus_type is None or self._preprocessor is None:
            return read_texts(data, found[0])
        if not isinstance(data, self._corpus_type):
            data = self._corpus_type.from_table(Domain([], metas=found), data)
        return preprocessed_texts(data if data.has_tokens() else self._preprocessor(data))

    def __call__(self, data: Table) -> ColumnSource:
        texts = self.texts(data)
        if texts is None:
            return _unknown_columns(data)
        counts = count_with(texts, self.options)
        return _column_source(
            counts.columns_for(self.ngrams),
            counts.lengths.astype(float),
            np.zeros(len(data), bool),
        )


class Summing(_Recipe):
    """The length of a document that has only its counts."""

    InheritEq = True

    def __init__(self, counts: list[Variable]) -> None:
        super().__init__(*counts)
        self._counts = counts

    def __call__(self, data: Table) -> np.ndarray:
        return row_sums(read_numbers(data, self._counts))


class Normalizing(_Recipe):
    InheritEq = True

    def __init__(
        self, counts: list[Variable], length: Variable, normalization: Normalization
    ) -> None:
        self._counts, self._length, self._normalization = counts, length, normalization
        *numbers, residuals = vars(normalization).values()
        statistics = (values.tobytes() for values in residuals or ())
        super().__init__(*counts, length, *numbers, *statistics)

    def __call__(self, data: Table) -> ColumnSource:
        # Reopened from a file, a normalized column would pass for its own counts.
        first = self._counts[0]
        if first in data.domain and data.domain[first].attributes.get(SCALE, COUNT) != COUNT:
            return _unknown_columns(data)
        lengths = dense(read_numbers(data, [self._length]))[:, 0]
        counts = read_numbers(data, self._counts)
        values, divisors = self._normalization.apply(counts, lengths)
        unknown = self._normalization.is_empty(lengths, divisors) | np.isnan(divisors)
        return _column_source(values, divisors, unknown)
