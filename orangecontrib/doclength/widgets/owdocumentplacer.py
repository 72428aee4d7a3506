"""Document Placer."""

from html import escape
from typing import NamedTuple

import numpy as np
from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtWidgets import QSplitter
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.widgets.widget import Input, Output

from ..core.errors import InputError
from ..core.groups.calibration import ANSWERS, NONE, SURE_ENOUGH, UNSURE
from ..core.progress import Progress, stage
from ..tables.documents import Names
from ..tables.frequencies import Frequencies
from ..tables.placer_learner import PlacerLearner, PlacerModel
from ..tables.placing import Placing, place
from ..tables.placing_words import as_shown, known_sentence, may_be_outsiders, summary
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_controls import GroupControls
from .parts.listing import Field, Listing
from .parts.outcome import Job, Outcome
from .parts.placed_document import PlacedDocument
from .parts.placement_curves import draw_curve, draw_overall
from .parts.plot import GREEN, Plot
from .parts.settings import saved

_DETAIL = (
    "The probability is that of the best match being right, at the document's own length. "
    f"“Placed” means {SURE_ENOUGH:.0%} or more, which takes a likeness that few outsiders reach. "
    "“None” means that the text more likely belongs to no group than to any. A group "
    "is whatever its texts share: an author, but also a genre, a topic or an editor's spelling."
)


class _View(NamedTuple):
    placing: Placing
    answers: list[Field]
    known: list[Field]


class OWDocumentPlacer(FrequencyWidget):
    name = "Document Placer"
    description = "Ask: which group does a short or disputed text belong to, and how surely?"
    icon = "icons/placer.svg"
    priority = 70
    keywords = "document placer, attribution, authorship, classify, fragment, disputed, rolling"
    graph_name = "pages.plot"
    idle_text = "Connect counts of texts whose groups are known. Words work best."

    class Inputs(FrequencyWidget.Inputs):
        unknown = Input("Documents to Place", Table)

    class Outputs:
        placed = Output("Placed Documents", Table, default=True)
        learner = Output("Learner", Learner, dynamic=False)
        model = Output("Model", Model, dynamic=False)

    group_column = saved(AUTOMATIC)
    set_aside = saved(AUTOMATIC)
    closed = saved(False)
    selected_row = saved(0)

    def __init__(self) -> None:
        super().__init__()
        self.unknown: Table | None = None
        form = Form(self, "Known texts")
        tip = "Documents with this value, such as “Disputed”, are placed and not learnt from."
        self._groups = GroupControls(form, "None", "Place those marked:", tip)
        tip = (
            "Tick this only if you know it from other evidence. More texts are then placed, "
            "but so is a text by someone else."
        )
        form.check("Every text belongs to one of these groups", "closed", tip)

        self.answers, self.document = Listing(), PlacedDocument()
        self.answers.selectionModel().currentRowChanged.connect(self._row_chosen)
        self.curves, self.known = Plot(), Listing(stretch_last=True)
        for title, parts, sizes in (
            ("Answers", (self.answers, self.document), [200, 300]),
            ("How well known texts are placed", (self.curves, self.known), [300, 200]),
        ):
            page = self.pages.add(title, QSplitter(Qt.Vertical, childrenCollapsible=False))
            for part in parts:
                page.addWidget(part)
            page.setSizes(sizes)
        self.finish_controls()
        self.handleNewSignals()  # the learner needs no input

    @Inputs.unknown
    def set_unknown(self, data: Table | None) -> None:
        self.unknown = data

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._groups.offer(data)

    def show_settings(self) -> None:
        self._groups.offer_values()

    def _learner(self) -> PlacerLearner:
        return PlacerLearner(self._groups.set_aside, self.closed)

    def job(self) -> Job | None:
        idle = Outcome(self.idle_text, outputs={"learner": self._learner()})
        return super().job() or (lambda _progress: idle)

    def analysis(self) -> Analysis:
        read_groups, unknown, learner = self._groups.reader(), self.unknown, self._learner()

        def run(source: Frequencies, progress: Progress) -> Outcome:
            groups = read_groups(source)
            if groups is None:
                raise InputError(
                    "The documents need groups, such as authors. Choose a column under Groups, "
                    "or give Text Folder a subfolder for each group."
                )
            placing = place(
                source, groups, unknown, learner.closed, progress=stage(progress, 0, 0.7)
            )
            model = PlacerModel(
                source, placing.known, placing.groups, placing.placer, stage(progress, 0.7, 1)
            )
            return _outcome(placing, learner, model)

        return run

    def display(self, view: _View) -> None:
        held_out, unit = view.placing.placer.held_out, view.placing.source.unit
        draw_overall(self.curves, held_out, unit)
        draw_curve(
            self.curves, held_out.placed, GREEN, "get the answer “placed” (a low estimate)", unit
        )
        self.known.show_fields(*view.known)
        size = len(view.placing.table)
        was_empty = not self.pages.isTabEnabled(0)
        self.pages.setTabEnabled(0, size > 0)
        if size and was_empty:
            self.pages.setCurrentIndex(0)
        if size:
            self.answers.show_fields(*view.answers)
            row = self.selected_row if self.selected_row < size else 0
            self.answers.selectRow(int(np.flatnonzero(self.answers.model().order == row)[0]))

    def _row_chosen(self, index: QModelIndex) -> None:
        view = self.outcome.view
        if view is not None and index.isValid():
            row = self.selected_row = int(self.answers.model().order[index.row()])
            self.document.show_document(view.placing, row, view.answers[0].values[row])

    def send_report(self) -> None:
        super().send_report()
        if sentence := self.document.sentence.text():
            self.report_paragraph(escape(f"{sentence} {self.document.evidence.text()}"))

    def onDeleteWidget(self) -> None:
        self.document.shutdown()
        super().onDeleteWidget()


def _outcome(placing: Placing, learner: PlacerLearner, model: PlacerModel) -> Outcome:
    source, _, groups, placer, documents, answers, table, *_ = placing
    names = np.array([*groups.names, ""], object)
    is_none = answers.kinds == NONE
    kinds = np.array([*ANSWERS, "unsure: may be an outsider"], object)
    answer_fields = [
        Field("Document", Names(table).every()),
        Field("Answer", kinds[np.where(may_be_outsiders(placing), -1, answers.kinds)]),
        Field("Best match", names[np.where(is_none, -1, answers.best)]),
        Field("Probability", np.where(is_none, np.nan, as_shown(answers.probability)), ".0%"),
        Field("Length", documents.lengths, ",.0f"),
    ]
    best = placer.held_out.best
    tested = np.flatnonzero(best >= 0)
    rows = tested[np.argsort(best[tested] == groups.codes[tested], kind="stable")]
    known_fields = [
        Field("Known document", np.array(source.names.every(), object)[rows]),
        Field("Length", source.lengths[rows], ",.0f"),
        Field("Group", names[groups.codes[rows]]),
        Field("Held out, it lands in", names[best[rows]]),
    ]
    if len(table):
        headline, next_step = summary(placing), f"{known_sentence(placing)} {_advice(placing)}"
    else:
        headline = known_sentence(placing)
        next_step = "Nothing to place yet: connect more texts, or choose which are marked unknown."
    return Outcome(
        headline,
        next_step,
        detail=_DETAIL,
        outputs={"placed": table, "learner": learner, "model": model},
        warnings=placing.cautions,
        notes=placing.remarks,
        view=_View(placing, answer_fields, known_fields),
    )


def _advice(placing: Placing) -> str:
    unsure = placing.answers.kinds == UNSURE
    if unsure.mean() < 0.5:
        return "Select a document to see why."
    if placing.source.unit != "words":
        return "If the texts have spaces, count words in the Counter for surer answers."
    if may_be_outsiders(placing).any() and not placing.placer.closed:
        return "Tick the box on the left only if other evidence rules out outsiders."
    return "Select a document to see its candidates."
