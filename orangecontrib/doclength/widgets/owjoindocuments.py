"""Join Documents."""

from functools import partial
from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable
from Orange.widgets.widget import Output

from ..core.phrases import counted
from ..core.progress import Progress
from ..tables.documents import Names, holds_counts
from ..tables.frequencies import Frequencies
from ..tables.grouping import first_class
from ..tables.joining import Joined, join_table
from .parts.form import Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_choice import GroupChoice
from .parts.listing import Field, Listing
from .parts.outcome import Job, Outcome
from .parts.settings import saved

_MODES = {
    "threshold": ("Until they reach the threshold", "The one from Sample-Size Threshold."),
    "own": ("Until they reach my own length", "Documents that are long enough stay as they are."),
    "groups": ("Each whole group into one", "Such as all the letters of each writer."),
}
_DETAIL = (
    "Joining assumes that the parts belong together, and hides how they differ. No threshold is "
    "passed on, so give Short Document Filter your own length. A new threshold would come out "
    "higher, as joined documents are less noisy: that is no reason to join again."
)
_LONGEST = 2_000_000_000
_SHOWN = 3000
_PARTS_SHOWN = 300


class _View(NamedTuple):
    joined: list[Field]
    short: list[Field]


class OWJoinDocuments(FrequencyWidget):
    name = "Join Documents"
    description = "Prepare: join texts or counts that are too short alone."
    icon = "icons/join.svg"
    priority = 120
    keywords = "join documents, merge, combine, pool, aggregate, fragments"
    idle_text = "Connect texts or counts, such as from Sample-Size Threshold."

    class Outputs:
        joined = Output("Joined Documents", Table)

    group_column = saved("")
    mode = saved("threshold")
    own_length = saved(2000)
    unit = saved("words")

    def __init__(self) -> None:
        super().__init__()
        self._form = form = Form(self, "Join")
        tip = "Only documents of the same group are joined, in the order of the table."
        choice = form.choice("Groups:", "group_column", tip=tip)
        self._groups = GroupChoice(choice, "None", first_class)
        form.radios("mode", _MODES)
        form.number("At least:", "own_length", (1, _LONGEST), singleStep=100)
        form.choice("Measured in:", "unit", {"words": "Words", "letters": "Letters"})
        self.listing = self.pages.add("Joined", Listing(stretch_last=True))
        self.short_listing = self.pages.add("Still too short", Listing(stretch_last=True))
        self.finish_controls()

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._groups.offer(data)
        self._has_texts_only = data is not None and not holds_counts(data)

    def show_settings(self) -> None:
        self._form.show_row(self.controls.own_length, self.mode == "own")
        self._form.show_row(self.controls.unit, self._has_texts_only and self.mode != "threshold")

    def job(self) -> Job | None:
        if self.data is None or not self._has_texts_only:
            return super().job()
        return partial(self.analysis(), self.data)

    def analysis(self) -> Analysis:
        by, unit = self._groups.variable, self.unit
        at_least = {"threshold": "threshold", "own": self.own_length}.get(self.mode)

        def run(source: Frequencies | Table, progress: Progress) -> Outcome:
            joined = join_table(source, by, at_least, unit, progress)
            return _outcome(joined, by, isinstance(source, Frequencies))

        return run

    def display(self, view: _View) -> None:
        self.listing.show_fields(*view.joined)
        self.short_listing.show_fields(*view.short)


def _outcome(joined: Joined, by: Variable | None, are_counts: bool) -> Outcome:
    made, short = np.flatnonzero(joined.parts > 1), np.flatnonzero(joined.short)
    headline = "No documents were joined"
    if len(made):
        headline = f"{joined.parts[made].sum():,} documents were joined into {len(made):,}"
        if len(made) < len(joined.parts):
            headline += f", which leaves {len(joined.parts):,} in all"
    if joined.at_least is not None:
        verb = "are" if len(short) > 1 else "is"
        still = f"{len(short):,} {verb} still" if len(short) else "none is"
        headline += f"; {still} under {joined.target}"
    advice = "Go on to Length Normalizer or Document Tree." if are_counts else "Count them next."
    if len(short):
        advice = "Nothing is left to join those with. Keep them, or type that length in the Filter."
    most = max(len(made), len(short))
    return Outcome(
        f"{headline}.",
        advice,
        detail=_DETAIL,
        outputs={"joined": joined.table},
        warnings=joined.warnings,
        notes=joined.notes
        + ([f"The first {counted(_SHOWN, 'row')} are listed."] if most > _SHOWN else []),
        view=_View(_fields(joined, made[:_SHOWN], by), _fields(joined, short[:_SHOWN], by)),
    )


def _fields(joined: Joined, rows: np.ndarray, by: Variable | None) -> list[Field]:
    names, parts = Names(joined.table), joined.part_names
    fields = [Field("Document", [names[row] for row in rows], widest=170)]
    if by and joined.at_least is not None:
        fields.append(Field(by.name, joined.group_names[rows], widest=130))
    return [
        *fields,
        Field(joined.unit.capitalize(), joined.lengths[rows], ",.0f"),
        Field("Parts", joined.parts[rows], ","),
        Field("Made of", [parts[row][:_PARTS_SHOWN] for row in rows]),
    ]
