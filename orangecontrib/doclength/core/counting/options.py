"""The settings that decide what is counted."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from ..errors import InputError, require_choice
from ..limits import MAX_N
from ..text.spelling import AS_WRITTEN, Spelling

Unit = Literal["ngrams", "words"]
Boundaries = Literal["within", "marked", "across"]

UNITS: tuple[Unit, ...] = get_args(Unit)
BOUNDARIES: tuple[Boundaries, ...] = get_args(Boundaries)
WORD_MARKER = "_"


@dataclass(frozen=True)
class CountingOptions:
    """`n` and `boundaries` mean nothing for words, and are then set to their defaults."""

    n: int = 2
    boundaries: Boundaries = "within"
    ignore_case: bool = True
    spelling: Spelling = AS_WRITTEN
    unit: Unit = "ngrams"  # options pickled by 1.0.0 fall back on this default

    def __post_init__(self) -> None:
        require_choice("unit", self.unit, UNITS)
        if not isinstance(self.n, Integral) or not 1 <= self.n <= MAX_N:
            raise InputError(f"n must be a whole number from 1 to {MAX_N}, not {self.n!r}.")
        # A NumPy integer would overflow in the powers that size the keys.
        object.__setattr__(self, "n", int(self.n))
        require_choice("boundaries", self.boundaries, BOUNDARIES)
        if self.unit == "words":
            object.__setattr__(self, "n", CountingOptions.n)
            object.__setattr__(self, "boundaries", CountingOptions.boundaries)

    @property
    def unit_name(self) -> str:
        """What a length is measured in, in the plural."""
        if self.unit == "words":
            return "words"
        names = {1: "letters", 2: "letter pairs", 3: "letter triples"}
        return names.get(self.n, f"letter {self.n}-grams")
