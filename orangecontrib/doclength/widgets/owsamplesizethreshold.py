"""Sample-Size Threshold."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from AnyQt.QtWidgets import QDoubleSpinBox, QLabel
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.phrases import counted, shown_threshold
from ..core.progress import Progress, stage
from ..core.scaling.spread import SPREADS
from ..core.threshold.noise import Noise, TradeOff
from ..core.threshold.rule import DEFAULT_VARIABLES, Interval, Rule, Threshold
from ..core.threshold.verdict import judge
from ..tables.building import rows_if_any
from ..tables.frequencies import Frequencies
from ..tables.thresholds import (
    KEEP_SHORT_ONES,
    counted_corpus,
    estimable_table,
    interval_phrase,
    is_joined,
    threshold_table,
    threshold_warnings,
    variables_table,
)
from .parts.form import Form
from .parts.frequency_widget import Analysis
from .parts.listing import Field, Listing
from .parts.outcome import Outcome
from .parts.plot import SERIES, Plot
from .parts.selecting import SelectingWidget
from .parts.settings import saved
from .parts.threshold_plots import Cut, draw_distribution, draw_settling, draw_trade_off
from .parts.variable_picker import VariablePicker

_SPREADS = {
    "observed": (
        "Moisl's rule",
        "The published rule (Moisl 2008): n = t² p (1 − p) / e², where p is a column's mean "
        "share and e its standard deviation between the documents.",
    ),
    "corrected": (
        "Noise-corrected",
        "The same formula, with the documents' own sampling noise taken out of e. It "
        "holds still when fragments are added.",
    ),
}
_TOLERANCE_UNITS = {
    "sd": "Standard deviations",
    "relative": "Percent of the share",
    "absolute": "The share itself",
}
_CONSENSUS = {"median": "The middle one", "quantile": "A percentile", "max": "The longest"}
_AXES = {"length": "By length", "rank": "Evenly spaced"}
_NEXT_STEPS = {
    "none": "Go on to Length Normalizer.",
    "minority": "Next, add Short Document Filter.",
    "most": "To keep more, use Join Documents first.",
    "futile": "Join Documents can make longer ones.",
}
_WHICH_TO_REPORT = (
    "Both say how long a document must be for its shares to be trusted. Report the one that "
    "you filter by. Moisl's rule is the published one; prefer the noise-corrected one when many "
    "documents are fragments, whose noise pulls Moisl's down."
)
_MOST_VARIABLES = 1000


class _ConfidenceSpin(QDoubleSpinBox):
    """The arrows go through the usual levels; any other can be typed."""

    def stepBy(self, steps: int) -> None:
        levels = (80, 90, 95, 99, 99.9)[:: 1 if steps > 0 else -1]
        beyond = [level for level in levels if (level - self.value()) * steps > 0]
        self.setValue(beyond[0] if beyond else self.value())


class _View(NamedTuple):
    source: Frequencies
    threshold: Threshold
    cuts: list[Cut]
    trade_off: TradeOff


class OWSampleSizeThreshold(SelectingWidget):
    name = "Sample-Size Threshold"
    description = "Step 3: find how long a document must be for its frequencies to be trusted."
    icon = "icons/threshold.svg"
    priority = 30
    keywords = "sample-size threshold, moisl, too short, minimum length, reliability"
    graph_name = "pages.plot"

    class Outputs:
        data = Output("Data", Table, default=True)
        variables = Output("Sample Sizes", Table, dynamic=False)
        estimable = Output("Columns Fit for All", Table, replaces=["Estimable Variables"])
        selected = Output("Selected Data", Table)

    spread = saved("observed")
    confidence = saved(95.0)
    tolerance_unit = saved("sd")
    tolerance_sd = saved(1.0)
    tolerance_percent = saved(25.0)
    tolerance_absolute = saved(0.005)
    variables = saved(DEFAULT_VARIABLES)
    consensus = saved("median")
    quantile_percent = saved(75)
    axis = saved("length")
    plotted = saved([])

    def __init__(self) -> None:
        super().__init__()
        form = Form(self, "Threshold to use")
        self._radios = form.radios("spread", _SPREADS)
        tip = "The surer you want to be of each share, the longer a document must be."
        spin = _ConfidenceSpin()
        form.number("Confidence:", "confidence", (1, 99.99), tip, spin, decimals=2, suffix="%")
        self._add_plot_controls()
        self._form = form = Form(self, "Expert settings", folded=True)
        tip = "The error e that you accept in a share. Half the error needs four times the length."
        form.choice("Error in:", "tolerance_unit", _TOLERANCE_UNITS, tip)
        self._tolerances = {
            unit: form.number("Error allowed:", setting, bounds, tip, **properties)
            for unit, setting, bounds, properties in (
                ("sd", "tolerance_sd", (0.01, 10), {"decimals": 2, "singleStep": 0.1}),
                ("relative", "tolerance_percent", (0.1, 1000), {"decimals": 1, "suffix": "%"}),
                ("absolute", "tolerance_absolute", (1e-7, 1), {"decimals": 7, "singleStep": 1e-3}),
            )
        }
        tip = "How many of the most frequent columns have a say."
        form.number("Top columns:", "variables", (1, _MOST_VARIABLES), tip)
        tip = "Each of those columns asks for its own length. One is the threshold."
        form.choice("Length to take:", "consensus", _CONSENSUS, tip)
        form.number("Percentile:", "quantile_percent", (0, 100), suffix="%", singleStep=5)

        self.settling = self.selectable_plot("Shares")
        self.distribution = self.pages.add("Distribution", Plot())
        self.trade_off = self.pages.add("Cost of a cut", Plot())
        self.listing = self.pages.add("Columns", Listing())
        self.finish_controls()

    def _add_plot_controls(self) -> None:
        form = Form(self, "Plot", self.redraw)
        form.choice("Documents:", "axis", _AXES)
        self.picker = VariablePicker()
        form.add("", QLabel(f"Columns (Ctrl-click for up to {len(SERIES)}):"))
        form.add("", self.picker)
        self.picker.picked.connect(self._set_plotted)

    def show_settings(self) -> None:
        for unit, control in self._tolerances.items():
            self._form.show_row(control, unit == self.tolerance_unit)
        self._form.show_row(self.controls.quantile_percent, self.consensus == "quantile")

    def _set_plotted(self, names: list[str]) -> None:
        self.plotted = names
        self.redraw()

    def analysis(self) -> Analysis:
        tolerances = {
            "sd": self.tolerance_sd,
            "relative": self.tolerance_percent / 100,
            "absolute": self.tolerance_absolute,
        }
        is_quantile = self.consensus == "quantile"
        rule = Rule(
            confidence=self.confidence / 100,
            tolerance=tolerances[self.tolerance_unit],
            tolerance_unit=self.tolerance_unit,
            variables=self.variables,
            consensus=self.quantile_percent / 100 if is_quantile else self.consensus,
            spread=self.spread,
        )
        memo, selected = self._corpus, self.selection_reader()

        def run(source: Frequencies, progress: Progress) -> Outcome:
            corpus = memo.get(source, lambda: counted_corpus(source, stage(progress, 0, 0.4)))
            both = {name: Threshold(corpus, replace(rule, spread=name)) for name in SPREADS}
            intervals = {
                name: threshold.interval(progress=stage(progress, 0.4, 0.9))
                for name, threshold in both.items()
            }
            return _outcome(source, both, intervals, rule.spread, selected(source))

        return run

    def redraw(self) -> None:
        for name, (label, _) in _SPREADS.items():
            self._radios[name].setText(label)
        if self.outcome.view is None:
            self.picker.offer(None, [])
        super().redraw()

    def display(self, view: _View) -> None:
        source, threshold, cuts, trade_off = view
        for name, cut in zip(SPREADS, cuts, strict=True):
            self._radios[name].setText(cut.label)
        variables, by_frequency = source.variables, threshold.corpus.by_frequency
        self.picker.offer(source, (variables[column].name for column in by_frequency))
        columns = by_frequency[self.picker.pick(self.plotted[: len(SERIES)])].tolist()
        by_rank = self.axis == "rank"
        points = draw_settling(self.settling, source, threshold, columns, cuts, by_rank)
        self.offer_points(self.settling, source, *points)
        _, proportions = threshold.corpus.proportions(columns[:1])
        draw_distribution(self.distribution, variables[columns[0]].name, proportions[:, 0])
        draw_trade_off(self.trade_off, trade_off, source.unit, cuts)
        self.listing.show_fields(
            Field("Column", [variables[column].name for column in threshold.columns]),
            Field("Mean share (p)", threshold.p, ".6f"),
            Field("Error allowed (e)", threshold.e, ".6f"),
            Field("Length needed (n)", threshold.n, ",.0f"),
        )


def _outcome(
    source: Frequencies,
    both: dict[str, Threshold],
    intervals: dict[str, Interval],
    chosen: str,
    selected: np.ndarray,
) -> Outcome:
    threshold = both[chosen]
    verdict = judge(threshold, source.unit)
    labels = {
        name: f"{_SPREADS[name][0]}: "
        + ("none" if t.length is None else shown_threshold(t.length, source.lengths))
        for name, t in both.items()
    }
    figures = [f"{labels[name]}{interval_phrase(both[name], intervals[name])}." for name in SPREADS]
    details = [" ".join([*figures, _WHICH_TO_REPORT])]
    estimable = estimable_table(source, threshold)
    if verdict.kind != "none":
        details.append(f"{verdict.noise} {KEEP_SHORT_ONES}".strip())
        if width := len(estimable.domain.attributes):
            details.append(
                "Or keep every document and drop columns: the output Columns Fit for All has the "
                f"{counted(width, 'column')} that even the shortest is long enough for."
            )
    table = threshold_table(source, threshold, intervals[chosen], verdict)
    is_settled = source.cut or (is_joined(source) and verdict.kind in ("most", "futile"))
    next_step = verdict.advice
    if threshold.length is not None:
        next_step += f" {_NEXT_STEPS[verdict.kind]}"
    return Outcome(
        verdict.headline,
        _NEXT_STEPS["none"] if is_settled else next_step,
        detail="\n\n".join(details),
        outputs={
            "data": table,
            "variables": variables_table(source, threshold),
            "estimable": estimable,
            "selected": rows_if_any(table, selected),
        },
        warnings=threshold_warnings(source, threshold, verdict),
        view=_View(
            source,
            threshold,
            [Cut(t.length, labels[name], name == chosen) for name, t in both.items()],
            Noise(threshold.corpus, threshold.rule.variables).trade_off(),
        ),
    )
