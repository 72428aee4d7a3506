"""Signs that a table is not just documents by counts. Each leads to a question, not a guess."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.matrices import Matrix, column_sums, dense
from ...core.phrases import listed
from .answers import OpenQuestion

TOTAL_NAMES = frozenset({"length", "total", "sum", "size", "words", "tokens", "word count"})
_FIGURE_NAMES = TOTAL_NAMES | frozenset(
    "year date century decade period id number types pages lines sentences chapter age".split()
)
_WORD_HEADINGS = re.compile(r"(word|token|type|term|feature|lemma|form|n-?gram|bigram|pair)s?")
_SUMMARY_ROW = re.compile(r"\W*(grand |sub-?)?(totals?|sum|summe|gesamt|all|mean|average)\W*")
_SUBTOTAL_ROW = re.compile(r"(sub-?)?total\b.*|.*\b(sub-?)?total")
# A column that is no count spoils a threshold most by being among the largest.
_LARGEST = 30
_FEW_NAMES = 5
_UNEVEN = 4
_USUAL_BASES = np.array([1e2, 1e3, 1e4, 1e5, 1e6])


def odd_columns(names: Sequence[str], values: Matrix, sums: np.ndarray) -> OpenQuestion | None:
    """Years, running numbers, totals and the like."""
    largest = np.argsort(-column_sums(values), kind="stable")[:_LARGEST].tolist()
    odd = set(_unlike_words(names))
    if len(set(map(len, names))) > 1:  # among letter pairs, id is just a pair
        odd |= {column for column in largest if names[column].lower() in _FIGURE_NAMES}
    if len(names) > 2 and len(sums) > 2:
        examined = sorted({0, len(names) - 1, *largest})
        cells = dense(values[:, examined])
        others = sums - cells[:, [c in odd for c in examined]].sum(1)
        for column, own in zip(examined, cells.T, strict=True):
            if column not in odd and _is_no_count(own, others - own, len(names)):
                odd.add(column)
    if not odd:
        return None
    return OpenQuestion(
        f"{listed([names[column] for column in sorted(odd)], 5)} may not be "
        f"{'a count' if len(odd) == 1 else 'counts'} like the other columns.",
        "Tick what is not under {}; if all are, set “Values are” to Counts.",
        "not_counts",
    )


def _unlike_words(names: Sequence[str]) -> list[int]:
    """The few capitalized headings among lower-case words."""
    capitalized = [i for i, name in enumerate(names) if len(name) > 1 and name != name.lower()]
    return capitalized if len(capitalized) <= min(_FEW_NAMES, len(names) / 4) else []


def _is_no_count(own: np.ndarray, others: np.ndarray, width: int) -> bool:
    if len(own) > 4 and (np.diff(np.sort(own)) == 1).all() and (np.diff(own) == 1).all():
        return True
    if width > 3 and (own >= others).all():
        return True
    return own.min() >= 20 and ignores_length(own, others)


def ignores_length(values: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether the lengths differ widely and the values do not, as counts would."""
    known = (values > 0) & (lengths > 0)
    if known.sum() < 3:
        return False
    length_span, span = (np.ptp(np.log(x[known])) for x in (lengths, values))
    return bool(length_span >= np.log(_UNEVEN) and span < length_span / 3)


def look_like_rates(sums: np.ndarray, lengths: np.ndarray | None) -> bool:
    """Rates that were rounded to whole numbers."""
    if lengths is not None:
        return ignores_length(sums, lengths)
    near_a_base = (np.abs(sums[:, None] / _USUAL_BASES - 1) < 0.03).all(0).any()
    return bool(len(sums) > 2 and near_a_base and np.ptp(sums))


def sum_of_the_rest(values: Matrix, sums: np.ndarray) -> int | None:
    """The row that, in every column, is the sum of all the others."""
    if np.count_nonzero(sums) < 3:
        return None
    row = int(sums.argmax())
    return row if np.array_equal(2 * dense(values[[row]])[0], column_sums(values)) else None


def is_summary(name: str) -> bool:
    return any(pattern.fullmatch(name.lower()) for pattern in (_SUMMARY_ROW, _SUBTOTAL_ROW))


def odd_rows(names: Sequence[str]) -> OpenQuestion:
    return OpenQuestion(
        f"The row {listed(names)} looks like a total, not a document.",
        "Tick it under {}; if every row is a document, set “Documents are in” to Rows.",
        "not_documents",
    )


def may_be_transposed(
    heading: str, rows: Sequence[str], columns: Sequence[str], values: Matrix, sums: np.ndarray
) -> OpenQuestion | None:
    """Word lists run down the page, the most frequent word first."""
    by_frequency = len(sums) >= 8 and _falls(sums) and not _falls(column_sums(values))
    like_words = len(rows) > 2 and _share_of_words(rows) >= 0.9 and _share_of_words(columns) <= 0.5
    if not (_WORD_HEADINGS.fullmatch(heading.lower()) or by_frequency or like_words):
        return None
    return OpenQuestion(
        f"The rows{f' ({listed(rows)})' if rows else ''} may be words, not documents.",
        "Say which way the table runs under {}.",
        "documents_in",
    )


def _falls(totals: np.ndarray) -> bool:
    return bool(len(totals) > 1 and (np.diff(totals) <= 0).mean() >= 0.9 and totals[0] > totals[-1])


def _share_of_words(names: Sequence[str]) -> float:
    return sum(name.isalpha() and name == name.lower() for name in names) / max(1, len(names))
