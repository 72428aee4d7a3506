"""Opens a table by its record, or by the user's answers, and records what it found."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from Orange.data import ContinuousVariable, Table, Variable

from ..core.counting.counts import count_with
from ..core.errors import InputError
from ..core.matrices import Matrix, Survey, exceeds, survey
from ..core.phrases import listed
from ..core.progress import Progress
from ..core.scaling.normalization import Normalization
from . import concatenated
from .building import free_name, meta_columns, rebuilt
from .computed import (
    EXTRA,
    ComputedColumn,
    Counting,
    Summing,
    Tokenizing,
    count_behind,
    counting_behind,
    feature_name,
)
from .documents import Names, holds_counts, plain_texts
from .foreign import bags
from .foreign.answers import ROW_SUMS, UNANSWERED, Answers, OpenQuestion
from .foreign.sheet import arrange
from .foreign.values import ARE_WEIGHTS, interpret
from .model.labels import without_role
from .model.record import (
    DEFAULT_UNIT,
    LENGTH,
    Counted,
    Record,
    is_length,
    length_columns,
    read_record,
    recording,
    without_record,
)
from .model.scales import (
    as_weight,
    is_frequency,
    is_recorded,
    is_weight,
    is_word,
    on_scale,
    read_scale,
)
from .numbers import is_plain_number, read_numbers
from .restoring import restored

NO_COUNTS = (
    "The table has no counts. Connect Letter N-gram Counter, or a spreadsheet whose first row "
    "holds the headings."
)


class Opened(NamedTuple):
    table: Table
    survey: Survey
    length: Variable
    lengths: np.ndarray
    normalization: Normalization | None
    obstacle: InputError | None
    notes: list[str]


def open_table(data: Table, answers: Answers, progress: Progress) -> Opened:
    if any(map(is_frequency, data.domain.attributes)):
        return _open_counted(data, answers, progress)
    is_measured = length_columns(data) or _has_column(data, LENGTH)
    if answers == UNANSWERED and not is_measured and plain_texts(data) and not holds_counts(data):
        raise InputError("These texts are not counted yet. Put Letter N-gram Counter before this.")
    return _open_foreign(data, answers)


def _has_column(table: Table, name: str) -> bool:
    """Asked by `in`, a new domain would first index all its columns."""
    return any(variable.name == name for variable in table.domain)


def _open_counted(data: Table, answers: Answers, progress: Progress) -> Opened:
    """Our own output, or that of Bag of Words."""
    concatenated.require_one_way(data)
    features = list(filter(is_frequency, data.domain.attributes))
    values = read_numbers(data, features)
    found = survey(values)
    if concatenated.needs_mending(data, found.missing):
        return _open_counted(concatenated.mended(data), answers, progress)
    normalization, notes = read_scale(features), []
    others = [v for v in data.domain.attributes if not is_frequency(v)]
    if names := [v.name for v in others if not is_length(v) and v.name != answers.length]:
        notes.append(f"Not counts, so moved to the metas: {listed(names)}.")
    if answers.length == ROW_SUMS and any(read_record(v).counted for v in length_columns(data)):
        notes.append("This table records its lengths, so the sums of its rows are not used.")
        answers = replace(answers, length=None)
    if replace(answers, length=None) != UNANSWERED:
        notes.append("This table records how it was made, so your answers about it are not used.")
    metas = meta_columns(data) + [(v, data.get_column(v)) for v in others]
    table = rebuilt(data, features=(features, values), metas=metas)

    length = _recorded_length(table, answers.length, is_word(features[0]))
    if length is not None:
        lengths, record = _read_lengths(table, length), read_record(length)
    elif answers.length == ROW_SUMS:
        length, lengths, record = _summed(table, found, normalization is None)
    else:
        length, lengths, record = _measured(table, progress)
    table, length = _with_lengths(table, length, lengths, record)
    obstacle = None if normalization else _why_not_counts(table, found, length, lengths)
    if not obstacle and not is_recorded(features[0]):
        table = _labelled(table, values, None)
    elif obstacle and _bag_weighting(table):
        table = _as_weights(table)
    table = restored(table, length, normalization)
    concatenated.require_counted_alike(table, lengths, progress)
    return Opened(table, found, table.domain[length.name], lengths, normalization, obstacle, notes)


def _open_foreign(data: Table, answers: Answers) -> Opened:
    table, found, length, notes = arrange(data, answers)
    if length is None:
        length, lengths, record = _summed(table, found, answers.values in (None, "counts"))
        reading = interpret(table, found, None, answers)
        if reading.obstacle:
            raise reading.obstacle  # the sums would be false lengths
    else:
        lengths, record = _read_lengths(table, length), read_record(length)
        reading = interpret(table, found, lengths, answers)
    table, length = _with_lengths(table, length, lengths, record)
    obstacle = reading.obstacle
    if not obstacle and not reading.normalization:
        obstacle = _why_not_counts(table, found, length, lengths)
    if not obstacle:
        table = _labelled(table, reading.values, reading.normalization)
    elif answers.values == "weights":
        table = _as_weights(table)
    return Opened(
        table, found, length, lengths, reading.normalization, obstacle, notes + reading.notes
    )


def _recorded_length(table: Table, name: str | None, are_tokens: bool) -> Variable | None:
    if name == ROW_SUMS:
        return None
    if name:
        if name not in table.domain or not is_plain_number(table.domain[name]):
            raise InputError(f"The table has no numeric column called “{name}”.")
        return table.domain[name]
    for variable in length_columns(table):
        # The Counter's lengths may have been left beside Bag of Words.
        record = read_record(variable)
        if not are_tokens or not (record.counted or record.unit.startswith("letter")):
            return variable
    return None


def _read_lengths(table: Table, variable: Variable) -> np.ndarray:
    lengths = table.get_column(variable).astype(float)
    if not (lengths >= 0).all():
        raise OpenQuestion(
            f"“{variable.name}” has missing or negative values, so it cannot give the lengths.",
            "Remove those rows, or choose another under {}.",
            "length",
        )
    return lengths


def _new_length(table: Table, compute_value: object) -> Variable:
    return ContinuousVariable(free_name(table.domain, LENGTH), 0, compute_value)


def _summed(table: Table, found: Survey, are_counts: bool) -> tuple[Variable, np.ndarray, Record]:
    features = list(table.domain.attributes)
    if not features:
        raise InputError(NO_COUNTS)
    refuse_missing(table, found)
    if found.negative or not found.whole or not are_counts:
        cause = "negative" if found.negative else "not counts"
        remedy = (
            "For rates or weights, choose the column of lengths under {}. For counts, write "
            "2076 and not 2.076, and let Group by take sums and not means."
        )
        raise OpenQuestion(
            f"The values are {cause}, so their sums are no lengths.", remedy, "length"
        )
    unit = "words" if is_word(features[0]) else DEFAULT_UNIT
    return _new_length(table, Summing(features)), found.row_sums, Record(unit=unit)


def _measured(table: Table, progress: Progress) -> tuple[Variable, np.ndarray, Record]:
    """Lengths from the text: the columns that are left need not be all that was counted."""
    first = table.domain.attributes[0]
    recipe: Counting | None = counting_behind(first)
    if recipe and (texts := recipe.texts(table)) is not None:
        lengths = count_with(texts, recipe.options, progress).lengths.astype(float)
        how = Counted(recipe.options, recipe.text, recipe.preprocessed)
        record = Record(unit=recipe.options.unit_name, counted=(how,))
        return _new_length(table, ComputedColumn(recipe, EXTRA)), lengths, record
    making = bags.making_of(count_behind(first))
    if making and (texts := bags.corpus_texts(table)) is not None:
        odd = bags.other_than_words(list(map(feature_name, table.domain.attributes)))
        lengths = bags.count_tokens(making, odd, texts, progress)[1]
        record = Record(unit="tokens" if odd else "words")
        return _new_length(table, Tokenizing(making, odd)), lengths, record
    raise OpenQuestion(
        "The table has no lengths, and lacks the texts or the record to count them again.",
        "Choose their column under {}, or the sum of each row if no column was dropped.",
        "length",
    )


def _with_lengths(
    table: Table, length: Variable, lengths: np.ndarray, record: Record
) -> tuple[Table, Variable]:
    marked = recording(length, record)

    def relabelled(variable: Variable) -> Variable:
        if variable.name == length.name:
            return marked
        return without_role(without_record(variable)) if is_length(variable) else variable

    metas = [(relabelled(variable), column) for variable, column in meta_columns(table)]
    if not _has_column(table, length.name):
        metas.append((marked, lengths))
    return rebuilt(table, metas=metas), marked


def _labelled(table: Table, values: Matrix, normalization: Normalization | None) -> Table:
    features = [on_scale(v.copy(), normalization, 0) for v in table.domain.attributes]
    return rebuilt(table, features=(features, values))


def _as_weights(table: Table) -> Table:
    return rebuilt(table, features=(list(map(as_weight, table.domain.attributes)), table.X))


def _bag_weighting(table: Table) -> str:
    features = table.domain.attributes
    making = bags.making_of(features[0]) if features else None
    return bags.weighting(making) if making else ""


def _why_not_counts(
    table: Table, found: Survey, length: Variable, lengths: np.ndarray
) -> InputError | None:
    features = table.domain.attributes
    if settings := _bag_weighting(table):
        return InputError(
            f"Bag of Words weighted these values ({settings}), so they are not counts. There, set "
            "the term frequency to Count, and the other two options to (None)."
        )
    if features and is_weight(features[0]):
        return InputError(ARE_WEIGHTS)
    if found.negative or (not found.whole and not found.missing):
        return InputError(
            "The counts were changed (averaged, weighted or rescaled) and are no longer whole "
            "numbers. Put this widget before the one that changed them."
        )
    if len(rows := np.flatnonzero(exceeds(found.row_sums, lengths))):
        return OpenQuestion(
            f"The counts add up to more than “{length.name}” in {Names(table).listed(rows)}.",
            "Choose another column under {}, or say which values are rates or not counts.",
            "length",
        )
    return None


def refuse_missing(data: Table, found: Survey) -> None:
    if found.missing:
        names = Names(data).listed(np.flatnonzero(~np.isfinite(found.row_sums)))
        raise InputError(
            f"There are missing values in {names}. If they mean “never occurs”, set them to 0 "
            "with Impute. If they come from Concatenate, join the texts instead, and count once."
        )
