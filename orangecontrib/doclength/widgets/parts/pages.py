"""The tabs of a widget: figures and listings, cleared, saved, copied and reported together."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QApplication, QGraphicsView, QTabWidget, QWidget

from .listing import Listing

Page = TypeVar("Page", bound=QWidget)


def _parts(page: QWidget, kind: type) -> list[Any]:
    return [page] if isinstance(page, kind) else page.findChildren(kind)


@contextmanager
def on_white(figure: QGraphicsView) -> Iterator[None]:
    """Figures leave the canvas black on white, as paper needs, whatever the palette.

    One that is laid out otherwise for paper has a context manager `as_printed`.
    """
    paper = QPalette(
        Qt.black, Qt.white, Qt.white, Qt.gray, Qt.gray, Qt.black, Qt.white, Qt.white, Qt.white
    )
    figure.setPalette(paper)
    figure.scene().setPalette(paper)
    try:
        with getattr(figure, "as_printed", nullcontext)():
            yield
    finally:
        figure.setPalette(QPalette())
        figure.scene().setPalette(figure.palette())


class Pages(QTabWidget):
    """A page is, or holds, figures (any QGraphicsView) and listings.

    Whatever has `reset_page` is cleared before each outcome is shown.
    """

    def __init__(self) -> None:
        super().__init__(tabBarAutoHide=True)

    def add(self, title: str, page: Page) -> Page:
        self.addTab(page, title)
        return page

    def _titled(self) -> list[tuple[str, QWidget]]:
        return [(self.tabText(index), self.widget(index)) for index in range(self.count())]

    def figure(self) -> QGraphicsView:
        """The figure in view. If there is none, the first is brought into view."""
        pages = [self.currentWidget(), *(page for _, page in self._titled())]
        page = next(page for page in pages if _parts(page, QGraphicsView))
        self.setCurrentWidget(page)
        return _parts(page, QGraphicsView)[0]

    @property
    def plot(self) -> Any:
        """What Save Image saves. Qt draws a scene; pyqtgraph's SVG export fails on Qt 6.12."""
        return self.figure().scene()

    def copy_listing(self) -> bool:
        """Copies the listing in view, unless a figure is the likelier wish."""
        page = self.currentWidget()
        listings = _parts(page, Listing)
        focused = [listing for listing in listings if listing.hasFocus()]
        if _parts(page, QGraphicsView) and not focused:
            return False
        for listing in (focused or listings)[:1]:
            QApplication.clipboard().setText(listing.as_cells())
        return True

    def clear_all(self) -> None:
        for _, page in self._titled():
            for part in [page, *page.findChildren(QWidget)]:
                if hasattr(type(part), "reset_page"):
                    part.reset_page()

    def report(self, widget: Any) -> None:
        for title, page in self._titled():
            for figure in _parts(page, QGraphicsView):
                if hasattr(type(figure), "fit_for_export"):
                    figure.fit_for_export(self.currentWidget().size())
                with on_white(figure):
                    widget.report_plot(title, figure.scene())
            for listing in _parts(page, Listing):
                if listing.model().rowCount():
                    widget.report_raw(title, listing.as_html())
