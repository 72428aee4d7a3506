"""A widget whose input is a table of frequencies."""

from collections.abc import Callable

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Input

from ...core.progress import Progress, stage
from ...tables.foreign.answers import OpenQuestion
from ...tables.frequencies import Frequencies, read_frequencies
from .answer_box import AnswerBox
from .base import JobWidget
from .form import AUTOMATIC
from .outcome import Job, Memo, Outcome
from .settings import saved

Analysis = Callable[[Frequencies, Progress], Outcome]


class FrequencyWidget(JobWidget, openclass=True):  # type: ignore[call-arg]
    """Subclasses give `analysis`, and end their controls with `finish_controls`."""

    idle_text = "Connect a table of counts, such as from Letter N-gram Counter."

    class Inputs:
        data = Input("Data", Table, default=True)

    values_are = saved(AUTOMATIC)
    rates_per = saved(1)
    length_column = saved(AUTOMATIC)
    documents_in = saved(AUTOMATIC)
    not_counts = saved([])
    not_documents = saved([])
    answered_for = saved("")  # the columns of the table that those answers are about

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self._source, self._corpus = Memo(), Memo()

    def finish_controls(self) -> None:
        self.answer_box = AnswerBox(self)
        gui.rubber(self.controlArea)
        self.add_texts_option()
        self.use_table(None)
        self.show_settings()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.use_table(data)

    def use_table(self, data: Table | None) -> None:
        self.data = data
        self._source, self._corpus = Memo(), Memo()
        self.answer_box.offer(data)

    def analysis(self) -> Analysis:
        raise NotImplementedError

    def job(self) -> Job | None:
        data, memo, answers = self.data, self._source, self.answer_box.answers()
        if data is None:
            return None
        analyse = self.analysis()

        def run(progress: Progress) -> Outcome:
            source = memo.get(
                answers, lambda: read_frequencies(data, answers, stage(progress, 0, 0))
            )
            progress(0)
            outcome = analyse(source, progress)
            outcome.notes += source.notes
            return outcome

        return run

    def on_exception(self, error: Exception) -> None:
        if isinstance(error, OpenQuestion):
            self.answer_box.form.unfold()
            self.on_done(Outcome(error.question, failed=True))
        else:
            super().on_exception(error)
