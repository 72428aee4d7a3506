"""Group Markers."""

from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QApplication, QSplitter
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.markers.chance import FALSE_DISCOVERY_RATE
from ..core.phrases import counted, listed
from ..core.progress import Progress, stage
from ..tables.evidence import gather_evidence
from ..tables.frequencies import Frequencies
from ..tables.marker_context import MarkerInContext, marker_in_context, words_behind
from ..tables.markers import (
    RATES_PER,
    Marking,
    automatic_groups,
    mark_groups,
    markers_table,
    only_markers,
)
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_choice import GroupChoice
from .parts.listing import Field
from .parts.marker_pages import MarkerList, MarkerPages, marker_fields
from .parts.outcome import Memo, Outcome
from .parts.settings import saved

_CLAIMS = {
    AUTOMATIC: "Unless they are clusters",
    "test": "Always",
    "describe": "Never: only describe",
}
_MOST_OFFERED = 2000


class _View(NamedTuple):
    marking: Marking
    fields: list[Field]
    places: list[int]
    shown: MarkerInContext


class OWGroupMarkers(FrequencyWidget):
    name = "Group Markers"
    description = "Ask: which spellings or words set each group apart?"
    icon = "icons/markers.svg"
    priority = 80
    keywords = "group markers, keyness, keywords, distinctive, concordance, kwic, zeta, oppose"
    graph_name = "pages.plot"

    class Outputs:
        markers = Output("Markers", Table, default=True)
        selected = Output("Data with Selected Markers", Table)

    group_column = saved(AUTOMATIC)
    group = saved(AUTOMATIC)
    against = saved(AUTOMATIC)
    claim = saved(AUTOMATIC)
    selection = saved([])  # pairs of a group and a marker; the first is on show

    def __init__(self) -> None:
        super().__init__()
        form = Form(self, "Compare")
        choice = form.choice("Groups:", "group_column")
        self._groups = GroupChoice(choice, "None", automatic_groups)
        form.choice("Markers of:", "group")
        form.choice("Against:", "against")
        tip = (
            "Clusters differ in the counts that they were found in even by chance, so a test "
            "would mislead. Choose Always only if they were found in other counts."
        )
        Form(self, "Expert settings", folded=True).choice("Test groups:", "claim", _CLAIMS, tip)

        self.listing, self.details = MarkerList(), MarkerPages(self.pages)
        self._listed: Marking | None = None
        self._places: list[int] = []
        self._is_picking = self._is_restoring = False
        self.listing.selectionModel().selectionChanged.connect(self._picked)
        self.listing.model().modelReset.connect(self._restore_selection)
        splitter = QSplitter(Qt.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.listing)
        splitter.addWidget(self.pages)
        splitter.setSizes([2000, 3000])
        self.mainArea.layout().addWidget(splitter, 1)
        self.finish_controls()

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._groups.offer(data)
        self._evidence, self._marking, self._words = Memo(), Memo(), Memo()
        self._is_picking = False

    def show_settings(self) -> None:
        variable, controls = self._groups.variable, self.controls
        names = {name: name for name in variable.values[:_MOST_OFFERED]} if variable else {}
        controls.group.offer({AUTOMATIC: "Every group"} | names)
        chosen = controls.group.currentData()
        others = {name: name for name in names if chosen and name != chosen}
        controls.against.offer({AUTOMATIC: "All the others"} | others)
        controls.against.setEnabled(bool(chosen))

    def analysis(self) -> Analysis:
        variable, selection = self._groups.variable, list(map(tuple, self.selection))
        evidence_memo, marking_memo, words_memo = self._evidence, self._marking, self._words
        options: dict[str, Any] = {
            "group": self.controls.group.currentData() or None,
            "against": self.controls.against.currentData() or None,
            "test": {"test": True, "describe": False}.get(self.claim),
        }

        def run(source: Frequencies, progress: Progress) -> Outcome:
            evidence = evidence_memo.get(
                source, lambda: gather_evidence(source, stage(progress, 0, 0.2))
            )
            marking = marking_memo.get(
                (evidence, variable and variable.name, options),
                lambda: mark_groups(
                    evidence, variable, **options, progress=stage(progress, 0.2, 0.8)
                ),
            )
            outcome = _outcome(marking)
            if places := marking.places_of(selection):
                words = words_memo.get(
                    evidence, lambda: words_behind(evidence, stage(progress, 0.8, 0.9))
                )
                shown = marker_in_context(marking, places[0], words, stage(progress, 0.9, 1))
                outcome.outputs["selected"] = only_markers(marking, places)
                outcome.view = _View(marking, marker_fields(marking), places, shown)
            return outcome

        return run

    def redraw(self) -> None:
        # The list stays as it is, scrolled and sorted, while a marker from it is looked up.
        if self.outcome.view is None and not (self._is_picking and self.task is not None):
            self._listed, self._places = None, []
            self.listing.reset_page()
        super().redraw()

    def display(self, view: _View) -> None:
        self._is_picking, self._places = False, view.places
        if view.marking is not self._listed:
            self._listed = view.marking
            self.listing.show_fields(*view.fields)
        if set(self.listing.places()) != set(view.places):
            self._restore_selection()
        self.details.show(view.marking, view.shown)

    def _restore_selection(self) -> None:
        self._is_restoring = True
        self.listing.select(self._places)
        self._is_restoring = False

    def _picked(self) -> None:
        if self._listed is not None and not self._is_restoring:
            self._places = self.listing.places()
            self.selection = [list(self._listed.keys[place]) for place in self._places]
            self._is_picking = True
            self.details.plot.zoom_out()
            self.refresh()

    def copy_to_clipboard(self) -> None:
        if self.listing.hasFocus():
            QApplication.clipboard().setText(self.listing.as_cells())
        else:
            super().copy_to_clipboard()

    def send_report(self) -> None:
        super().send_report()
        if self._listed is not None:
            self.report_raw("Markers", self.listing.as_html())


def _outcome(marking: Marking) -> Outcome:
    markers, unit = marking.markers, marking.evidence.source.unit
    having = np.unique(markers.groups)
    lacking = marking.group_names(np.setdiff1d(marking.asked_about, having)).tolist()
    whose = counted(len(having), "group")
    if len(having) <= 2:
        whose = " and ".join(f"“{name}”" for name in marking.group_names(having))
    select = "Select one to see it in each document, and in context."
    if not marking.is_tested and len(markers):
        headline = f"These are the strongest differences of {whose}, not tested against chance."
        advice = f"Report them as a description, not as proof. {select}"
    elif len(markers):
        headline, advice = f"{counted(len(markers), 'marker')} found, for {whose}.", select
    elif marking.is_tested and markers.too_few_to_test:
        headline = "No markers: with so few texts, any difference could be chance."
        advice = "Add texts, or under Expert settings choose to only describe the groups."
    else:
        headline = f"No markers: no difference in {unit} stands out from chance."
        advice = "The groups may still differ: try more texts, or count something else."
    details = [
        f"Rates are per {RATES_PER:,} {unit}, in the group and out of it. Strength runs "
        "from 0 to 1, which would mean that the marker alone tells the group from the rest."
    ]
    if marking.is_tested and len(markers):
        details.append(f"Expect about {FALSE_DISCOVERY_RATE:.0%} of the markers to be chance.")
    if len(markers) and lacking:
        details.append(f"None is listed for {listed(lacking, 10)}.")
    if np.count_nonzero(markers.sizes) == 2 and marking.only is None:
        details.append("What one of two groups uses less is listed under the other.")
    return Outcome(
        headline,
        advice,
        detail=" ".join(details),
        outputs={"markers": markers_table(marking)},
        warnings=marking.warnings(),
        notes=marking.notes(),
    )
