"""A plain counter, a character at a time, that shares no code with the add-on."""

import unicodedata
from collections import Counter

JOINERS = {"SOFT HYPHEN", "ZERO WIDTH JOINER", "ZERO WIDTH NON-JOINER", "WORD JOINER"}
DIRECTION_MARKS = {"LEFT-TO-RIGHT MARK", "RIGHT-TO-LEFT MARK", "ARABIC LETTER MARK"}
DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
INVISIBLE = JOINERS | DIRECTION_MARKS | {"ZERO WIDTH NO-BREAK SPACE", "ARABIC TATWEEL"}
VARIANTS = ("<wide", "<narrow", "<super", "<sub", "<initial", "<medial", "<final", "<isolated")


def is_invisible(character):
    name = unicodedata.name(character, "")
    controls_direction = unicodedata.bidirectional(character) in DIRECTION_CONTROLS
    return name in INVISIBLE or "VARIATION SELECTOR" in name or controls_direction


def is_letter(unit):
    category = unicodedata.category(unit[0])
    return (category[0] == "L" or category == "Co") and unit[0] not in "\u02bc\u02bb"


def plain(character):
    decomposition = unicodedata.decomposition(character)
    if is_letter(character) and decomposition.startswith(VARIANTS):
        return "".join(chr(int(code, 16)) for code in decomposition.split()[1:]).strip(" ")
    return character


def words_of(text, ignore_case=True):
    text = "".join(c for c in "".join(map(plain, text)) if not is_invisible(c))
    if ignore_case:
        text = unicodedata.normalize("NFD", text).casefold().replace("i\u0307", "i")
    units = [" "]
    for character in unicodedata.normalize("NFC", text) + " ":
        if unicodedata.category(character)[0] != "M":
            units.append(character)
        elif is_letter(units[-1]):
            units[-1] += character
    words = [[]]
    for before, unit, after in zip(units, units[1:], units[2:], strict=False):
        if is_letter(unit):
            words[-1].append(unit)
        elif not (unit in "[]()<>" and is_letter(before) and is_letter(after)):
            words.append([])
    return [word for word in words if word]


def ngrams_of(text, n=2, boundaries="within", ignore_case=True):
    if boundaries == "across":
        joined_texts = (words_of(part, ignore_case) for part in text.split("\u241c"))
        words = [[letter for word in part for letter in word] for part in joined_texts]
    else:
        words = words_of(text, ignore_case)
    if boundaries == "marked" and n > 1:
        words = [["_", *word, "_"] for word in words]
    return ["".join(w[i : i + n]) for w in words for i in range(len(w) - n + 1)]


def reference_counts(texts, *args, **kwargs):
    return [dict(Counter(ngrams_of(text, *args, **kwargs))) for text in texts]


def rows_of(counts):
    """The add-on's result in the same form."""
    return [
        {counts.ngrams[j]: int(v) for j, v in zip(row.indices, row.data, strict=True)}
        for row in counts.matrix
    ]


def reference_words(texts, ignore_case=True):
    return [dict(Counter(map("".join, words_of(text, ignore_case)))) for text in texts]
