"""The life of every widget: a job off the GUI thread, its outcome, outputs and report."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Any

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QPushButton
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget
from orangewidget.io import PdfFormat, PngFormat, SvgFormat

from ...core.errors import InputError
from ...core.progress import Progress
from .banner import Banner
from .pages import Pages
from .settings import saved


@dataclass
class Outcome:
    """All that a job produces. `outputs` go by their names in the Outputs class."""

    headline: str
    detail: str = ""
    methods: str = ""
    outputs: dict[str, Table] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    view: Any = None
    failed: bool = False


Job = Callable[[Progress], Outcome]


class _Cancelled(Exception):
    pass


class Memo:
    """The last result of a costly step. A widget's jobs run one at a time."""

    def __init__(self) -> None:
        self._entry: tuple[object, Any] | None = None

    def get(self, key: object, compute: Callable[[], Any]) -> Any:
        if self._entry is None or self._entry[0] != key:
            self._entry = None  # frees the old result first
            self._entry = key, compute()
        return self._entry[1]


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
        # Fits 1366 x 768. Qt would cut a size hint to two thirds of the screen.
        self.resize(1000, 640)
        self.banner, self.pages = Banner(), Pages()
        self.banner.show_text(self.idle_text, "", [])
        self.mainArea.layout().addWidget(self.banner)
        self.mainArea.layout().addWidget(self.pages, 1)

        gui.auto_apply(self.buttonsArea, self, "auto_commit", commit=self.commit)
        self.stop_button = QPushButton("Cancel", autoDefault=False, enabled=False)
        self.stop_button.clicked.connect(self._stop_or_restart)
        self.buttonsArea.layout().addWidget(self.stop_button)
        # Quick jobs would only make the button flicker.
        self._stop_delay = QTimer(self, singleShot=True, interval=150)
        self._stop_delay.timeout.connect(lambda: self.stop_button.setEnabled(True))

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
        self.refresh()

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
        unsaid = [text for text in warnings if text not in outcome.headline + outcome.detail]
        self.banner.show_text(outcome.headline, outcome.detail, unsaid + outcome.notes)
        self.redraw()
        if self._send_when_done or not outcome.outputs:
            self._send_when_done = False
            self.commit.now()
        else:
            self.commit.deferred()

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
            signal.send(self.outcome.outputs.get(name))

    def send_report(self) -> None:
        outcome = self.outcome
        self.report_paragraph(f"<b>{escape(outcome.headline)}</b> {escape(outcome.detail)}")
        for text in filter(None, outcome.warnings + outcome.notes):
            if text not in outcome.headline + outcome.detail:
                self.report_paragraph(escape(text))
        if outcome.methods:
            self.report_paragraph("Methods", escape(outcome.methods))
        if outcome.view is not None:
            self.pages.report(self)

    def onDeleteWidget(self) -> None:
        self._stop_delay.stop()
        self.shutdown()
        super().onDeleteWidget()
