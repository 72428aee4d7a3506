"""Length Diagnostics."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table
from Orange.misc import DistMatrix
from Orange.widgets.widget import Input, Output

from ..core.progress import Progress
from ..tables.diagnostics import TableDiagnosis, diagnose_table
from ..tables.frequencies import Frequencies
from ..tables.grouping import first_class, last_clusters
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis
from .parts.group_choice import GroupChoice
from .parts.outcome import Memo, Outcome
from .parts.plot import GREY, ORANGE, Plot, faint, thinned
from .parts.selecting import SelectingWidget, selection_outputs
from .parts.settings import saved

_SHORT_TO_LONG = ("#E8A917", "#8DB33F", "#2FA884", "#2F86C8", "#7050C8")
_MOST_RAYS = 150
_MOST_LABELLED = 12
_NEXT_STEPS = {
    "normalize": "Use Length Normalizer, set to Probability, before you compare the documents.",
    "filter": "Set them aside with Sample-Size Threshold and Short Document Filter.",
}
_ABOUT_P = (
    "p is how often the lengths, dealt out to the documents at random, gave as large an effect. "
    "An effect matters from 10%, if p is 0.05 or less."
)


class _View(NamedTuple):
    source: Frequencies
    result: TableDiagnosis


class OWLengthDiagnostics(SelectingWidget):
    name = "Length Diagnostics"
    description = "Check: do the documents group by what they say, or by how long they are?"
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

    def __init__(self) -> None:
        super().__init__()
        self._input: Table | None = None
        self.distances: DistMatrix | None = None
        self._diagnosis = Memo()
        form = Form(self, "Also consider")
        tip = "Tests whether these clusters differ in length."
        choice = form.choice("Clusters:", "cluster_column", tip=tip)
        self._clusters = GroupChoice(choice, "None", last_clusters)
        tip = "Short documents count as outliers only if they are so within these groups too."
        choice = form.choice("Genre:", "genre_column", tip=tip)
        self._genres = GroupChoice(choice, "None", first_class)
        self.sizes = self.selectable_plot("Size and length")
        self.map = self.selectable_plot("Map")
        self.map.setAspectLocked()  # or the distances would be false
        self.map.plotItem.vb.setDefaultPadding(0.08)  # room for the names
        self.straying = self.selectable_plot("Distance from the centre")
        self._opened_on: Plot | None = None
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
        self.use_table(own if self._input is None else self._input)
        super().handleNewSignals()

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._diagnosis = Memo()
        self._clusters.offer(data)
        self._genres.offer(data)

    def analysis(self) -> Analysis:
        memo, distances = self._diagnosis, self.distances
        groups = self._clusters.variable, self._genres.variable
        selected = self.selection_reader()

        def run(source: Frequencies, progress: Progress) -> Outcome:
            result = memo.get(
                (source, groups), lambda: diagnose_table(source, distances, *groups, progress)
            )
            return _outcome(source, result, selected(source))

        return run

    def display(self, view: _View) -> None:
        source, (diagnosis, rows, noise, _) = view
        lengths, length_title = source.lengths[rows], f"Length in {source.unit}"
        points, _, explained = diagnosis.projection

        self.sizes.set_axes(length_title, "Size of the row (distance from zero)")
        self.sizes.setYRange(0, diagnosis.norms.max() or 1)
        self._draw_documents(self.sizes, view, lengths, diagnosis.norms)
        if diagnosis.norm_correlation is None:
            self.sizes.note("Size does not follow length.")
        else:
            self.sizes.note(f"Correlation of size with length: {diagnosis.norm_correlation:.2f}.")

        self.map.set_axes(
            *(f"Component {i + 1} ({explained[i]:.0%} of the variation)" for i in (0, 1))
        )
        self._draw_documents(self.map, view, points[:, 0], points[:, 1])
        if diagnosis.verdict.kind == "normalize":
            self._draw_rays(points, diagnosis.projection.origin)
        if len(rows) <= _MOST_LABELLED:
            self.map.labels(points, [source.names[row] for row in rows])

        self.straying.set_axes(length_title, "Distance from the average document", log_x=True)
        self._draw_documents(self.straying, view, lengths, diagnosis.centre_distances)
        if noise is not None:
            self.straying.line(*noise, ORANGE, "where chance alone would put a document")

        telling = self._most_telling(view)
        if telling is not self._opened_on:
            self._opened_on = telling
            self.pages.setCurrentWidget(telling)

    def _most_telling(self, view: _View) -> Plot:
        kind, scale = view.result.diagnosis.verdict.kind, view.source.normalization
        if kind == "normalize" and self.distances is None and not view.source.obstacle:
            return self.sizes
        # Residuals all lie equally far from the centre, and equal lengths have no axis.
        is_flat = (scale and scale.method == "residuals") or not np.ptp(view.source.lengths)
        return self.map if is_flat or kind in ("genre", "normalize") else self.straying

    def _draw_documents(self, plot: Plot, view: _View, x: np.ndarray, y: np.ndarray) -> None:
        source, rows = view.source, view.result.rows
        lengths = source.lengths[rows]
        steps = np.geomspace(lengths.min(), lengths.max(), len(_SHORT_TO_LONG) + 1)[1:-1]
        shades = np.searchsorted(steps, lengths)
        plot.points(x, y, _SHORT_TO_LONG, lambda i: source.describe(rows[i]), shades=shades, size=8)
        plot.note(f"Documents, by length in {source.unit}:")
        for shade in np.unique(shades):
            ends = dict.fromkeys(
                f"{end(lengths[shades == shade]):,.0f}" for end in (np.min, np.max)
            )
            plot.note(" to ".join(ends), _SHORT_TO_LONG[shade])
        self.offer_points(plot, source, rows, x, y)

    def _draw_rays(self, points: np.ndarray, origin: np.ndarray) -> None:
        ends = points[thinned(len(points), _MOST_RAYS)]
        rays = np.stack([np.broadcast_to(origin, ends.shape), ends], axis=1).reshape(-1, 2)
        self.map.line(rays[:, 0], rays[:, 1], faint(GREY, 90), width=1, connect="pairs")
        self.map.points(origin[:1], origin[1:], GREY, lambda _: "An empty document", size=11)
        self.map.note("an empty document, with a line to each real one", GREY)


def _outcome(source: Frequencies, result: TableDiagnosis, selected: np.ndarray) -> Outcome:
    verdict = result.diagnosis.verdict
    annotated, chosen = selection_outputs(result.table, selected)
    notes = []
    if len(empty := np.flatnonzero(source.lengths == 0)):
        notes.append(f"Empty, and not tested: {source.names.listed(empty)}.")
    return Outcome(
        verdict.headline,
        _NEXT_STEPS.get(verdict.kind, verdict.advice),
        detail=f"{verdict.figures}\n\n{_ABOUT_P}",
        outputs={"annotated": annotated, "selected": chosen},
        notes=notes,
        view=_View(source, result),
    )
