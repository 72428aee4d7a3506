"""Documents joined into longer ones, as texts or as counts."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from Orange.data import Table, Variable

from ..core.counting.counts import recount
from ..core.counting.options import CountingOptions
from ..core.errors import InputError, require_choice
from ..core.matrices import add_rows
from ..core.phrases import counted, shown_threshold
from ..core.progress import Progress, no_progress, stage
from ..core.text.excerpts import UNITS, Unit
from ..core.text.joining import agreed, by_group, up_to_length
from .building import require_rows
from .documents import Names, has_tokens, holds_counts, read_whole_texts
from .excerpts import overlapping
from .frequencies import Frequencies, script_frequencies
from .grouping import Grouping, find_column, first_class
from .joined_rows import joined_table, running_texts
from .methods import with_step
from .model.labels import metas_in_role
from .notes import warn_of

Length = float | Literal["threshold"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Joined:
    table: Table
    into: np.ndarray  # for each input row, its row in `table`
    part_lengths: np.ndarray
    group_names: np.ndarray
    unit: str
    at_least: float | None  # None: whole groups were joined
    ungrouped: np.ndarray  # the input rows that were left alone for having no group
    warnings: list[str]
    notes: list[str]

    @property
    def lengths(self) -> np.ndarray:
        return add_rows(self.part_lengths, self.into)

    @property
    def parts(self) -> np.ndarray:
        return np.bincount(self.into)

    @property
    def part_names(self) -> np.ndarray:
        return self.table.get_column(metas_in_role(self.table, "parts")[0])

    @property
    def short(self) -> np.ndarray:
        """A mask of the joined documents that are still too short."""
        return self.lengths < (self.at_least or 0)

    @property
    def target(self) -> str:
        lengths = np.append(self.part_lengths, self.lengths)
        return f"{shown_threshold(self.at_least or 0, lengths)} {self.unit}"


def text_lengths(data: Table, unit: Unit, progress: Progress = no_progress) -> np.ndarray:
    """The words or letters in each text of a table that has no counts."""
    require_choice("unit", unit, UNITS)
    options = CountingOptions(unit="words") if unit == "words" else CountingOptions(n=1)
    texts = read_whole_texts(data, running_texts(data)[0])
    return recount(options, [], texts, progress)[1].astype(float)


def join_table(
    source: Frequencies | Table,
    by: Variable | None,
    at_least: Length | None,
    unit: Unit = "words",
    progress: Progress = no_progress,
) -> Joined:
    """Joins each group of `by` whole, or its neighbours until they are `at_least` so long."""
    counts, data = (source, source.table) if isinstance(source, Frequencies) else (None, source)
    require_rows(data)
    if by is None and at_least is None:
        raise InputError("Choose the column whose groups are to be joined.")
    length = _wanted_length(counts, at_least)
    lengths = counts.lengths if counts else text_lengths(data, unit, stage(progress, 0, 0.5))
    grouping = Grouping.of(data, by)
    groups = grouping.codes
    into = by_group(groups) if length is None else up_to_length(groups, lengths, length)
    names = _names(data, into, grouping if length is None else None)
    table = joined_table(source, into, names, stage(progress, 0.5, 1))
    joined = Joined(
        table=table,
        into=into,
        part_lengths=lengths,
        group_names=np.array([*grouping.names, ""], object)[agreed(groups, into, -1)],
        unit=counts.unit if counts else unit,
        at_least=length,
        ungrouped=np.flatnonzero((groups < 0) & (lengths < (length or np.inf))),
        warnings=[],
        notes=_notes(data, counts),
    )
    return replace(
        joined,
        table=with_step(table, _sentence(joined, by, counts, at_least), after=data),
        warnings=_warnings(data, joined, by),
    )


def _wanted_length(counts: Frequencies | None, at_least: Length | None) -> float | None:
    if at_least is None:
        return None
    if at_least != "threshold":
        if isinstance(at_least, str) or not 0 < at_least < np.inf:
            raise InputError(f'at_least must be a length above 0 or "threshold", not {at_least!r}.')
        return at_least
    if counts is None:
        raise InputError(
            "Texts have no threshold until they are counted. Give a length of your own, join "
            "whole groups, or count the texts and find their threshold first."
        )
    threshold = counts.threshold
    if threshold is None:
        raise InputError(
            "No threshold came with these documents. Put Sample-Size Threshold right before "
            "this step, give a length of your own, or join whole groups."
        )
    if threshold.length is None:
        raise InputError(
            f"No length is enough by {threshold.method}. Give a length of your own, or join "
            "whole groups."
        )
    return threshold.length


def _names(data: Table, into: np.ndarray, whole_groups: Grouping | None) -> list[str]:
    own, names = Names(data), []
    firsts = np.unique(into, return_index=True)[1].tolist()
    for first, parts in zip(firsts, np.bincount(into).tolist(), strict=True):
        if whole_groups and (code := whole_groups.codes[first]) >= 0:
            names.append(whole_groups.names[code])
        else:
            names.append(own[first] if parts == 1 else f"{own[first]} and {parts - 1:,} more")
    return names


def _sentence(
    joined: Joined, by: Variable | None, counts: Frequencies | None, at_least: Length | None
) -> str:
    parts = joined.parts[joined.parts > 1]
    which = f" with the same “{by.name}”" if by else ""
    if joined.at_least is None:
        rule = f"all documents{which}"
    else:
        rule = f"neighbouring documents{which} until each had {joined.target}"
        if at_least == "threshold" and counts and counts.threshold:
            rule += f", a threshold given by {counts.threshold.method}"
    return (
        f"We joined {rule}{', adding up their counts' if counts else ''}: {parts.sum():,} "
        f"became {len(parts):,}, leaving {counted(len(joined.parts), 'document')}."
    )


def _warnings(data: Table, joined: Joined, by: Variable | None) -> list[str]:
    warnings, target = [], first_class(data)
    if by and len(joined.ungrouped):
        warnings.append(f"Not joined, with no “{by.name}”: {Names(data).listed(joined.ungrouped)}.")
    if len(repeating := overlapping(data, joined.into)):
        warnings.append(
            f"Overlapping excerpts repeat text in {Names(joined.table).listed(repeating)}, so "
            "the lengths overstate the evidence. Cut without an overlap."
        )
    if target:
        known = add_rows(np.isfinite(data.get_column(target)), joined.into) > 0
        mixed = np.flatnonzero(known & np.isnan(joined.table.get_column(target)))
        if len(mixed):
            warnings.append(
                f"The parts differ in “{target.name}”, which is left unknown, in "
                f"{Names(joined.table).listed(mixed)}."
            )
    elif by is None and joined.parts.max() > 1:
        warnings.append("There are no groups, so neighbours were joined whoever wrote them.")
    return warnings


def _notes(data: Table, counts: Frequencies | None) -> list[str]:
    if counts and counts.normalization:
        return ["The table was normalized. The joined one holds counts, so normalize it again."]
    if not counts and has_tokens(data):
        return ["The original texts are joined. Put Preprocess Text after this step."]
    return []


def join_documents(
    table: Table,
    by: str | Variable | None = None,
    *,
    at_least: Length | None = None,
    unit: Unit | None = None,
    length: str | None = None,
) -> Table:
    """Join documents into longer ones. Counts add up, and no n-gram spans two texts.

    With only `by`, each of its groups becomes one document. Otherwise the short documents of
    a group are joined in their order until they are long enough, and the others stay as they
    are. A document with no group is never joined.

    Args:
        table: Texts or counts. A normalized table comes back as counts.
        by: The column that gives the groups. By default the class, or else all are one group.
        at_least: The length to reach, or "threshold" for the one that `SampleSizeThreshold`
            recorded. Without `by`, that is the default.
        unit: For texts, whether `at_least` is in "words" (the default) or "letters". Counts
            have their own.
        length: For counts, the column of lengths, if not the recorded one.
    """
    source = script_frequencies(table, length) if length or holds_counts(table) else table
    if unit and source is not table:
        raise InputError("unit is for texts. Counts are joined by their own lengths.")
    data = source.table if isinstance(source, Frequencies) else table
    if by is None and at_least is None:
        at_least = "threshold"
    column = first_class(data) if by is None else find_column(data, by)
    joined = join_table(source, column, at_least, unit or "words")
    short = Names(joined.table).listed(np.flatnonzero(joined.short))
    warn_of([*joined.warnings, *joined.notes, short and f"Still under {joined.target}: {short}."])
    return joined.table
