"""What transcribers set in square brackets amid a work: [Illustration: …], [Footnote 1: …]."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .markup import Extracted
from .parts import Part, Selection

# Without a colon, only the bare word is a marker, and not one that an editor might supply.
_OPENING = re.compile(
    r"\[_?(?:(?P<captions>illustration|(?-i:D)ecoration|(?-i:F)rontispiece|(?:picture|image)(?=:))"
    r"|(?:foot|side|end|marginal )[- ]?note|transcriber['’]?s?['’]? (?:foot)?note)s?"
    r"(?: (?P<label>\d{1,4}[a-z]?|[a-z]|[ivxl]{2,6}|[*†‡]{1,3}))?_? ?(?:[:.]|(?=[\]\r\n]))",
    re.IGNORECASE,
)
_BRACKET = re.compile(r"[\[\]]")
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_LETTER_ANCHOR = re.compile(r"\[(\d*[A-Za-z]{1,6})\](?!\w)")
# A bracket that closes further on than this belongs to something else.
_LONGEST = 20_000
_LONGEST_UNCLOSED = 500


class _Insert(NamedTuple):
    opening: re.Match[str]
    end: int


def split_inserts(extracted: Extracted, selection: Selection) -> Extracted:
    text = extracted.text
    if "[" not in text or not _OPENING.search(text):
        return extracted
    inserts = list(_inserts(text))
    labels = {insert.opening["label"] for insert in inserts if not insert.opening["captions"]}
    pieces, start = [], 0
    found: dict[Part, list[str]] = {part: [own] for part, own in extracted.parts.items()}

    def without_anchors(work: str) -> str:
        return _LETTER_ANCHOR.sub(lambda anchor: "" if anchor[1] in labels else anchor[0], work)

    for opening, end in inserts:
        part: Part = "captions" if opening["captions"] else "notes"
        found.setdefault(part, []).append(text[opening.start() : end])
        said = text[opening.end() : end].removesuffix("]") if selection.reads(part) else ""
        pieces += [without_anchors(text[start : opening.start()]), said]
        start = end
    pieces.append(without_anchors(text[start:]))
    return extracted._replace(
        text=" ".join(pieces), parts={part: "\n".join(texts) for part, texts in found.items()}
    )


def _inserts(text: str) -> Iterator[_Insert]:
    closings, end = _closings(text), 0
    while opening := _OPENING.search(text, end):
        end = closings.get(opening.start(), 0)
        if not 0 < end - opening.start() <= _LONGEST:
            end = _end_of_unclosed(text, opening.end())
        yield _Insert(opening, end)


def _closings(text: str) -> dict[int, int]:
    """For each opening bracket, the place after the one that closes it."""
    closings, still_open = {}, []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "[":
            still_open.append(bracket.start())
        elif still_open:
            closings[still_open.pop()] = bracket.end()
    return closings


def _end_of_unclosed(text: str, start: int) -> int:
    """A short paragraph or line goes with it. In doubt, the text is the work."""
    limit = start + _LONGEST_UNCLOSED
    end = _PARAGRAPH_END.search(text, start, limit)
    return end.start() if end else max(start, text.find("\n", start, limit))
