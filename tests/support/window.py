"""Opens workflows in Orange's own main window, as at its first start, and clicks their links.

python -m tests.support.window SCREEN WORKFLOW... [--pictures FOLDER] [Orange's options]

It prints what it saw as JSON. Orange makes its own application, so this needs a process.
"""

from . import offline  # noqa: F401

# isort: split
import argparse
import json
import os
import sys
from pathlib import Path
from unittest import mock

import AnyQt.QtWebEngineWidgets  # noqa: F401  (must come before the application)
from AnyQt.QtCore import QPointF, QSettings, Qt, QTimer
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QGraphicsTextItem
from Orange.canvas.__main__ import OMain


def click_link(window):
    """The addresses that a click on the first link sends to the browser."""
    view = window.current_document().view()
    texts = [item for item in view.scene().items() if isinstance(item, QGraphicsTextItem)]
    links = [
        item.mapToScene(point)
        for item in texts
        if "href" in item.toHtml()
        for point in (QPointF(x, y) for y in range(8, 80, 8) for x in range(20, 600, 20))
        if item.document().documentLayout().anchorAt(point)
    ]
    with mock.patch("orangecanvas.application.canvasmain.QDesktopServices") as browser:
        for link in links[:1]:
            QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.mapFromScene(link))
    return [call.args[0].toLocalFile() for call in browser.openUrl.call_args_list]


def look_at(window):
    document = window.current_document()
    view, scene = document.view(), document.scene()
    in_view = view.mapToScene(view.viewport().rect()).boundingRect()
    nodes = [scene.item_for_node(node) for node in document.scheme().nodes]
    boxes = [item.sceneBoundingRect() for item in scene.annotation_items()]
    boxes += [
        item.captionTextItem.sceneBoundingRect() | item.shapeItem.sceneBoundingRect()
        for item in nodes
    ]
    return {
        "window": [window.width(), window.height()],
        "canvas": [in_view.width(), in_view.height()],
        "toolbox_is_open": window.dock_widget.expanded(),
        "out_of_view": sum(not in_view.contains(box) for box in boxes),
        "opened": click_link(window),
    }


class Visit(OMain):
    def __init__(self, pictures):
        super().__init__()
        self.pictures, self.seen, self.dialogs = pictures, {}, []

    def activate_default_config(self):
        super().activate_default_config()
        for key in ("startup/check-updates", "notifications/check-notifications"):
            QSettings().setValue(key, False)

    def setup_sys_redirections(self):
        super().setup_sys_redirections()
        sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))

    def open_files(self, paths):
        watch = QTimer(self.window, interval=100, timeout=self.dismiss_dialog)
        watch.start()
        QTimer.singleShot(0, lambda: self.visit(paths))

    def dismiss_dialog(self):
        if dialog := QApplication.activeModalWidget():
            self.dialogs.append(dialog.windowTitle())
            dialog.close()

    def visit(self, paths):
        window = self.window
        for path in map(Path, paths):
            self.dialogs = []
            window.load_scheme(str(path))
            scheme = window.current_document().scheme()
            for node in scheme.nodes:
                scheme.widget_for_node(node)  # Orange makes them one by one, when it is idle
            manager = scheme.signal_manager
            QTest.qWait(200)
            while self.pictures and (manager.has_pending() or manager.active_nodes()):
                QTest.qWait(500)
            if self.pictures:
                window.grab().save(str(self.pictures / f"{path.stem}.png"))
            window.activateWindow()
            QTest.qWaitForWindowActive(window)
            self.seen[path.stem] = look_at(window) | {"dialogs": self.dialogs}
        window.current_document().setModified(False)
        window.ask_save_changes = lambda: 1
        window.close()
        self.application.quit()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("screen", help="such as 1366x768")
    parser.add_argument("--pictures", type=Path)
    options, for_orange = parser.parse_known_args()
    width, height = map(int, options.screen.split("x"))
    # Qt parts the platform's options at colons, so the path must have no drive letter.
    os.chdir(os.environ["XDG_CONFIG_HOME"])
    Path("screen.json").write_text(json.dumps({"screens": [{"width": width, "height": height}]}))
    os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screen.json"
    visit = Visit(options.pictures)
    visit.run(["orange", "--no-splash", "--no-welcome", *for_orange])
    print(json.dumps(visit.seen))


if __name__ == "__main__":
    main()
