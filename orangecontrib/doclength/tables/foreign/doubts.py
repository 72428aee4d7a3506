"""Signs that a table is not just documents by counts. Each leads to a question, not a guess."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...core.matrices import Matrix, column_sums, dense
from ...core.phrases import listed
from .answers import USUAL_BASES, OpenQuestion

_LENGTH_NAME = re.compile(
    r"length|total|sum|(n|no|num|number|total)?(of)?(word|token)s?(count|total)?"
)
_FIGURE_NAMES = frozenset(
    "year date century decade period id number size types pages lines sentences chapter age".split()
)
_WORD_HEADINGS = re.compile(r"(word|token|term|lemma|n-?gram|bigram)s?")
# These head a list of words only if they head the rows' names.
_ROW_HEADINGS = re.compile(r"(type|feature|form|pair)s?")
_SUMMARY_ROW = re.compile(
    r"\W*(sum|summe|gesamt|all|overall|mean|average|avg|median|max|min|maximum|minimum|sd|stdev"
    r"|rank|range|count|freq|frequency|(whole |full |entire )?corpus)\W*"
    r"|(grand |sub-?)?totals?\b.*|.*\b(sub-?)?total"
)
# A column that is no count spoils a threshold most by being among the largest.
_LARGEST = 30
_FEW_NAMES = 5
_UNEVEN = 4
_EVEN = 2
_SAMPLED = 200
_MOST_TURNED = 100_000


def names_a_length(name: str) -> bool:
    return _LENGTH_NAME.fullmatch(re.sub(r"[\W_]", "", name.lower())) is not None


def odd_columns(names: Sequence[str], values: Matrix, sums: np.ndarray) -> list[int]:
    """Years, running numbers, totals and the like."""
    largest = np.argsort(-column_sums(values), kind="stable")[:_LARGEST].tolist()
    examined = sorted({*range(len(names))[:3], *range(len(names))[-3:], *largest})
    odd = set(_unlike_words(names)) & set(examined)
    if len(set(map(len, names))) > 1:  # among letter pairs, id is just a pair
        odd |= {c for c in largest if names[c].lower() in _FIGURE_NAMES or names_a_length(names[c])}
    if len(names) > 2 and len(sums) > 2:
        cells = dense(values[:, examined])
        others = sums - cells[:, [c in odd for c in examined]].sum(1)
        for column, own in zip(examined, cells.T, strict=True):
            if column not in odd and _is_no_count(own, others - own, len(names)):
                odd.add(column)
    return sorted(odd)


def not_counts_question(names: Sequence[str]) -> OpenQuestion:
    return OpenQuestion(
        f"{listed(names, 5)} may not be {'a count' if len(names) == 1 else 'counts'} like the "
        "other columns.",
        "Tick what is not under {}; if all are, set “Values are” to Counts.",
        "not_counts",
    )


def may_be_the_length(columns: Mapping[str, np.ndarray], sums: np.ndarray) -> OpenQuestion | None:
    """A column that covers the counts and grows with them."""
    for name, own in columns.items():
        covers = sums.any() and (own >= sums).all()
        if covers and (names_a_length(name) or _grows_with(own, sums)):
            cause = f"“{name}” may hold the documents' lengths."
            return OpenQuestion(cause, "Under {}, choose it, or the sum of each row.", "length")
    return None


def _grows_with(values: np.ndarray, sums: np.ndarray) -> bool:
    ratios = values[sums > 0] / sums[sums > 0]
    return bool(len(ratios) > 2 and ratios.max() < 2 * ratios.min() and np.ptp(values))


def _unlike_words(names: Sequence[str]) -> list[int]:
    """The few capitalized headings among lower-case words, unless the list keeps case."""
    capitalized = [i for i, name in enumerate(names) if len(name) > 1 and name != name.lower()]
    keeps_case = not {names[i].lower() for i in capitalized}.isdisjoint(names)
    is_few = len(capitalized) <= min(_FEW_NAMES, len(names) / 4)
    return capitalized if is_few and not keeps_case else []


def _is_no_count(own: np.ndarray, others: np.ndarray, width: int) -> bool:
    steps = np.diff(own)
    if len(own) > 4 and (steps == 1).all():
        return True
    if len(own) > 7 and (steps > 0).all() and (np.diff(others) > 0).mean() < 0.8:
        return True
    if width > 3 and (own >= others).all():
        return True
    known = own[own > 0]  # a year that is not known is often written as 0
    return len(known) > 0.7 * len(own) and known.min() >= 20 and ignores_length(own, others)


def rank_rows(values: Matrix) -> list[int]:
    """Rows that run 1, 2, 3, as a word list's ranks do once it is turned."""
    if values.shape[1] < 8 or values.shape[0] > _MOST_TURNED:
        return []
    return np.flatnonzero((dense(values[:, :8]) == np.arange(1, 9)).all(1)).tolist()


def ignores_length(values: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether the lengths differ widely and the values do not, as counts would."""
    known = (values > 0) & (lengths > 0)
    if known.sum() < 3:
        return False
    length_span, span = (np.ptp(np.log(x[known])) for x in (lengths, values))
    return bool(length_span >= np.log(_UNEVEN) and span < length_span / 3)


def look_like_rates(values: Matrix, sums: np.ndarray, lengths: np.ndarray | None) -> bool:
    """Rates that were rounded to whole numbers."""
    if lengths is not None:
        return ignores_length(sums, lengths)
    if len(sums) < 3 or not np.ptp(sums) or sums.max() > _EVEN * sums.min():
        return False
    if (np.abs(sums[:, None] / USUAL_BASES - 1) < 0.03).all(0).any():
        return True
    cells = dense(values[:_SAMPLED, :_SAMPLED])
    # Counts vary at least as much as they are large; rates of long texts vary less.
    used = cells[:, cells.mean(0) >= 1]
    if (
        len(cells) >= 8
        and used.shape[1] >= 8
        and np.median(used.var(0, ddof=1) / used.mean(0)) < 0.6
    ):
        return True
    return _skips_numbers(cells)


def _skips_numbers(rows: np.ndarray) -> bool:
    """The rates of a short text go in steps: many are equal, and none differ by one."""
    ordered = np.sort(rows, axis=1)
    steps = np.where(ordered[:, :-1] > 0, np.diff(ordered, axis=1), np.nan)
    ties, rises = (steps == 0).sum(1), (steps > 0).sum(1)
    return bool(((rises >= 5) & (ties > 5) & ~(steps == 1).any(1)).any())


def sum_of_the_rest(values: Matrix, sums: np.ndarray) -> int | None:
    """The row that, in every column, is the sum of all the others."""
    if np.count_nonzero(sums) < 3:
        return None
    row = int(sums.argmax())
    if not np.isclose(2 * sums[row], sums.sum()):  # spares a pass over the table
        return None
    return row if np.array_equal(2 * dense(values[[row]])[0], column_sums(values)) else None


def is_summary(name: str) -> bool:
    return _SUMMARY_ROW.fullmatch(name.lower()) is not None


def odd_rows(names: Sequence[str]) -> OpenQuestion:
    return OpenQuestion(
        f"The row {listed(names)} looks like a total or a rank, not a document.",
        "Tick it under {}; if every row is a document, set “Documents are in” to Rows.",
        "not_documents",
    )


def may_be_transposed(
    headings: Sequence[str],
    rows: Sequence[str],
    columns: Sequence[str],
    values: Matrix,
    sums: np.ndarray,
) -> OpenQuestion | None:
    """Word lists run down the page, the most frequent word first."""
    by_frequency = len(sums) >= 8 and _falls(sums) and not _falls(column_sums(values))
    like_words = len(rows) > 2 and _share_of_words(rows) >= 0.9 and _share_of_words(columns) <= 0.5
    headed = any(_WORD_HEADINGS.fullmatch(heading.lower()) for heading in headings) or (
        len(headings) == 1 and _ROW_HEADINGS.fullmatch(headings[0].lower())
    )
    if not (headed or by_frequency or like_words):
        return None
    return OpenQuestion(
        f"The rows{f' ({listed(rows)})' if rows else ''} may be words, not documents.",
        "Say which way the table runs under {}."
        + (" For a row per document and word, use Pivot Table first." if len(columns) < 4 else ""),
        "documents_in",
    )


def _falls(totals: np.ndarray) -> bool:
    return bool(len(totals) > 1 and (np.diff(totals) <= 0).mean() >= 0.9 and totals[0] > totals[-1])


def _share_of_words(names: Sequence[str]) -> float:
    return sum(name.isalpha() and name == name.lower() for name in names) / max(1, len(names))
