"""What holds for all eight widgets."""

import random
import threading
from pathlib import Path

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QImage, QPalette
from AnyQt.QtWidgets import QAbstractSpinBox, QLabel
from Orange.data import Table

from orangecontrib.doclength import NgramCounter, SampleSizeThreshold
from orangecontrib.doclength import widgets as package
from orangecontrib.doclength.widgets.parts.listing import Listing
from orangecontrib.doclength.widgets.parts.plot import Plot
from tests.support.canvas import APP, messages, registry, wait_until
from tests.support.made_up import dialect_table, dialect_texts, number_table, text_table

ON_TEXTS = ["Text Excerpts", "Letter N-gram Counter"]
ON_COUNTS = [
    "Sample-Size Threshold",
    "Short Document Filter",
    "Length Normalizer",
    "Length Diagnostics",
    "Placement Test",
    "Document Tree",
    "Document Placer",
    "Group Markers",
    "Join Documents",
]
WITH_INPUT = ON_TEXTS + ON_COUNTS
WITH_PLOTS = [name for name in ON_COUNTS if name not in ("Length Normalizer", "Join Documents")]


def connected(flow, name, texts=None):
    texts = dialect_table() if texts is None else texts
    table = texts if name in ON_TEXTS else SampleSizeThreshold()(NgramCounter()(texts))
    if name == "Document Placer" and table.domain.class_var:
        with table.unlocked_reference():
            table.Y = np.where(np.arange(len(table)) < 3, np.nan, table.Y)
    widget = flow.add(name)
    link = flow.link(flow.source(table), widget)
    flow.wait()
    return widget, link


def outputs(flow, widget):
    names = [channel.name for channel in flow.node(widget).output_channels()]
    return [flow.output(widget, name) for name in names if name != "Learner"]


def test_the_category_has_eight_widgets_with_their_own_icons():
    widgets = registry().widgets("Document Length")
    icons = {Path(package.__path__[0], widget.icon).read_text() for widget in widgets}
    assert len(icons) == len(widgets)


@pytest.mark.parametrize("name", WITH_INPUT)
def test_reports_and_clears_on_disconnect(flow, name):
    widget, link = connected(flow, name)
    assert len(flow.output(widget)) > 0
    widget.create_report_html()
    assert "Methods" in widget.report_html
    assert ("<img" in widget.report_html) == (name in WITH_PLOTS)
    flow.scheme.remove_link(link)
    assert all(output is None for output in outputs(flow, widget))
    assert not messages(widget)
    widget.create_report_html()
    assert "Methods" not in widget.report_html


@pytest.mark.parametrize("name", WITH_PLOTS)
def test_save_image(flow, name, tmp_path):
    widget, _ = connected(flow, name)
    widget.show()
    APP.processEvents()
    for writer in widget.graph_writers:
        path = tmp_path / f"plot{writer.EXTENSIONS[0]}"
        writer.write(str(path), widget.pages.plot)
        assert path.stat().st_size > 3000


AWKWARD_TABLES = {
    "no rows": lambda: NgramCounter()(dialect_table())[:0],
    "one row": lambda: NgramCounter()(text_table(["some words " * 300])),
    "empty texts": lambda: text_table(["", None, "12"]),
    "some empty": lambda: NgramCounter()(text_table(["", None, *dialect_texts()[0]])),
    "no columns": lambda: number_table(np.empty((6, 0))),
    "one column": lambda: number_table(np.arange(1, 9)[:, None]),
    "constant": lambda: number_table(np.full((8, 3), 7)),
    "zeros": lambda: number_table(np.zeros((8, 3))),
    "negative": lambda: number_table([[1, -2], [3, 4]] * 4),
    "missing": lambda: number_table([[1, np.nan], [3, 4]] * 4),
    "iris": lambda: Table("iris"),
}


@pytest.mark.parametrize("name", WITH_INPUT)
def test_awkward_tables_get_a_result_or_a_message(flow, name):
    source = flow.source(None)
    widget = flow.add(name, source)
    for case, make in AWKWARD_TABLES.items():
        source.send_table(make())
        output = flow.output(widget)
        assert not widget.outcome.headline.startswith("Failed"), case
        assert " nan" not in widget.outcome.headline + widget.outcome.detail, case
        if output is None:
            assert messages(widget), case
        else:
            assert not widget.Error.active, case
            assert np.isfinite(output.X).all(), case
        widget.grab()


@pytest.mark.parametrize("name", ON_COUNTS)
@pytest.mark.parametrize("cause", ["negative", "missing"])
def test_bad_counts_name_the_cause(flow, name, cause):
    widget = flow.add(name, flow.source(AWKWARD_TABLES[cause]()))
    assert flow.output(widget) is None
    assert cause in messages(widget)


@pytest.mark.parametrize("name", WITH_INPUT)
def test_names_stay_text(flow, name):
    texts = ["", *dialect_texts()[0]]
    names = [f"<b>x</b> =1+1 {i}" for i in range(len(texts))]
    widget, _ = connected(flow, name, text_table(texts, names))
    widget.create_report_html()
    assert "<b>x" not in widget.report_html + messages(widget)
    for label in widget.findChildren(QLabel):
        assert "<b>x" not in label.text() or label.textFormat() == Qt.PlainText
    for listing in widget.findChildren(Listing):
        assert "<b>x" not in (listing.model().index(0, 0).data(Qt.ToolTipRole) or "")


def endless(started):
    def job(progress):
        started.set()
        while True:
            progress(0.5)
            threading.Event().wait(0.001)

    return job


def held(widget):
    """Makes the widget's next job run until it is cancelled."""
    started = threading.Event()
    widget.job = lambda: endless(started)
    widget.refresh()
    del widget.job
    assert started.wait(30)


@pytest.mark.parametrize("name", WITH_INPUT)
def test_cancel_clears_the_outputs_and_run_again_restores_them(flow, name):
    widget, _ = connected(flow, name)
    before = flow.output(widget)
    held(widget)
    wait_until(widget.stop_button.isEnabled)
    widget.stop_button.click()
    assert flow.output(widget) is None
    widget.stop_button.click()
    assert len(flow.output(widget)) == len(before)


@pytest.mark.parametrize("name", WITH_INPUT)
def test_deleting_a_busy_widget_stops_its_work(flow, name):
    widget, _ = connected(flow, name)
    viewer = flow.add("Select Rows", widget)
    held(widget)
    work = widget.task.future
    flow.scheme.remove_node(flow.node(widget))
    wait_until(work.done)
    flow.wait()
    assert viewer.data is None


@pytest.mark.parametrize("name", WITH_INPUT)
def test_rapid_changes_end_in_the_last_ones_result(flow, name):
    widget, link = connected(flow, name)
    rng = random.Random(0)
    spins = widget.findChildren(QAbstractSpinBox)
    for _ in range(30):
        if spins:
            rng.choice(spins).stepBy(rng.choice([-1, 1]))
        widget.refresh()
        APP.processEvents()
    flow.wait()
    source = flow.scheme.widget_for_node(link.source_node)
    fresh = flow.add(name, source, **widget.settingsHandler.pack_data(widget))
    assert flow.output(widget).X.tolist() == flow.output(fresh).X.tolist()
    assert widget.outcome.methods == fresh.outcome.methods


@pytest.mark.parametrize("name", WITH_INPUT)
def test_the_old_result_goes_when_new_input_comes(flow, name):
    widget, _ = connected(flow, name)
    widget.job = lambda: endless(threading.Event())
    widget.handleNewSignals()
    assert widget.banner.headline.text() == "Working…"
    assert not any(listing.model().rowCount() for listing in widget.findChildren(Listing))
    assert not any(plot.plotItem.items for plot in widget.findChildren(Plot))
    widget.cancel()


def test_copying_takes_what_is_in_view_and_no_formula(flow):
    texts = dialect_texts()[0]
    names = [f"=1+{i}" for i in range(len(texts))]
    widget, _ = connected(flow, "Short Document Filter", text_table(texts, names))
    widget.pages.setCurrentWidget(widget.listing)
    widget.copy_to_clipboard()
    heading, *rows = (line.split("\t") for line in APP.clipboard().text().splitlines())
    assert heading == ["Document", "Length"]
    assert len(rows) == len(flow.output(widget, "Short Documents"))
    assert all(name.startswith("'=1+") and length.isdecimal() for name, length in rows)
    widget.listing.selectRow(1)
    widget.copy_to_clipboard()
    assert APP.clipboard().text().splitlines()[1:] == ["\t".join(rows[1])]


@pytest.mark.parametrize("name", WITH_PLOTS)
def test_figures_are_black_on_white_in_a_dark_palette(flow, name):
    light = APP.palette()
    dark = QPalette(QColor("#333"), QColor("#333"))
    try:
        APP.setPalette(dark)
        widget, _ = connected(flow, name)
        widget.show()
        figure = widget.pages.figure()
        APP.processEvents()
        widget.copy_to_clipboard()
        image = APP.clipboard().image().convertToFormat(QImage.Format_Grayscale8)
        shades = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8)
        assert np.median(shades) == 255
        assert (shades < 60).sum() > 100
        assert figure.palette().color(QPalette.Base).lightness() < 128
    finally:
        APP.setPalette(light)


def test_without_automatic_apply_the_output_waits_for_the_button(flow):
    widget, _ = connected(flow, "Letter N-gram Counter")
    widget.controls.auto_commit.setChecked(False)
    widget.controls.n.setValue(3)
    assert len(flow.output(widget).domain.attributes[0].name) == 2
    widget.controls.n.setValue(4)
    widget.commit.now()
    assert len(flow.output(widget).domain.attributes[0].name) == 4
