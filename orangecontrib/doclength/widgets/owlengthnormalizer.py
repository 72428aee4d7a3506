"""Length Normalizer."""

import numpy as np
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.matrices import dense
from ..core.phrases import counted
from ..core.progress import Progress
from ..core.scaling.normalization import DEFAULT_BASE, DEFAULT_SLOPE
from ..tables.building import rows_if_any
from ..tables.frequencies import Frequencies
from ..tables.normalizing import Normalized, normalize_table
from .parts.form import Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.listing import Field, Listing
from .parts.outcome import Outcome
from .parts.settings import saved

# Each method's label, and when to use it. The first three are in view.
_METHODS = {
    "probability": ("Probability", "The usual choice: each value is a share of its document."),
    "cosine": (
        "Cosine",
        "Use it to compare the directions of the profiles alone, as cosine distance does.",
    ),
    "residuals": (
        "Residuals",
        "Each value says how unusual a share is. Use it for models and maps of fine groups, "
        "such as authors.",
    ),
    "per": (
        "Per 1,000 or other base",
        "Use it for rates that are easy to read; it clusters just as probability does.",
    ),
    "mean_length": (
        "Mean document length",
        "Use it for values that look like counts, as if every text were of average length.",
    ),
    "hellinger": ("Hellinger", "Use it to give rare columns more say beside the frequent ones."),
    "pivoted": (
        "Pivoted",
        "Use it for search rather than clustering: it keeps some length on purpose.",
    ),
}
_USUAL = 3
_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 4


class OWLengthNormalizer(FrequencyWidget):
    name = "Length Normalizer"
    description = "Step 5: turn counts into shares, so that long and short texts compare."
    icon = "icons/normalizer.svg"
    priority = 50
    keywords = "length normalizer, normalise, relative frequency, probability, cosine"

    class Outputs:
        normalized = Output("Normalized Data", Table, default=True)
        empty = Output("Empty Documents", Table)

    method = saved("probability")
    base = saved(int(DEFAULT_BASE))
    slope = saved(DEFAULT_SLOPE)

    def __init__(self) -> None:
        super().__init__()
        usual, others = list(_METHODS.items())[:_USUAL], list(_METHODS.items())[_USUAL:]
        Form(self, "Method").radios("method", dict(usual))
        self._form = form = Form(self, "Other methods", folded=True)
        form.radios("method", dict(others))
        if self.method in dict(others):
            form.unfold()
        form.number("Per:", "base", (1, 10**9), singleStep=1000)
        tip = "1 is cosine; 0 leaves all the length in."
        form.number("Slope:", "slope", (0, 1), tip, decimals=2, singleStep=0.05)
        self.listing = self.pages.add("The first rows and columns", Listing())
        self.finish_controls()

    def show_settings(self) -> None:
        self._form.show_row(self.controls.base, self.method == "per")
        self._form.show_row(self.controls.slope, self.method == "pivoted")

    def analysis(self) -> Analysis:
        method = self.method
        base = self.base if method == "per" else None
        slope = self.slope if method == "pivoted" else None

        def run(source: Frequencies, progress: Progress) -> Outcome:
            return _outcome(source, method, normalize_table(source, method, base, slope, progress))

        return run

    def display(self, view: list[Field]) -> None:
        self.listing.show_fields(*view)


def _outcome(source: Frequencies, method: str, result: Normalized) -> Outcome:
    table = result.table
    label, when = _METHODS[method]
    headline = f"{counted(len(table), 'document')} normalized: {label.lower()}."
    next_step = "Next, add Document Tree, or Orange's PCA or a model."
    if source.normalization:
        headline, next_step, when = (
            result.warnings[0],
            "For another method, start from the counts.",
            "",
        )
    rows = np.flatnonzero(~result.empty)[:_SHOWN_ROWS]
    values = dense(table.X[:_SHOWN_ROWS, :_SHOWN_COLUMNS])
    return Outcome(
        headline,
        next_step,
        detail=when,
        outputs={
            "normalized": table,
            "empty": rows_if_any(source.table, result.empty),
        },
        warnings=result.warnings,
        view=[
            Field("Document", [source.names[row] for row in rows]),
            Field("Length", source.lengths[rows], ",.0f"),
            *(Field(v.name, x, ",.4f") for v, x in zip(source.variables, values.T, strict=False)),
        ],
    )
