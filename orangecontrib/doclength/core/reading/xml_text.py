"""The text of an XML file, with the conventions of TEI (P5, and older upper case)."""

import re
from dataclasses import dataclass
from xml.parsers import expat

from ..errors import InputError, LimitError
from ..limits import MAX_XML_DEPTH
from ..phrases import listed
from ..progress import Progress, no_progress
from .markup import Extracted, TextBuilder, named_character


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_TEI_ROOTS = _names("tei tei.2 teicorpus teicorpus.2 ets dlpstextclass")
_HEADERS = _names("teiheader")
_NOT_THE_TEXT = _HEADERS | _names(
    "header idg temphead facsimile standoff fsddecl note note1 note2 headnote tailnote "
    "fw gap figdesc desc del binaryobject metamark index witdetail wit interp interpgrp certainty"
)
_DIVIDERS = _names(
    "text front body back group div div0 div1 div2 div3 div4 div5 div6 div7 p ab l lg "
    "lb pb cb gb head sp speaker stage item label list cell row table opener closer "
    "salute signed dateline byline trailer argument epigraph titlepart docauthor "
    "docimprint castitem figure postscript u s w line zone space gap caesura milestone "
    "role roledesc actor bibl quote addrline docedition docdate doctitle headword"
)
# Outside TEI an element divides words unless it is one of these.
_INLINE = _names("a b i u em strong span sup sub hi ex expan abbr seg c g supplied add")
# Elements whose children are alternatives, with the children to prefer.
_READINGS = {
    "choice": ("orig", "expan", "ex", "corr"),
    "subst": ("add",),
    "app": ("lem", "rdg"),
}
# How upper-case EEBO-TCP marks a word divided at the end of a line.
_TCP_HYPHEN = re.compile("[\u2223\u00a6]")
_CHUNK = 1 << 20


@dataclass
class _Open:
    name: str
    builder: TextBuilder | None  # None inside what is left out
    divides: bool = False
    readings: dict[str, TextBuilder] | None = None


class _Reader:
    def __init__(self) -> None:
        self.builder = TextBuilder()
        self.diplomatic = TextBuilder()  # sourceDoc, which may repeat the text
        self.unknown_entities: set[str] = set()
        self._open = [_Open("", self.builder)]
        self._is_tei = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_XML_DEPTH:
            raise LimitError(f"Its elements nest deeper than {MAX_XML_DEPTH} levels.")
        name = tag.rpartition(":")[2].lower()
        self._is_tei = self._is_tei or name in _TEI_ROOTS
        parent = self._open[-1]
        builder = parent.builder
        if builder is None:
            self._open.append(_Open(name, None))
            return
        if name == "sourcedoc":
            self._open.append(_Open(name, self.diplomatic))
            return
        if parent.readings is not None and name == "rdggrp":
            self._open.append(_Open(name, builder, readings=parent.readings))
            return
        if parent.readings is not None:
            if name not in parent.readings and name not in _NOT_THE_TEXT:
                parent.readings[name] = builder = TextBuilder()
            else:
                builder = None
            self._open.append(_Open(name, builder))
            return

        values = {key.lower(): value.lower() for key, value in attributes.items()}
        joins = values.get("break") == "no" or values.get("ref", "").startswith("char:eol")
        divides = not joins and self._divides(name)
        if joins:
            builder.join_word()
        elif divides:
            builder.add("\n")
        dropped = name in (_NOT_THE_TEXT if self._is_tei else _HEADERS)
        dropped = dropped or (name, parent.name) == ("am", "expan")
        readings: dict[str, TextBuilder] | None = {} if name in _READINGS else None
        self._open.append(_Open(name, None if dropped else builder, divides, readings))

    def end(self, _tag: str) -> None:
        closed = self._open.pop()
        if closed.builder is None:
            return
        if closed.readings and closed.name in _READINGS:
            preferred = [r for r in _READINGS[closed.name] if r in closed.readings]
            closed.builder.add(closed.readings[[*preferred, *closed.readings][0]].raw())
        if closed.divides:
            closed.builder.add("\n")

    def data(self, text: str) -> None:
        current = self._open[-1]
        if current.builder is not None and current.readings is None:
            first, *rest = _TCP_HYPHEN.split(text) if self._is_tei else [text]
            current.builder.add(first)
            for piece in rest:
                current.builder.join_word()
                current.builder.add(piece)

    def entity(self, name: str, _is_parameter: bool) -> None:
        character = named_character(name)
        if character is None and self._open[-1].builder is not None:
            self.unknown_entities.add(f"&{name};")
        self.data(character or "\ufffd")

    def _divides(self, name: str) -> bool:
        if self._is_tei:
            return name in _DIVIDERS
        return name not in _INLINE and name not in _READINGS


def _refuse_external(_context: str, _base: str | None, system: str | None, *_: object) -> int:
    raise InputError(f"It includes “{system}”, and other files are never fetched.")


def xml_text(source: str, progress: Progress = no_progress) -> Extracted:
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    # Pretending that there is a DTD turns undeclared entities from errors into events.
    parser.UseForeignDTD(True)
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.data
    parser.SkippedEntityHandler = reader.entity
    parser.ExternalEntityRefHandler = _refuse_external
    body = source.lstrip()
    try:
        for start in range(0, len(body), _CHUNK):
            progress(start / len(body))
            parser.Parse(body[start : start + _CHUNK], False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        line = error.lineno + source.count("\n", 0, len(source) - len(body))
        cause = expat.ErrorString(error.code)
        raise InputError(f"Its XML is broken at line {line}: {cause}.") from None
    note = ""
    if reader.unknown_entities:
        note = f"Unknown entities became �: {listed(sorted(reader.unknown_entities))}."
    return Extracted(reader.builder.text() or reader.diplomatic.text(), note)
