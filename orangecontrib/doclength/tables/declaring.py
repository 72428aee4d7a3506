"""A script's way to answer the questions about a table from elsewhere."""

from collections.abc import Iterable

from Orange.data import Table

from .foreign.answers import ROW_SUMS, Answers, OpenQuestion, Orientation, Values
from .frequencies import read_frequencies
from .notes import warn_of


def declare_table(
    table: Table,
    *,
    values: Values | None = None,
    per: float = 1.0,
    length: str | None = None,
    not_counts: Iterable[str] = (),
    not_documents: Iterable[str] = (),
    documents_in: Orientation | None = None,
) -> Table:
    """Say how to read a table of frequencies from elsewhere. The result records it.

    table: any table of numbers, such as a CSV file.
    values: "counts"; "rates", which need a `length`; or "weights", which give no counts.
    per: what rates are per: 1 for proportions, 100 for percentages, and so on.
    length: the column of lengths, or "sums" for the sum of each row.
    not_counts: the names of columns that are not frequencies, such as a year.
    not_documents: the names of rows to leave out, such as a total.
    documents_in: "rows", or "columns" for a list with a word in each row.
    """
    answers = Answers(
        values=values,
        per=per,
        length=ROW_SUMS if length == "sums" and length not in table.domain else length,
        not_counts=_names(not_counts),
        not_documents=_names(not_documents),
        documents_in=documents_in,
    )
    source = read_frequencies(table, answers)
    if isinstance(source.obstacle, OpenQuestion):
        raise source.obstacle
    warn_of(source.notes)
    return source.table


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
