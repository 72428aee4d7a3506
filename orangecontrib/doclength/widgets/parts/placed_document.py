"""One placed document: its answer in words, a plot of it, and the text."""

from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QGridLayout, QPlainTextEdit, QWidget
from Orange.widgets.utils.concurrent import ConcurrentMixin, TaskState

from ...core.groups.passages import stretch_of
from ...core.groups.placer import Course
from ...tables.placing import Placing
from ...tables.placing_words import (
    answer_sentence,
    candidates,
    evidence_sentence,
    hands_sentence,
    percent,
)
from .banner import plain_label
from .plot import BLUE, GREY, ORANGE, SERIES, Plot, faint

_MOST_CHARACTERS = 10_000
_WORTH_A_LINE = 0.3


class _Closer(NamedTuple):
    placing: Placing
    row: int
    evidence: str
    course: Course | None


class PlacedDocument(QWidget, ConcurrentMixin):
    """Following a long text means counting it again, so that has a thread of its own."""

    def __init__(self) -> None:
        QWidget.__init__(self)
        ConcurrentMixin.__init__(self)
        self.sentence, self.evidence = plain_label(), plain_label()
        self.plot, self.passage = Plot(selectable=True), QPlainTextEdit(readOnly=True)
        self.plot.selected.connect(self._clicked)
        self._shown: _Closer | None = None
        self._marker: pg.LinearRegionItem | None = None
        layout = QGridLayout(self)
        layout.setContentsMargins(4, 4, 4, 0)
        layout.addWidget(self.sentence, 0, 0, 1, 2)
        layout.addWidget(self.evidence, 1, 0, 1, 2)
        for column, (part, stretch) in enumerate(((self.plot, 2), (self.passage, 1))):
            layout.addWidget(part, 2, column)
            layout.setColumnStretch(column, stretch)
        layout.setRowStretch(2, 1)

    def reset_page(self) -> None:
        self.cancel()
        self._shown = self._marker = None
        for part in (self.sentence, self.evidence, self.passage):
            part.clear()
        self.plot.reset_page()
        self.plot.zoom_out()

    def show_document(self, placing: Placing, row: int, name: str) -> None:
        self.reset_page()
        self.sentence.setText(f"“{name}” {answer_sentence(placing, row)}")

        def look_closer(state: TaskState) -> _Closer:
            def stop_if_cancelled(_share: float) -> None:
                if state.is_interruption_requested():
                    raise CancelledError

            document, placer = placing.documents.where(np.array([row])), placing.placer
            course = placer.along(document, stop_if_cancelled)
            return _Closer(placing, row, evidence_sentence(placing, row), course)

        self.start(look_closer)

    def on_partial_result(self, _result: object) -> None:
        """There is only the final one."""

    def on_done(self, closer: _Closer) -> None:
        self._shown = closer
        if hands := hands_sentence(closer.placing, closer.course):
            self.sentence.setText(f"{self.sentence.text()} {hands}")
        self.evidence.setText(closer.evidence)
        has_text = closer.placing.documents.text is not None
        self.passage.setVisible(has_text)
        self.layout().setColumnStretch(1, int(has_text))
        if closer.course is None:
            self._draw_candidates(closer)
        else:
            self._draw_course(closer, closer.course)
        self._show_stretch(closer, 0, 1)

    def _draw_candidates(self, closer: _Closer) -> None:
        placing, plot = closer.placing, self.plot
        probabilities = placing.answers.probabilities[closer.row]
        ranked = candidates(placing, closer.row)[:4]
        bars = [(placing.groups.names[group], probabilities[group], BLUE) for group in ranked]
        bars.append(("none of the groups", max(1 - probabilities.sum(), 0), GREY))
        plot.set_axes("Probability, in per cent", "")
        plot.plotItem.hideAxis("left")
        for place, (name, probability, colour) in enumerate(bars):
            shape = {"x0": 0, "y": [-place], "width": [100 * probability], "height": 0.7}
            plot.addItem(pg.BarGraphItem(**shape, brush=faint(colour, 90), pen=pg.mkPen(None)))
            text = f"{name}: {percent(probability)}"
            label = pg.TextItem(text, plot.palette().color(QPalette.Text), anchor=(0, 0.5))
            label.setPos(0, -place)
            plot.addItem(label)
        plot.setRange(xRange=(0, 100), yRange=(0.5 - len(bars), 0.5))

    def _draw_course(self, closer: _Closer, course: Course) -> None:
        placing, plot = closer.placing, self.plot
        length, unit = placing.documents.lengths[closer.row], placing.source.unit
        probabilities, middles = course.answers.probabilities, course.middles * length
        plot.set_axes(f"Place in the text, in {unit}", "Probability", percent_y=True)
        plot.setRange(xRange=(0, length), yRange=(0, 1))
        peaks = probabilities.max(0)
        ranked = np.argsort(-probabilities.sum(0), kind="stable")
        drawn = ranked[peaks[ranked] >= min(_WORTH_A_LINE, peaks.max())]
        for group, colour in zip(drawn, SERIES, strict=False):
            plot.line(middles, probabilities[:, group], colour, placing.groups.names[group])
        plot.line(middles, 1 - probabilities.sum(1), GREY, "none of the groups", width=1)
        width = (course.ends[0] - course.starts[0]) * length
        plot.note(f"Each point judges {width:,.0f} {unit}; click to read them.")
        self._marker = pg.LinearRegionItem(brush=faint(ORANGE, 50), pen=ORANGE, movable=False)
        self._marker.hide()
        plot.addItem(self._marker, ignoreBounds=True)

    def _clicked(self, area: QRectF) -> None:
        closer = self._shown
        if closer is None or closer.course is None or self._marker is None:
            return
        course, length = closer.course, closer.placing.documents.lengths[closer.row]
        window = np.abs(course.middles * length - area.center().x()).argmin()
        start, end = course.starts[window], course.ends[window]
        self._marker.setRegion((start * length, end * length))
        self._marker.show()
        self._show_stretch(closer, start, end)

    def _show_stretch(self, closer: _Closer, start: float, end: float) -> None:
        if text := closer.placing.documents.text:
            whole = text.texts[closer.row]
            shown_end = min(end, start + _MOST_CHARACTERS / max(len(whole), 1))
            passage = stretch_of(whole, start, shown_end).strip()
            self.passage.setPlainText(passage + (" […]" if shown_end < end else ""))
