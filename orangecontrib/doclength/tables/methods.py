"""One methods paragraph for the whole chain of steps that made a table."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import groupby
from typing import Literal

from Orange.data import Table

from ..core.phrases import counted
from .building import meta_columns, rebuilt
from .model.history import Step, read_history, with_history

Source = Literal["moisl", "burrows", "evert", "singhal", "benjamini"]

_REFERENCES: dict[str, str] = {
    "benjamini": (
        "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a practical "
        "and powerful approach to multiple testing. Journal of the Royal Statistical Society, "
        "Series B 57(1)."
    ),
    "burrows": (
        "Burrows, J. (2002). ‘Delta’: a measure of stylistic difference and a guide to likely "
        "authorship. Literary and Linguistic Computing 17(3)."
    ),
    "evert": (
        "Evert, S. and others (2017). Understanding and explaining Delta measures for authorship "
        "attribution. Digital Scholarship in the Humanities 32, supplement 2."
    ),
    "moisl": (
        "Moisl, H. (2008). Data normalization for variation in document length in exploratory "
        "multivariate analysis of text corpora. INFOS2008: 6th International Conference on "
        "Informatics and Systems."
    ),
    "singhal": (
        "Singhal, A., Buckley, C. and Mitra, M. (1996). Pivoted document length normalization. "
        "Proceedings of the 19th Annual International ACM SIGIR Conference."
    ),
}


def with_step(
    table: Table, sentence: str, *, after: Table | None, cites: Sequence[Source] = ()
) -> Table:
    """`table`, recording that it came from the table `after` by what `sentence` says."""
    steps = [] if after is None else read_history(after)
    order = steps[-1].order + 1 if steps else 0
    rows_in = None if after is None else len(after)
    steps.append(Step(order, sentence, list(cites), rows_in, len(table)))
    return rebuilt(table, metas=with_history(meta_columns(table), steps))


def methods_paragraph(table: Table) -> str:
    """How `table` was made, as a paragraph for an article, with references below it.

    `table` is the output of any of our widgets or functions. The text is empty if none of
    them made it.
    """
    steps = read_history(table)
    if not steps:
        return ""
    sentences, rows_before = [], set[int]()
    for _, parallel in groupby(steps, lambda step: step.order):
        stage = list(parallel)
        for step in stage:
            if rows_before and step.rows_in is not None and step.rows_in not in rows_before:
                sentences.append(_changed_elsewhere(step.rows_in))
            sentences.append(step.sentence)
        rows_before = {step.rows_out for step in stage}
    if len(table) not in rows_before:
        sentences.append(_changed_elsewhere(len(table)))
    sentences.append(_software())
    cited = {"moisl", *(key for step in steps for key in step.cites)} & set(_REFERENCES)
    return "\n".join([" ".join(sentences), "", *(_REFERENCES[key] for key in sorted(cited))])


@cache
def _software() -> str:
    """Versions are read from disk, and a widget asks at every redraw of its result."""
    return (
        f"We used Orange3-DocLength {version('Orange3-DocLength')} in Orange {version('Orange3')}."
    )


def _changed_elsewhere(rows: int) -> str:
    return f"Selecting or combining rows then gave {counted(rows, 'document')}."
