"""What each widget does when a user works its controls."""

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, QPointF, QRectF, Qt
from AnyQt.QtGui import QWheelEvent

from orangecontrib.doclength import LengthNormalizer, NgramCounter, SampleSizeThreshold
from orangecontrib.doclength.widgets.parts.axis import PlainAxis
from orangecontrib.doclength.widgets.parts.form import NO_COLUMN
from orangecontrib.doclength.widgets.parts.listing import Field, Listing
from tests.support.canvas import APP, choose, messages
from tests.support.files import reopened
from tests.support.made_up import dialect_table, dialect_texts, number_table, text_table
from tests.widgets.test_analysis import FILTER, NORMALIZER, THRESHOLD

TEXTS = dialect_table()
COUNTS = NgramCounter()(TEXTS)
LENGTHS = COUNTS.get_column("Length")


def cells(listing, column):
    model = listing.model()
    return [model.index(row, column).data().strip() for row in range(model.rowCount())]


def test_the_normalizer_sets_empty_documents_aside_and_normalizes_once(flow):
    first = flow.add(NORMALIZER, flow.source(NgramCounter()(text_table(["abc", "", "bcd"]))))
    second = flow.add(NORMALIZER, first, method="hellinger")
    assert flow.output(second).X.tolist() == [[0.5, 0.5, 0], [0.5, 0, 0.5]]
    assert flow.output(first, "Empty Documents").get_column("title").tolist() == ["d1"]
    assert "already normalized (probability)" in messages(second)


def test_a_length_column_can_be_chosen(flow):
    table = number_table([[0.5, 0.5, 10], [0.25, 0.75, 400], [0.1, 0.9, 20]], ["a", "b", "extent"])
    widget = flow.add(FILTER, flow.source(table), threshold_source="manual", manual_threshold=15)
    assert flow.output(widget) is None
    assert "choose the column of lengths" in messages(widget)
    choose(widget.controls.length_column, "extent")
    assert flow.output(widget).get_column("extent").tolist() == [400, 20]


def test_one_click_chooses_the_threshold_that_the_filter_gets(flow):
    threshold = flow.add(THRESHOLD, flow.source(COUNTS))
    kept = flow.add(FILTER, threshold)
    sizes = []
    for spread in ("corrected", "observed"):
        threshold.controls.spread[spread].click()
        expected = SampleSizeThreshold(spread=spread).estimate(COUNTS)
        sizes.append((~expected.short).sum())
        assert len(flow.output(kept)) == sizes[-1]
        assert f"{expected.length:,.0f}" in threshold.controls.spread[spread].text()
    assert sizes[0] < sizes[1]
    reliability = flow.output(threshold).get_column("Reliability")
    assert np.argsort(reliability).tolist() == np.argsort(LENGTHS).tolist()
    assert len(flow.output(threshold, "Columns Fit for All")) == len(COUNTS)


def test_threshold_controls_reach_the_rule(flow):
    widget = flow.add(THRESHOLD, flow.source(COUNTS))
    widget.controls.confidence.stepBy(1)
    choose(widget.controls.tolerance_unit, "relative")
    choose(widget.controls.consensus, "quantile")
    widget.controls.variables.setValue(12)
    sizes = flow.output(widget, "Sample Sizes")
    p = (COUNTS.X[:, :12] / LENGTHS[:, None]).mean(0)
    expected = 2.5758293**2 * (1 - p) / (0.25**2 * p)
    assert sizes.get_column("n") == pytest.approx(expected)
    assert f"{np.quantile(expected, 0.75):,.0f}" in widget.outcome.headline
    widget.listing.sortByColumn(3, Qt.AscendingOrder)
    assert cells(widget.listing, 3) == [f"{n:,.0f}" for n in sorted(expected)]


def test_hovering_names_the_document(flow):
    widget = flow.add(THRESHOLD, flow.source(COUNTS))
    flow.wait()
    widget.show()
    APP.processEvents()
    row, plot = LENGTHS.argmax(), widget.settling
    plot.grab()
    scene_point = plot.plotItem.vb.mapViewToScene(
        QPointF(np.log10(LENGTHS[row]), COUNTS.X[row, 0] / LENGTHS[row])
    )
    assert plot.text_at(plot.mapFromScene(scene_point)).startswith(f"d{row}: ")


def test_documents_are_selected_in_a_zoomed_plot_and_forgotten_with_their_table(flow):
    source = flow.source(COUNTS)
    widget = flow.add(THRESHOLD, source)
    flow.wait()
    widget.show()
    plot, view = widget.settling, widget.settling.plotItem.vb
    plot.grab()
    whole, middle = view.viewRange(), QPointF(plot.rect().center())
    turn = QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    APP.sendEvent(
        plot.viewport(), QWheelEvent(middle, QPointF(plot.mapToGlobal(middle.toPoint())), *turn)
    )
    zoomed = view.viewRange()
    assert np.ptp(zoomed[0]) < 0.8 * np.ptp(whole[0])
    widget.select_area(plot, QRectF(0, 0, 3, 1))
    assert set(flow.output(widget, "Selected Data").ids) == set(COUNTS.ids[LENGTHS <= 1000])
    plot.grab()
    assert np.allclose(view.viewRange(), zoomed)
    source.send_table(NgramCounter()(dialect_table(seed=5)))
    assert flow.output(widget, "Selected Data") is None


def test_ticks_on_a_narrow_range_of_lengths_are_round(flow):
    axis = PlainAxis("bottom")
    axis.logarithmic = True
    ticks = axis.tickValues(np.log10(2400), np.log10(4100), 600)[0][1]
    assert axis.tickStrings(ticks, 1, 1) == ["2,500", "3,000", "3,500", "4,000"]


def test_dragging_the_line_sets_the_threshold(flow):
    widget = flow.add(FILTER, flow.source(COUNTS))
    assert len(flow.output(widget)) == len(COUNTS)
    assert "no threshold came" in messages(widget)
    widget.line.setValue(np.log10(500))
    widget.line.sigPositionChangeFinished.emit(widget.line)
    short = LENGTHS < 500
    assert flow.output(widget).ids.tolist() == COUNTS.ids[~short].tolist()
    assert flow.output(widget, "Short Documents").ids.tolist() == COUNTS.ids[short].tolist()
    assert flow.output(widget, "All Documents").get_column("Too short").tolist() == short.tolist()
    assert set(cells(widget.listing, 0)) == set(COUNTS.get_column("title")[short])
    widget.controls.manual_threshold.setValue(10**6)
    assert flow.output(widget) is None
    assert "Lower the threshold" in widget.outcome.next_step


def test_a_cut_that_removes_most_of_a_class_is_flagged(flow):
    classes = ["verse" if length < 500 else "prose" for length in LENGTHS]
    table = NgramCounter()(text_table(dialect_texts()[0], classes=classes))
    widget = flow.add(FILTER, flow.source(table), threshold_source="manual", manual_threshold=500)
    flow.wait()
    verse = classes.count("verse")
    assert f"verse ({verse} of {verse})" in messages(widget)
    assert "prose" not in messages(widget)


def test_excerpts_keep_the_metadata(flow):
    table = text_table(["a b c d e", "f"], ["long", "short"], ["north", "south"])
    widget = flow.add("Text Excerpts", flow.source(table), unit="words", piece_size=2)
    excerpts = flow.output(widget)
    names = "Excerpt", "Source", "Position", "text", "dialect", "title"
    assert [str(excerpts[1][name]) for name in names] == [
        "long 2",
        "long",
        "2",
        "c d",
        "north",
        "long",
    ]
    assert len(set(excerpts.ids)) == 2
    assert "“short”" in messages(widget)


def test_placement_feeds_the_filter(flow, tmp_path):
    source = flow.source(LengthNormalizer()(COUNTS))
    widget = flow.add("Placement Test", source)
    kept = flow.output(flow.add(FILTER, widget))
    length = widget.outcome.view.placement.overall.length_for(0.95)
    assert "real passages" in widget.outcome.detail
    assert kept.ids.tolist() == COUNTS.ids[length <= LENGTHS].tolist()
    assert kept.get_column("Stays in group").mean() > 0.9
    source.send_table(reopened(NgramCounter(3, "marked")(TEXTS), tmp_path / "x.tab"))
    flow.wait()
    assert "real passages" in widget.outcome.detail
    source.send_table(number_table(np.tile([50, 30, 20], (8, 1))))
    flow.wait()
    choose(widget.controls.group_column, NO_COLUMN)
    assert len(flow.output(flow[FILTER])) == 8
    assert "never reach" in messages(widget)
    assert "optimistic" in messages(widget)


def test_missing_numbers_sort_last_either_way():
    listing = Listing()
    listing.show_fields(Field("Probability", np.array([0.5, np.nan, 0.9, 0.1]), ".0%"))
    for order, rows in ((Qt.AscendingOrder, [3, 0, 2, 1]), (Qt.DescendingOrder, [2, 0, 3, 1])):
        listing.sortByColumn(0, order)
        assert listing.model().order.tolist() == rows
