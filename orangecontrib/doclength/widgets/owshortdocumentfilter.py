"""Short Document Filter."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.progress import Progress, stage
from ..core.threshold.noise import Noise, TradeOff
from ..core.threshold.rule import CountedCorpus, is_short
from ..tables.filtering import (
    Filtering,
    corpus_if_counts,
    decide,
    kept_table,
    marked_table,
    short_table,
)
from ..tables.frequencies import Frequencies
from .parts.form import Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.listing import Field, Listing
from .parts.outcome import Outcome
from .parts.plot import BLUE, GREY, ORANGE, Plot
from .parts.settings import saved
from .parts.threshold_plots import Cut, draw_trade_off

_SOURCES = {
    "upstream": ("From the widget before", "Sample-Size Threshold or Placement Test."),
    "manual": ("My own", "Type a length, or drag the line on the plot."),
}
_LONGEST = 2_000_000_000


class _View(NamedTuple):
    source: Frequencies
    filtering: Filtering
    by_length: np.ndarray
    short: list[str]
    trade_off: TradeOff | None


class OWShortDocumentFilter(FrequencyWidget):
    name = "Short Document Filter"
    description = "Step 4: set aside the documents that are too short, if that helps."
    icon = "icons/filter.svg"
    priority = 40
    keywords = "short document filter, remove, fragments, minimum length"
    graph_name = "pages.plot"

    class Outputs:
        kept = Output("Kept Documents", Table, default=True)
        short = Output("Short Documents", Table)
        annotated = Output("All Documents", Table)

    threshold_source = saved("upstream")
    manual_threshold = saved(1000)
    cut_anyway = saved(False)

    def __init__(self) -> None:
        super().__init__()
        self._form = form = Form(self, "Threshold")
        form.radios("threshold_source", _SOURCES)
        form.number("At least:", "manual_threshold", (0, _LONGEST), singleStep=100)
        tip = "Removes the documents under the threshold, although this widget advises against it."
        form.check("Cut anyway", "cut_anyway", tip)
        self.plot = self.pages.add("Lengths", Plot())
        self.listing = self.pages.add("Too short", Listing())
        self.trade_off = self.pages.add("Cost of a cut", Plot())
        self.line: pg.InfiniteLine | None = None
        self.finish_controls()

    def show_settings(self) -> None:
        self._form.show_row(self.controls.manual_threshold, self.threshold_source == "manual")
        self._form.show_row(self.controls.cut_anyway, self.threshold_source != "manual")

    def analysis(self) -> Analysis:
        own = self.manual_threshold if self.threshold_source == "manual" else None
        anyway, memo = self.cut_anyway, self._corpus

        def run(source: Frequencies, progress: Progress) -> Outcome:
            corpus = memo.get(source, lambda: corpus_if_counts(source, stage(progress, 0, 0.7)))
            filtering = decide(source, corpus, own, anyway)
            return _outcome(source, corpus, filtering, stage(progress, 0.7, 1))

        return run

    def display(self, view: _View) -> None:
        source, filtering, order, short, trade_off = view
        lengths, cut = source.lengths[order], filtering.threshold
        removed = filtering.removed(lengths)
        self.controls.cut_anyway.setEnabled(filtering.is_withheld or self.cut_anyway)

        def describe(i: int) -> str:
            return source.describe(order[i])

        plot, ranks = self.plot, np.arange(1.0, len(order) + 1)
        plot.set_axes(f"Length in {source.unit}", "Documents, shortest first", log_x=True)
        plot.note(f"{(~removed).sum():,} kept", BLUE)
        plot.note(f"{removed.sum():,} removed", ORANGE)
        plot.points(lengths, ranks, [BLUE, ORANGE], describe, shades=removed)
        label = "threshold: drag it" if filtering.applied else "not applied: drag it to cut"
        self.line = plot.rule(
            cut or lengths[0],
            ORANGE if filtering.applied else GREY,
            label,
            dashed=not filtering.applied,
            movable=True,
        )
        self.line.setBounds([0, np.log10(_LONGEST)])
        self.line.sigDragged.connect(self._follow_line)
        self.line.sigPositionChangeFinished.connect(self._take_line)
        self.listing.show_fields(
            Field("Document", short), Field("Length", lengths[: len(short)], ",.0f")
        )
        if trade_off is None:
            self.trade_off.note("This plot needs counts of at least two documents.")
        else:
            draw_trade_off(self.trade_off, trade_off, source.unit, [Cut(cut, "threshold", True)])

    def _follow_line(self, line: pg.InfiniteLine) -> None:
        self.plot.plotItem.vb.disableAutoRange()  # or the axis would chase the line
        self.manual_threshold = round(10 ** line.value())
        self.threshold_source = "manual"

    def _take_line(self, line: pg.InfiniteLine) -> None:
        self._follow_line(line)
        self.refresh()


def _outcome(
    source: Frequencies, corpus: CountedCorpus | None, filtering: Filtering, progress: Progress
) -> Outcome:
    removed, outputs = filtering.removed(source.lengths), {}
    for name, rows, make in (("kept", ~removed, kept_table), ("short", removed, short_table)):
        progress(0.5)
        if rows.any():
            outputs[name] = make(source, filtering)
    outputs["annotated"] = marked_table(source, filtering)
    order = np.argsort(source.lengths, kind="stable")
    short = [
        source.names[row] for row in order[: is_short(source.lengths, filtering.threshold).sum()]
    ]
    trade_off = Noise(corpus, filtering.variables).trade_off() if corpus else None
    return Outcome(
        filtering.headline,
        filtering.advice,
        detail=filtering.detail,
        outputs=outputs,
        warnings=[filtering.warning],
        view=_View(source, filtering, order, short, trade_off),
    )
