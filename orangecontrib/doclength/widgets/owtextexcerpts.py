"""Text Excerpts."""

from typing import Any

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Output

from ..core.errors import InputError
from ..core.limits import MAX_EXCERPTS
from ..core.phrases import counted
from ..core.progress import Progress, stage
from ..core.text.excerpts import cut_excerpts
from ..tables.documents import Names, choose_text_column, read_whole_texts
from ..tables.excerpts import excerpts_table
from ..tables.methods import with_step
from .parts.form import Form
from .parts.listing import Field, Listing
from .parts.outcome import Job, Outcome
from .parts.settings import saved
from .parts.text_widget import TextWidget

_MODES = {
    "pieces": ("Equal pieces", "One after another. What is left at the end is dropped."),
    "random": ("Random passages", "They never overlap, and a seed repeats them."),
    "prefixes": ("Growing prefixes", "The opening of the text, doubling in size: 10, 20, 40…"),
}
_PHRASES = {
    "pieces": "consecutive pieces of {size}",
    "random": "random passages of {size} that do not overlap (seed {seed})",
    "prefixes": "prefixes that double in size from {size}",
}
_SHOWN = 1000


class OWTextExcerpts(TextWidget):
    name = "Text Excerpts"
    description = "Cut texts into equal pieces, random passages or growing prefixes."
    icon = "icons/excerpts.svg"
    priority = 110
    keywords = "text excerpts, chunk, segment, sample, slice, split"

    class Outputs:
        excerpts = Output("Excerpts", Table)

    mode = saved("pieces")
    unit = saved("letters")
    piece_size = saved(2000)
    prefix_size = saved(10)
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
        form.number("Size:", "piece_size", (1, 10**9), singleStep=500)
        form.number("First size:", "prefix_size", (1, 10**9), singleStep=10)
        form.number("From each text:", "most", (0, MAX_EXCERPTS), specialValueText="all that fit")
        form.number("From each text:", "passages", (1, MAX_EXCERPTS))
        form.number("Seed:", "seed", (0, 10**9), "Another seed gives other passages.")
        tip = "Turn it off for exact sizes. A cut inside a word then counts as a word's end."
        form.check("Keep words whole", "whole_words", tip)
        gui.rubber(self.controlArea)
        self.listing = self.pages.add("Excerpts", Listing(stretch_last=True))
        self.show_settings()

    def show_settings(self) -> None:
        controls = self.controls
        for control, shown in (
            (controls.piece_size, self.mode != "prefixes"),
            (controls.prefix_size, self.mode == "prefixes"),
            (controls.most, self.mode != "random"),
            (controls.passages, self.mode == "random"),
            (controls.seed, self.mode == "random"),
            (controls.whole_words, self.unit == "letters"),
        ):
            self._form.show_row(control, shown)

    def job(self) -> Job | None:
        data, column = self.data, self.text_choice.currentData()
        if data is None:
            return None
        options = {
            "size": self.prefix_size if self.mode == "prefixes" else self.piece_size,
            "mode": self.mode,
            "unit": self.unit,
            "count": self.passages if self.mode == "random" else self.most or None,
            "whole_words": self.whole_words,
            "seed": self.seed,
        }
        return lambda progress: _outcome(data, column, options, progress)

    def display(self, view: list[Field]) -> None:
        self.listing.show_fields(*view)


def _outcome(data: Table, column: str, options: dict[str, Any], progress: Progress) -> Outcome:
    text = choose_text_column(data, column)
    texts = read_whole_texts(data, text)
    excerpts = cut_excerpts(texts, **options, progress=stage(progress, 0, 0.8))
    too_short = excerpts.too_short
    size = f"{options['size']:,} {options['unit']}"
    if not excerpts.texts:
        raise InputError(f"No text in “{text.name}” has {size}. Choose a smaller size.")
    table = excerpts_table(data, text, excerpts)
    cut = _PHRASES[options["mode"]].format(size=size, seed=options["seed"])
    if options["whole_words"] and options["unit"] == "letters":
        cut += ", to the nearest word"
    sources = counted(len(data) - len(too_short), "text")
    made = counted(len(table), "excerpt")
    left_out = f"Too short for {size}, and left out: {Names(data).listed(too_short)}."
    shown, names = excerpts.texts[:_SHOWN], Names(table)
    return Outcome(
        f"{made} from {sources} in “{text.name}”.",
        f"They are {cut}." + f" The first {_SHOWN:,} are listed." * (len(table) > _SHOWN),
        outputs={"excerpts": with_step(table, f"We cut {sources} into {cut}.", after=data)},
        warnings=[left_out] if too_short else [],
        view=[
            Field("Excerpt", [names[row] for row in range(len(shown))]),
            Field("Position", excerpts.positions[:_SHOWN], ","),
            Field("Size", excerpts.sizes[:_SHOWN], ","),
            Field("Opening words", [" ".join(excerpt[:150].split()) for excerpt in shown]),
        ],
    )
