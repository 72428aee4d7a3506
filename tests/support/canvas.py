"""Real widgets in a real workflow, without the window."""

import gc
import time
from functools import cache

from . import offline  # noqa: F401

# isort: split
import AnyQt.QtWebEngineWidgets  # noqa: F401  (must come before the application)
from AnyQt.QtCore import QEvent, QEventLoop, QSettings
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import readwrite
from orangewidget.workflow.widgetsscheme import WidgetsScheme

from orangecontrib.doclength.widgets.parts.placed_document import PlacedDocument

APP = QApplication.instance() or QApplication(["doclength"])
APP.setOrganizationName("doclength-tests")
QSettings.setDefaultFormat(QSettings.IniFormat)


@cache
def registry():
    found, config = WidgetRegistry(), Config()
    config.widget_discovery(found).run(config.widgets_entry_points())
    return found


def described(name):
    """Orange has two widgets called Data Table, one of them hidden and out of date."""
    found = [w for w in registry().widgets() if w.name == name]
    return min(found, key=lambda widget: "Obsolete" in widget.category)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        APP.processEvents(QEventLoop.AllEvents)
        APP.sendPostedEvents(None, QEvent.DeferredDelete)
        time.sleep(0.001)


class Workflow:
    def __init__(self, path=None):
        self.scheme = WidgetsScheme()
        if path is not None:
            self.scheme.set_runtime_env("basedir", str(path.parent))
            # Older canvases have no security dialog, and so no restricted mode.
            fallback = getattr(readwrite, "PickleFallback", None)
            strict = {"pickle_fallback": fallback.RESTRICTED} if fallback else {}
            with open(path, "rb") as file:
                self.scheme.load_from(file, registry=registry(), **strict)
            self.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.scheme.clear()
        APP.sendEvent(self.scheme, QEvent(QEvent.Close))
        APP.sendPostedEvents(None, QEvent.DeferredDelete)
        gc.collect()

    def __getitem__(self, title):
        (node,) = [node for node in self.scheme.nodes if node.title == title]
        return self.scheme.widget_for_node(node)

    def node(self, widget):
        return self.scheme.node_for_widget(widget)

    def add(self, name, *upstream, **settings):
        """Adds a widget, with the link that dragging from each upstream one makes."""
        widget = self.scheme.widget_for_node(
            self.scheme.new_node(described(name), properties=settings)
        )
        for source in upstream:
            self.link(source, widget)
        return widget

    def link(self, source, sink):
        source, sink = self.node(source), self.node(sink)
        best, *others = self.scheme.propose_links(source, sink)
        assert not others or others[0][2] < best[2], "the canvas would ask which link to make"
        return self.scheme.new_link(source, best[0], sink, best[1])

    def source(self, table):
        """A widget that sends `table`, and others through `send_table`."""
        widget = self.add("Randomize")
        self.wait()
        widget.send_table = widget.Outputs.data.send
        widget.send_table(table)
        return widget

    def wait(self):
        widgets = [self.scheme.widget_for_node(node) for node in self.scheme.nodes]
        manager = self.scheme.signal_manager

        def idle():
            busy = manager.has_pending() or manager.active_nodes() or manager.blocking_nodes()
            # A part of a widget, such as the Placer's plot, can have a thread of its own.
            parts = (part for widget in widgets for part in widget.findChildren(PlacedDocument))
            busy = busy or any(widget.isInvalidated() for widget in widgets)
            return not busy and all(part.task is None for part in parts)

        APP.processEvents()
        wait_until(idle)
        return self

    def output(self, widget, name=None):
        """What a widget has sent on the named output, or else on its first."""
        self.wait()
        node = self.node(widget)
        channel = node.output_channel(name) if name else node.output_channels()[0]
        sent = self.scheme.signal_manager._SignalManager__node_outputs[node][channel].outputs
        value = next(iter(sent.values()), None)
        return value.get_value() if hasattr(value, "get_value") else value

    def save(self, path):
        self.scheme.set_runtime_env("basedir", str(path.parent))
        with open(path, "wb") as file:
            self.scheme.save_to(file, pretty=True, pickle_fallback=False)


def choose(combo, key):
    """Picks an item as a user would."""
    combo.setCurrentIndex(combo.findData(key))
    assert combo.currentData() == key
    combo.activated.emit(combo.currentIndex())


def messages(widget):
    return " ".join(str(m) for group in widget.message_groups for m in group.active)
