"""A widget whose input is a table of frequencies, with a choice of length column."""

from collections.abc import Callable

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Input

from ...core.progress import Progress
from ...core.threshold.rule import CountedCorpus
from ...tables.frequencies import Frequencies, read_frequencies
from ...tables.lengths import length_candidates
from ...tables.thresholds import counted_corpus
from .base import Job, JobWidget, Memo, Outcome
from .form import AUTOMATIC, Form
from .settings import saved

_MOST_OFFERED = 1000

Analysis = Callable[[Frequencies, Progress], Outcome]
CorpusOf = Callable[[Frequencies, Progress], CountedCorpus]


class FrequencyWidget(JobWidget, openclass=True):  # type: ignore[call-arg]
    """Subclasses give `analysis`, and end their controls with `add_length_control`."""

    idle_text = "Connect a table of counts, such as from Letter N-gram Counter."

    class Inputs:
        data = Input("Data", Table, default=True)

    length_column = saved(AUTOMATIC)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self._source, self._corpus = Memo(), Memo()

    def add_length_control(self, fill: bool = True) -> None:
        if fill:
            gui.rubber(self.controlArea)
        self._length_choice = Form(self, "Document lengths").choice(
            "Column:",
            "length_column",
            tip="Automatic takes the Length column, or else adds up each row of counts.",
        )
        self.use_table(None)
        self.show_settings()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.use_table(data)

    def use_table(self, data: Table | None) -> None:
        self.data = data
        self._source, self._corpus = Memo(), Memo()
        candidates = [] if data is None else length_candidates(data)
        if len(candidates) > _MOST_OFFERED:
            del candidates[_MOST_OFFERED - 10 : -10]
        self._length_choice.offer_columns({AUTOMATIC: "Automatic"}, candidates)

    def analysis(self) -> Analysis:
        raise NotImplementedError

    def corpus_reader(self) -> CorpusOf:
        """Measures the spreads once for each input."""
        memo = self._corpus
        return lambda source, progress: memo.get(source, lambda: counted_corpus(source, progress))

    def job(self) -> Job | None:
        data, memo, length = self.data, self._source, self._length_choice.currentData()
        if data is None:
            return None
        analyse = self.analysis()

        def run(progress: Progress) -> Outcome:
            source = memo.get(length, lambda: read_frequencies(data, length))
            progress(0)
            outcome = analyse(source, progress)
            outcome.notes += source.notes
            return outcome

        return run
