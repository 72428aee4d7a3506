"""Drawing the share of held-out passages that come out right, by their length."""

import numpy as np
from AnyQt.QtCore import Qt

from ...core.groups.curves import Curve
from ...core.groups.placer import HeldOut
from .plot import BLUE, GREY, Plot

# Closer than this, the two curves would only blur each other.
_VISIBLE_GAP = 0.02


def set_curve_axes(plot: Plot, unit: str) -> None:
    plot.set_axes(f"Length of the passage, in {unit}", "Passages", log_x=True, percent_y=True)
    plot.setYRange(0, 1)


def draw_curve(
    plot: Plot, curve: Curve, colour: object, name: str, unit: str, in_legend: bool = True
) -> None:
    def describe(i: int) -> str:
        return (
            f"{name}, {curve.sizes[i]:,} {unit}: {curve.share[i]:.0%} "
            f"({curve.low[i]:.0%} to {curve.high[i]:.0%})"
        )

    label, width = (name, 2) if in_legend else ("", 1)
    plot.line(curve.sizes, curve.share, colour, label, width=width)
    plot.points(curve.sizes, curve.share, colour, describe, size=5)


def draw_overall(plot: Plot, held_out: HeldOut, unit: str) -> None:
    right, measured = held_out.right, held_out.measured
    set_curve_axes(plot, unit)
    draw_curve(plot, right, BLUE, "land in their own group", unit)
    plot.band(right.sizes, right.low, right.high, BLUE, "95% interval")
    if np.abs(right.share - measured.share).max() > _VISIBLE_GAP:
        label = "as counted, with fewer works to learn from"
        plot.line(measured.sizes, measured.share, GREY, label, width=1, style=Qt.DashLine)
