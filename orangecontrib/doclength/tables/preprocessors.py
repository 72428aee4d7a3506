"""The four steps as Orange preprocessors, for Python Script and for learners."""

import warnings
from typing import Any

from Orange.data import Table
from Orange.preprocess import Preprocess

from ..core.counting.options import CountingOptions
from ..core.errors import InputError
from ..core.scaling.normalization import check_method
from ..core.text.spelling import AS_WRITTEN, Spelling
from ..core.threshold.rule import Rule, Threshold, is_short
from .building import take_rows
from .counting import DEFAULT_TOP, count_table
from .frequencies import read_frequencies
from .lengths import upstream_threshold
from .normalizing import normalize_table
from .thresholds import counted_corpus, threshold_table


class NgramCounter(Preprocess):
    """Texts to counts. `text` names the column; `preprocessed` counts a Corpus's tokens."""

    def __init__(
        self,
        n: int = 2,
        boundaries: str = "within",
        *,
        ignore_case: bool = True,
        spelling: Spelling = AS_WRITTEN,
        top: int | None = DEFAULT_TOP,
        min_share: float = 0.0,
        text: str | None = None,
        preprocessed: bool = False,
    ) -> None:
        self.n, self.boundaries, self.ignore_case = n, boundaries, ignore_case
        self.spelling, self.top, self.min_share = spelling, top, min_share
        self.text, self.preprocessed = text, preprocessed

    def __call__(self, data: Table) -> Table:
        options = CountingOptions(self.n, self.boundaries, self.ignore_case, self.spelling)
        counted = count_table(data, options, self.text, self.preprocessed)
        return counted.table(counted.counts.select(self.top, self.min_share))


class LengthNormalizer(Preprocess):
    """Counts to normalized values, without the empty documents. See `normalize`."""

    def __init__(
        self,
        method: str = "probability",
        *,
        base: float | None = None,
        slope: float | None = None,
        length: str | None = None,
    ) -> None:
        check_method(method, base, slope)
        self.method, self.base, self.slope, self.length = method, base, slope, length

    def __call__(self, data: Table) -> Table:
        source = read_frequencies(data, self.length)
        result = normalize_table(source, self.method, self.base, self.slope)
        if result.normalization is None:
            warnings.warn("The table is already normalized, and is unchanged.", stacklevel=2)
        if result.empty.any():
            names = source.names.listed(result.empty.nonzero()[0])
            warnings.warn(f"Empty documents were left out: {names}.", stacklevel=2)
        return result.table


class SampleSizeThreshold(Preprocess):
    """Adds the threshold and reliabilities. Takes the options of `estimate_threshold`."""

    def __init__(self, *, length: str | None = None, **rule: Any) -> None:
        self.length, self.rule = length, Rule(**rule)

    def estimate(self, data: Table) -> Threshold:
        return Threshold(counted_corpus(read_frequencies(data, self.length)), self.rule)

    def __call__(self, data: Table) -> Table:
        source = read_frequencies(data, self.length)
        return threshold_table(source, Threshold(counted_corpus(source), self.rule))

    def __repr__(self) -> str:
        return f"SampleSizeThreshold({self.rule})"


class ShortDocumentFilter(Preprocess):
    """Keeps the documents at or above `threshold`, by default the one from upstream."""

    def __init__(self, threshold: float | None = None, *, length: str | None = None) -> None:
        self.threshold, self.length = threshold, length

    def __call__(self, data: Table) -> Table:
        source = read_frequencies(data, self.length)
        threshold = self.threshold
        if threshold is None:
            upstream = upstream_threshold(source.length)
            if upstream is None:
                raise InputError("Give a threshold, or apply SampleSizeThreshold first.")
            threshold = upstream.length
        short = is_short(source.lengths, threshold)
        if short.sum() > len(short) / 2:
            message = f"The threshold removes {short.sum():,} of {len(short):,} documents."
            warnings.warn(message, stacklevel=2)
        return take_rows(source.table, ~short)
