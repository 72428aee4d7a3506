"""Short Document Filter."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.errors import InputError
from ..core.phrases import counted, shown_threshold
from ..core.progress import Progress, stage
from ..core.threshold.noise import Noise, TradeOff
from ..core.threshold.rule import CountedCorpus, is_short
from ..core.threshold.verdict import Verdict, judge_cut
from ..tables.building import take_rows
from ..tables.filtering import bias_warning, mark_short
from ..tables.frequencies import Frequencies
from ..tables.lengths import UpstreamThreshold, upstream_threshold
from .parts.base import Outcome
from .parts.form import Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.listing import Field, Listing
from .parts.plot import BLUE, ORANGE, Plot
from .parts.settings import saved
from .parts.threshold_plots import Cut, draw_trade_off

_SOURCES = {
    "upstream": ("From the widget before", "Sample-Size Threshold or Placement Test."),
    "manual": ("My own", "Type a length, or drag the line on the plot."),
}
_LONGEST = 2_000_000_000


class _View(NamedTuple):
    source: Frequencies
    cut: float | None
    by_length: np.ndarray
    removed: list[str]
    trade_off: TradeOff | None


class OWShortDocumentFilter(FrequencyWidget):
    name = "Short Document Filter"
    description = "Set aside the documents that are too short to be trusted."
    icon = "icons/filter.svg"
    priority = 50
    keywords = "short document filter, remove, fragments, minimum length"
    graph_name = "pages.plot"

    class Outputs:
        kept = Output("Kept Documents", Table, default=True)
        short = Output("Short Documents", Table)
        annotated = Output("All Documents", Table)

    threshold_source = saved("upstream")
    manual_threshold = saved(1000)

    def __init__(self) -> None:
        super().__init__()
        self._form = form = Form(self, "Threshold")
        form.radios("threshold_source", _SOURCES)
        form.number("At least:", "manual_threshold", (0, _LONGEST), singleStep=100)
        self.plot = self.pages.add("Lengths", Plot())
        self.listing = self.pages.add("Removed", Listing())
        self.trade_off = self.pages.add("Trade-off (ours)", Plot())
        self.line: pg.InfiniteLine | None = None
        self.add_length_control()

    def show_settings(self) -> None:
        self._form.show_row(self.controls.manual_threshold, self.threshold_source == "manual")

    def analysis(self) -> Analysis:
        manual = UpstreamThreshold(self.manual_threshold, "")
        is_manual, read_corpus = self.threshold_source == "manual", self.corpus_reader()

        def run(source: Frequencies, progress: Progress) -> Outcome:
            if not len(source.table):
                raise InputError("The table has no rows.")
            try:
                corpus = read_corpus(source, stage(progress, 0, 0.7))
            except InputError:
                corpus = None  # lengths are enough to filter, if not to weigh the cut
            threshold = manual if is_manual else upstream_threshold(source.length)
            return _outcome(source, corpus, threshold, stage(progress, 0.7, 1))

        return run

    def display(self, view: _View) -> None:
        source, cut, order, removed, trade_off = view
        lengths = source.lengths[order]

        def describe(i: int) -> str:
            return source.describe(order[i])

        plot, ranks = self.plot, np.arange(1.0, len(order) + 1)
        plot.set_axes(f"Length in {source.unit}", "Documents, shortest first", log_x=True)
        plot.note(f"{len(order) - len(removed):,} kept", BLUE)
        plot.note(f"{len(removed):,} removed", ORANGE)
        plot.points(lengths, ranks, [BLUE, ORANGE], describe, shades=is_short(lengths, cut))
        self.line = plot.rule(cut or lengths[0], ORANGE, "threshold: drag it", movable=True)
        self.line.setBounds([0, np.log10(_LONGEST)])
        self.line.sigDragged.connect(self._follow_line)
        self.line.sigPositionChangeFinished.connect(self._take_line)
        self.listing.show_fields(
            Field("Document", removed), Field("Length", lengths[: len(removed)], ",.0f")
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
    source: Frequencies,
    corpus: CountedCorpus | None,
    threshold: UpstreamThreshold | None,
    progress: Progress,
) -> Outcome:
    cut, lengths = threshold.length if threshold else None, source.lengths
    short = is_short(lengths, cut)
    if threshold is None or cut is None:
        verdict, methods = _no_cut(threshold), "No documents were removed for their length."
    else:
        verdict = judge_cut(cut, lengths, source.unit, corpus)
        origin = f", a threshold given by {threshold.method}" if threshold.method else ""
        methods = (
            f"We removed the documents shorter than {shown_threshold(cut, lengths)} "
            f"{source.unit}{origin}: {short.sum():,} of {len(short):,}, leaving "
            f"{counted(int((~short).sum()), 'document')}."
        )
    outputs = {"annotated": mark_short(source.table, short)}
    for name, rows in (("kept", ~short), ("short", short)):
        progress(0.5)
        if rows.any():
            outputs[name] = take_rows(source.table, rows)
    order = np.argsort(lengths, kind="stable")
    removed = [source.names[row] for row in order[: short.sum()]]
    is_worrying = verdict.kind in ("most", "futile")
    return Outcome(
        verdict.headline,
        verdict.advice,
        methods,
        outputs,
        [verdict.headline * is_worrying, bias_warning(source.table, short)],
        view=_View(source, cut, order, removed, Noise(corpus).trade_off() if corpus else None),
    )


def _no_cut(threshold: UpstreamThreshold | None) -> Verdict:
    if threshold is None:
        return Verdict(
            "futile",
            "No threshold came with the data, so nothing is removed.",
            "Put Sample-Size Threshold before this widget, or choose your own.",
        )
    return Verdict(
        "futile",
        f"Nothing is removed: {threshold.method} found no length that is enough.",
        "The widget before says why. You can still choose your own threshold.",
    )
