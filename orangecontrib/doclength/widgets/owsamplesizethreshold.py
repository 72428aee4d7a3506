"""Sample-Size Threshold."""

from dataclasses import replace
from typing import NamedTuple

from AnyQt.QtWidgets import QDoubleSpinBox, QLabel
from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.phrases import counted, shown_threshold
from ..core.progress import Progress, stage
from ..core.scaling.spread import SPREADS
from ..core.threshold.noise import Noise, TradeOff
from ..core.threshold.rule import DEFAULT_VARIABLES, Interval, Rule, Threshold
from ..core.threshold.verdict import judge
from ..tables.filtering import bias_warning
from ..tables.frequencies import Frequencies
from ..tables.thresholds import estimable_table, threshold_table, variables_table
from .parts.base import Outcome
from .parts.form import Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.listing import Field, Listing
from .parts.plot import SERIES, Plot
from .parts.settings import saved
from .parts.threshold_plots import Cut, draw_distribution, draw_settling, draw_trade_off
from .parts.variable_picker import VariablePicker

_SPREADS = {
    "observed": (
        "The paper's rule",
        "n = t² p (1 − p) / e², where p is a variable's mean share and e its standard "
        "deviation between the documents.",
    ),
    "corrected": (
        "Corrected (ours)",
        "The same formula, with the documents' own sampling noise taken out of e. It "
        "holds still when fragments are added.",
    ),
}
_TOLERANCE_UNITS = {"sd": "Standard deviations", "relative": "Share of p", "absolute": "Absolute"}
_CONSENSUS = {"median": "Median", "quantile": "Quantile", "max": "Maximum"}
_AXES = {"rank": "By rank", "length": "By length (log)"}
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


class OWSampleSizeThreshold(FrequencyWidget):
    name = "Sample-Size Threshold"
    description = "Find how long a document must be for its frequencies to be trusted."
    icon = "icons/threshold.svg"
    priority = 40
    keywords = "sample-size threshold, moisl, too short, minimum length, reliability"
    graph_name = "pages.plot"

    class Outputs:
        data = Output("Data", Table, default=True)
        variables = Output("Sample Sizes", Table, dynamic=False)
        estimable = Output("Estimable Variables", Table)

    spread = saved("observed")
    confidence = saved(95.0)
    tolerance_unit = saved("sd")
    tolerance_sd = saved(1.0)
    tolerance_percent = saved(25.0)
    tolerance_absolute = saved(0.005)
    variables = saved(DEFAULT_VARIABLES)
    consensus = saved("median")
    quantile_percent = saved(75)
    axis = saved("rank")
    plotted = saved([])

    def __init__(self) -> None:
        super().__init__()
        self._radios = Form(self, "Threshold to use").radios("spread", _SPREADS)
        self._form = form = Form(self, "Rule")
        tip = "How sure to be that a document's share is within the tolerance. It sets t."
        spin = _ConfidenceSpin()
        form.number("Confidence:", "confidence", (1, 99.99), tip, spin, decimals=2, suffix="%")
        tip = "The error e that you accept in a share p. Halving it makes n four times as long."
        form.choice("Tolerance in:", "tolerance_unit", _TOLERANCE_UNITS, tip)
        self._tolerances = {
            unit: form.number("Tolerance:", setting, bounds, tip, **properties)
            for unit, setting, bounds, properties in (
                ("sd", "tolerance_sd", (0.01, 10), {"decimals": 2, "singleStep": 0.1}),
                ("relative", "tolerance_percent", (0.1, 1000), {"decimals": 1, "suffix": "%"}),
                ("absolute", "tolerance_absolute", (1e-7, 1), {"decimals": 7, "singleStep": 1e-3}),
            )
        }
        tip = "How many of the most frequent variables have a say."
        form.number("Variables:", "variables", (1, _MOST_VARIABLES), tip)
        tip = "Each variable asks for its own length. This makes one length of them."
        form.choice("Consensus:", "consensus", _CONSENSUS, tip)
        form.number("Quantile:", "quantile_percent", (0, 100), suffix="%", singleStep=5)

        form = Form(self, "Plot", self.redraw)
        form.choice("Documents:", "axis", _AXES)
        self.picker = VariablePicker()
        form.add("", QLabel(f"Variables (Ctrl-click for up to {len(SERIES)}):"))
        form.add("", self.picker)
        self.picker.picked.connect(self._set_plotted)

        self.settling = self.pages.add("Shares", Plot())
        self.distribution = self.pages.add("Distribution", Plot())
        self.trade_off = self.pages.add("Trade-off (ours)", Plot())
        self.listing = self.pages.add("Variables", Listing())
        self.add_length_control(fill=False)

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
        read_corpus = self.corpus_reader()

        def run(source: Frequencies, progress: Progress) -> Outcome:
            corpus = read_corpus(source, stage(progress, 0, 0.4))
            both = {name: Threshold(corpus, replace(rule, spread=name)) for name in SPREADS}
            intervals = {
                name: threshold.interval(progress=stage(progress, 0.4, 0.9))
                for name, threshold in both.items()
            }
            return _outcome(source, both, intervals, rule.spread)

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
        draw_settling(self.settling, source, threshold, columns, cuts, self.axis == "rank")
        _, proportions = threshold.corpus.proportions(columns[:1])
        draw_distribution(self.distribution, variables[columns[0]].name, proportions[:, 0])
        draw_trade_off(self.trade_off, trade_off, source.unit, cuts)
        self.listing.show_fields(
            Field("Variable", [variables[column].name for column in threshold.columns]),
            Field("Mean share (p)", threshold.p, ".6f"),
            Field("Tolerance (e)", threshold.e, ".6f"),
            Field("Length needed (n)", threshold.n, ",.0f"),
        )


def _outcome(
    source: Frequencies, both: dict[str, Threshold], intervals: dict[str, Interval], chosen: str
) -> Outcome:
    threshold = both[chosen]
    verdict = judge(threshold, source.unit)
    shown = {
        name: "none" if t.length is None else shown_threshold(t.length, source.lengths)
        for name, t in both.items()
    }
    figures = " ".join(
        f"{_SPREADS[name][0]}: {shown[name]}{_interval_phrase(both[name], intervals[name])}."
        for name in SPREADS
    )
    result = threshold.reason or (
        f"It was {shown[chosen]} {source.unit}{_interval_phrase(threshold, intervals[chosen])}, "
        f"and {threshold.short.sum():,} of the {len(source.lengths):,} documents fell below it."
    )
    estimable = estimable_table(source, threshold)
    spared = (
        "To keep every document instead, the output Estimable Variables has the "
        f"{counted(len(estimable.domain.attributes), 'variable')} that the shortest can estimate."
    )
    worth_saying = verdict.kind != "none" and estimable.domain.attributes
    cuts = [Cut(t.length, f"{_SPREADS[n][0]}: {shown[n]}", n == chosen) for n, t in both.items()]
    trade_off = Noise(threshold.corpus, threshold.rule.variables).trade_off()
    return Outcome(
        verdict.headline,
        f"{verdict.advice}{f' {spared}' if worth_saying else ''}\n{figures}",
        f"{_methods(threshold)} {result}",
        {
            "data": threshold_table(source, threshold),
            "variables": variables_table(source, threshold),
            "estimable": estimable,
        },
        [
            verdict.advice if verdict.kind in ("most", "futile") else "",
            bias_warning(source.table, threshold.short),
        ],
        view=_View(source, threshold, cuts, trade_off),
    )


def _interval_phrase(threshold: Threshold, interval: Interval) -> str:
    if threshold.length is None or interval.low is None:
        return ""
    high = "or more" if interval.high is None else f"to {interval.high:,.0f}"
    return f" (95% interval {interval.low:,.0f} {high})"


def _methods(threshold: Threshold) -> str:
    rule = threshold.rule
    deviation = "standard deviation of the documents' proportions"
    if rule.spread == "corrected":
        deviation += ", with sampling noise removed by restricted maximum likelihood"
    tolerance = {
        "sd": f"{rule.tolerance:g} times " * (rule.tolerance != 1) + f"the {deviation}",
        "relative": f"{rule.tolerance:.1%} of p",
        "absolute": f"{rule.tolerance:g}",
    }[rule.tolerance_unit]
    consensus = {"median": "median", "max": "maximum"}.get(
        str(rule.consensus), f"{rule.quantile:g} quantile"
    )
    return (
        "Following Moisl, we estimated the length that a document needs as "
        f"n = t² p (1 − p) / e², with t = {rule.t:.2f} ({100 * rule.confidence:g}% "
        f"confidence), p a variable's mean proportion, and e set to {tolerance}. The threshold was "
        f"the {consensus} of n over the {len(threshold.columns):,} most frequent variables, "
        "with an interval from a bootstrap over the documents."
    )
