"""Excerpts as the rows of a table."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from Orange.data import DiscreteVariable, Table

from ..core.errors import InputError
from ..core.labels import group_codes
from ..core.phrases import counted
from ..core.progress import Progress, no_progress, stage
from ..core.text.excerpts import Excerpts, Mode, Remainder, Unit, cut_excerpts
from .building import Column, number_column, require_rows
from .counting import descriptive_columns
from .documents import Names, choose_text_column, read_texts, read_whole_texts
from .grouping import source_variable
from .methods import with_step
from .model.labels import role_of, unlabelled
from .new_rows import as_text, new_documents

_OWN_ROLES = ("excerpt", "source", "position", "size")
_REMAINDERS = {
    "drop": "",
    "keep": ", keeping the remainder as a shorter piece",
    "merge": ", adding the remainder to the last piece",
}


@dataclass(frozen=True, kw_only=True)
class Cutting:
    """The options of `cut_excerpts`."""

    size: int | None
    mode: Mode
    unit: Unit
    count: int | None
    overlap: int
    remainder: Remainder
    whole_words: bool
    seed: int

    @property
    def least(self) -> str:
        """What a text needs to give an excerpt."""
        least = 1 if self.remainder != "drop" else self.size or self.count or 1
        return counted(least, self.unit.removesuffix("s"))

    def __str__(self) -> str:
        size = counted(self.size or 0, self.unit.removesuffix("s"))
        phrase = {
            "pieces": f"consecutive pieces of {size}",
            "parts": f"{counted(self.count or 0, 'part')} each, equal in {self.unit}",
            "random": f"random passages of {size} that do not overlap (draw {self.seed})",
            "prefixes": f"prefixes that double in size from {size}",
        }[self.mode]
        if self.overlap:
            phrase += f" that overlap by {self.overlap:,}"
        if self.whole_words and self.unit == "letters":
            phrase += ", to the nearest word"
        if self.count and self.mode != "parts":
            phrase += f", at most {self.count:,} from each"
        return phrase + _REMAINDERS[self.remainder]


def cut_table(
    data: Table, column: str | None, cutting: Cutting, progress: Progress = no_progress
) -> tuple[Table, Excerpts]:
    """Each excerpt has its text's class and metas, and an id of its own."""
    require_rows(data)
    text = choose_text_column(data, column)
    texts = read_whole_texts(data, text)
    excerpts = cut_excerpts(texts, **vars(cutting), progress=stage(progress, 0, 0.5))
    if not excerpts.texts:
        raise InputError(f"No text in “{text.name}” has {cutting.least}. Choose smaller excerpts.")
    rows = np.array(excerpts.sources)
    titles = _distinct(Names(data).every())
    progress(0.6)
    names = np.array(titles, object)[rows] + _suffixes(max(excerpts.numbers))[excerpts.numbers]
    metas = [
        (unlabelled(variable, "include"), values[rows])
        for variable, values in descriptive_columns(data)
        if variable != text and role_of(variable) not in _OWN_ROLES
    ]
    progress(0.7)
    table = new_documents(
        data,
        names=("Excerpt", names),
        metas=[*metas, as_text(text, excerpts.texts)],
        added=[
            _source_column(data, titles, rows),
            number_column("Position", np.array(excerpts.positions, float), 0),
            number_column("Size", np.array(excerpts.sizes, float), 0),
        ],
        classes=[(v, data.get_column(v)[rows]) for v in data.domain.class_vars if v != text],
        weights=data.W[rows] if data.has_weights() else None,
    )
    progress(0.9)
    sentence = f"We cut {counted(len(data) - len(excerpts.too_short), 'text')} into {cutting}."
    return with_step(table, sentence, after=data), excerpts


def overlapping(data: Table, sets: np.ndarray) -> np.ndarray:
    """Those of the `sets`, which has a code for each row, in which two excerpts overlap."""
    found = {role_of(variable): variable for variable in data.domain.metas}
    if not {"excerpt", "position", "size"} <= found.keys():
        return sets[:0]
    # Positions are in the text that was cut, which the name gives even for an excerpt's.
    cut_from = [name.rpartition(" ")[0] for name in read_texts(data, found["excerpt"])]
    texts = group_codes(cut_from, len(data))[1]
    starts, sizes = (data.get_column(found[role]).astype(float) for role in ("position", "size"))
    order = np.lexsort((starts, texts, sets))
    earlier, later = order[:-1], order[1:]
    together = (sets[earlier] == sets[later]) & (texts[earlier] == texts[later])
    return np.unique(sets[later[together & (starts[later] < (starts + sizes)[earlier])]])


def _suffixes(most: int) -> np.ndarray:
    return np.array([f" {number}" for number in range(most + 1)], object)


def _distinct(names: list[str]) -> list[str]:
    """Numbers the names that repeat."""
    while len(set(names)) < len(names):
        totals, seen, names = Counter(names), Counter[str](), names.copy()
        for place, name in enumerate(names):
            if totals[name] > 1:
                seen[name] += 1
                names[place] = f"{name} ({seen[name]})"
    return names


def _source_column(data: Table, titles: list[str], rows: np.ndarray) -> Column:
    """Excerpts of excerpts keep the first source."""
    sources = np.arange(len(data))
    if earlier := source_variable(data):
        known = data.get_column(earlier).astype(float)
        sources = np.where(np.isnan(known), len(earlier.values) + sources, known).astype(int)
        titles = [*earlier.values, *titles]
    used, codes = np.unique(sources[rows], return_inverse=True)
    values = _distinct(np.array(titles, object)[used].tolist())
    return DiscreteVariable("Source", values), codes.astype(float)
