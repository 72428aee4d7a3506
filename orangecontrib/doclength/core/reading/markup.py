"""What all formats with markup share: joining pieces of text into lines, part by part."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from ..progress import Progress, no_progress
from ..text.spelling import HYPHENS
from .parts import Part, Selection

NOTHING: Mapping = MappingProxyType({})
PIECE = 1 << 18
# Stands for lost letters until the text is put together. No word is joined across it.
GAP = "\0"
_FINAL_HYPHEN = re.compile(f"[{HYPHENS}]$")


class Extracted(NamedTuple):
    text: str
    parts: Mapping[Part, str] = NOTHING  # the text of each, whether it was read or not
    header: Mapping[str, str] = NOTHING  # title, author and date
    has_levels: bool = False
    notes: tuple[str, ...] = ()


def in_pieces(text: str, progress: Progress = no_progress) -> Iterator[str]:
    """Whole lines, few at a time: other threads wait while one string is worked on."""
    start = 0
    while start < len(text):
        progress(start / len(text))
        end = text.find("\n", start + PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


class TextBuilder:
    def __init__(self, selection: Selection) -> None:
        self.unknown_entities: set[str] = set()
        self._selection = selection
        self._pieces: list[str] = []
        self._parts: dict[Part, list[str]] = defaultdict(list)
        self._joining = False

    def add(self, text: str, part: Part | None = None) -> None:
        if part:
            self._parts[part].append(text)
            if not self._selection.reads(part):
                return
        if self._joining:
            text = text.lstrip()
        if text:
            self._pieces.append(text)
            self._joining = False

    def extend(self, other: "TextBuilder", part: Part | None = None) -> None:
        self.add(other.raw(), part)
        self._joining |= other._joining
        self.unknown_entities |= other.unknown_entities
        for own, pieces in other._parts.items():
            self._parts[own] += pieces

    def join_word(self) -> None:
        """Makes what comes next continue the last word, whatever layout is between."""
        while self._pieces and self._pieces[-1].isspace():
            self._pieces.pop()
        if self._pieces:
            self._pieces[-1] = _FINAL_HYPHEN.sub("", self._pieces[-1].rstrip())
        self._joining = True

    def ends_in_soft_hyphen(self) -> bool:
        """Unlike a plain hyphen, these stand only where a line divides a word."""
        return "".join(self._pieces[-2:]).rstrip().endswith(("\u00ad", "¬"))

    def end_word(self) -> None:
        self._joining = False

    def raw(self) -> str:
        return "".join(self._pieces)

    def extracted(self) -> Extracted:
        text = "\n".join(filter(None, map(_tidy, in_pieces(self.raw()))))
        return Extracted(text, {part: "".join(pieces) for part, pieces in self._parts.items()})


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.replace(GAP, " ").split("\n"))
    # An entity or a tag may have stood between a letter and its accent.
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))
