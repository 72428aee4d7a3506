"""A table of texts as a table of counts."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table, Variable
from Orange.data.util import get_unique_names
from Orange.preprocess import Preprocess

from ..core.counting.counts import NgramCounts, count_with
from ..core.counting.options import CountingOptions
from ..core.errors import InputError
from ..core.phrases import counted
from ..core.progress import Progress, no_progress
from ..core.text.spelling import AS_WRITTEN, Spelling
from .building import Column, as_output, free_name, meta_columns, rebuilt, require_table_width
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
class CountedTexts:
    data: Table
    text: Variable
    preprocessed: bool
    texts: list[str]
    counts: NgramCounts

    def table(self, selected: NgramCounts) -> Table:
        """The input with the `selected` counts as its features."""
        require_table_width(selected.matrix.shape[1])
        values = as_output(selected.matrix)
        corpus = self.data if self.preprocessed else None
        recipe = Counting(self.text.name, selected.options, selected.ngrams, corpus)
        metas = descriptive_columns(self.data)
        taken = [*self.data.domain.class_vars, *(variable for variable, _ in metas)]
        length = ContinuousVariable(free_name(taken, LENGTH), 0, ComputedColumn(recipe, EXTRA))
        how = Counted(selected.options, self.text.name, self.preprocessed)
        record = Record(unit=selected.options.unit_name, counted=(how,))
        metas.append((recording(length, record), selected.lengths.astype(float)))

        used = {variable.name for variable in (*taken, length)}
        names = [get_unique_names(used, x) if x in used else x for x in selected.ngrams]
        variables = recipe.variables(names, sp.issparse(values))
        table = rebuilt(self.data, features=(variables, values), metas=metas)
        return with_step(table, self._sentence(selected), after=self.data)

    def _sentence(self, selected: NgramCounts) -> str:
        options, spelling = selected.options, selected.options.spelling
        settings = [
            _BOUNDARY_PHRASES[options.boundaries],
            "ignoring case" if options.ignore_case else "keeping case",
        ]
        if spelling.ignore_diacritics:
            settings.append("ignoring diacritics")
        if spelling.join_hyphenated:
            settings.append("rejoining words hyphenated at line ends")
        settings += [f"counting {a} as {b or 'nothing'}" for a, b in spelling.equivalences]
        found, kept = self.counts.matrix.shape[1], selected.matrix.shape[1]
        return (
            f"We counted {options.unit_name} in {counted(len(self.data), 'document')} "
            f"({selected.lengths.sum():,} in all), {', '.join(settings)}, and kept "
            + (f"all {found:,} kinds." if kept == found else f"{kept:,} of the {found:,} kinds.")
        )

    def warnings(self) -> list[str]:
        names, warnings = Names(self.data), []
        if len(empty := np.flatnonzero(self.counts.lengths == 0)):
            warnings.append(f"No {self.counts.options.unit_name} in {names.listed(empty)}.")
        if len(garbled := np.flatnonzero(["\ufffd" in text for text in self.texts])):
            warnings.append(
                f"Replacement characters (�) in {names.listed(garbled)}: some letters were "
                "lost. Check the files' encoding."
            )
        return warnings

    def notes(self) -> list[str]:
        notes = []
        if has_tokens(self.data) and not self.preprocessed:
            notes.append(
                "This is the original text. To count what Preprocess Text left, choose "
                "“Preprocessed tokens” as the text."
            )
        if any(map(is_frequency, self.data.domain.attributes)):
            notes.append("These counts replace the ones that came with the input.")
        return notes


def count_table(
    data: Table,
    options: CountingOptions,
    text: str | None = None,
    preprocessed: bool = False,
    progress: Progress = no_progress,
) -> CountedTexts:
    if not len(data):
        raise InputError("The table has no rows.")
    variable = choose_text_column(data, text)
    texts = preprocessed_texts(data) if preprocessed else read_whole_texts(data, variable)
    counts = count_with(texts, options, progress)
    return CountedTexts(data, variable, preprocessed, texts, counts)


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
    """Texts to counts. `text` names the column; `preprocessed` counts a Corpus's tokens."""

    def __init__(
        self,
        n: int = 2,
        boundaries: str = "within",
        *,
        ignore_case: bool = True,
        spelling: Spelling = AS_WRITTEN,
        top: int | None = DEFAULT_TOP,
        min_share: float = 0.0,
        text: str | None = None,
        preprocessed: bool = False,
    ) -> None:
        self.n, self.boundaries, self.ignore_case = n, boundaries, ignore_case
        self.spelling, self.top, self.min_share = spelling, top, min_share
        self.text, self.preprocessed = text, preprocessed

    def __call__(self, data: Table) -> Table:
        options = CountingOptions(self.n, self.boundaries, self.ignore_case, self.spelling)
        texts = count_table(data, options, self.text, self.preprocessed)
        warn_of([*texts.warnings(), *texts.notes()])
        return texts.table(texts.counts.select(self.top, self.min_share))
