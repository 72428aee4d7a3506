"""Lets a note on the canvas link to a lesson, as `doclength-lesson:5-your-own-texts`.

A workflow cannot hold the page's path, which differs from one computer to the next.
"""

import atexit
from pathlib import Path

from AnyQt.QtCore import QObject, QUrl, pyqtSlot
from AnyQt.QtGui import QDesktopServices
from AnyQt.QtWidgets import QApplication

SCHEME = "doclength-lesson"


class _Opener(QObject):
    def __init__(self, index: Path) -> None:
        super().__init__()
        self._index = index

    @pyqtSlot(QUrl)
    def open(self, link: QUrl) -> None:
        # Anyone can write a workflow, so a link only chooses among our own pages.
        pages = {page.stem: page for page in self._index.parent.glob("tutorials/*.html")}
        url = QUrl.fromLocalFile(str(pages.get(link.path(), self._index)))
        window = QApplication.activeWindow()
        # The canvas shows it where the user has chosen to see F1's pages.
        getattr(window, "show_help", QDesktopServices.openUrl)(url)


def open_lesson_links(index: Path) -> None:
    """From now on, such links open the lessons of the help that starts at `index`."""
    opener = _Opener(index)
    QDesktopServices.setUrlHandler(SCHEME, opener.open)
    # This also keeps the opener alive, which Qt does not.
    atexit.register(lambda _opener: QDesktopServices.unsetUrlHandler(SCHEME), opener)
