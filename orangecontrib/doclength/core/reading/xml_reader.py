"""Turns the events of an XML parser into text, with the conventions of TEI."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..text.letters import is_private_use
from . import tei
from .editors_german import is_german
from .markup import GAP, TextBuilder
from .parts import Level, Part, Selection
from .tei_parts import part_of

# How upper-case EEBO-TCP marks a word divided at the end of a line.
_TCP_HYPHEN = re.compile("[\u2223\u00a6]")
_DIVIDED_BY = {"w": " ", "g": " ", "s": " ", "gap": GAP, "supplied": GAP}
_LAYOUT = re.compile(r"[ \t]*+\n\s*+")


class _Reading(NamedTuple):
    name: str
    builder: TextBuilder


@dataclass(slots=True)
class _Open:
    """An element that has begun and not ended."""

    name: str
    builder: TextBuilder | None  # None inside what is never text
    part: Part | None = None
    in_word: bool = False
    in_expansion: bool = False
    in_punctuation: bool = False
    kind: str = ""
    divides: bool = False
    is_reading: bool = False
    # Children that may be the same words over again, until one of them is chosen.
    readings: list[_Reading] = field(default_factory=list)
    # The other form of this element itself: <abbr expan="with">, or <expan> in <abbr>.
    twin: _Reading | None = None
    # The text so far of the paragraph around it, if that may prove to be an editor's.
    paragraph: list[str] | None = None

    @property
    def only_chooses(self) -> bool:
        return self.name in ("choice", "app", "rdggrp")


class XmlReader:
    """`edition` is the subtype of the main edition, if the file marks any as an edition.

    `work` is a part that is the work itself in this file, such as a lone translation.
    """

    def __init__(self, selection: Selection, edition: str | None, work: Part | None) -> None:
        self.builder = TextBuilder(selection)
        self.transcript = TextBuilder(selection)  # sourceDoc, which may repeat the text
        self.root = ""
        self.has_levels = False
        self.menota_levels: Counter[Level] = Counter()
        self.included: list[str] = []
        self._selection, self._edition, self._work = selection, edition, work
        self._open = [_Open("", self.builder)]
        self._word_has_begun = False
        self._deleted_until: str | None = None  # the id at which a <delSpan> ends

    def start(self, name: str, written: dict[str, str]) -> None:
        parent = self._open[-1]
        if not self.root and (name in tei.ROOTS or "tei-c.org" in written.get("xmlns", "")):
            self.root = name
        if name == "delspan" and "spanto" in written:
            self._deleted_until = written["spanto"].lstrip("#")
        elif self._deleted_until and self._deleted_until == written.get("xml:id"):
            self._deleted_until = None
        if parent.builder is None:
            self._open.append(_Open(name, None))
            return
        if name == "include" and "href" in written:
            self.included.append(written["href"])
        if parent.readings and not self._is_rival(name, parent):
            self._choose(parent)
        attributes = {key: value.lower() for key, value in written.items()}
        if self.root:
            name = tei.as_written(name, attributes, parent.kind)
        part = part_of(name, attributes, self._open, self.root, self._edition)
        element = _Open(
            name,
            self.transcript if name == "sourcedoc" else parent.builder,
            self._selection.inner(parent.part, None if part == self._work else part),
            parent.in_word or (name == "w" and bool(self.root)),
            parent.in_expansion or name == "expan",
            parent.in_punctuation or name in ("pc", "punct"),
            tei.kind_of(name, attributes),
        )
        self._open.append(element)
        element.paragraph = parent.paragraph
        if (self.root, name, element.part, parent.paragraph) == (tei.REPRINT_ROOT, "p", None, None):
            element.builder, element.paragraph = TextBuilder(self._selection), []
        if self._is_never_text(element, parent) or (name == "formula" and "notation" in written):
            element.builder = None
        elif self._is_reading(element, parent):
            self._start_reading(element, written)
            return
        if element.part != parent.part and element.part != "supplied":
            element.in_word = False
        if element.in_word and not parent.in_word:
            self._word_has_begun = False
        in_word = parent.in_word and self._word_has_begun and not parent.readings
        if name in tei.NAME_PARTS and parent.name in ("persname", "name") and not in_word:
            parent.builder.add(" ", parent.part)
        is_hyphenated = name in tei.LINE_BREAKS and parent.builder.ends_in_soft_hyphen()
        if not (is_hyphenated or tei.continues_word(name, attributes, in_word)):
            element.divides = self._divides(element, parent, attributes)
            if element.divides:
                parent.builder.add(_DIVIDED_BY.get(name, "\n"), parent.part)
        elif self._selection.reads(parent.part):
            parent.builder.join_word()
            element.divides = name == "w"
            if name in ("pc", "g"):  # it holds the hyphen
                element.builder = None

    def end(self) -> None:
        closed = self._open.pop()
        parent = self._open[-1]
        if closed.name == "rdggrp":
            parent.readings += closed.readings
        elif closed.readings:
            self._choose(closed)
        if closed.is_reading and closed.builder:
            reading = _Reading(closed.name, closed.builder)
            if (parent.name, closed.name) == ("abbr", "expan") and parent.is_reading:
                parent.twin = reading
            else:
                parent.readings += [reading, closed.twin] if closed.twin else [reading]
        if closed.paragraph is not None and parent.paragraph is None:
            assert closed.builder and parent.builder
            is_editors = is_german("".join(closed.paragraph))
            parent.builder.extend(closed.builder, "commentary" if is_editors else None)
        if closed.kind == "weak" and closed.builder and self._selection.reads(closed.part):
            closed.builder.join_word()
        if closed.divides and parent.builder:
            if closed.name == "w" and self._selection.reads(parent.part):
                parent.builder.end_word()
            parent.builder.add(_DIVIDED_BY.get(closed.name, "\n"), parent.part)

    def data(self, text: str) -> None:
        current = self._open[-1]
        if current.builder is None or current.only_chooses:
            return
        if current.readings:
            if text.isspace() and current.readings[0].name in tei.MENOTA_LEVELS:
                return
            self._choose(current)
        if current.name == "subst" and text.isspace():
            return
        if current.in_word:
            text = _LAYOUT.sub("", text) if "\n" in text else text
            self._word_has_begun |= bool(text.strip())
        if current.in_punctuation:  # such signs of medievalists' fonts would count as letters
            text = "".join("·" if is_private_use(sign) else sign for sign in text)
        if current.name == "g" and self._names_a_symbol(text, current):
            current.builder.add("" if current.in_word else " ", current.part)
            current.builder.add(f" {text} ", self._selection.inner(current.part, "symbols"))
            return
        if current.paragraph is not None and current.part is None:
            current.paragraph.append(text)
        first, *rest = _TCP_HYPHEN.split(text) if self.root else [text]
        part = self._selection.inner(current.part, "deleted" if self._deleted_until else None)
        current.builder.add(first, part)
        for piece in rest:
            if self._selection.reads(part):
                current.builder.join_word()
            current.builder.add(piece, part)

    def unknown_entity(self, name: str) -> None:
        self.data("\ufffd")
        current = self._open[-1]
        if current.builder and self._selection.reads(current.part):
            current.builder.unknown_entities.add(f"&{name};")

    def _names_a_symbol(self, text: str, sign: _Open) -> bool:
        in_inscription = self._edition is not None and not sign.in_word
        return bool(self.root) and tei.names_a_symbol(text, sign.kind, in_inscription)

    def _is_never_text(self, element: _Open, parent: _Open) -> bool:
        name, level = element.name, self._selection.level
        if name in ("ex", "am"):
            self.has_levels |= self._selection.reads(element.part)
            if level == "facsimile":
                return name == "ex"
            return name == "am" and parent.in_expansion
        if name in tei.SURPLUS:
            return level == "normalized"
        return bool(self.root) and name in tei.NEVER_TEXT

    def _is_reading(self, element: _Open, parent: _Open) -> bool:
        if parent.only_chooses:
            return element.name != "rdggrp" and element.part == parent.part
        return bool(self.root) and element.name in tei.FAMILIES

    def _start_reading(self, element: _Open, attributes: dict[str, str]) -> None:
        element.builder, element.is_reading = TextBuilder(self._selection), True
        for name in tei.FAMILIES.get(element.name, "").split():
            if name != "facs" and name in attributes:  # facs points to a picture
                element.twin = _Reading(name, TextBuilder(self._selection))
                element.twin.builder.add(attributes[name], element.part)

    def _is_rival(self, name: str, parent: _Open) -> bool:
        names = [reading.name for reading in parent.readings[:4]]
        # A note or a line break may stand between Menota's levels.
        is_kin = names[0] in tei.MENOTA_LEVELS or name in tei.FAMILIES.get(names[0], "").split()
        return parent.only_chooses or (is_kin and name not in names)

    def _divides(self, element: _Open, parent: _Open, attributes: dict[str, str]) -> bool:
        if not self.root:
            return element.name not in tei.INLINE
        if element.name == "milestone":  # a new leaf may begin in the middle of a word
            return not attributes.get("unit", "").startswith(("fol", "page", "col"))
        if element.name in tei.DIVIDERS:
            return True
        if element.name == "g" and tei.is_word_divider(element.kind):
            return not element.in_word
        # A note that is read stands apart; restored letters that are not read leave a gap.
        is_read = self._selection.reads(element.part)
        return element.part != parent.part and is_read != (element.part == "supplied")

    def _choose(self, element: _Open) -> None:
        readings, element.readings = element.readings, []
        builder, level = element.builder, self._selection.level
        assert builder is not None
        is_apparatus = element.name == "app"
        if len(readings) > 1 and not is_apparatus:
            self.has_levels |= self._selection.reads(element.part)
        if readings[0].name in tei.MENOTA_LEVELS:  # unfinished levels are left empty
            readings = [r for r in readings if r.builder.raw().strip()] or readings
        preferred = ["lem"] if is_apparatus else tei.PREFERRED[level]
        chosen = next((r for name in preferred for r in readings if r.name == name), readings[0])
        builder.extend(chosen.builder)
        if chosen.name in tei.MENOTA_LEVELS:
            self.menota_levels[tei.MENOTA_LEVELS[chosen.name]] += 1
        if is_apparatus:
            variants = " ".join(r.builder.raw() for r in readings if r is not chosen)
            builder.add(f" {variants} ", self._selection.inner(element.part, "apparatus"))
