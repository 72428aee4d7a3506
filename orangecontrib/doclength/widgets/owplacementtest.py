"""Placement Test."""

from typing import NamedTuple

from Orange.data import Table, Variable
from Orange.widgets.widget import Output

from ..core.groups.placement import RESAMPLES, Curve, Placement
from ..core.phrases import counted, listed
from ..core.progress import Progress, stage
from ..core.threshold.rule import Rule, Threshold, is_short
from ..tables.frequencies import Frequencies
from ..tables.placement import other_groups, place_table, placement_table
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_choice import GroupChoice, class_column, cluster_column
from .parts.listing import Field, Listing
from .parts.outcome import Memo, Outcome
from .parts.plot import BLUE, GREY, SERIES, Plot, faint
from .parts.settings import saved
from .parts.threshold_plots import Cut, draw_cuts

_MOST_CURVES = 60


class _View(NamedTuple):
    source: Frequencies
    placement: Placement
    grouped: bool
    target: float
    cuts: list[Cut]
    documents: list[Field]


class OWPlacementTest(FrequencyWidget):
    name = "Placement Test"
    description = "Test how long a text must be to land in its own group."
    icon = "icons/placement.svg"
    priority = 100
    keywords = "placement test, resampling, sample size, attribution, stability"
    graph_name = "pages.plot"

    class Outputs:
        data = Output("Data", Table)

    group_column = saved(AUTOMATIC)
    target_percent = saved(95)
    longest_percent = saved(25)
    seed = saved(0)

    def __init__(self) -> None:
        super().__init__()
        self._placement = Memo()
        form = Form(self, "Test")
        tip = "A class, or clusters from Hierarchical Clustering or k-Means."
        self._groups = GroupChoice(
            form.choice("Groups:", "group_column", tip=tip),
            "Each document its own",
            lambda data: cluster_column(data) or class_column(data),
        )
        tip = "The share of samples that must land in their own group."
        form.number("Target:", "target_percent", (1, 100), tip, suffix="%")
        tip = "Samples are drawn from this share of each group's documents."
        form.number("From the longest:", "longest_percent", (1, 100), tip, suffix="%")
        form.number("Seed:", "seed", (0, 10**9), "Another seed gives other samples.")
        self.overall = self.pages.add("Overall", Plot())
        self.by_group = self.pages.add("By group", Plot())
        self.listing = self.pages.add("Documents", Listing(stretch_last=True))
        self.finish_controls()

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._placement = Memo()
        self._groups.offer(data)

    def analysis(self) -> Analysis:
        memo, read_corpus, target = self._placement, self.corpus_reader(), self.target_percent / 100
        groups, share, seed = self._groups.variable, self.longest_percent / 100, self.seed

        def run(source: Frequencies, progress: Progress) -> Outcome:
            formula = Threshold(read_corpus(source, stage(progress, 0, 0.05)), Rule())
            counts, report = formula.corpus.counts, stage(progress, 0.05, 1)
            placement = memo.get(
                (source, groups, share, seed),
                lambda: place_table(source, counts, groups, share, seed, report),
            )
            return _outcome(source, placement, groups, target, formula.length, seed)

        return run

    def display(self, view: _View) -> None:
        source, placement, grouped, target, cuts, documents = view
        overall, unit = placement.overall, source.unit
        for plot in (self.overall, self.by_group):
            titles = f"Length of the sample, in {unit}", "Placed in their own group"
            plot.set_axes(*titles, log_x=True, percent_y=True)
            plot.setYRange(0, 1)
        curves = list(placement.by_group.items())
        has_colours = len(curves) <= len(SERIES)
        drawn = [(self.overall, "all samples", overall, BLUE, True)]
        for index, (group, curve) in enumerate(curves[:_MOST_CURVES]):
            name = group if grouped else source.names[group]
            colour = SERIES[index] if has_colours else faint(BLUE, 110)
            drawn.append((self.by_group, name, curve, colour, has_colours))
        for plot, name, curve, colour, is_named in drawn:

            def describe(i: int, name: str = name, curve: Curve = curve) -> str:
                return (
                    f"{name}, {curve.sizes[i]:,} {unit}: {curve.share[i]:.0%} "
                    f"({curve.low[i]:.0%} to {curve.high[i]:.0%})"
                )

            plot.line(curve.sizes, curve.share, colour, name * is_named, width=1 + is_named)
            if is_named:
                label = "95% interval" if plot is self.overall else ""
                plot.band(curve.sizes, curve.low, curve.high, colour, label)
            plot.points(curve.sizes, curve.share, colour, describe, size=5)
        if not has_colours:
            shown = f"{min(len(curves), _MOST_CURVES)} groups"
            self.by_group.note(f"A line for each of {shown}; point at one for its name.")
        for plot in (self.overall, self.by_group):
            ends = overall.sizes[[0, -1]]
            plot.line(ends, [target] * 2, GREY, f"target, {target:.0%}", width=1)
            draw_cuts(plot, cuts)
        self.listing.show_fields(*documents)


def _outcome(
    source: Frequencies,
    placement: Placement,
    groups: Variable | None,
    target: float,
    formula: float | None,
    seed: int,
) -> Outcome:
    curve, unit = placement.overall, source.unit
    length = curve.length_for(target)
    home = f"their own group in “{groups.name}”" if groups else "their own document"
    if length is None:
        headline = f"Samples never reach {target:.0%} in {home}."
        detail = (
            f"The longest tested, {curve.sizes[-1]:,} {unit}, reach {curve.share[-1]:.0%}. The "
            "groups are too alike for samples of that size, and too few documents allow longer "
            "ones, so no threshold is passed on."
        )
    else:
        headline = f"From {length:,.0f} {unit}, {target:.0%} of samples land in {home}."
        short = is_short(source.lengths, length).sum()
        detail = f"Shorter than that: {short:,} of {counted(len(source.lengths), 'document')}."
        if length == curve.sizes[0]:
            detail += " Shorter samples were not tested."
    if formula is not None:
        detail += f" The paper's formula gives {formula:,.0f}."
    kind = "real passages" if placement.from_passages else "random draws from the counts"
    sources = counted(len(placement.sources), "long document")
    detail += f" The samples are {kind}, from {sources}."

    notes = []
    if not placement.from_passages:
        notes.append(
            "The table does not hold the counted text, so this result is optimistic: real "
            "passages need to be longer."
        )
    if groups and placement.groups_without_sources:
        names = listed(placement.groups_without_sources)
        notes.append(f"Too short for the overall curve: {names}. See By group.")
    others = other_groups(source, placement, groups is not None)
    table = placement_table(source, placement, others)
    documents = [
        Field("Document", [source.names[row] for row in range(len(table))]),
        Field("Length", source.lengths, ",.0f"),
        Field("Stays in group" if groups else "A half finds the rest", placement.stays, ".0%"),
        Field("Otherwise goes to", others),
    ]
    cuts = [
        Cut(value, f"{label}: {value:,.0f}", chosen)
        for value, label, chosen in ((length, "this test", True), (formula, "the formula", False))
        if value is not None
    ]
    return Outcome(
        headline,
        detail,
        detail=f"We drew samples of {curve.sizes[0]:,} to {curve.sizes[-1]:,} {unit} (seed {seed}) "
        "and assigned each to the group with the nearest pooled proportions, by Euclidean "
        f"distance, never comparing a sample with counts that contain it. {headline} {detail} "
        f"Each document was also resampled {RESAMPLES} times.",
        outputs={"data": source.with_threshold(table, length, "the placement test")},
        warnings=[headline] if length is None else [],
        notes=notes,
        view=_View(source, placement, groups is not None, target, cuts, documents),
    )
