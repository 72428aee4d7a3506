import gc
import threading
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QImage, QPalette
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QFileDialog
from Orange.clustering.hierarchical import preorder, tree_from_linkage
from Orange.widgets.utils.dendrogram import Right, dendrogram_path
from orangewidget.utils import filedialogs
from scipy.cluster.hierarchy import linkage

from orangecontrib.doclength import NgramCounter, SampleSizeThreshold, document_tree
from orangecontrib.doclength.core.groups.trees.growing import GrownTree
from orangecontrib.doclength.core.groups.trees.shape import Shape
from orangecontrib.doclength.widgets.parts.tree.dendrogram import Dendrogram
from orangecontrib.doclength.widgets.parts.tree.painting import Painting
from tests.core.groups.trees.made_up import habits, written
from tests.support.canvas import APP, choose, messages, wait_until
from tests.support.made_up import text_table


def texts(lengths=(150, 2000, 4000) * 4):
    authors = np.arange(len(lengths)) * 2 // len(lengths)
    classes = [("Ann", "Bede")[author] for author in authors]
    return text_table(written(habits(2, 0.6)[authors], lengths), classes=classes)


def counts(*lengths):
    return NgramCounter(unit="words")(texts(*lengths))


def opened(flow, table=None, **settings):
    source = flow.source(counts() if table is None else table)
    widget = flow.add("Document Tree", source, resamples=40, **settings)
    widget.show()
    flow.wait()
    return widget, source


def click(flow, widget, x, y, keys=Qt.NoModifier):
    view = widget.tree_view
    QTest.mouseClick(view.viewport(), Qt.LeftButton, keys, view.mapFromScene(QPointF(x, y)))
    flow.wait()


def click_node(flow, widget, node, keys=Qt.NoModifier):
    sheet = widget.tree_view.sheet
    click(flow, widget, sheet.x[node] + (30 if node < 12 else 0), sheet.y[node], keys)


def selected(flow, widget):
    table = flow.output(widget, "Selected Data")
    return None if table is None else sorted(int(name[1:]) for name in table.get_column("title"))


def test_the_widget_sends_what_the_script_gives(flow):
    widget, _ = opened(flow)
    for measure in ("length-aware", "cosine-delta"):
        choose(widget.controls.measure, measure)
        tree = document_tree(counts(), measure=measure, resamples=40)
        assert np.array_equal(flow.output(widget, "Distances"), tree.distances)
        assert np.array_equal(flow.output(widget, "Branches").X, tree.branches.X)
        assert widget.outcome.headline == tree.summary
        assert widget.controls.features.isVisible() == (measure == "cosine-delta")


def test_clicks_select_branches_and_leaves_and_the_selection_is_saved(flow):
    widget, source = opened(flow)
    shape = widget.outcome.view.figure.tree.shape
    side = next(node for node in shape.children[-1] if shape.holds(node, 0))
    click_node(flow, widget, side)
    assert selected(flow, widget) == list(range(6))
    click_node(flow, widget, 7, Qt.ControlModifier)
    assert selected(flow, widget) == [*range(6), 7]
    widget.controls.clusters_from["selected"].click()
    assert np.isnan(flow.output(widget).get_column("Cluster")).sum() == 5

    reopened = flow.add("Document Tree", source, **widget.settingsHandler.pack_data(widget))
    assert selected(flow, reopened) == [*range(6), 7]
    click_node(flow, widget, 7, Qt.ControlModifier)
    assert selected(flow, widget) == list(range(6))
    source.send_table(counts()[1:])
    assert selected(flow, widget) is None


def test_a_click_on_the_scale_cuts_the_tree(flow):
    widget, _ = opened(flow)
    sheet = widget.tree_view.sheet
    # Between two joins that are far enough apart to hit.
    above = max(range(2, 6), key=lambda joins: abs(sheet.x[-joins] - sheet.x[-joins - 1]))
    click(flow, widget, (sheet.x[-above] + sheet.x[-above - 1]) / 2, sheet.top - 10)
    assert len(set(flow.output(widget).get_column("Cluster"))) == above + 1
    assert widget.controls.clusters_from["cut"].isChecked()


def test_the_tree_shows_before_its_support(flow, monkeypatch):
    go_on, measure = threading.Event(), GrownTree.support
    monkeypatch.setattr(GrownTree, "support", lambda *given: go_on.wait(60) and measure(*given))
    widget = flow.add("Document Tree", flow.source(counts()))
    try:
        wait_until(lambda: widget.tree_view.sheet is not None, 60)
        assert "being measured" in widget.outcome.headline
        assert widget.stop_button.isEnabled() and not widget.newick_button.isEnabled()
        widget.tree_view.picked.emit(0, False)
        widget.grab()
    finally:
        go_on.set()
    flow.wait()
    assert "well supported" in widget.outcome.headline


def test_leaves_show_their_class_and_length_and_whether_they_are_short(flow):
    widget, _ = opened(flow, SampleSizeThreshold()(counts()))
    sheet, image = widget.tree_view.sheet, widget.tree_view.viewport().grab().toImage()
    assert [column.text(6) for column in sheet.columns] == ["d6", "Bede", "150"]
    tints = [image.pixelColor(int(sheet.columns[1].left - 5), int(y)) for y in sheet.y[:12]]
    assert [tint.red() > tint.blue() + 20 for tint in tints] == [True, False, False] * 4
    dots = [image.pixel(int(sheet.tips + 5), int(sheet.y[leaf])) for leaf in (1, 2, 7, 8)]
    assert dots[0] == dots[1] != dots[2] == dots[3]
    assert "Under the threshold" in sheet.figure.describe(0)


def test_collapsing_leaves_only_the_firm_branches_also_in_newick(flow, monkeypatch, tmp_path):
    widget, _ = opened(flow, counts((1500,) * 12))
    path = tmp_path / "tree.nwk"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    for joins in (11, 3):
        flow.wait()
        assert len(set(widget.tree_view.sheet.x[12:])) == joins
        widget.newick_button.click()
        assert path.read_text("utf-8").count("(") == joins
        widget.controls.collapse.click()
    flow.wait()
    path = tmp_path / "missing" / "tree.nwk"
    widget.newick_button.click()
    assert "could not be saved" in messages(widget)


def test_a_large_tree_can_be_seen_whole(flow):
    widget, _ = opened(flow, counts((200,) * 134))
    view = widget.tree_view
    assert view.sheet.has_labels and view.verticalScrollBar().maximum() > 0
    view.verticalScrollBar().setValue(500)
    widget.controls.collapse.click()
    flow.wait()
    assert view.verticalScrollBar().value() == 500
    widget.controls.whole_in_view.click()
    flow.wait()
    assert view.sheet.height == pytest.approx(view.viewport().height())
    area = QRectF(0, 0, view.sheet.width, view.sheet.height)
    numbers = Painting(None, view.sheet, widget.palette(), area)._placed_numbers()
    assert numbers and all(view.sheet.lines.firm[node] for node, _ in numbers)
    widget.grab()


def test_a_dark_palette_saves_on_white(flow, monkeypatch, tmp_path):
    light, path = APP.palette(), tmp_path / "tree.png"
    APP.setPalette(QPalette(QColor("#333"), QColor("#222")))
    try:
        widget, _ = opened(flow)
        assert widget.tree_view.viewport().grab().toImage().pixelColor(3, 3).lightness() < 80
        answer = str(path), widget.graph_writers[0], ""
        monkeypatch.setattr(filedialogs, "open_filename_dialog_save", lambda *_: answer)
        widget.save_graph()
    finally:
        APP.setPalette(light)
    image = QImage(str(path)).convertToFormat(QImage.Format_Grayscale8)
    assert image.width() > 1200
    shades = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8)
    assert (shades == 255).mean() > 0.7 and (shades < 30).mean() > 0.002


def test_any_name_makes_a_valid_svg(flow, tmp_path):
    names = ["<b>&", "bell\x07", "Ἰλιάς"]
    table = text_table(written(habits(3), [500] * 3), names, classes=["a\x01", "b", "b"])
    widget, _ = opened(flow, NgramCounter(unit="words")(table))
    widget.graph_writers[1].write(str(tmp_path / "tree.svg"), widget.pages.plot)
    shown = {text.strip() for text in ElementTree.parse(tmp_path / "tree.svg").getroot().itertext()}
    assert {"<b>&", "bell", "Ἰλιάς", "a"} <= shown


def bare_tree(leaves, method):
    joins = linkage(np.random.default_rng(leaves).normal(size=(leaves, 20)), method)
    heights = np.concatenate([np.zeros(leaves), joins[:, 2]])
    sources = np.zeros(len(heights), bool)
    return SimpleNamespace(shape=Shape.of(joins), heights=heights, one_source=sources), joins


def segments(path):
    points = [(e.x, e.y) for e in map(path.elementAt, range(path.elementCount()))]
    return np.reshape(points, (-1, 4))


@pytest.mark.parametrize("method", ["ward", "single"])
@pytest.mark.parametrize("leaves", [3, 24, 25, 450])
def test_the_lines_are_those_that_orange_draws_for_the_whole_tree(leaves, method):
    tree, joins = bare_tree(leaves, method)
    lines = Dendrogram(tree)
    whole = dendrogram_path(tree_from_linkage(joins), Right)
    brackets = np.array([drawn.value[1].path for drawn in preorder(whole) if drawn.branches])
    brackets[..., 0] = lines.along_scale(brackets[..., 0])
    expected = np.concatenate([brackets[:, :-1], brackets[:, 1:]], axis=2).reshape(-1, 4)
    ours = segments(lines.paths["weak"])
    assert np.allclose(sorted(ours.round(6).tolist()), sorted(expected.round(6).tolist()), 0, 2e-6)


def test_a_large_tree_leaves_the_garbage_collector_little_to_do():
    """Enough quick collections bring on a full one. Laid out in one piece, it causes over 40."""
    tree, _ = bare_tree(2000, "ward")
    gc.collect()
    before = gc.get_stats()[0]["collections"]
    Dendrogram(tree)
    assert gc.get_stats()[0]["collections"] - before < 15


@pytest.mark.parametrize("collapse", [False, True])
def test_only_firm_branches_have_thick_stems(flow, collapse):
    widget, _ = opened(flow, counts((1500,) * 12), collapse=collapse)
    sheet, image = widget.tree_view.sheet, widget.tree_view.viewport().grab().toImage()
    lines = sheet.lines
    for look, marked in (("firm", lines.firm), ("weak", lines.shown & ~lines.firm)):
        drawn = segments(lines.paths[look])
        stems = drawn[(drawn[:, 1] == drawn[:, 3]) & (drawn[:, [0, 2]].min(1) > 0)]
        assert sorted(stems[:, 1]) == sorted(lines.rows[12:-1][marked[12:-1]])
    for node in np.flatnonzero(lines.firm):
        x, y = int(sheet.x[lines.parents[node]] + 3), round(sheet.y[node])
        assert [image.pixelColor(x, y + step).lightness() < 30 for step in (-1, 0)] == [True] * 2


def test_names_give_way_to_lengths_on_screen_but_are_saved_whole(flow, monkeypatch, tmp_path):
    names = [f"{'A very long title, ' * 4}part {part}" for part in range(3)]
    widget, _ = opened(
        flow, NgramCounter(unit="words")(text_table(written(habits(3), [500] * 3), names))
    )
    view, path = widget.tree_view, tmp_path / "tree.svg"
    answer = str(path), widget.graph_writers[1], ""
    monkeypatch.setattr(filedialogs, "open_filename_dialog_save", lambda *_: answer)
    widget.save_graph()
    assert set(names) <= {text.strip() for text in ElementTree.parse(path).getroot().itertext()}
    assert view.sheet.width == view.viewport().width()


def test_many_classes_get_their_colours_down_the_drawing(flow):
    authors = np.arange(16) % 8
    table = text_table(written(habits(8, 0.8)[authors], [800] * 16), classes=list("abcdefgh") * 2)
    widget, _ = opened(flow, NgramCounter(unit="words")(table))
    sheet = widget.tree_view.sheet
    painting = Painting(None, sheet, widget.palette(), QRectF())
    codes = dict.fromkeys(sheet.figure.classes.codes[sheet.figure.tree.shape.order])
    turns = np.diff([painting.colour(code).hueF() for code in codes]) % 1
    assert len(turns) == 7 and ((turns > 0.3) & (turns < 0.7)).all()


def test_no_weak_number_crosses_a_thick_line(flow):
    widget, _ = opened(flow, counts((600,) * 30))
    sheet = widget.tree_view.sheet
    lines, firm = sheet.lines, np.flatnonzero(sheet.lines.firm)
    area = QRectF(0, 0, sheet.width, sheet.height)
    numbers = Painting(None, sheet, widget.palette(), area)._placed_numbers()
    tops, bottoms = sheet.y_of(lines.tops), sheet.y_of(lines.bottoms)
    forks = [QRectF(sheet.x[node] - 1, tops[node], 2, bottoms[node] - tops[node]) for node in firm]
    assert forks and len(numbers) > 10
    assert not any(box.intersects(fork) for _, box in numbers for fork in forks)


@pytest.mark.parametrize("overlap", [0, 50])
def test_excerpts_are_known_to_share_a_source(flow, overlap):
    whole = text_table(written(habits(3, 0.7), [3000] * 3))
    excerpts = flow.add("Text Excerpts", flow.source(whole), piece_size=2000, overlap=overlap)
    counter = flow.add("Letter N-gram Counter", excerpts, unit="words")
    widget = flow.add("Document Tree", counter, resamples=40)
    flow.wait()
    assert "only by copies or excerpts of one text" in widget.outcome.headline
    assert not widget.outcome.warnings
    assert set(widget.outcome.view.figure.tree.source_numbers) == {1, 2, 3}


@pytest.mark.parametrize("name", ["Hierarchical Clustering", "MDS", "t-SNE", "Distance Map"])
def test_oranges_widgets_take_the_distances(flow, name):
    widget, _ = opened(flow)
    other = flow.add(name)
    source, sink = flow.node(widget), flow.node(other)
    channels = source.output_channel("Distances"), sink.input_channel("Distances")
    flow.scheme.new_link(source, channels[0], sink, channels[1])
    flow.wait()
    assert not other.Error.active
    if name == "Hierarchical Clustering":
        assert other.annotation.name == "title"
    assert len(flow.output(other, "Data")) == 12
