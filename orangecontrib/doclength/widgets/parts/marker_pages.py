"""What Group Markers shows: the list of markers, and the pages on the selected one."""

from functools import partial
from typing import Any

import numpy as np
from AnyQt.QtCore import QItemSelection, QItemSelectionModel, Qt
from AnyQt.QtWidgets import QStyledItemDelegate

from ...core.markers.context import MOST_LINES
from ...tables.marker_context import MarkerInContext
from ...tables.markers import RATES_PER, Marking
from .listing import Field, Listing
from .pages import Pages
from .plot import GREY, MOST_POINTS, ORANGE, SERIES, Plot, thinned

_NAME = 80  # pixels
_BEFORE = 2  # the column of the text that leads up to a marker
_NO_TEXT = "The table does not hold the texts that were counted."


def _how_much(ratio: float) -> str:
    if ratio in (0, np.inf):
        return "only here" if ratio else "never"
    times = max(ratio, 1 / ratio)
    decimals = 2 if times < 1.1 else 1 if times < 10 else 0
    return f"{times:,.{decimals}f}× {'more' if ratio > 1 else 'less'}"


def marker_fields(marking: Marking) -> list[Field]:
    """The columns of the list. There may be many rows, so this belongs in the job."""
    markers, per = marking.markers, f"per {RATES_PER:,} {marking.evidence.source.unit}"
    used = list(map(_how_much, markers.ratios.tolist()))
    strength = "From 0 to 1: how well this marker alone tells the group from the rest."
    fields = [
        Field("Group", marking.group_names(markers.groups), widest=_NAME),
        Field("Marker", marking.features, widest=130),
        Field("Used", used, tip="The rate in the group, against the rate outside it."),
        Field("Strength", np.abs(markers.strengths), ".2f", tip=strength),
    ]
    sides = ("in", markers.inside), ("out", markers.outside)
    for name, side in sides:
        tip = f"Occurrences {per}, {name}side the group."
        fields.append(Field(f"Rate {name}", RATES_PER * side.rates, ",.3f", tip=tip))
    for name, side in sides:
        shares = zip(side.having.tolist(), side.documents.tolist(), strict=True)
        width = len(f"{side.documents.max(initial=0):,}")
        # Padded with spaces as wide as digits, to line up and to sort.
        texts = [f"{having:\u2007>{width},} of {every:,}" for having, every in shares]
        tip = f"How many texts {name}side the group have it."
        fields.append(Field(f"Texts {name}", texts, tip=tip))
    if (markers.shared_with >= 0).any():
        tip = "A smaller group that uses it more too. The strength leaves that group out."
        fields.append(Field("Shared", marking.group_names(markers.shared_with), "", 65, tip))
    return fields


class _LeadingUp(QStyledItemDelegate):
    """Keeps the end of a text in view, next to what follows it."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.displayAlignment = Qt.AlignRight | Qt.AlignVCenter
        option.textElideMode = Qt.ElideLeft


class MarkerList(Listing):
    """Speaks of markers by their places in the result, however the list is sorted."""

    def __init__(self) -> None:
        super().__init__(compact=True)

    def places(self) -> list[int]:
        """The selected markers, with the one that was picked last in front."""
        order, current = self.model().order, self.currentIndex().row()
        return order[sorted(self.selected_rows(), key=lambda row: row != current)].tolist()

    def select(self, places: list[int]) -> None:
        model, selection = self.model(), QItemSelection()
        chosen = np.isin(model.order, places)
        for top, end in np.flatnonzero(np.diff(chosen, prepend=0, append=0)).reshape(-1, 2):
            selection.select(model.index(top, 0), model.index(end - 1, model.columnCount() - 1))
        self.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)


class MarkerPages:
    def __init__(self, pages: Pages) -> None:
        self.plot = pages.add("In each document", Plot())
        self.words = pages.add("Words that carry it", Listing())
        self.lines = pages.add("In context", Listing(compact=True))
        self.lines.setItemDelegateForColumn(_BEFORE, _LeadingUp(self.lines))
        self._pages = pages
        tip = f"Up to {MOST_LINES} lines from the group, then as many from the other documents."
        pages.setTabToolTip(pages.indexOf(self.lines), tip)

    def show(self, marking: Marking, shown: MarkerInContext) -> None:
        self._draw_rates(marking, shown)
        self._pages.setTabVisible(self._pages.indexOf(self.words), shown.carriers is not None)
        if carriers := shown.carriers:
            self.words.show_fields(
                Field("Word, as counted", carriers.words),
                Field("Times inside", carriers.inside, ",.0f"),
                Field("Times outside", carriers.outside, ",.0f"),
            )
        if shown.lines is None:
            self.lines.show_fields(Field(_NO_TEXT, []))
            return
        rows, names = [line.row for line in shown.lines], marking.evidence.source.names
        self.lines.show_fields(
            Field("Group", marking.group_names(marking.grouping.codes[rows]), widest=_NAME),
            Field("Document", [names[row] for row in rows], widest=100),
            Field("Before", [line.before for line in shown.lines], widest=180),
            Field("Word", [line.found for line in shown.lines], widest=120),
            Field("After", [line.after for line in shown.lines], widest=180),
        )

    def _draw_rates(self, marking: Marking, shown: MarkerInContext) -> None:
        source, markers, plot = marking.evidence.source, marking.markers, self.plot
        lengths, groups = source.lengths[shown.rows], marking.grouping.codes[shown.rows]
        own, names = markers.groups[shown.place], marking.grouping.names

        def describe(places: np.ndarray, index: int) -> str:
            i = places[index]
            rate = f"{shown.rates[i]:,.3f} per {RATES_PER:,}"
            return f"{source.describe(shown.rows[i])}; {names[groups[i]]}; {rate}"

        title = f"“{marking.features[shown.place]}” per {RATES_PER:,}"
        plot.set_axes(f"Length in {source.unit}", title, log_x=True)
        others = np.setdiff1d(groups, own)
        series = [(names[g], c, groups == g) for g, c in zip(others, SERIES, strict=False)]
        if len(others) > len(SERIES):
            series = [("other groups", GREY, groups != own)]
        series.append((names[own], ORANGE, groups == own))
        most = MOST_POINTS // len(series) if len(groups) > MOST_POINTS else MOST_POINTS
        drawn = 0
        for name, colour, members in series:
            places, size = np.flatnonzero(members), 11 if colour == ORANGE else 6
            # In order of rate, so that the few documents with a rare marker keep their share.
            places = places[np.argsort(shown.rates[places])][thinned(len(places), most)]
            drawn += len(places)
            hover = partial(describe, places)
            plot.points(lengths[places], shown.rates[places], colour, hover, size=size)
            plot.note(name, colour)
        ends = lengths.min(), lengths.max()
        for side, colour, label in (
            (markers.inside, ORANGE, "rate inside"),
            (markers.outside, GREY, "rate outside"),
        ):
            rate = RATES_PER * side.rates[shown.place]
            plot.line(ends, (rate, rate), colour, label, width=1, style=Qt.DashLine)
        if drawn < len(groups):
            plot.note(f"Showing {drawn:,} of {len(groups):,} documents.")
