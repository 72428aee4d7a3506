"""Many editions of Middle English are German, and their files mark a remark as any paragraph."""

import re

# Common in German, and next to unknown in Middle English, Latin and French. So der, die, ich,
# mit, sich, von and nicht are missing: they are dear, die, I, with, such, foes and night.
_GERMAN = frozenset(
    "aber auch auf aus bei beim dann das dass daß dem denn derselbe diese diesem diesen dieser "
    "dieses doch durch eine einem einen einer eines fehlen fehlt findet folgen folgende "
    "folgenden folgt für gedicht gedruckt handschrift hs hss ihm ihr ist nach noch nur oder "
    "schon sehr seite sie sind stehen steht und unter vgl vom werden wie wird wohl wurde "
    "zeile zeilen zu zum zur über".split()
)
_WORD = re.compile(r"[^\W\d_]+")


def is_german(paragraph: str) -> bool:
    words = _WORD.findall(paragraph.lower())
    found = [word for word in words if word in _GERMAN]
    return len(set(found)) >= 2 and 10 * len(found) >= len(words)
