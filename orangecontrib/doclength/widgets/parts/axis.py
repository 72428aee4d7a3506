"""An axis whose numbers read as numbers: 10,000 and not 1e4."""

import math
from typing import Any

from Orange.widgets.visualize.utils.plotutils import AxisItem


class PlainAxis(AxisItem):
    """With `logarithmic`, positions are powers of ten."""

    def __init__(self, orientation: str) -> None:
        self.logarithmic = False
        self.percent = False
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTextLevel=0)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if not self.logarithmic or not -30 < low < high < 30:
            return super().tickValues(low, high, size)[:2]
        if high - low <= 0.6:  # round numbers, not round logarithms
            levels = super().tickValues(10**low, 10**high, size * 0.7)[:2]
            return [(1, [math.log10(x) for x in ticks if x > 0]) for _, ticks in levels]
        per_decade = size / (high - low)
        labelled = (1, 2, 5) if per_decade > 200 else (1, 3) if per_decade > 130 else (1,)
        decades = range(math.floor(low), math.ceil(high) + 1)
        return [
            (1, [x for d in decades for m in steps if low <= (x := d + math.log10(m)) <= high])
            for steps in (labelled, range(2, 10))
        ]

    def tickStrings(self, values: list[float], _scale: float, _spacing: float) -> list[str]:
        if self.percent:
            return [f"{round(100 * value, 6):g}%" for value in values]
        if self.logarithmic:
            values = [float(f"{10**value:.9g}") for value in values]
        return [f"{value:,.10f}".rstrip("0").rstrip(".") for value in values]
