import numpy as np
import pytest
from AnyQt.QtCore import QRectF

from orangecontrib.doclength import (
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
)
from tests.support.canvas import messages
from tests.support.files import reopened
from tests.support.made_up import dialect_table, log_uniform, number_table, simulated_counts
from tests.widgets.test_analysis import clustering

NAME = "Length Diagnostics"
COUNTS = NgramCounter()(dialect_table())
LENGTHS = COUNTS.get_column("Length")
UNEVEN = number_table(simulated_counts(log_uniform(50, 50_000, 120), 0.15)[0])


def finding(flow, table):
    widget = flow.add(NAME, flow.source(table))
    flow.wait()
    return widget.outcome.view.result.diagnosis.verdict.finding


def test_distances_and_clusters_are_tested_and_a_selection_is_sent(flow):
    tree = clustering(flow, flow.source(COUNTS))
    widget = flow.add(NAME, flow["Distances"])
    assert len(flow.output(widget)) == len(COUNTS)
    flow.link(tree, widget)
    flow.wait()
    assert widget.outcome.headline == "Length dominates: normalize."
    assert "The clusters account for" in widget.outcome.detail
    assert "on the given distances" in widget.outcome.methods
    widget.select_area(widget.sizes, QRectF(0, 0, 1000, 1e6))
    assert set(flow.output(widget, "Selected Data").ids) == set(COUNTS.ids[LENGTHS <= 1000])
    annotated = flow.output(widget)
    assert annotated.get_column("Vector norm") == pytest.approx(np.linalg.norm(annotated.X, axis=1))


def test_distances_between_other_documents_are_refused(flow):
    distances = flow.add("Distances", flow.source(COUNTS[:10]))
    widget = flow.add(NAME, flow.source(COUNTS), distances)
    assert flow.output(widget) is None
    assert "not between these documents" in messages(widget)


def test_a_selection_stays_with_its_documents(flow):
    source = flow.source(COUNTS)
    widget = flow.add(NAME, source)
    flow.wait()
    widget.select_area(widget.sizes, QRectF(0, 0, 1000, 1e6))
    source.send_table(LengthNormalizer()(COUNTS))
    assert (flow.output(widget).get_column("Selected") == (LENGTHS <= 1000)).all()
    source.send_table(None)
    flow.wait()
    source.send_table(NgramCounter()(dialect_table(seed=1)))
    assert flow.output(widget, "Selected Data") is None
    assert not flow.output(widget).get_column("Selected").any()


def test_the_verdict_follows_the_threshold_and_the_filter_upstream(flow, tmp_path):
    normalized, marked = LengthNormalizer(), SampleSizeThreshold()(UNEVEN)
    assert finding(flow, normalized(UNEVEN)) == finding(flow, normalized(marked)) == "outliers"
    kept = ShortDocumentFilter()(marked)
    assert finding(flow, kept) == "dominant"
    assert finding(flow, reopened(normalized(kept), tmp_path / "kept.tab")) == "filtered"
    assert finding(flow, normalized(SampleSizeThreshold(tolerance=10)(UNEVEN))) == "needless"
    assert finding(flow, normalized(SampleSizeThreshold(tolerance=0.01)(UNEVEN))) == "futile"


def test_the_pivoted_method_is_judged_by_the_length_that_it_keeps(flow):
    assert finding(flow, LengthNormalizer("pivoted", slope=0.2)(UNEVEN)) == "dominant"
    assert finding(flow, LengthNormalizer("pivoted", slope=1)(UNEVEN)) == "outliers"


def test_the_plot_in_view_shows_something_and_a_choice_of_tab_lasts(flow):
    source = flow.source(UNEVEN)
    widget = flow.add(NAME, source)
    flow.wait()
    assert widget.pages.currentWidget() is widget.sizes
    for method, plot in (("residuals", widget.map), ("cosine", widget.straying)):
        source.send_table(LengthNormalizer(method)(UNEVEN))
        flow.wait()
        assert widget.pages.currentWidget() is plot
    widget.pages.setCurrentWidget(widget.map)
    widget.select_area(widget.map, QRectF(-1, -1, 2, 2))
    assert len(flow.output(widget, "Selected Data")) == len(UNEVEN)
    assert widget.pages.currentWidget() is widget.map
    assert "by length" in widget.map._legend.text.toPlainText()
