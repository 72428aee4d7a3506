"""Finds entities and tags that were left in a text, and would be counted as words."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

# Older books write “&c;” and “&co;”.
_ENTITY = re.compile(
    r"&(?!(?i:c[aot]|cet);)(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{2,7}|#[xX][0-9A-Fa-f]{2,6});"
)
# A bare <et> may be an editor's addition, so it takes a slash or an attribute to tell.
_NAME = "[A-Za-z][A-Za-z0-9:_.-]{0,30}+"
_TAG = re.compile(
    rf"<(?:/{_NAME}>|{_NAME} ?/>|{_NAME} {_NAME}=[^<>]{{1,200}}+>|(?i:br|p)>(?![^\WA-Z]))"
)


class Leftover(NamedTuple):
    row: int
    markup: str


def find_leftovers(
    texts: Sequence[str], characters: Collection[str], ruled: Collection[str] = ()
) -> list[Leftover]:
    """The first in each text that has any. `ruled` ones are mended by a spelling rule.

    `characters` are those of the texts, which spares most corpora the search.
    """
    patterns = [(sign, p) for sign, p in (("&", _ENTITY), ("<", _TAG)) if sign in characters]
    mended = {written.casefold() for written in ruled}
    first_of: dict[int, str] = {}
    for sign, pattern in patterns:
        for row, text in enumerate(texts):
            if sign in text and row not in first_of:
                found = (m[0] for m in pattern.finditer(text) if m[0].casefold() not in mended)
                if markup := next(found, ""):
                    first_of[row] = markup
    return [Leftover(*item) for item in sorted(first_of.items())]
