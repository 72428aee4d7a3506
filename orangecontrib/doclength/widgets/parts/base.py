"""The life of every widget: a job off the GUI thread, its outcome, outputs and report."""

import re
import time
from html import escape
from typing import Any

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QAction, QPushButton
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget
from orangewidget.io import PdfFormat, PngFormat, SvgFormat

from ...core.errors import InputError
from ...tables.exporting import without_texts
from .banner import Banner
from .outcome import Job, Outcome
from .pages import Pages, on_white
from .plot import Plot
from .settings import saved

_WORKING = "Working…"


class _Cancelled(Exception):
    pass


def _run(job: Job, state: TaskState) -> Outcome:
    rested = time.monotonic()

    def progress(share: float) -> None:
        nonlocal rested
        # A loop of short NumPy calls takes the interpreter lock back before the GUI
        # thread can wake, so the job steps aside now and then.
        if time.monotonic() - rested > 0.02:
            time.sleep(0.0005)
            rested = time.monotonic()
        if state.is_interruption_requested():
            raise _Cancelled
        state.set_progress_value(float(int(100 * share)))

    progress(0)
    return job(progress)


class JobWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """Subclasses give `job`, which captures the settings, and `display`."""

    idle_text = ""
    # Without the Matplotlib formats, which would lose the lines and the legend.
    graph_writers = [PngFormat, SvgFormat, PdfFormat]
    auto_commit = saved(True)
    send_texts = saved(True)

    class Error(OWWidget.Error):
        problem = Msg("{}")

    class Warning(OWWidget.Warning):
        caution = Msg("{}")

    class Information(OWWidget.Information):
        note = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.outcome = Outcome(self.idle_text)
        self._send_when_done = False
        self._sent: dict[str, tuple[object, bool]] = {}
        self.findChild(QAction, "action-copy-to-clipboard").setText("Copy to Clipboard")
        # Fits 1366 x 768. Qt would cut a size hint to two thirds of the screen.
        self.resize(1000, 640)
        self.banner, self.pages = Banner(), Pages()
        self.banner.show_text(self.idle_text, "", [], [])
        self.mainArea.layout().addWidget(self.banner)
        self.mainArea.layout().addWidget(self.pages, 1)

        gui.auto_apply(self.buttonsArea, self, "auto_commit", commit=self.commit)
        self.stop_button = QPushButton("Cancel", autoDefault=False, enabled=False)
        self.stop_button.clicked.connect(self._stop_or_restart)
        self.buttonsArea.layout().addWidget(self.stop_button)
        # Quick jobs would only make the button and the result flicker.
        self._stop_delay = QTimer(self, singleShot=True, interval=150)
        self._stop_delay.timeout.connect(lambda: self.show_interim(Outcome(_WORKING)))

    def add_texts_option(self) -> None:
        tip = (
            "Untick this before Save Data, for a small table that fits a spreadsheet. Document "
            "Tree, Document Placer and Group Markers do better with the texts."
        )
        label = "Send the texts along"
        gui.checkBox(
            self.controlArea, self, "send_texts", label, tooltip=tip, callback=self.commit.deferred
        )

    def job(self) -> Job | None:
        """What to run for the present input and settings; None without input."""
        raise NotImplementedError

    def display(self, view: Any) -> None:
        """Shows an outcome's `view` on pages that have been cleared."""
        raise NotImplementedError

    def show_settings(self) -> None:
        """Brings the controls in step with the settings."""

    def handleNewSignals(self) -> None:
        self._send_when_done = True
        for plot in self.findChildren(Plot):
            plot.zoom_out()
        self.refresh()
        if self.task is not None:
            self._show(Outcome(_WORKING))

    def refresh(self) -> None:
        self.show_settings()
        try:
            job = self.job()
        except InputError as error:
            self.cancel()
            self.on_exception(error)
            return
        if job is None:
            self.cancel()
            self.on_done(Outcome(self.idle_text))
        else:
            self.stop_button.setText("Cancel")
            self._stop_delay.start()
            self.start(_run, job)

    def on_done(self, outcome: Outcome) -> None:
        self._stop_delay.stop()
        self.stop_button.setText("Cancel")
        self.stop_button.setEnabled(False)
        self._show(outcome)
        if self._send_when_done or not outcome.outputs:
            self._send_when_done = False
            self.commit.now()
        else:
            self.commit.deferred()

    def show_interim(self, outcome: Outcome) -> None:
        """Shows what there is so far, while the job goes on."""
        self._stop_delay.stop()
        self.stop_button.setEnabled(True)
        self._show(outcome)

    def _show(self, outcome: Outcome) -> None:
        self.outcome = outcome
        warnings = list(filter(None, outcome.warnings))
        self.clear_messages()
        for message, text in (
            (self.Error.problem, outcome.headline if outcome.failed else ""),
            (self.Warning.caution, " ".join(warnings)),
            (self.Information.note, " ".join(outcome.notes)),
        ):
            # With several messages showing, Orange reads the first as HTML.
            message(re.sub(r"<(?=[\w/!])", "＜", text), shown=bool(text))
        methods = outcome.methods
        self.banner.show_text(
            outcome.headline,
            outcome.next_step,
            _unsaid(outcome, warnings),
            [outcome.detail, *outcome.notes, methods and f"For your methods section: {methods}"],
        )
        self.redraw()

    def on_exception(self, error: Exception) -> None:
        message = str(error)
        if isinstance(error, MemoryError):
            message = "Out of memory. Use fewer texts or columns, or a smaller n."
        expected = isinstance(error, InputError | MemoryError)
        self.on_done(Outcome(message if expected else f"Failed: {error!r}", failed=True))
        if not expected:
            # Raised later, so that Orange finishes with the task and offers a bug report.
            QTimer.singleShot(0, lambda: ConcurrentWidgetMixin.on_exception(self, error))

    def on_partial_result(self, _result: object) -> None:
        """Jobs report progress only."""

    def redraw(self) -> None:
        self.pages.clear_all()
        if self.outcome.view is not None:
            self.display(self.outcome.view)

    def _stop_or_restart(self) -> None:
        if self.task is None:
            self.handleNewSignals()
            return
        self.cancel()
        self.on_done(Outcome("Cancelled.", warnings=["Cancelled."]))
        self.stop_button.setText("Run Again")
        self.stop_button.setEnabled(True)

    @gui.deferred
    def commit(self) -> None:
        if self.task is not None:
            self._send_when_done = True
            return
        for name, signal in self.Outputs.__dict__.items():
            value = self.outcome.outputs.get(name)
            strips = isinstance(value, Table) and not self.send_texts
            # A click in a plot must not make the widgets on another output start over.
            sent, stripped = self._sent.get(name, (None, False))
            if value is not sent or strips != stripped:
                self._sent[name] = value, strips
                signal.send(without_texts(value) if strips else value)

    def send_report(self) -> None:
        outcome = self.outcome
        self.report_paragraph(f"<b>{escape(outcome.headline)}</b> {escape(outcome.next_step)}")
        for text in _unsaid(outcome, [*outcome.warnings, outcome.detail, *outcome.notes]):
            self.report_paragraph(escape(text).replace("\n", "<br>"))
        if methods := outcome.methods:
            self.report_paragraph("Methods", escape(methods).replace("\n", "<br>"))
        if outcome.view is not None:
            self.pages.report(self)

    def save_graph(self) -> None:
        with on_white(self.pages.figure()):
            super().save_graph()

    def copy_to_clipboard(self) -> None:
        if not self.pages.copy_listing():
            with on_white(self.pages.figure()):
                super().copy_to_clipboard()

    def onDeleteWidget(self) -> None:
        self._stop_delay.stop()
        self.shutdown()
        super().onDeleteWidget()


def _unsaid(outcome: Outcome, texts: list[str]) -> list[str]:
    return [text for text in texts if text not in f"{outcome.headline} {outcome.next_step}"]
