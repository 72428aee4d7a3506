"""Length Diagnostics."""

from typing import NamedTuple

import numpy as np
from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from Orange.misc import DistMatrix
from Orange.widgets.widget import Input, Output

from ..core.diagnosis.diagnose import MOST_TESTED
from ..core.diagnosis.effects import PERMUTATIONS
from ..core.phrases import counted
from ..core.progress import Progress
from ..tables.diagnostics import TableDiagnosis, diagnose_table, selection_tables
from ..tables.frequencies import Frequencies
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_choice import GroupChoice, class_column, cluster_column
from .parts.outcome import Memo, Outcome
from .parts.plot import GREY, ORANGE, Plot, faint, thinned
from .parts.settings import saved

_SHORT_TO_LONG = ("#E8A917", "#B4B232", "#6DB35A", "#2FA884", "#2492A8", "#3572C0", "#7050C8")
_MOST_RAYS = 150
_MOST_LABELLED = 12


class _View(NamedTuple):
    source: Frequencies
    result: TableDiagnosis
    selected: np.ndarray


class OWLengthDiagnostics(FrequencyWidget):
    name = "Length Diagnostics"
    description = "See and test whether length is shaping your clusters."
    icon = "icons/diagnostics.svg"
    priority = 90
    keywords = "length diagnostics, length effect, norm, pca, outliers"
    graph_name = "pages.plot"
    idle_text = "Connect a table of counts, raw or normalized."

    class Inputs:
        data = Input("Data", Table, default=True)
        distances = Input("Distances", DistMatrix)

    class Outputs:
        annotated = Output("Data", Table, default=True)
        selected = Output("Selected Data", Table)

    cluster_column = saved(AUTOMATIC)
    genre_column = saved(AUTOMATIC)
    # The rows selected, and how many rows the table had.
    selection = saved([])
    selection_among = saved(0)

    def __init__(self) -> None:
        super().__init__()
        self._input: Table | None = None
        self.distances: DistMatrix | None = None
        self._diagnosis = Memo()
        form = Form(self, "Also consider")
        tip = "Tests whether these clusters differ in length."
        choice = form.choice("Clusters:", "cluster_column", tip=tip)
        self._clusters = GroupChoice(choice, "None", cluster_column)
        tip = "Short documents count as outliers only if they are so within these groups too."
        choice = form.choice("Genre:", "genre_column", tip=tip)
        self._genres = GroupChoice(choice, "None", class_column)
        titles = "Norm and length", "Principal components", "Distance from the centre"
        self.plots = [self.pages.add(title, Plot(selectable=True)) for title in titles]
        self.plots[1].setAspectLocked()  # or the angles would be false
        self._places: list[tuple[np.ndarray, np.ndarray]] = []
        for index, plot in enumerate(self.plots):
            plot.plotItem.vb.selected.connect(lambda area, i=index: self.select_area(i, area))
        self.finish_controls()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self._input = data

    @Inputs.distances
    def set_distances(self, distances: DistMatrix | None) -> None:
        self.distances = distances

    def handleNewSignals(self) -> None:
        items = None if self.distances is None else self.distances.row_items
        own = items if isinstance(items, Table) else None
        previous, data = self.data, own if self._input is None else self._input
        if previous is not None and data is not None and not np.array_equal(previous.ids, data.ids):
            self.selection = []
        self.use_table(data)
        super().handleNewSignals()

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._diagnosis = Memo()
        self._clusters.offer(data)
        self._genres.offer(data)

    def analysis(self) -> Analysis:
        memo, distances = self._diagnosis, self.distances
        groups = self._clusters.variable, self._genres.variable
        selection, among = self.selection, self.selection_among

        def run(source: Frequencies, progress: Progress) -> Outcome:
            result = memo.get(
                (source, groups), lambda: diagnose_table(source, distances, *groups, progress)
            )
            rows = selection if among == len(source.lengths) else []
            return _outcome(source, result, rows, distances is not None)

        return run

    def select_area(self, index: int, area: QRectF) -> None:
        if self.outcome.view is None or self.task is not None:
            return
        x, y = self._places[index]
        x = self.plots[index].position(x)
        inside = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
        rows = self.outcome.view.result.rows
        if QApplication.keyboardModifiers() & (Qt.ShiftModifier | Qt.ControlModifier):
            inside |= self.outcome.view.selected[rows]
        self.selection, self.selection_among = (
            rows[inside].tolist(),
            len(self.outcome.view.selected),
        )
        self.refresh()

    def display(self, view: _View) -> None:
        source, (diagnosis, rows, noise, _), selected = view
        lengths, length_title = source.lengths[rows], f"Length in {source.unit}"
        norm_plot, component_plot, distance_plot = self.plots
        points, origin, explained = diagnosis.projection
        self._places = [
            (lengths, diagnosis.norms),
            tuple(points.T),
            (lengths, diagnosis.centre_distances),
        ]

        norm_plot.set_axes(length_title, "Vector norm (distance from the origin)")
        component_plot.set_axes(*(f"Component {i + 1} ({explained[i]:.0%})" for i in (0, 1)))
        distance_plot.set_axes(length_title, "Distance from the centre", log_x=True)
        ends = points[thinned(len(points), _MOST_RAYS)]
        rays = np.stack([np.broadcast_to(origin, ends.shape), ends], axis=1).reshape(-1, 2)
        component_plot.line(rays[:, 0], rays[:, 1], faint(GREY, 90), width=1, connect="pairs")
        component_plot.points(origin[:1], origin[1:], GREY, lambda _: "The origin", size=11)
        component_plot.note("origin, with the angles between documents", GREY)
        if len(rows) <= _MOST_LABELLED:
            component_plot.labels(points, [source.names[row] for row in rows])
        if noise is not None:
            distance_plot.line(*noise, ORANGE, "sampling noise alone")

        logs = np.log(lengths)
        steps = np.linspace(logs.min(), logs.max(), len(_SHORT_TO_LONG) + 1)[1:-1]
        shades, chosen = np.searchsorted(steps, logs), selected[rows]

        def describe(i: int) -> str:
            return source.describe(rows[i])

        for plot, (x, y) in zip(self.plots, self._places, strict=True):
            plot.points(x[chosen], y[chosen], ORANGE, size=15)
            plot.points(x, y, _SHORT_TO_LONG, describe, shades=shades, size=8)
            plot.note(f"shortest ({lengths.min():,.0f})", _SHORT_TO_LONG[0])
            plot.note(f"longest ({lengths.max():,.0f})", _SHORT_TO_LONG[-1])
        norm_plot.setYRange(0, diagnosis.norms.max() or 1)
        if diagnosis.norm_correlation is not None:
            norm_plot.note(f"Correlation: r = {diagnosis.norm_correlation:.2f}.")


def _outcome(
    source: Frequencies, result: TableDiagnosis, selection: list[int], has_distances: bool
) -> Outcome:
    verdict, size = result.diagnosis.verdict, len(result.rows)
    selected = np.zeros(len(source.lengths), bool)
    selected[selection] = True
    annotated, chosen = selection_tables(result.table, selected)
    tested = counted(size, "document")
    if size > MOST_TESTED:
        tested = f"a random {MOST_TESTED:,} of the {tested}"
    notes = []
    if len(empty := np.flatnonzero(source.lengths == 0)):
        notes.append(f"Empty, and not tested: {source.names.listed(empty)}.")
    cut = source.cut
    if verdict.kind == "filter" and cut and source.lengths.min() >= cut:
        notes.append(
            "These documents already pass their threshold. A threshold limits the effect but "
            "does not end it; a higher one would reduce it further."
        )
    return Outcome(
        verdict.headline,
        verdict.advice,
        detail=f"We measured the share of the variation between {tested} that goes with their "
        f"length, on {'the given' if has_distances else 'Euclidean'} distances, and tested "
        f"it against {PERMUTATIONS} permutations of the lengths. {verdict.advice}",
        outputs={"annotated": annotated} | ({"selected": chosen} if len(chosen) else {}),
        notes=notes,
        view=_View(source, result, selected),
    )
