"""What the counter makes of a short text or a character, found by asking the counter."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from ..progress import no_progress
from ..text.letters import BRACKETS, is_mark
from .alphabet import GAP, Alphabet
from .blocks import read_blocks
from .options import WORD_MARKER, CountingOptions

# A private-use letter that no rule is likely to name, and with which no mark composes.
_NEIGHBOUR = "\U0010fffd"


class Role(NamedTuple):
    kind: Literal["letter", "mark", "invisible", "bracket", "break"]
    counted_as: str = ""


def as_counted(text: str, options: CountingOptions) -> str:
    """The letters of a short text as the counter sees them."""
    (spelled,) = _spelled([text], options)
    words = spelled.split()
    if options.boundaries == "marked" and options.n > 1:
        words = [WORD_MARKER + word + WORD_MARKER for word in words]
    return " ".join(words)


def roles_of(characters: Sequence[str], options: CountingOptions) -> list[Role]:
    """What becomes of each character between two letters, spelling rules included."""
    probes = [_NEIGHBOUR + character + _NEIGHBOUR for character in characters]
    spelled = _spelled(probes, replace(options, boundaries="within"))
    return [_role(c, s.strip()[1:-1]) for c, s in zip(characters, spelled, strict=True)]


def _role(character: str, counted: str) -> Role:
    if not counted:
        return Role("bracket" if character in BRACKETS else "invisible")
    if counted.isspace():
        return Role("break")
    return Role("mark" if is_mark(counted[0]) else "letter", counted)


def _spelled(texts: Sequence[str], options: CountingOptions) -> list[str]:
    alphabet = Alphabet(options)
    spelled = [""] * len(texts)
    for block in read_blocks(texts, alphabet, replace(options, n=1, unit="ngrams"), no_progress):
        letters = [" " if s == GAP else alphabet.letters[s] for s in block.symbols.tolist()]
        bounds = pairwise([*block.row_starts.tolist(), len(letters)])
        for row, (start, end) in enumerate(bounds, block.first_row):
            spelled[row] += "".join(letters[start:end])
    return spelled
