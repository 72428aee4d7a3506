"""Length Normalizer."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.matrices import dense
from ..core.phrases import counted
from ..core.progress import Progress
from ..core.scaling.normalization import DEFAULT_BASE, DEFAULT_SLOPE
from ..tables.building import take_rows
from ..tables.frequencies import Frequencies
from ..tables.normalizing import Normalized, normalize_table
from .parts.base import Outcome
from .parts.form import Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.listing import Field, Listing
from .parts.settings import saved


class _Method(NamedTuple):
    label: str
    when: str
    how: str


_METHODS = {
    "probability": _Method(
        "Probability",
        "The usual choice: each value is a share of its document.",
        "dividing each count by the document's length",
    ),
    "cosine": _Method(
        "Cosine",
        "Use it to compare the directions of the profiles alone, as cosine distance does.",
        "dividing each row by its Euclidean norm",
    ),
    "per": _Method(
        "Per 1,000 or other base",
        "Use it for rates that are easy to read; it clusters just as probability does.",
        "expressing each count per {base:,.0f}",
    ),
    "mean_length": _Method(
        "Mean document length",
        "Use it for values that look like counts, as if every text were of average length.",
        "scaling each row to the mean length of {base:,.0f}",
    ),
    "hellinger": _Method(
        "Hellinger",
        "Use it to give rare variables more say beside the frequent ones.",
        "taking the square root of each proportion (Hellinger)",
    ),
    "pivoted": _Method(
        "Pivoted",
        "Use it for search rather than clustering: it keeps some length on purpose.",
        "dividing each row by its pivoted norm (Singhal, Buckley and Mitra 1996) with slope "
        "{slope:g}",
    ),
    "residuals": _Method(
        "Residuals (ours)",
        "Use it to find fine groups, such as authors, among texts of very uneven length.",
        "taking each proportion's distance from the corpus mean in units of the deviation "
        "expected at the document's length, damped by asinh and weighted by the "
        "variable's reliability, with rows scaled to unit norm",
    ),
}
_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 4


class OWLengthNormalizer(FrequencyWidget):
    name = "Length Normalizer"
    description = "Take the length of the documents out of their counts."
    icon = "icons/normalizer.svg"
    priority = 60
    keywords = "length normalizer, normalise, relative frequency, probability, cosine"

    class Outputs:
        normalized = Output("Normalized Data", Table, default=True)
        empty = Output("Empty Documents", Table)

    method = saved("probability")
    base = saved(int(DEFAULT_BASE))
    slope = saved(DEFAULT_SLOPE)

    def __init__(self) -> None:
        super().__init__()
        self._form = form = Form(self, "Method")
        form.radios("method", {key: (m.label, m.when) for key, m in _METHODS.items()})
        form.number("Per:", "base", (1, 10**9), singleStep=1000)
        tip = "1 is cosine; 0 leaves all the length in."
        form.number("Slope:", "slope", (0, 1), tip, decimals=2, singleStep=0.05)
        self.listing = self.pages.add("The first rows and columns", Listing())
        self.add_length_control()

    def show_settings(self) -> None:
        self._form.show_row(self.controls.base, self.method == "per")
        self._form.show_row(self.controls.slope, self.method == "pivoted")

    def analysis(self) -> Analysis:
        method = self.method
        base = self.base if method == "per" else None
        slope = self.slope if method == "pivoted" else None

        def run(source: Frequencies, progress: Progress) -> Outcome:
            return _outcome(source, normalize_table(source, method, base, slope, progress))

        return run

    def display(self, view: list[Field]) -> None:
        self.listing.show_fields(*view)


def _outcome(source: Frequencies, result: Normalized) -> Outcome:
    table, fitted = result.table, result.normalization
    if fitted is None:
        known = source.normalization
        how = f" ({_METHODS[known.method].label.lower()})" if known else ""
        headline = f"The input is already normalized{how}, so it is passed on as it is."
        outcome = Outcome(headline, "For another method, start from the counts.")
        outcome.warnings.append(headline)
    else:
        method, documents = _METHODS[fitted.method], counted(len(table), "document")
        how = method.how.format(base=fitted.base, slope=fitted.slope)
        outcome = Outcome(
            f"{documents} normalized by {how.partition(' in units')[0]}.",
            method.when,
            f"We normalized the counts of {counted(len(source.variables), 'variable')} in "
            f"{documents} by {how}.",
        )
        if not source.found.whole:
            outcome.warnings.append(
                "The values are not whole counts. Check that they are not rates."
            )
    outcome.outputs["normalized"] = table
    if result.empty.any():
        names = source.names.listed(np.flatnonzero(result.empty))
        outcome.warnings.append(f"Left out, with nothing to normalize: {names}.")
        outcome.outputs["empty"] = take_rows(source.table, result.empty)
    rows = np.flatnonzero(~result.empty)[:_SHOWN_ROWS]
    values = dense(table.X[:_SHOWN_ROWS, :_SHOWN_COLUMNS])
    outcome.view = [
        Field("Document", [source.names[row] for row in rows]),
        Field("Length", source.lengths[rows], ",.0f"),
        *(Field(v.name, x, ",.4f") for v, x in zip(source.variables, values.T, strict=False)),
    ]
    return outcome
