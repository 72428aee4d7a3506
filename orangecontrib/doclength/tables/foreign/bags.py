"""The Text add-on's Bag of Words. Its columns know how they were tokenized and weighted."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, StringVariable, Table, Variable
from Orange.util import dummy_callback

from ...core.progress import Progress, no_progress
from ..documents import declared_texts, read_whole_texts

_BATCH_CHARACTERS = 500_000
_WORD_CHARACTER = re.compile(r"\w")


def making_of(variable: Variable) -> Any:
    """What made a column of Bag of Words; None once it has been saved as text."""
    shared = getattr(variable.compute_value, "compute_shared", None)
    return shared if hasattr(shared, "vectorizer") else None


def weighting(making: Any) -> str:
    """The settings that turn counts into something else; empty for plain counts."""
    bag = making.vectorizer
    chosen = (bag.wlocal, bag.COUNT), (bag.wglobal, bag.NONE), (bag.norm, bag.NONE)
    return ", ".join(setting for setting, plain in chosen if setting != plain)


def _has_letter_or_digit(token: str) -> bool:
    return _WORD_CHARACTER.search(token) is not None


def other_than_words(names: Sequence[str]) -> list[str]:
    """A punctuation mark and a run of words among the columns, where there are such."""
    signs = [name for name in names if not _has_letter_or_digit(name)]
    return signs[:1] + [name for name in names if " " in name][:1]


def corpus_texts(data: Table) -> list[str] | None:
    columns = [read_whole_texts(data, variable) for variable in declared_texts(data)]
    return [" ".join(parts) for parts in zip(*columns, strict=True)] if columns else None


def count_tokens(
    making: Any, names: Sequence[str], texts: Sequence[str], progress: Progress = no_progress
) -> tuple[sp.csr_matrix, np.ndarray]:
    """The counts of `names`, and the lengths with the tokens that any filter dropped.

    Punctuation adds to a length only if some of it is among the `names`.
    """
    has_signs = not all(map(_has_letter_or_digit, names))
    column_of = {name: column for column, name in enumerate(names)}
    ends = np.cumsum([len(text) + 1 for text in texts])
    batches = np.split(
        np.arange(len(texts)), np.flatnonzero(np.diff(ends // _BATCH_CHARACTERS)) + 1
    )
    columns: list[int] = []
    counts: list[int] = []
    lengths, row_ends = [], [0]
    for batch in filter(len, batches):
        progress(batch[0] / len(texts))
        for tokens in _unfiltered_tokens(making, [texts[row] for row in batch]):
            known = Counter(token for token in tokens if token in column_of)
            columns += map(column_of.__getitem__, known)
            counts += known.values()
            row_ends.append(len(counts))
            lengths.append(len(tokens) if has_signs else sum(map(_has_letter_or_digit, tokens)))
    matrix = sp.csr_matrix((counts, columns, row_ends), (len(texts), len(names)), dtype=float)
    return matrix, np.array(lengths, float)


def _unfiltered_tokens(making: Any, texts: list[str]) -> list[list[str]]:
    # Only a table that the Text add-on made leads here, so it is installed and loaded.
    from orangecontrib.text import Corpus
    from orangecontrib.text.preprocess.filter import BaseTokenFilter

    text = StringVariable("text")
    cells = np.array([cell or " " for cell in texts], object)[:, None]
    corpus = Corpus.from_numpy(
        Domain([], metas=[text]), np.empty((len(texts), 0)), metas=cells, text_features=[text]
    )
    for step in getattr(making.preprocessor, "preprocessors", ()):
        if not isinstance(step, BaseTokenFilter):
            corpus = step(corpus, dummy_callback)
    return list(corpus.ngrams_iterator(" ", include_postags=True))
