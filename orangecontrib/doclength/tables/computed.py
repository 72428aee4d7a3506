"""Columns that compute themselves on new documents, for Predictions and Apply Domain.

Saved models and pickled tables refer to these classes by name.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, Table, Variable
from Orange.data.util import SharedComputeValue

from ..core.counting.counts import recount
from ..core.counting.options import CountingOptions
from ..core.errors import InputError
from ..core.matrices import Matrix, dense, row_sums
from ..core.scaling.normalization import Normalization
from .building import wanted_name
from .documents import find_text_column, preprocessed_texts, read_whole_texts
from .foreign import bags
from .model.scales import is_frequency, on_scale, read_scale
from .numbers import read_numbers

# The index of the one column that is not a feature: the length, or the divisor.
EXTRA = -1
_BRIEF_WORDS = 15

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

    def identity(self, index: int) -> Hashable:
        """Equal for the columns that always hold the same values, which Concatenate merges."""
        return self, index

    def __getstate__(self) -> dict[str, Any]:
        # Hashes of strings differ between runs.
        return {**self.__dict__, "_hash": None}


class ComputedColumn(SharedComputeValue):
    def __init__(self, recipe: _Recipe, index: int) -> None:
        self.compute_shared, self.variable, self.index = recipe, None, index

    def compute(self, _data: Table, shared_data: ColumnSource) -> np.ndarray:
        return shared_data(self.index)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComputedColumn) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> Hashable:
        return self.compute_shared.identity(self.index)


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


def _settings_of(step: Any) -> tuple[object, ...]:
    """The steps of Preprocess Text do not compare by value."""
    plain = str | int | float | tuple | set
    settings = {name: value for name, value in vars(step).items() if isinstance(value, plain)}
    frozen = ((n, frozenset(v) if isinstance(v, set) else repr(v)) for n, v in settings.items())
    return type(step), frozenset(frozen)


class Counting(_Recipe):
    """Counts a fixed list of n-grams or words in a text column, or in preprocessed tokens."""

    InheritEq = True
    brief = False  # for those pickled by 1.0.0

    def __init__(
        self,
        text: str,
        options: CountingOptions,
        ngrams: Sequence[str],
        corpus: Any = None,
        *,
        lengths: np.ndarray | None = None,
    ) -> None:
        self.text, self.options, self.ngrams = text, options, tuple(ngrams)
        # Texts as short as titles cannot be told from titles in a new table.
        longest = _BRIEF_WORDS if options.unit == "words" else 5 * _BRIEF_WORDS
        self.brief = lengths is None or not len(lengths) or bool(np.median(lengths) < longest)
        self._corpus_type = None if corpus is None else type(corpus)
        self._preprocessor = None if corpus is None else corpus.used_preprocessor
        steps = getattr(self._preprocessor, "preprocessors", ())
        super().__init__(text, options, self.ngrams, tuple(map(_settings_of, steps)))

    @property
    def preprocessed(self) -> bool:
        return self._preprocessor is not None

    @cached_property
    def _way(self) -> _Recipe:
        return _Recipe(self.options, self._key[-1])

    def identity(self, index: int) -> Hashable:
        return self._way, None if index == EXTRA else self.ngrams[index]

    def variables(self, names: Sequence[str], sparse: bool = False) -> list[Variable]:
        """Its columns, under those names."""
        return [
            on_scale(ContinuousVariable(name, 0, ComputedColumn(self, i), sparse=sparse), None, i)
            for i, name in enumerate(names)
        ]

    def texts(self, data: Table) -> list[str] | None:
        found = find_text_column(data, self.text, brief=self.brief)
        if found is None:
            return None
        if self._corpus_type is None or self._preprocessor is None:
            return read_whole_texts(data, found)
        if not isinstance(data, self._corpus_type):
            data = self._corpus_type.from_table(Domain([], metas=[found]), data)
        return preprocessed_texts(data if data.has_tokens() else self._preprocessor(data))

    def __call__(self, data: Table) -> ColumnSource:
        texts = self.texts(data)
        if texts is None:
            counts, lengths = _given_counts(data, self.ngrams, self.options)
        else:
            counts, lengths = recount(self.options, self.ngrams, texts)
        return _column_source(counts, lengths.astype(float), np.zeros(len(data), bool))


def _given_counts(
    data: Table, names: Sequence[str], options: CountingOptions | None
) -> tuple[Matrix, np.ndarray]:
    from .frequencies import read_frequencies  # which itself makes these columns

    if not {wanted_name(variable) for variable in data.domain.attributes} & set(names):
        raise InputError(
            "The new documents have no text to count, and none of the counted columns."
            if options
            else "The new documents have none of the counted columns, and the table that the "
            "model learnt from does not record how to count a text. Count both alike."
        )
    return read_frequencies(data).counts_of(names, options)


class Summing(_Recipe):
    """The length of a document that has only its counts."""

    InheritEq = True

    def __init__(self, counts: list[Variable]) -> None:
        super().__init__(*counts)
        self._counts = counts

    def __call__(self, data: Table) -> np.ndarray:
        return row_sums(read_numbers(data, self._counts))


class Tokenizing(_Recipe):
    """The length of a document in Bag of Words' tokens, before any were filtered out."""

    InheritEq = True

    def __init__(self, making: Any, names: Sequence[str]) -> None:
        super().__init__(making, *names)
        self._making, self._names = making, names

    def __call__(self, data: Table) -> np.ndarray:
        texts = bags.corpus_texts(data)
        if texts is None:
            raise InputError("The new documents have no text to count.")
        return bags.count_tokens(self._making, self._names, texts)[1]


class Normalizing(_Recipe):
    InheritEq = True

    def __init__(
        self, counts: list[Variable], length: Variable, normalization: Normalization
    ) -> None:
        self._counts, self._length, self._normalization = counts, length, normalization
        *numbers, residuals = vars(normalization).values()
        statistics = (values.tobytes() for values in residuals or ())
        super().__init__(*counts, length, *numbers, *statistics)

    def identity(self, index: int) -> Hashable:
        method, base = self._normalization.method, self._normalization.base
        if method in ("probability", "per", "hellinger"):
            return method, base, self._counts[index], self._length
        return self, index

    def __call__(self, data: Table) -> ColumnSource:
        first = self._counts[0]
        # Reopened from a file, a normalized column would pass for its own counts.
        if first.compute_value is None and (
            first.name not in data.domain or read_scale([data.domain[first.name]])
        ):
            counts, lengths = _given_counts(data, list(map(wanted_name, self._counts)), None)
        else:
            counts = read_numbers(data, self._counts)
            lengths = dense(read_numbers(data, [self._length]))[:, 0]
        values, divisors = self._normalization.apply(counts, lengths)
        unknown = self._normalization.is_empty(lengths, divisors) | np.isnan(divisors)
        return _column_source(values, divisors, unknown)


def count_behind(variable: Variable) -> Variable:
    """The column of counts that a normalized column is computed from; else itself."""
    computed = variable.compute_value
    if isinstance(computed, ComputedColumn) and isinstance(computed.compute_shared, Normalizing):
        return computed.compute_shared._counts[computed.index]
    return variable


def counting_behind(variable: Variable) -> Counting | None:
    computed = count_behind(variable).compute_value
    recipe = computed.compute_shared if isinstance(computed, ComputedColumn) else None
    return recipe if isinstance(recipe, Counting) else None


def feature_name(variable: Variable) -> str:
    """The n-gram or word that a column counts, whatever the column is called."""
    count = count_behind(variable)
    if recipe := counting_behind(count):
        return recipe.ngrams[count.compute_value.index]
    if bags.making_of(count):
        return str(count.compute_value.name)
    return wanted_name(variable) if is_frequency(variable) else variable.name
