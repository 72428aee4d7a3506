"""The plots of a threshold: Figures 10 to 12 of Moisl (2008), and the trade-off."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg

from ...core.threshold.distribution import describe_distribution
from ...core.threshold.noise import TradeOff
from ...core.threshold.rule import Threshold
from ...tables.frequencies import Frequencies
from .plot import BLUE, GREEN, GREY, ORANGE, SERIES, Plot, faint, thinned

_MOST_JOINED = 40


class Cut(NamedTuple):
    length: float | None
    label: str
    chosen: bool


def draw_cuts(plot: Plot, cuts: Sequence[Cut], ranked: np.ndarray | None = None) -> None:
    """With `ranked` lengths, the axis is their rank."""
    for length, label, chosen in cuts:
        if length is not None:
            x = length
            if ranked is not None:
                shorter = int(np.searchsorted(ranked, length))
                x, label = shorter + 0.5, f"{label} ({shorter:,} are shorter)"
            plot.rule(x, ORANGE if chosen else GREY, label, dashed=not chosen)


def draw_settling(
    plot: Plot,
    source: Frequencies,
    threshold: Threshold,
    columns: list[int],
    cuts: Sequence[Cut],
    by_rank: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Gives the row and the place of each point."""
    rows, proportions = threshold.corpus.proportions(columns)
    lengths = source.lengths[rows]
    x = np.arange(1.0, len(rows) + 1) if by_rank else lengths
    title = "Documents, from shortest to longest" if by_rank else f"Length in {source.unit}"
    plot.set_axes(title, "Share of the document", log_x=not by_rank, percent_y=True)
    spread = threshold.corpus.spread(threshold.rule.spread, np.array(columns))
    ends = [x[0], x[-1]]
    for index, column in enumerate(columns):
        name, colour, y = source.variables[column].name, SERIES[index], proportions[:, index]
        p, e = spread.mean[index], threshold.rule.tolerances(spread)[index]

        def describe(i: int, name: str = name, y: np.ndarray = y) -> str:
            return f"{source.describe(rows[i])}, {name} {y[i]:.2%}"

        plot.note(f"“{name}” in each document", colour)
        if len(rows) <= _MOST_JOINED and len(columns) > 1:
            plot.line(x, y, faint(colour, 130), width=1)
        if len(columns) == 1:
            plot.line(ends, [p, p], colour, f"mean, {p:.2%}", width=1)
            plot.band(ends, [p - e] * 2, [p + e] * 2, colour, f"error allowed, ±{e:.2%}")
        else:
            plot.line(ends, [p, p], colour, width=1)
        plot.points(x, y, colour, describe)
    draw_cuts(plot, cuts, lengths if by_rank else None)
    return np.tile(rows, len(columns)), np.tile(x, len(columns)), proportions.T.ravel()


def draw_distribution(plot: Plot, name: str, proportions: np.ndarray) -> None:
    shape = describe_distribution(proportions)
    plot.set_axes(f"Share of “{name}” in a document (%)", "Documents")
    edges = 100 * shape.edges
    bars = pg.BarGraphItem(
        x0=edges[:-1], x1=edges[1:], height=shape.heights, brush=faint(BLUE, 150), pen=BLUE
    )
    plot.addItem(bars)
    if shape.skewness is None:
        plot.note("Every document has the same share.")
        return
    plot.line(100 * shape.normal_x, shape.normal_y, ORANGE, "normal curve")
    reading = "roughly symmetric, as the formula assumes"
    if abs(shape.skewness) > 0.5:
        reading = "lopsided, so the length for this column is only a rough guide"
    plot.note(f"Skewness {shape.skewness:.2f}: {reading}.")


def draw_trade_off(plot: Plot, trade_off: TradeOff, unit: str, cuts: Sequence[Cut]) -> None:
    shown = thinned(len(trade_off.cuts))
    lengths, kept, noise = (values[shown] for values in trade_off)
    plot.set_axes(f"Shortest length kept, in {unit}", "Share", log_x=True, percent_y=True)

    def describe(i: int) -> str:
        return f"From {lengths[i]:,.0f} {unit}: {kept[i]:,} kept, at least {noise[i]:.0%} noise"

    for y, colour, label in (
        (kept / kept[0], BLUE, "documents kept"),
        (noise, GREEN, "sampling noise in their variation, at least"),
    ):
        plot.line(lengths, y, colour, label, width=1)
        plot.points(lengths, y, colour, describe, size=4)
    plot.setYRange(0, 1)
    draw_cuts(plot, cuts)
