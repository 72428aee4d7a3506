import shutil
import sys

import pytest
from AnyQt.QtCore import QMimeData, QPointF, Qt, QUrl
from AnyQt.QtGui import QDropEvent
from orangecanvas.document.commands import UndoCommand
from orangecanvas.document.interactions import NewLinkAction
from orangecanvas.document.schemeedit import SchemeEditWidget

from orangecontrib.doclength.widgets.parts.folder_drop import FolderDropHandler
from orangecontrib.doclength.widgets.parts.form import NO_COLUMN
from tests.support.canvas import APP, Workflow, choose, messages
from tests.support.folders import tei, write

PLAY = tei("<speaker>Ann</speaker><l>looke <choice><orig>vp</orig><reg>up</reg></choice></l>")
GROUPED = {"a.xml": PLAY, "b.txt": "b", "c.txt": "c", "index.csv": "file,hand\na,P\nb,P\nc,Q"}


def cells(listing, column):
    model = listing.model()
    return [model.index(row, column).data().strip() for row in range(model.rowCount())]


def first_text(flow, widget):
    return " ".join(flow.output(widget).get_column("content")[0].split())


def test_a_dropped_folder_is_read_and_reloaded(flow, tmp_path):
    book = "*** START OF THE PROJECT GUTENBERG EBOOK X ***\nthe tale"
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(write(tmp_path, {"a.txt": book, "b.pdf": "x"})))])
    widget = flow.add("Text Folder")
    widget.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, mime, Qt.LeftButton, Qt.NoModifier))
    assert first_text(flow, widget) == "the tale"
    assert cells(widget.remarks, 0) == ["b.pdf"]
    widget.part_list.topLevelItem(0).setCheckState(0, Qt.Checked)
    assert flow.output(widget).get_column("content")[0] == book
    write(tmp_path, {"c.txt": "more"})
    widget.reload()
    assert len(flow.output(widget)) == 2
    assert flow.add("Text Folder").recent.itemData(0) == str(tmp_path)
    assert FolderDropHandler().canDropFile(str(tmp_path))


def test_parts_level_and_class_are_chosen_and_saved(flow, tmp_path):
    widget = flow.add("Text Folder", absolute_path=str(write(tmp_path / "texts", GROUPED)))
    assert first_text(flow, widget) == "looke vp"
    assert widget.outcome.headline == (
        "3 texts read from “texts”, in 2 groups by hand, leaving out 25% of the letters."
    )
    assert [cells(widget.files, column) for column in (1, 3)] == [list("211"), list("PPQ")]
    item = widget.part_list.topLevelItem(0)
    assert (item.text(0), item.text(1)) == ("Speakers' names", "25%")
    item.setCheckState(0, Qt.Checked)
    choose(widget.controls.level, "normalized")
    choose(widget.controls.class_column, NO_COLUMN)
    flow.wait().save(tmp_path / "study.ows")
    with Workflow(tmp_path / "study.ows") as opened:
        assert first_text(opened, opened["Text Folder"]) == "Ann looke up"
        assert opened.output(opened["Text Folder"]).domain.class_var is None


def test_a_workflow_of_1_0_keeps_its_parts_and_its_lack_of_a_class(flow, tmp_path):
    stored = {"__version__": 1, "absolute_path": str(write(tmp_path, GROUPED)), "class_column": ""}
    widget = flow.add("Text Folder", **stored)
    assert first_text(flow, widget) == "Ann looke vp"
    assert flow.output(widget).domain.class_var is None


def test_a_guess_is_shown_until_the_encoding_is_named(flow, tmp_path):
    write(tmp_path, dict.fromkeys(["a.txt", "b.txt"], "un café".encode("cp850")))
    widget = flow.add("Text Folder", absolute_path=str(tmp_path))
    assert first_text(flow, widget).split()[1] in messages(widget)
    assert "2 files was guessed" in messages(widget)
    choose(widget.controls.encoding, "cp850")
    assert (first_text(flow, widget), messages(widget)) == ("un café", "")


def test_a_workflow_travels_with_its_texts_and_no_private_path(flow, tmp_path):
    teacher = write(tmp_path / "teacher", {"texts/a.txt": "first", "private/b.txt": "b"})
    widget = flow.add("Text Folder")
    widget.open_folder(str(teacher / "private"))
    widget.open_folder(str(teacher / "texts"))
    flow.wait().save(teacher / "class.ows")
    assert "teacher" not in (teacher / "class.ows").read_text()
    student = write(shutil.copytree(teacher, tmp_path / "student"), {"texts/a.txt": "second"})
    with Workflow(student / "class.ows") as opened:
        assert first_text(opened, opened["Text Folder"]) == "second"


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_pasted_widget_keeps_its_folder(flow, tmp_path, is_saved):
    write(tmp_path, {"one/texts/a.txt": "first", "two/texts/a.txt": "second"})
    flow.scheme.set_runtime_env("basedir", str(tmp_path / "one"))
    widget = flow.add("Text Folder", relative_path="texts")
    copied = widget.settingsHandler.pack_data(widget)
    mime = QMimeData()
    mime.setData("application/vnd.orange-ows-fragment+xml", repr(copied).encode())
    with Workflow() as other:
        if is_saved:
            other.scheme.set_runtime_env("basedir", str(tmp_path / "two"))
            APP.clipboard().setMimeData(mime)
        assert first_text(other, other.add("Text Folder", **copied)) == "first"
    APP.clipboard().clear()


def dragged(flow, source, sink):
    """The links that the canvas makes when a drag ends, where it asks no question."""
    editor = SchemeEditWidget()
    editor.setScheme(flow.scheme)
    action = NewLinkAction(editor)
    action.macro = UndoCommand("Add link")
    action.edit_links = lambda *_: pytest.fail("the canvas asked which link to make")
    action.connect_nodes(flow.node(source), flow.node(sink))
    editor.undoStack().push(action.macro)
    links = flow.scheme.find_links(sink_node=flow.node(sink))
    return [(link.source_channel.name, link.sink_channel.name) for link in links]


@pytest.mark.parametrize("name", ["Data Table", "Select Rows", "Python Script", "Text Excerpts"])
def test_other_widgets_get_the_texts_without_a_question(flow, tmp_path, name):
    widget = flow.add("Text Folder", absolute_path=str(write(tmp_path, GROUPED)))
    ((output, _),) = dragged(flow, widget, flow.add(name))
    assert output == "Texts"


def test_the_link_that_older_workflows_hold_still_works(text_addon, flow, tmp_path):
    source = flow.node(flow.add("Text Folder", absolute_path=str(write(tmp_path, GROUPED))))
    sink = flow.node(flow.add("Concordance"))
    flow.scheme.new_link(source, source.output_channel("Texts"), sink, sink.input_channel("Corpus"))
    assert len(flow.wait()["Concordance"].corpus) == 3


def test_without_the_text_addon_no_corpus_is_sent(flow, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "orangecontrib.text.corpus", None)
    widget = flow.add("Text Folder", absolute_path=str(write(tmp_path, GROUPED)))
    assert (len(flow.output(widget)), flow.output(widget, "Corpus")) == (3, None)


@pytest.mark.parametrize("name", ["Corpus Viewer", "Bag of Words", "Word Cloud", "Concordance"])
def test_it_links_straight_to_the_text_addon(text_addon, flow, tmp_path, name):
    widget = flow.add("Text Folder", absolute_path=str(write(tmp_path, GROUPED)))
    sink = flow.add(name)
    assert dragged(flow, widget, sink) == [("Corpus", "Corpus")]
    flow.wait()
    assert [text.split() for text in sink.corpus.documents] == [["looke", "vp"], ["b"], ["c"]]
    assert list(sink.corpus.titles) == ["a", "b", "c"]
    assert not sink.Error.active


def test_the_controls_widen_for_a_long_list_of_parts(flow, tmp_path):
    widget = flow.add("Text Folder")
    widget.show()
    APP.processEvents()
    body = '<p>a<g ref="#leaf">hedera</g><supplied>b</supplied>' + " word" * 999 + "</p>"
    widget.open_folder(str(write(tmp_path, {"a.xml": tei(body)})))
    flow.wait()
    for _ in range(5):
        APP.processEvents()
    assert widget.controlArea.width() <= widget.controlArea.parent().width()


def test_the_parts_leave_most_of_the_window_to_the_texts(flow, tmp_path):
    write(tmp_path, {"a.xml": tei("<p>a<note>b</note></p>")})
    widget = flow.add("Text Folder", absolute_path=str(tmp_path))
    flow.wait()
    widget.show()
    assert widget.part_list.isVisible()
    assert widget.files.width() > 1.5 * widget.part_list.width()
