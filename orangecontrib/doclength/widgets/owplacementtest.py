"""Placement Test."""

from typing import Any, NamedTuple

from Orange.data import Table
from Orange.widgets.widget import Output

from ..core.groups.placement import Placement
from ..core.phrases import counted
from ..core.progress import Progress
from ..core.threshold.rule import is_short
from ..tables.frequencies import Frequencies
from ..tables.known_groups import cautions, remarks
from ..tables.placement import Finding, TablePlacement
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_controls import GroupControls
from .parts.listing import Field, Listing
from .parts.outcome import Memo, Outcome
from .parts.placement_curves import draw_curve, draw_overall, set_curve_axes
from .parts.plot import BLUE, GREY, SERIES, Plot, faint
from .parts.settings import saved
from .parts.threshold_plots import Cut, draw_cuts

_MOST_CURVES = 30


class _View(NamedTuple):
    test: TablePlacement
    target: float
    cuts: list[Cut]
    documents: list[Field]

    @property
    def placement(self) -> Placement:
        return self.test.placement


class OWPlacementTest(FrequencyWidget):
    name = "Placement Test"
    description = "Check: how long must a text be to land in its own group?"
    icon = "icons/placement.svg"
    priority = 100
    keywords = "placement test, cross-validation, sample size, attribution, stability"
    graph_name = "pages.plot"

    class Outputs:
        data = Output("Data", Table)

    settings_version = 2
    group_column = saved(AUTOMATIC)
    set_aside = saved(AUTOMATIC)
    target_percent = saved(95)
    longest_percent = saved(100)
    seed = saved(0)

    def __init__(self) -> None:
        super().__init__()
        self._test = Memo()
        form = Form(self, "Test")
        tip = "A value such as “Disputed”, which marks documents whose group is not known."
        self._groups = GroupControls(form, "Each text its own", "Not a group:", tip)
        tip = "The share of passages that must land in their own group."
        form.number("Target:", "target_percent", (1, 100), tip, suffix="%")
        form = Form(self, "Expert settings", folded=True)
        tip = "Under 100%, only the longest documents of each group are tested."
        form.number("Documents tested:", "longest_percent", (1, 100), tip, suffix="%")
        form.number("Draw number:", "seed", (0, 10**9), "Another number gives other passages.")
        self.overall = self.pages.add("Overall", Plot())
        self.by_group = self.pages.add("By group", Plot())
        self.listing = self.pages.add("Documents", Listing(stretch_last=True))
        self.finish_controls()

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        # The old default tested only the longest quarter, which flattered the result.
        if version == 1 and settings.get("longest_percent") == 25:
            settings["longest_percent"] = 100

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._test = Memo()
        self._groups.offer(data)

    def show_settings(self) -> None:
        self._groups.offer_values()

    def analysis(self) -> Analysis:
        memo, read_groups, target = self._test, self._groups.reader(), self.target_percent / 100
        chosen, share, seed = self._groups.key, self.longest_percent / 100, self.seed

        def run(source: Frequencies, progress: Progress) -> Outcome:
            test = memo.get(
                (source, chosen, share, seed),
                lambda: TablePlacement.run(source, read_groups(source), share, seed, progress),
            )
            return _outcome(test, target)

        return run

    def display(self, view: _View) -> None:
        test, target, cuts, documents = view
        placement, unit = test.placement, test.source.unit
        draw_overall(self.overall, placement.held_out, unit)
        set_curve_axes(self.by_group, unit)
        weakest_first = sorted(placement.by_group.items(), key=lambda item: item[1].share[-1])
        has_colours = len(weakest_first) <= len(SERIES)
        for index, (group, curve) in enumerate(weakest_first[:_MOST_CURVES]):
            colour = SERIES[index] if has_colours else faint(BLUE, 110)
            draw_curve(self.by_group, curve, colour, test.name_of(group), unit, has_colours)
        if not has_colours:
            shown = f"the {_MOST_CURVES} weakest" if len(weakest_first) > _MOST_CURVES else "the"
            self.by_group.note(f"A line for each of {shown} groups; point at one for its name.")
        for plot in (self.overall, self.by_group):
            ends = placement.overall.sizes[[0, -1]]
            plot.line(ends, [target] * 2, GREY, f"target, {target:.0%}", width=1)
            draw_cuts(plot, cuts)
        self.listing.show_fields(*documents)


def _outcome(test: TablePlacement, target: float) -> Outcome:
    source, groups, placement, _ = test
    finding = test.finding(target)
    warnings = cautions(source, placement.held_out, groups)
    if finding.length is None:
        warnings.append(finding.sentence)
    documents = [
        Field("Document", source.names.every()),
        Field("Length", source.lengths, ",.0f"),
        Field("Stays in group" if groups else "A half finds the rest", placement.stays, ".0%"),
        Field("Otherwise goes to", test.others()),
    ]
    upstream = source.cut or (source.threshold and source.threshold.length)
    cuts = [
        Cut(length, f"{label}: {length:,.0f}", chosen)
        for length, label, chosen in (
            (finding.length, "this test", True),
            (upstream, "filtered at" if source.cut else "threshold from upstream", False),
        )
        if length
    ]
    return Outcome(
        finding.sentence,
        _next_step(test, finding),
        detail=_detail(test, finding),
        outputs={"data": test.table(finding)},
        warnings=warnings,
        notes=remarks(placement.held_out, groups) if groups else [],
        view=_View(test, target, cuts, documents),
    )


def _next_step(test: TablePlacement, finding: Finding) -> str:
    if test.groups and test.groups.are_clusters:
        return (
            "Choose groups that were known beforehand (not called C1, C2…), or see Document Tree."
        )
    if test.groups is None:
        return "To learn how long a text must be to show its author or dialect, choose groups."
    if finding.length is None:
        hint = "" if test.source.unit == "words" else " Words often tell more than letters do."
        if not test.placement.beats_guessing:
            return f"These counts tell the groups apart little better than guessing does.{hint}"
        return f"No length is passed on. Lower the target.{hint}"
    lengths = test.source.lengths
    short = is_short(lengths, finding.length).sum()
    return (
        f"{test.interval_sentence(finding)} Shorter: {short:,} of "
        f"{counted(len(lengths), 'document')}; Document Placer says how sure each one is."
    )


def _detail(test: TablePlacement, finding: Finding) -> str:
    kind = "real passages" if test.placement.from_passages else "random draws from the counts"
    sentences = [
        "This length answers: how much text does it take to tell these groups apart? Report it "
        "when you assign texts to groups. Sample-Size Threshold answers another question: from "
        "what length are a text's frequencies steady? Report that one when you filter before "
        f"clustering. The samples are {kind}, and every group weighs the same."
    ]
    if finding.length == test.placement.overall.sizes[0]:
        sentences.append("Shorter samples were not tested.")
    if test.source.cut:
        sentences.append("The documents that were filtered out had no part in the test.")
    return " ".join(sentences)
