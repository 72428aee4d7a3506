"""What a letter is. Counting asks once per distinct character, not per character."""

import re
import unicodedata

INVISIBLE = "\u00ad\u200c\u200d\u2060\ufeff"

# Letters that NFC composes with the letter before: Hangul vowel and final jamo, and
# one Kirat Rai vowel sign.
COMPOSING_LETTERS = "\u1161-\u1175\u11a8-\u11c2\U00016d67"

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_ATTACHING = re.compile(f"[{INVISIBLE}{COMPOSING_LETTERS}]")

# Accents, and the optional pointing of Hebrew, Arabic and Syriac. Indic and Thai vowel
# signs, Japanese voicing marks and the breve of й are spelling, and are not listed.
_DIACRITIC = re.compile(
    "(?!(?<=[иИ])\u0306)"
    "[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20f0\ufe20-\ufe2f"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u064b-\u0652\u0670\u06d6-\u06dc\u06df-\u06e4\u0730-\u074a]"
)


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def attaches(character: str) -> bool:
    """Whether the character can only be read together with the one before it."""
    return is_mark(character) or _ATTACHING.match(character) is not None


def fold(text: str, *, ignore_case: bool, ignore_diacritics: bool) -> str:
    # Decomposed first, so that folding an iota subscript leaves other marks in place.
    text = unicodedata.normalize("NFD", _INVISIBLE.sub("", text))
    if ignore_diacritics:
        text = _DIACRITIC.sub("", text)
    if ignore_case:
        text = text.casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", text)


def split_units(folded: str) -> list[str]:
    """Letters with their marks, and other characters one by one, without theirs."""
    units: list[str] = []
    for character in folded:
        if not is_mark(character):
            units.append(character)
        elif units and is_letter(units[-1]):
            units[-1] += character
    return units


def is_letter(unit: str) -> bool:
    return unit[0].isalpha()
