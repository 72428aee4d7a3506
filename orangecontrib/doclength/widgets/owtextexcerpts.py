"""Text Excerpts."""

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Output

from ..core.limits import MAX_EXCERPTS
from ..core.phrases import counted
from ..core.progress import Progress
from ..tables.documents import Names
from ..tables.excerpts import Cutting, cut_table
from .parts.form import Form
from .parts.listing import Field, Listing
from .parts.outcome import Job, Outcome
from .parts.settings import saved
from .parts.text_widget import TextWidget

_MODES = {
    "pieces": ("Pieces of one size", "One after another, or overlapping."),
    "parts": ("A number of pieces", "Each text is divided into that many equal pieces."),
    "random": ("Random passages", "They never overlap."),
    "prefixes": ("Growing prefixes", "The opening of the text, doubling in size: 10, 20, 40…"),
}
_REMAINDERS = {
    "drop": "Drop it",
    "keep": "Keep as a shorter piece",
    "merge": "Add to the last piece",
}
_LARGEST = 10**9
_SHOWN = 1000


class OWTextExcerpts(TextWidget):
    name = "Text Excerpts"
    description = "Prepare: cut texts into pieces, overlapping windows or random passages."
    icon = "icons/excerpts.svg"
    priority = 110
    keywords = "text excerpts, chunk, segment, sample, slice, split, window, rolling"

    class Outputs:
        excerpts = Output("Excerpts", Table)

    mode = saved("pieces")
    unit = saved("letters")
    piece_size = saved(2000)
    prefix_size = saved(10)
    overlap = saved(0)
    remainder = saved("drop")
    parts = saved(4)
    most = saved(0)
    passages = saved(1)
    whole_words = saved(True)
    seed = saved(0)

    def __init__(self) -> None:
        super().__init__()
        form = Form(self, "Cut")
        self.add_text_control(form)
        form.radios("mode", _MODES)
        self._form = form = Form(self, "Size")
        form.choice("Measured in:", "unit", {"letters": "Letters", "words": "Words"})
        form.number("Size:", "piece_size", (1, _LARGEST), singleStep=500)
        form.number("First size:", "prefix_size", (1, _LARGEST), singleStep=10)
        tip = "How much of each piece the next one repeats."
        form.number("Overlap:", "overlap", (0, _LARGEST), tip, singleStep=100)
        tip = "The end of a text that is too short for a whole piece."
        form.choice("Remainder:", "remainder", _REMAINDERS, tip)
        form.number("From each text:", "parts", (1, MAX_EXCERPTS))
        form.number("From each text:", "most", (0, MAX_EXCERPTS), specialValueText="all that fit")
        form.number("From each text:", "passages", (1, MAX_EXCERPTS))
        form.number("Draw number:", "seed", (0, _LARGEST), "Another number gives other passages.")
        tip = "Turn it off for exact sizes. A cut inside a word then counts as a word's end."
        form.check("Keep words whole", "whole_words", tip)
        gui.rubber(self.controlArea)
        self.listing = self.pages.add("Excerpts", Listing(stretch_last=True))
        self.show_settings()

    def show_settings(self) -> None:
        controls = self.controls
        for control, shown in (
            (controls.piece_size, self.mode in ("pieces", "random")),
            (controls.prefix_size, self.mode == "prefixes"),
            (controls.overlap, self.mode == "pieces"),
            (controls.remainder, self.mode == "pieces"),
            (controls.parts, self.mode == "parts"),
            (controls.most, self.mode in ("pieces", "prefixes")),
            (controls.passages, self.mode == "random"),
            (controls.seed, self.mode == "random"),
            (controls.whole_words, self.unit == "letters"),
        ):
            self._form.show_row(control, shown)

    def job(self) -> Job | None:
        data, column, in_pieces = self.data, self.text_choice.currentData(), self.mode == "pieces"
        if data is None:
            return None
        cutting = Cutting(
            size={"parts": None, "prefixes": self.prefix_size}.get(self.mode, self.piece_size),
            mode=self.mode,
            unit=self.unit,
            count={"parts": self.parts, "random": self.passages}.get(self.mode, self.most or None),
            overlap=self.overlap if in_pieces else 0,
            remainder=self.remainder if in_pieces else "drop",
            whole_words=self.whole_words,
            seed=self.seed,
        )
        return lambda progress: _outcome(data, column, cutting, progress)

    def display(self, view: list[Field]) -> None:
        self.listing.show_fields(*view)


def _outcome(data: Table, column: str, cutting: Cutting, progress: Progress) -> Outcome:
    table, excerpts = cut_table(data, column, cutting, progress)
    too_short = excerpts.too_short
    made = f"{counted(len(table), 'excerpt')} from {counted(len(data) - len(too_short), 'text')}"
    left_out = f"Too short for {cutting.least}, and left out: {Names(data).listed(too_short)}."
    shown, names = excerpts.texts[:_SHOWN], Names(table)
    advice = "Count them next. Later steps will know which excerpts come from one text."
    if cutting.mode == "pieces" and not cutting.count and excerpts.dropped:
        share = excerpts.dropped / excerpts.whole_size
        dropped = f"{share:.0%}" if share >= 0.01 else "under 1%"
        advice = f"The remainders, {dropped} of these texts, are dropped. Count the excerpts next."
    return Outcome(
        f"{made}; the first {_SHOWN:,} are listed." if len(table) > _SHOWN else f"{made}.",
        advice,
        outputs={"excerpts": table},
        warnings=[left_out] if too_short else [],
        view=[
            Field("Excerpt", [names[row] for row in range(len(shown))]),
            Field("Position", excerpts.positions[:_SHOWN], ","),
            Field("Size", excerpts.sizes[:_SHOWN], ","),
            Field("Opening words", [" ".join(excerpt[:150].split()) for excerpt in shown]),
        ],
    )
