"""A plain counter, a character at a time, that shares no code with the add-on."""

import unicodedata
from collections import Counter


def words_of(text, ignore_case=True):
    text = "".join(c for c in text if c not in "\u00ad\u200c\u200d\u2060\ufeff")
    if ignore_case:
        text = unicodedata.normalize("NFD", text).casefold().replace("i\u0307", "i")
    words = [[]]
    for character in unicodedata.normalize("NFC", text):
        category = unicodedata.category(character)[0]
        if category == "L":
            words[-1].append(character)
        elif category == "M" and words[-1]:
            words[-1][-1] += character
        elif words[-1]:
            words.append([])
    return [word for word in words if word]


def ngrams_of(text, n=2, boundaries="within", ignore_case=True):
    words = words_of(text, ignore_case)
    if boundaries == "across":
        words = [[letter for word in words for letter in word]]
    elif boundaries == "marked" and n > 1:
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
