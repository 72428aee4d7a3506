"""A listing for many columns, or for several long ones."""

from .listing import Listing

# A listing leaves this much room in each column for the arrow that shows the sorting.
_ARROW = 18


class CompactListing(Listing):
    """No column is wider than `widest` pixels, unless `wider` gives it its own bound."""

    def __init__(self, widest: int, wider: dict[int, int] | None = None) -> None:
        super().__init__(stretch_last=True)
        self._widest, self._wider = widest, wider or {}

    def _fit_columns(self) -> None:
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, min(width - _ARROW, self._wider.get(column, self._widest)))
