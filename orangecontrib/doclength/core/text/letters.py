"""What a letter is. Counting asks once per distinct character, not per character."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Soft hyphen, joiners, byte-order mark; direction marks; variation selectors; tatweel.
INVISIBLE = (
    "\u00ad\u200c\u200d\u2060\ufeff"
    "\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069"
    "\ufe00-\ufe0f\U000e0100-\U000e01ef\u180b-\u180d\u180f"
    "\u0640"
)
APOSTROPHES = "'\u2019\u02bc\u02bb"
# Editors' brackets: one with a letter on each side does not end the word.
BRACKETS = "[]()<>"
# Stands between joined texts. No n-gram spans it, not even one that runs across words.
TEXT_BREAK = "\u241c"

# Letters that NFC composes with the letter before: Hangul vowel and final jamo, and
# one Kirat Rai vowel sign.
_COMPOSING = re.compile("[\u1161-\u1175\u11a8-\u11c2\U00016d67]")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")

# Unicode's names for full-width, half-width, raised, lowered and Arabic presentation forms.
_VARIANTS = frozenset(
    ["<wide>", "<narrow>", "<super>", "<sub>", "<initial>", "<medial>", "<final>", "<isolated>"]
)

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


def is_invisible(character: str) -> bool:
    return _INVISIBLE.match(character) is not None


def is_private_use(character: str) -> bool:
    return unicodedata.category(character) == "Co"


def attaches(character: str) -> bool:
    """Whether the character can only be read together with the one before it."""
    first = plain_form(character)[0]
    return is_mark(first) or is_invisible(first) or _COMPOSING.match(first) is not None


def never_folds(character: str) -> bool:
    """A quick test that clears the thousands of letters of Chinese and Korean."""
    return (
        unicodedata.category(character) == "Lo"
        and not unicodedata.decomposition(character)
        and not _COMPOSING.match(character)
    )


@lru_cache(maxsize=4096)
def plain_form(character: str) -> str:
    """What a letter variant such as ᵗ or Ｎ stands for. Signs such as ™ stay as they are."""
    kind, _, codes = unicodedata.decomposition(character).partition(" ")
    if kind not in _VARIANTS or not character.isalpha():
        return character
    # The presentation form of an Arabic vowel mark is that mark on a space.
    return "".join(chr(int(code, 16)) for code in codes.split()).lstrip()


def fold(
    text: str,
    *,
    ignore_case: bool,
    ignore_diacritics: bool,
    keep: str = "",
    marks: Iterable[tuple[str, str]] = (),
) -> str:
    """The text as it is counted.

    The letter variants in `keep` are not made plain. `marks` are replaced, on any letter.
    """
    text = "".join(c if c in keep else plain_form(c) for c in text)
    # Decomposed first, so that folding an iota subscript leaves other marks in place.
    text = _decomposed(_INVISIBLE.sub("", text))
    for mark, replacement in marks:
        text = text.replace(_decomposed(mark), _decomposed(replacement))
    if ignore_diacritics:
        text = _DIACRITIC.sub("", text)
    if ignore_case:
        text = text.casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", _APOSTROPHE.sub("'", text))


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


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
    first = unit[0]
    if first.isalpha():
        return first not in APOSTROPHES and not is_invisible(first)
    return is_private_use(first)
