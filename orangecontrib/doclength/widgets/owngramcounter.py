"""Letter N-gram Counter."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Output

from ..core.counting.counts import NgramCounts
from ..core.counting.options import CountingOptions
from ..core.errors import InputError
from ..core.limits import MAX_N, MAX_TABLE_COLUMNS
from ..core.matrices import column_sums
from ..core.phrases import counted
from ..core.progress import Progress, stage
from ..core.text.spelling import Spelling
from ..tables.counting import DEFAULT_TOP, CountedTexts, count_table
from ..tables.documents import has_tokens
from ..tables.preview import preview_line
from .parts.banner import plain_label
from .parts.form import Form
from .parts.listing import Field, Listing
from .parts.outcome import Job, Memo, Outcome
from .parts.rule_editor import RuleEditor
from .parts.settings import saved
from .parts.text_widget import TextWidget

# A key that no column can have.
TOKENS = " tokens"

_BOUNDARIES = {
    "within": "Stay within words",
    "marked": "Mark word ends with _",
    "across": "Run across words",
}
_PREVIEWED = 200


class _Top(NamedTuple):
    ngrams: list[str]
    totals: np.ndarray
    shares: np.ndarray
    documents: np.ndarray


class OWNgramCounter(TextWidget):
    name = "Letter N-gram Counter"
    description = "Step 2: count letter pairs, longer runs of letters, or words."
    icon = "icons/counter.svg"
    priority = 20
    keywords = "letter n-gram counter, ngram, bigram, pairs, characters, spelling"

    class Outputs:
        counts = Output("Counts", Table)

    n = saved(2)
    boundaries = saved("within")
    ignore_case = saved(True)
    top = saved(DEFAULT_TOP)
    min_percent = saved(0)
    ignore_diacritics = saved(False)
    join_hyphenated = saved(False)
    equivalences = saved([])

    def __init__(self) -> None:
        super().__init__()
        form = Form(self, "Count")
        self.add_text_control(form)
        form.number("Letters (n):", "n", (1, MAX_N), "2 counts pairs, 3 triples.")
        example = "The pairs in “The cat”:\nwithin: th he ca at\n"
        example += "marked: _t th he e_ _c ca at t_\nacross: th he ec ca at"
        form.choice("Words:", "boundaries", _BOUNDARIES, example)
        form.check("Ignore case", "ignore_case")
        form = Form(self, "Spelling")
        tip = "é counts as e. The vowel signs of Indic scripts and Thai are kept."
        form.check("Ignore diacritics", "ignore_diacritics", tip)
        form.check("Rejoin words split at a line's end", "join_hyphenated", "won-↵der is wonder.")
        form = Form(self, "Keep")
        tip = "Lengths always count every n-gram, kept or not."
        form.number("Most frequent:", "top", (1, MAX_TABLE_COLUMNS), tip, singleStep=100)
        form.number("Found in at least:", "min_percent", (0, 100), tip, suffix="% of texts")
        gui.rubber(self.controlArea)
        self.add_texts_option()

        preview = Form(self, "Preview")
        self.written, self.as_counted = plain_label(), plain_label()
        preview.add("Your text:", self.written)
        preview.add("Counted as:", self.as_counted)
        self.mainArea.layout().insertWidget(1, preview.box)
        self.listing = self.pages.add("Most frequent", Listing())
        self.rule_editor = self.pages.add("Your spelling rules", RuleEditor(self.equivalences))
        self.rule_editor.changed.connect(self._set_equivalences)

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._counted = Memo()

    def other_texts(self) -> dict[str, str]:
        return {TOKENS: "Preprocessed tokens"} if has_tokens(self.data) else {}

    def _set_equivalences(self, rules: list[list[str]]) -> None:
        self.equivalences = rules
        self.refresh()

    def job(self) -> Job | None:
        self.written.clear()
        self.as_counted.clear()
        data, memo, top, share = self.data, self._counted, self.top, self.min_percent / 100
        if data is None:
            return None
        spelling = Spelling(
            ignore_diacritics=self.ignore_diacritics,
            join_hyphenated=self.join_hyphenated,
            equivalences=self.equivalences,
        )
        options = CountingOptions(self.n, self.boundaries, self.ignore_case, spelling)
        chosen = self.text_choice.currentData()
        what = options, None if chosen == TOKENS else chosen, chosen == TOKENS
        written, as_counted = preview_line(data, *what)
        self.written.setText(written)
        self.as_counted.setText(as_counted)

        def run(progress: Progress) -> Outcome:
            texts = memo.get(what, lambda: count_table(data, *what, stage(progress, 0, 0.9)))
            selected = texts.counts.select(top, share)
            progress(0.9)
            return _outcome(texts, selected, share)

        return run

    def display(self, view: _Top) -> None:
        self.listing.show_fields(
            Field("N-gram", view.ngrams),
            Field("Count", view.totals, ",.0f"),
            Field("Share", view.shares, ".2%"),
            Field("Documents", view.documents, ","),
        )


def _outcome(texts: CountedTexts, selected: NgramCounts, share: float) -> Outcome:
    lengths, unit = selected.lengths, selected.options.unit_name
    found, kept = texts.counts.matrix.shape[1], selected.matrix.shape[1]
    what = "the preprocessed tokens" if texts.preprocessed else f"the column “{texts.text.name}”"
    if not found:
        raise InputError(f"There are no {unit} in {what}. Choose another text, or a smaller n.")
    if not kept:
        raise InputError(f"No n-gram is in {share:.0%} of the texts. Lower that share.")
    columns = f"All {found:,} different ones were kept"
    if kept < found:
        rule = f" of those in at least {share:.0%} of the texts" if share else ""
        columns = f"The {kept:,} most frequent{rule} were kept, and {found - kept:,} dropped"
    documents = counted(len(lengths), "document")
    span = f"Lengths run from {lengths.min():,} to {lengths.max():,}."
    top = selected.select(_PREVIEWED)
    totals = column_sums(top.matrix)
    return Outcome(
        f"{lengths.sum():,} {unit} in {documents}, from {what}.",
        "Next, add Sample-Size Threshold.",
        detail=f"{columns}. {span}",
        outputs={"counts": texts.table(selected)},
        warnings=texts.warnings(),
        notes=texts.notes(),
        view=_Top(top.ngrams, totals, totals / lengths.sum(), top.matrix.getnnz(axis=0)),
    )
