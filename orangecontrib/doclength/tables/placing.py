"""Placing the documents of a table in the groups of another, or of the same."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from Orange.data import DiscreteVariable, Domain, StringVariable, Table, Variable

from ..core.errors import InputError, require_choice
from ..core.groups.calibration import ANSWERS, SURE_ENOUGH, Answers
from ..core.groups.documents import Documents
from ..core.groups.placer import Placer
from ..core.groups.sources import find_sources
from ..core.phrases import counted
from ..core.progress import Progress, no_progress, stage
from .building import annotated, meta_array, number_column, take_rows
from .documents import Names, categories, read_texts, title_column
from .frequencies import Frequencies, script_frequencies
from .grouping import first_class
from .known_groups import KnownGroups, cautions, classifier_sentence, documents_of, remarks
from .methods import with_step
from .notes import warn_of


class Placing(NamedTuple):
    """`documents`, `answers` and `table` have a row for each document that was placed."""

    source: Frequencies
    known: Documents
    groups: KnownGroups
    placer: Placer
    documents: Documents
    answers: Answers
    table: Table
    cautions: list[str]
    remarks: list[str]


def place_documents(
    known: Table,
    unknown: Table | None = None,
    *,
    groups: str | None = None,
    to_place: str | None = None,
    closed: bool = False,
) -> Table:
    """Say of each unknown document which group it belongs to, and how surely.

    Gives those documents with the metas `Best match`, `Probability` (that the best match is
    right) and `Answer`: "placed", "unsure", or "none" for a text that resembles no group.

    Args:
        known: The Counter's table, with groups. Words place better than letter pairs.
        unknown: Texts, or counts made alike. By default, the rows of `known` with no group.
        groups: The name of the column of groups. By default, the class.
        to_place: A value of that column that marks documents with no group, or "" for none.
            By default a value such as "Disputed" or "Unknown", if there is one.
        closed: Take it as given that every text belongs to one of the groups.
    """
    source = script_frequencies(known)
    variable = _group_column(source.table, groups)
    if to_place:
        require_choice("to_place", to_place, variable.values)
    labelled = KnownGroups.read(source, variable, to_place)
    if unknown is None and (labelled.codes >= 0).all():
        raise InputError("Every document has a group. Give `unknown`, or name one in `to_place`.")
    placing = place(source, labelled, unknown, closed, own_rows=unknown is None)
    warn_of([*placing.cautions, *placing.remarks])
    return placing.table


def _group_column(table: Table, name: str | None) -> Variable:
    columns = {variable.name: variable for variable in categories(table)}
    if name is not None:
        require_choice("groups", name, columns)
        return columns[name]
    if (variable := first_class(table)) is None:
        raise InputError("The known documents have no class. Name their column in `groups`.")
    return variable


def fit_placer(
    source: Frequencies,
    known: Documents,
    groups: KnownGroups,
    closed: bool,
    progress: Progress = no_progress,
) -> Placer:
    size = len(groups.names)
    return Placer.fit(known, groups.codes, size, source.sources(), closed=closed, progress=progress)


def counted_alike(source: Frequencies, table: Table, progress: Progress = no_progress) -> Documents:
    """The rows of any table, counted as the known documents were."""
    text = source.text_in(table)
    counts, lengths = text.recount(text.texts, progress) if text else source.counts_in(table)
    return Documents(sp.csr_matrix(counts, dtype=float), np.asarray(lengths, float), text)


def place(
    source: Frequencies,
    groups: KnownGroups,
    unknown: Table | None,
    closed: bool,
    own_rows: bool = True,
    progress: Progress = no_progress,
) -> Placing:
    """With `own_rows`, the rows of `source` that have no group come before `unknown`."""
    is_own = (groups.codes < 0) & own_rows
    new = None if unknown is None else counted_alike(source, unknown, stage(progress, 0, 0.1))
    if unknown is not None and new is not None:
        is_asked = _is_asked_about(source, unknown, new)
        is_own &= ~is_asked
        # Such as the Filter's short documents, which must not vouch for themselves.
        codes = np.where(is_asked, -1, groups.codes)
        if len(np.unique(codes[codes >= 0])) >= 2:
            groups = groups._replace(codes=codes)
    known = documents_of(source, stage(progress, 0.1, 0.2))
    learnable = known if new is None or new.text else known.without_order()
    placer = fit_placer(source, learnable, groups, closed, stage(progress, 0.2, 0.85))

    documents, table = known.where(np.flatnonzero(is_own)), take_rows(source.table, is_own)
    if unknown is not None and new is not None:
        documents = documents.followed_by(new) if len(table) else new
        table = _stacked(table, unknown) if len(table) else unknown
    answers = placer.place(documents, stage(progress, 0.85, 0.95))
    columns = [
        (DiscreteVariable("Best match", groups.names), _or_missing(answers.best)),
        number_column("Probability", answers.probability, 3),
        (DiscreteVariable("Answer", ANSWERS), answers.kinds.astype(float)),
    ]
    sentence = _methods_sentence(groups, placer, answers)
    table = with_step(annotated(table, columns), sentence, after=source.table)

    warnings = cautions(source, placer.held_out, groups)
    learnt = known.where(np.flatnonzero(groups.codes >= 0))
    if len(repeats := _repeating(learnt, documents, stage(progress, 0.95, 1))):
        warnings.append(
            f"The known documents hold text of {Names(table).listed(repeats)}, so the answer "
            "there shows only that."
        )
    notes = remarks(placer.held_out, groups)
    return Placing(source, known, groups, placer, documents, answers, table, warnings, notes)


def _or_missing(codes: np.ndarray) -> np.ndarray:
    return np.where(codes < 0, np.nan, codes)


def _is_asked_about(source: Frequencies, unknown: Table, new: Documents) -> np.ndarray:
    """The known rows that are among the unknown too. Ids alone can clash between sessions."""
    return np.isin(source.table.ids + 1j * source.lengths, unknown.ids + 1j * new.lengths)


def _repeating(known: Documents, new: Documents, progress: Progress) -> np.ndarray:
    if not len(new.lengths):
        return np.arange(0)
    both = known.followed_by(new)
    codes = find_sources(both.counts, both.text and both.text.texts, None, progress).codes
    size = len(known.lengths)
    return np.flatnonzero(np.isin(codes[size:], codes[:size]))


def _stacked(first: Table, second: Table) -> Table:
    """The rows of both. Of tables with different columns, the classes and metas, by name."""
    if first.domain == second.domain and _category_values(first) == _category_values(second):
        return type(first).concatenate([first, second])
    described = [
        {v.name: v for v in (*table.domain.class_vars, *table.domain.metas)}
        for table in (first, second)
    ]
    titles = title_column(first), title_column(second)
    if titles[0] and titles[1] and titles[0].name not in described[1]:
        # One column names all the documents, whatever each table calls it.
        described[1].pop(titles[1].name, None)
        described[1][titles[0].name] = titles[1]
    columns = []
    for name, variable in (described[1] | described[0]).items():
        is_number = all(own[name].is_continuous for own in described if name in own)
        parts = [
            _cells(table, own.get(name), is_number)
            for table, own in zip((first, second), described, strict=True)
        ]
        kept = variable.copy() if is_number else StringVariable(name)
        columns.append((kept, np.concatenate(parts)))
    rows = len(first) + len(second)
    domain = Domain([], None, [variable for variable, _ in columns])
    ids = np.concatenate([first.ids, second.ids])
    return Table.from_numpy(domain, np.empty((rows, 0)), None, meta_array(columns, rows), ids=ids)


def _category_values(table: Table) -> list[tuple[str, ...]]:
    return [variable.values for variable in categories(table)]


def _cells(table: Table, variable: Variable | None, as_numbers: bool) -> np.ndarray:
    if variable is None:
        return np.full(len(table), np.nan if as_numbers else "", object)
    if not variable.is_continuous:
        return np.array(read_texts(table, variable), object)
    values = table.get_column(variable)
    return (
        values.astype(object) if as_numbers else np.array([*map(variable.str_val, values)], object)
    )


def _methods_sentence(groups: KnownGroups, placer: Placer, answers: Answers) -> str:
    placed, unsure, none = np.bincount(answers.kinds, minlength=len(ANSWERS))
    assumed = ", assuming that each belongs to one" if placer.closed else ""
    return (
        f"We compared {counted(len(answers.kinds), 'document')} with the groups of "
        f"“{groups.variable.name}”{assumed}. {classifier_sentence(placer.held_out)} By "
        f"probabilities calibrated on that test for each length, {placed:,} could be placed with "
        f"{SURE_ENOUGH:.0%} or more, {unsure:,} stayed unsure, and {none:,} resembled no group."
    )
