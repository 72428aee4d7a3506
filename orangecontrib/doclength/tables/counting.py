"""A table of texts as a table of counts."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table, Variable
from Orange.data.util import get_unique_names
from Orange.preprocess import Preprocess

from ..core.counting.census import Census, take_census
from ..core.counting.counts import NgramCounts, count_with
from ..core.counting.options import Boundaries, CountingOptions, Unit
from ..core.errors import InputError
from ..core.phrases import counted
from ..core.progress import Progress, no_progress, stage
from ..core.text.spelling import AS_WRITTEN, Spelling
from .building import (
    Column,
    as_output,
    free_name,
    meta_columns,
    rebuilt,
    require_rows,
    require_table_width,
)
from .characters import character_warnings
from .computed import EXTRA, ComputedColumn, Counting
from .documents import Names, choose_text_column, has_tokens, preprocessed_texts, read_whole_texts
from .methods import with_step
from .model.labels import role_of
from .model.record import LENGTH, Counted, Record, recording
from .model.scales import is_frequency
from .notes import warn_of

DEFAULT_TOP = 5000

# Metas that describe earlier counts, and would be stale beside new ones.
_ROLES_OF_COUNTS = ("length", "divisor", "reliability", "too short")
_BOUNDARY_PHRASES = {
    "within": "within words",
    "marked": "with a marker at each end of a word",
    "across": "across word boundaries",
}


@dataclass(frozen=True, eq=False)
class ChosenTexts:
    """What does not depend on how the texts are counted."""

    data: Table
    column: Variable
    preprocessed: bool
    texts: list[str]
    census: Census


@dataclass(frozen=True, eq=False)
class CountedTexts:
    chosen: ChosenTexts
    counts: NgramCounts
    warnings: list[str]

    def table(self, selected: NgramCounts) -> Table:
        """The input with the `selected` counts as its features."""
        chosen, data = self.chosen, self.chosen.data
        require_table_width(selected.matrix.shape[1])
        values = as_output(selected.matrix)
        corpus = data if chosen.preprocessed else None
        recipe = Counting(
            chosen.column.name,
            selected.options,
            selected.features,
            corpus,
            lengths=selected.lengths,
        )
        metas = descriptive_columns(data)
        taken = [*data.domain.class_vars, *(variable for variable, _ in metas)]
        length = ContinuousVariable(free_name(taken, LENGTH), 0, ComputedColumn(recipe, EXTRA))
        how = Counted(selected.options, chosen.column.name, chosen.preprocessed)
        record = Record(unit=selected.options.unit_name, counted=(how,))
        metas.append((recording(length, record), selected.lengths.astype(float)))

        used = {variable.name for variable in (*taken, length)}
        names = [get_unique_names(used, x) if x in used else x for x in selected.features]
        variables = recipe.variables(names, sp.issparse(values))
        table = rebuilt(data, features=(variables, values), metas=metas)
        return with_step(table, self._sentence(selected), after=data)

    def _sentence(self, selected: NgramCounts) -> str:
        options, spelling = selected.options, selected.options.spelling
        words = options.unit == "words"
        settings = [
            "taking any run of letters as a word"
            if words
            else _BOUNDARY_PHRASES[options.boundaries],
            "ignoring case" if options.ignore_case else "keeping case",
        ]
        if spelling.ignore_diacritics:
            settings.append("ignoring diacritics")
        if spelling.join_hyphenated:
            settings.append("rejoining words hyphenated at line ends")
        for written, target in spelling.equivalences:
            if written != target or not options.ignore_case:
                settings.append(f"counting {written} as {target or 'nothing'}")
        found, kept = self.counts.matrix.shape[1], selected.matrix.shape[1]
        return (
            f"We counted {options.unit_name} in {counted(len(selected.lengths), 'document')} "
            f"({selected.lengths.sum():,} in all), {', '.join(settings)}, and kept "
            + (f"all {found:,} kinds." if kept == found else f"{kept:,} of the {found:,} kinds.")
        )

    def notes(self) -> list[str]:
        chosen, data, notes = self.chosen, self.chosen.data, []
        if has_tokens(data) and not chosen.preprocessed:
            notes.append(
                "This is the original text. To count what Preprocess Text left, choose "
                "“Preprocessed tokens” as the text."
            )
        if any(map(is_frequency, data.domain.attributes)):
            notes.append("These counts replace the ones that came with the input.")
        return notes


def choose_texts(
    data: Table, text: str | None, preprocessed: bool, progress: Progress = no_progress
) -> ChosenTexts:
    require_rows(data)
    column = choose_text_column(data, text)
    texts = preprocessed_texts(data) if preprocessed else read_whole_texts(data, column)
    return ChosenTexts(data, column, preprocessed, texts, take_census(texts, progress))


def count_texts(
    chosen: ChosenTexts, options: CountingOptions, progress: Progress = no_progress
) -> CountedTexts:
    texts, names = chosen.texts, Names(chosen.data)
    counts = count_with(texts, options, stage(progress, 0, 0.8))
    warnings = character_warnings(texts, names, chosen.census, options, stage(progress, 0.8, 1))
    if len(empty := np.flatnonzero(counts.lengths == 0)):
        warnings.insert(0, f"No {options.unit_name} in {names.listed(empty)}.")
    return CountedTexts(chosen, counts, warnings)


def descriptive_columns(data: Table) -> list[Column]:
    """The metas and the features, without earlier counts and what went with them."""
    stale = [v for v in data.domain.metas if role_of(v) in _ROLES_OF_COUNTS]
    features = [
        variable
        for variable in data.domain.attributes
        if not is_frequency(variable) and role_of(variable) not in _ROLES_OF_COUNTS
    ]
    return meta_columns(data, stale) + [(v, data.get_column(v)) for v in features]


class NgramCounter(Preprocess):
    """Turns a table of texts into a table of n-gram or word counts.

    Args:
        n: How many letters make an n-gram.
        boundaries: "within" words, "marked" with `_` at each end of a word, or "across".
        unit: "ngrams", or "words", which takes neither `n` nor `boundaries`.
        ignore_case: Whether capitals count as small letters.
        spelling: Rules that make different spellings count alike.
        top: Keep only so many of the most frequent columns; None keeps all.
        min_share: Keep only columns found in at least this share of the texts.
        text: The name of the text column; None finds it.
        preprocessed: Count a Corpus's tokens, and not its original text.
    """

    unit: Unit = "ngrams"  # for counters pickled by 1.0.0

    def __init__(
        self,
        n: int = 2,
        boundaries: Boundaries = "within",
        *,
        unit: Unit = "ngrams",
        ignore_case: bool = True,
        spelling: Spelling = AS_WRITTEN,
        top: int | None = DEFAULT_TOP,
        min_share: float = 0.0,
        text: str | None = None,
        preprocessed: bool = False,
    ) -> None:
        self.n, self.boundaries, self.ignore_case = n, boundaries, ignore_case
        self.spelling, self.top, self.min_share = spelling, top, min_share
        self.unit, self.text, self.preprocessed = unit, text, preprocessed

    def __call__(self, data: Table) -> Table:
        options = CountingOptions(
            self.n, self.boundaries, self.ignore_case, self.spelling, self.unit
        )
        if (options.n, options.boundaries) != (self.n, self.boundaries):
            raise InputError("Words are counted whole. Leave out n and boundaries.")
        texts = count_texts(choose_texts(data, self.text, self.preprocessed), options)
        warn_of([*texts.warnings, *texts.notes()])
        return texts.table(texts.counts.select(self.top, self.min_share))
