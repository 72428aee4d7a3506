"""What XML and HTML share: named letters, and joining pieces of text into lines."""

import re
from html.entities import html5
from typing import NamedTuple

from ..text.spelling import HYPHENS

# Entities of medieval editions that HTML does not define.
MEDIEVAL_ENTITIES = {
    **{"yogh": "ȝ", "YOGH": "Ȝ", "Yogh": "Ȝ", "wynn": "ƿ", "WYNN": "Ƿ", "Wynn": "Ƿ"},
    **{"wyn": "ƿ", "Thorn": "Þ", "Eth": "Ð", "Aelig": "Æ", "AELIG": "Æ"},
    **{"slong": "ſ", "longs": "ſ", "et": "⁊", "tironian": "⁊", "thornbar": "ꝥ"},
    **{"aeacute": "ǽ", "aeligacute": "ǽ", "aemacr": "ǣ", "aeligmacr": "ǣ", "ymacr": "ȳ"},
}
_FINAL_HYPHEN = re.compile(f"[{HYPHENS}]$")


class Extracted(NamedTuple):
    text: str
    note: str = ""


def named_character(name: str) -> str | None:
    return MEDIEVAL_ENTITIES.get(name) or html5.get(name + ";")


class TextBuilder:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._joining = False

    def add(self, text: str) -> None:
        if self._joining:
            text = text.lstrip()
        if text:
            self._pieces.append(text)
            self._joining = False

    def join_word(self) -> None:
        """Makes what comes next continue the last word, whatever layout is between."""
        while self._pieces and self._pieces[-1].isspace():
            self._pieces.pop()
        if self._pieces:
            self._pieces[-1] = _FINAL_HYPHEN.sub("", self._pieces[-1].rstrip())
        self._joining = True

    def raw(self) -> str:
        return "".join(self._pieces)

    def text(self) -> str:
        lines = (" ".join(line.split()) for line in self.raw().split("\n"))
        return "\n".join(filter(None, lines))
