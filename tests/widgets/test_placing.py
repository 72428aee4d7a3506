from AnyQt.QtCore import QRectF, Qt
from Orange.data import Domain, StringVariable, Table

from orangecontrib.doclength import SampleSizeThreshold, ShortDocumentFilter
from orangecontrib.doclength.tables.placing_words import percent
from orangecontrib.doclength.widgets.parts.form import NO_COLUMN
from tests.support.authors import work
from tests.support.canvas import choose, messages, wait_until
from tests.support.made_up import text_table
from tests.tables.test_placing import CLASSES, COUNTER, KNOWN, NEW, NEW_TEXTS, TEXTS, column

PLACER = "Document Placer"


def select(flow, widget, row):
    flow.wait()
    widget.answers.selectRow(row)
    wait_until(lambda: widget.document.task is None)
    return widget.document.sentence.text()


def test_each_answer_has_its_sentence(flow):
    widget = flow.add(PLACER, flow.source(KNOWN))
    flow.wait()
    assert "12 of 12 known documents" in widget.outcome.headline
    assert len(flow.output(widget)) == 0
    flow.link(flow.source(NEW), widget)
    assert select(flow, widget, 0).startswith("“d0” is placed with “Cy”")
    assert widget.pages.currentIndex() == 0
    assert widget.document.evidence.text().startswith("For “Cy” rather than")
    assert "It has 12 words; about" in select(flow, widget, 1)
    assert "resembles none" in select(flow, widget, 2)
    assert "too short" in select(flow, widget, 3)
    assert (
        widget.outcome.headline == "Of 4 documents: 1 placed with “Cy”, 2 unsure, 1 like no group."
    )
    widget.answers.sortByColumn(4, Qt.DescendingOrder)
    assert select(flow, widget, 0).startswith("“d2”")


def test_marked_rows_and_a_second_input_are_placed_together(flow):
    known = COUNTER(text_table([*TEXTS, NEW_TEXTS[0]], classes=[*CLASSES, "Who?"]))
    other = text_table([work(1, 9, style=0.5)], ["letter"])
    widget = flow.add(PLACER, flow.source(known), flow.source(other))
    assert column(flow.output(widget), "title") == ["letter"]
    choose(widget.controls.set_aside, "Who?")
    placed = flow.output(widget)
    assert column(placed, "title") == ["d12", "letter"]
    assert column(placed, "Best match") == ["Cy", "Bea"]
    choose(widget.controls.group_column, NO_COLUMN)
    assert flow.output(widget) is None
    assert "need groups" in messages(widget)


def test_documents_keep_their_names_whatever_each_table_calls_them(flow):
    known = COUNTER(text_table([*TEXTS, NEW_TEXTS[0]], classes=[*CLASSES, "Disputed"]))
    columns = [StringVariable("file"), StringVariable("body")]
    other = Table.from_list(Domain([], None, columns), [["letter", work(1, 9)]])
    widget = flow.add(PLACER, flow.source(known), flow.source(other))
    assert column(flow.output(widget), "title") == ["d12", "letter"]


def test_a_probability_under_the_bar_is_not_rounded_up_to_it():
    assert [percent(p) for p in (0.9499, 0.95, 1.0)] == ["94%", "95%", "99%"]


def test_a_click_along_the_text_shows_the_passage(flow):
    first, second = work(0, 9, style=0.5), work(1, 9, style=0.5)
    widget = flow.add(PLACER, flow.source(KNOWN), flow.source(text_table([f"{first} {second}"])))
    assert "go with “Ann” and “Bea”, so it may be a mixture" in select(flow, widget, 0)
    for place, text in ((1500, first), (4500, second)):
        widget.document.plot.selected.emit(QRectF(place, 0.5, 1, 0.1))
        passage = widget.document.passage.toPlainText()
        assert len(passage) > 500
        assert passage in text


def test_the_learner_and_the_model_work_downstream(flow):
    widget = flow.add(PLACER)
    assert flow.output(widget, "Learner").closed is False
    flow.link(flow.source(KNOWN), widget)
    predictions = flow.add("Predictions", flow.source(NEW))
    nodes = flow.node(widget), flow.node(predictions)
    channels = nodes[0].output_channel("Model"), nodes[1].input_channel("Predictors")
    flow.scheme.new_link(nodes[0], channels[0], nodes[1], channels[1])
    assert column(flow.output(predictions, "Predictions"), PLACER)[0] == "Cy"


def test_placement_test_sees_that_excerpts_share_a_source(flow):
    texts = [work(0, number, 2000, topic=0.6) for number in range(12)]
    source = flow.source(text_table(texts, classes=["a", "b", "c"] * 4))
    excerpts = flow.output(flow.add("Text Excerpts", source, piece_size=1500))
    widget = flow.add("Placement Test", flow.source(COUNTER(excerpts)))
    flow.wait()
    assert widget.outcome.view.placement.overall.share.max() < 0.6
    assert "never reaches" in widget.outcome.headline
    assert "little better than guessing" in widget.outcome.next_step


def test_placement_test_shows_the_cut_that_was_made_and_computes_no_other(flow):
    texts = [text[: 500 * (1 + row)] for row, text in enumerate(TEXTS)]
    counts = SampleSizeThreshold()(COUNTER(text_table(texts, classes=CLASSES)))
    widget = flow.add("Placement Test", flow.source(ShortDocumentFilter(300)(counts)))
    flow.wait()
    others = [cut.label for cut in widget.outcome.view.cuts if not cut.chosen]
    assert others == ["filtered at: 300"]


def test_the_old_default_of_the_longest_quarter_is_dropped(flow):
    saved = [{"longest_percent": share, "__version__": 1} for share in (25, 40)]
    found = [flow.add("Placement Test", **settings).longest_percent for settings in saved]
    assert found == [100, 40]
