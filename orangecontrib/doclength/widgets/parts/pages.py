"""The tabs of a widget: plots and listings, cleared, saved and reported together."""

from typing import Any, TypeVar

from AnyQt.QtWidgets import QTabWidget, QWidget

from .listing import Listing
from .plot import Plot

Page = TypeVar("Page", bound=QWidget)


class Pages(QTabWidget):
    def __init__(self) -> None:
        super().__init__(tabBarAutoHide=True)

    def add(self, title: str, page: Page) -> Page:
        self.addTab(page, title)
        return page

    def _titled(self) -> list[tuple[str, QWidget]]:
        return [(self.tabText(index), self.widget(index)) for index in range(self.count())]

    @property
    def plot(self) -> Any:
        """What Save Image saves: the plot in view, or else the first.

        As a scene it is drawn by Qt; pyqtgraph's own SVG export fails on Qt 6.12.
        """
        pages = [self.currentWidget(), *(page for _, page in self._titled())]
        return next(page for page in pages if isinstance(page, Plot)).scene()

    def clear_all(self) -> None:
        for _, page in self._titled():
            if isinstance(page, Plot | Listing):
                page.reset_page()

    def report(self, widget: Any) -> None:
        for title, page in self._titled():
            if isinstance(page, Plot):
                page.fit_for_export(self.currentWidget().size())
                widget.report_plot(title, page.scene())
            elif isinstance(page, Listing) and page.model().rowCount():
                widget.report_raw(title, page.as_html())
