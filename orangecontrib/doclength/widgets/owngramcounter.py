"""Letter N-gram Counter."""

from typing import NamedTuple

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
from ..tables.counting import DEFAULT_TOP, CountedTexts, choose_texts, count_texts
from ..tables.documents import has_tokens
from ..tables.preview import preview_line
from .parts.banner import plain_label
from .parts.character_list import CharacterList, Characters, describe_characters
from .parts.form import Form
from .parts.listing import Field, Listing
from .parts.outcome import Job, Memo, Outcome
from .parts.rule_editor import RuleEditor
from .parts.settings import saved
from .parts.text_widget import TextWidget

# A key that no column can have.
TOKENS = " tokens"

_UNITS = {"ngrams": "Runs of letters (n-grams)", "words": "Whole words"}
_BOUNDARIES = {
    "within": "Stay within words",
    "marked": "Mark word ends with _",
    "across": "Run across words",
}
_PREVIEWED = 200


class _View(NamedTuple):
    most_frequent: list[Field]
    characters: Characters


class OWNgramCounter(TextWidget):
    name = "Letter N-gram Counter"
    description = "Step 2: count letter pairs, longer runs of letters, or words."
    icon = "icons/counter.svg"
    priority = 20
    keywords = "letter n-gram counter, ngram, bigram, pairs, words, characters, spelling"

    class Outputs:
        counts = Output("Counts", Table)

    unit = saved("ngrams")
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
        form = Form(self, "What to count")
        self.add_text_control(form)
        tip = "Frequent words tell authors apart best. Letter pairs suit texts whose spelling "
        tip += "varies, and scripts that have no spaces."
        form.choice("Count:", "unit", _UNITS, tip)
        form.number("Letters in a run:", "n", (1, MAX_N), "2 counts pairs, 3 triples.")
        self._count_form = form
        form = Form(self, "Spelling")
        form.check("Ignore case", "ignore_case", "A counts as a.")
        tip = "é counts as e. The vowel signs of Indic scripts and Thai are kept."
        form.check("Ignore diacritics", "ignore_diacritics", tip)
        form.check("Rejoin words split at a line's end", "join_hyphenated", "won-↵der is wonder.")
        form = self._expert_form = Form(self, "Expert settings", folded=True)
        tip = "The pairs in “The cat”:\nwithin: th he ca at\n"
        tip += "marked: _t th he e_ _c ca at t_\nacross: th he ec ca at"
        form.choice("Runs of letters:", "boundaries", _BOUNDARIES, tip)
        tip = "A text's length counts everything in it, kept or not."
        form.number("Keep the top:", "top", (1, MAX_TABLE_COLUMNS), tip, singleStep=100)
        form.number("Found in at least:", "min_percent", (0, 100), tip, suffix="% of texts")
        if (self.boundaries, self.top, self.min_percent) != ("within", DEFAULT_TOP, 0):
            form.unfold()
        gui.rubber(self.controlArea)
        self.add_texts_option()

        preview = Form(self, "Preview")
        self.written, self.as_counted = plain_label(), plain_label()
        preview.add("Your text:", self.written)
        preview.add("Counted as:", self.as_counted)
        self.mainArea.layout().insertWidget(1, preview.box)
        self.listing = self.pages.add("Most frequent", Listing())
        self.characters = self.pages.add("Characters", CharacterList())
        self.characters.rule_wanted.connect(self._start_rule)
        self.rule_editor = self.pages.add("Your spelling rules", RuleEditor(self.equivalences))
        self.rule_editor.changed.connect(self._set_equivalences)
        self.show_settings()

    def show_settings(self) -> None:
        self._count_form.show_row(self.controls.n, self.unit != "words")
        self._expert_form.show_row(self.controls.boundaries, self.unit != "words")

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._memos = Memo(), Memo(), Memo()

    def other_texts(self) -> dict[str, str]:
        return {TOKENS: "Preprocessed tokens"} if has_tokens(self.data) else {}

    def _start_rule(self, character: str) -> None:
        self.rule_editor.start_rule(character)
        self.pages.setCurrentWidget(self.rule_editor)
        self.rule_editor.edit_current()

    def _set_equivalences(self, rules: list[list[str]]) -> None:
        self.equivalences = rules
        self.refresh()

    def job(self) -> Job | None:
        self.written.clear()
        self.as_counted.clear()
        data, top, share = self.data, self.top, self.min_percent / 100
        if data is None:
            return None
        spelling = Spelling(
            ignore_diacritics=self.ignore_diacritics,
            join_hyphenated=self.join_hyphenated,
            equivalences=self.equivalences,
        )
        options = CountingOptions(self.n, self.boundaries, self.ignore_case, spelling, self.unit)
        key = self.text_choice.currentData()
        column, tokens = None if key == TOKENS else key, key == TOKENS
        written, as_counted = preview_line(data, options, column, tokens)
        self.written.setText(written)
        self.as_counted.setText(as_counted)
        reading, counting, describing = self._memos

        def run(progress: Progress) -> Outcome:
            chosen = reading.get(
                key, lambda: choose_texts(data, column, tokens, stage(progress, 0, 0.2))
            )
            texts = counting.get(
                (key, options), lambda: count_texts(chosen, options, stage(progress, 0.2, 0.9))
            )
            characters = describing.get(
                (key, options), lambda: describe_characters(chosen.census, options)
            )
            selected = texts.counts.select(top, share)
            progress(0.9)
            return _outcome(texts, selected, share, characters)

        return run

    def display(self, view: _View) -> None:
        self.listing.show_fields(*view.most_frequent)
        self.characters.show_characters(view.characters)
        self.rule_editor.offer_letters(view.characters.hard_to_type)


def _outcome(
    texts: CountedTexts, selected: NgramCounts, share: float, characters: Characters
) -> Outcome:
    chosen, lengths, options = texts.chosen, selected.lengths, selected.options
    unit = options.unit_name
    found, kept = texts.counts.matrix.shape[1], selected.matrix.shape[1]
    what = (
        "the preprocessed tokens" if chosen.preprocessed else f"the column “{chosen.column.name}”"
    )
    if not found:
        remedy = "" if options.unit == "words" or options.n == 1 else ", or fewer letters in a run"
        raise InputError(f"There are no {unit} in {what}. Choose another text{remedy}.")
    if not kept:
        raise InputError(f"No {unit} are in {share:.0%} of the texts. Lower that share.")
    columns = f"All {found:,} different ones were kept"
    if kept < found:
        rule = f" of those in at least {share:.0%} of the texts" if share else ""
        columns = f"The {kept:,} most frequent{rule} were kept, and {found - kept:,} dropped"
    return Outcome(
        f"{lengths.sum():,} {unit} in {counted(len(lengths), 'document')}, from {what}.",
        "Look over Characters, then add Sample-Size Threshold.",
        detail=f"{columns}. Lengths run from {lengths.min():,} to {lengths.max():,}.",
        outputs={"counts": texts.table(selected)},
        warnings=texts.warnings,
        notes=texts.notes(),
        view=_View(_most_frequent(selected), characters),
    )


def _most_frequent(counts: NgramCounts) -> list[Field]:
    top = counts.select(_PREVIEWED)
    totals = column_sums(top.matrix)
    return [
        Field("Word" if counts.options.unit == "words" else "Letters", top.features),
        Field("Count", totals, ",.0f"),
        Field("Share", totals / counts.lengths.sum(), ".2%"),
        Field("Texts", top.matrix.getnnz(axis=0), ","),
    ]
