"""What transcribers set in square brackets amid a work: [Illustration: …], [Footnote 1: …]."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .markup import Extracted
from .parts import Part, Selection

_LABEL = r"(?P<label>\d{1,4}[a-z]?|[a-z]|[ivxl]{2,6}|[*†‡]{1,3})"
# Without a colon, only the bare word is a marker, and not one that an editor might supply.
_OPENING = re.compile(
    r"\[_?(?:(?P<captions>illustration|(?-i:D)ecoration|(?-i:F)rontispiece|(?:picture|image)(?=:))"
    r"|(?P<note>(?:foot|side|end|marginal )[- ]?note|transcriber['’]?s?['’]? (?:foot)?note)"
    rf"|blank page|(?:pg\.?|page)(?= [\divxl]+\]))s?(?: {_LABEL})?_? ?(?:[:.]|(?=[\]\n]))",
    re.IGNORECASE,
)
_HEADING = re.compile(r"FOOTNOTES?:?(?=[ \t]*\n\s*\[)")
# A note goes on for several lines only where they are wrapped, and an empty one ends it.
_LISTED_NOTE = re.compile(
    rf"\s*\[{_LABEL}\] (?P<said>.*(?:(?:\n[ \t]*[^\s\[].{{0,79}}$){{1,60}}(?=\n[ \t]*\n))?)",
    re.IGNORECASE | re.MULTILINE,
)
_BRACKET = re.compile(r"[\[\]]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
_LETTER_ANCHOR = re.compile(r"\[(\d*[A-Za-z]{1,6})\](?!\w)")
# A bracket that closes further on than this belongs to something else.
_LONGEST = 20_000
_LONGEST_UNCLOSED = 500


class _Insert(NamedTuple):
    part: Part
    start: int
    end: int
    said: str  # without the transcriber's own words
    label: str | None = None


def split_inserts(extracted: Extracted, selection: Selection) -> Extracted:
    if "[" not in extracted.text:
        return extracted
    for find in (_lists_of_notes, _in_brackets):
        if inserts := list(find(extracted.text)):
            extracted = _without(inserts, extracted, selection)
    return extracted


def _without(inserts: list[_Insert], extracted: Extracted, selection: Selection) -> Extracted:
    text, labels = extracted.text, {insert.label for insert in inserts}
    found: dict[Part, list[str]] = {part: [own] for part, own in extracted.parts.items()}

    def without_anchors(work: str) -> str:
        return _LETTER_ANCHOR.sub(lambda anchor: "" if anchor[1] in labels else anchor[0], work)

    pieces, done = [], 0
    for part, start, end, said, _ in inserts:
        found.setdefault(part, []).append(text[start:end])
        pieces += [without_anchors(text[done:start]), said if selection.reads(part) else ""]
        done = end
    pieces.append(without_anchors(text[done:]))
    return extracted._replace(
        text=" ".join(pieces), parts={part: "\n".join(texts) for part, texts in found.items()}
    )


def _lists_of_notes(text: str) -> Iterator[_Insert]:
    """The heading FOOTNOTES, and the paragraphs under it that begin like “[1] ”."""
    for heading in _HEADING.finditer(text):
        end = heading.end()
        yield _Insert("notes", heading.start(), end, "")
        while note := _LISTED_NOTE.match(text, end):
            yield _Insert("notes", end, note.end(), f"\n{note['said']}", note["label"])
            end = note.end()


def _in_brackets(text: str) -> Iterator[_Insert]:
    closings, end = None, 0
    while opening := _OPENING.search(text, end):
        closings = _closings(text) if closings is None else closings
        start, end = opening.start(), closings.get(opening.start(), 0)
        if not 0 < end - start <= _LONGEST:
            end = _end_of_unclosed(text, opening.end())
        said = text[opening.end() : end].removesuffix("]")
        if opening["captions"]:
            yield _Insert("captions", start, end, said)
        else:
            yield _Insert("notes", start, end, said, opening["label"] if opening["note"] else None)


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
