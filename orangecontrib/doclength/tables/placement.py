"""The placement test of a table."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from Orange.data import StringVariable, Table, Variable

from ..core.counting.counts import count_with, ngram_passages
from ..core.counting.options import BOUNDARIES, CountingOptions
from ..core.errors import InputError
from ..core.groups.placement import Placement, TextsDiffer, placement_test
from ..core.groups.sampling import Passages
from ..core.matrices import Matrix
from ..core.progress import Progress, no_progress
from ..core.text.letters import split_units
from .building import annotated, number_column, wanted_name
from .computed import ComputedColumn, Counting
from .documents import choose_text_column, has_tokens, labels, read_texts
from .frequencies import Frequencies


def place_table(
    source: Frequencies,
    counts: Matrix,
    groups: Variable | None,
    longest_share: float,
    seed: int,
    progress: Progress = no_progress,
) -> Placement:
    """With real passages if some reading of the table's text gives its counts."""
    run = partial(
        placement_test,
        counts,
        None if groups is None else labels(source.table, groups),
        lengths=source.lengths,
        longest_share=longest_share,
        seed=seed,
        progress=progress,
    )
    for passages in _possible_passages(source):
        try:
            return run(passages=passages)
        except TextsDiffer:
            continue
    return run()


def _possible_passages(source: Frequencies) -> Iterator[Passages]:
    names = list(map(wanted_name, source.variables))
    table, computed = source.table, source.length.compute_value
    if isinstance(computed, ComputedColumn) and isinstance(computed.compute_shared, Counting):
        if texts := computed.compute_shared.texts(table):
            yield ngram_passages(texts, computed.compute_shared.options, names)
    elif has_tokens(table):
        yield partial(_token_sequences, table, names)
    else:
        yield from _reopened_passages(source, names)


def _reopened_passages(source: Frequencies, names: list[str]) -> Iterator[Passages]:
    """A saved table forgets how it was counted; the lengths show which way fits."""
    try:
        texts = read_texts(source.table, choose_text_column(source.table))
        n = len(split_units(names[0]))
        ways = [CountingOptions(n, *way) for way in product(BOUNDARIES, (True, False))]
    except InputError:
        return
    row = source.lengths.argmax()
    for options in ways:
        if count_with([texts[row]], options).lengths[0] == source.lengths[row]:
            yield ngram_passages(texts, options, names)


def _token_sequences(corpus: Table, names: list[str], columns: np.ndarray) -> Iterator[np.ndarray]:
    index = {names[column]: place for place, column in enumerate(columns)}
    for tokens in corpus.tokens:
        yield np.array([index.get(token, len(columns)) for token in tokens], int)


def other_groups(source: Frequencies, placement: Placement, grouped: bool) -> list[str]:
    """Where each document most often goes, other than home."""
    names = placement.groups if grouped else source.names
    return [names[group] if group >= 0 else "" for group in placement.elsewhere]


def placement_table(source: Frequencies, placement: Placement, others: list[str]) -> Table:
    return annotated(
        source.table,
        [
            number_column("Stays in group", placement.stays, 2),
            (StringVariable("Otherwise goes to"), np.array(others, object)),
            number_column("Goes there", placement.elsewhere_share, 2),
        ],
    )
