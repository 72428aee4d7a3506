"""The text of an XML file."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import InputError, LimitError
from ..limits import MAX_XML_DEPTH
from ..phrases import listed
from ..progress import Progress, no_progress
from . import tei
from .entities import named_character
from .markup import PIECE, Extracted, in_pieces
from .parts import THE_WORK, Part, Selection
from .tei_header import header_fields
from .xml_reader import XmlReader

# Standards for lists of works, and for the machinery that comes with an edition.
_CATALOGUE_NAMESPACES = re.compile(
    r"xmlns/cts|capitains|loc\.gov/(?:mets|mods|marc)|openarchives\.org|rdf-syntax|idpf\.org/2007"
    r"|z3986/2005/ncx|xml:catalog|sitemaps\.org|relaxng\.org|schematron|xsl/transform|xmlschema$"
    r"|expath\.org|exist-db\.org|maven\.apache\.org|2000/svg",
    re.IGNORECASE,
)
_CATALOGUE_ROOTS = frozenset(
    "textinventory textgroup catalog catalogue metadata manifest teiheader project".split()
)
_EDITION = re.compile(r"""<(?:\w+:)?div\d?\s[^<>]*?\btype\s*=\s*["']edition["'][^<>]*""", re.I)
_SUBTYPE = re.compile(r"""\bsubtype\s*=\s*["']([^"']*)""", re.IGNORECASE)
# How the Corpus of Middle English marks a word divided at the end of a line.
_BAR_IN_WORD = re.compile(r"\|(?<=[^\W\d]\|)(?=[^\W\d])")


class CatalogueError(InputError):
    """The file describes texts, and is none itself."""


class _Events:
    """Sends the header to a tree, and the rest to the reader."""

    def __init__(self, reader: XmlReader) -> None:
        self.reader = reader
        self.headers = Element("headers")
        self.members = 0  # of a teiCorpus
        self._tree: TreeBuilder | None = None
        self._depth = self._header_depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = _local(tag)
        if not self._depth:
            _refuse_catalogue(tag, attributes)
        elif name in ("tei", "tei.2"):
            self.members += 1
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise LimitError(f"Its elements nest deeper than {MAX_XML_DEPTH} levels.")
        is_header = name in tei.HEADERS if self.reader.root else name == "teiheader"
        if is_header and not self._tree:
            self._tree, self._header_depth = TreeBuilder(), self._depth
        if self._tree:
            self._tree.start(name, {k.lower(): v.lower() for k, v in attributes.items()})
        else:
            self.reader.start(name, {key.lower(): value for key, value in attributes.items()})

    def end(self, tag: str) -> None:
        if not self._tree:
            self.reader.end()
        else:
            element = self._tree.end(_local(tag))
            if self._depth == self._header_depth:
                self._tree = None
                # Deeper ones describe the members of a collection, not the file.
                if self._depth == 2:
                    self.headers.append(element)
        self._depth -= 1

    def data(self, text: str) -> None:
        (self._tree or self.reader).data(text)

    def entity(self, name: str, is_parameter: bool) -> None:
        if is_parameter:
            return
        character = named_character(name)
        if character or self._tree:
            self.data(character or "\ufffd")
        else:
            self.reader.unknown_entity(name)


@lru_cache(maxsize=1024)
def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def _refuse_catalogue(root: str, attributes: dict[str, str]) -> None:
    prefix = root.rpartition(":")[0]
    namespace = attributes.get(f"xmlns:{prefix}" if prefix else "xmlns", "")
    if _local(root) in _CATALOGUE_ROOTS or _CATALOGUE_NAMESPACES.search(namespace):
        raise CatalogueError("It is a catalogue or a settings file, not a text.")


def _refuse_external(_context: str, _base: str | None, system: str | None, *_: object) -> int:
    raise InputError(f"It includes “{system}”, and other files are never fetched.")


def xml_text(
    source: str, selection: Selection = THE_WORK, progress: Progress = no_progress
) -> Extracted:
    edition = _main_edition(source)
    extracted = _extract(source, XmlReader(selection, edition, None), selection, progress)
    if edition is None and (work := _lone_part(extracted, selection)):
        return _extract(source, XmlReader(selection, None, work), selection, progress)
    return extracted


def _main_edition(source: str) -> str | None:
    """EpiDoc may give an edition twice, say as written and lemmatized."""
    tags = [tag for piece in in_pieces(source) for tag in _EDITION.findall(piece)]
    subtypes = [found[1].lower() if (found := _SUBTYPE.search(tag)) else "" for tag in tags]
    return next((main for main in ("primary", "", *subtypes) if main in subtypes), None)


def _lone_part(extracted: Extracted, selection: Selection) -> Part | None:
    """A translation or commentary that stands beside nothing is the work."""

    def size(text: str) -> int:
        return sum(len("".join(piece.split())) for piece in in_pieces(text))

    candidates: tuple[Part, ...] = ("translation", "commentary")
    part = next((part for part in candidates if extracted.parts.get(part, "").strip()), None)
    if part is None:
        return None
    read = sum(size(text) for kind, text in extracted.parts.items() if selection.reads(kind))
    # A title or a closing line is not what it stands beside.
    return part if size(extracted.text) - read <= size(extracted.parts[part]) / 100 else None


def _extract(source: str, reader: XmlReader, selection: Selection, progress: Progress) -> Extracted:
    events = _Events(reader)
    _parse(source, events, progress)
    builder = reader.builder
    if not (extracted := builder.extracted()).text and reader.transcript.raw():
        builder = reader.transcript
        extracted = builder.extracted()
    text, notes = extracted.text, []
    if reader.root in (tei.REPRINT_ROOT, "ets"):
        text = _BAR_IN_WORD.sub("", text)
    if builder.unknown_entities:
        notes.append(f"Unknown entities became �: {listed(sorted(builder.unknown_entities))}.")
    if reader.included:
        notes.append(
            f"Part of its text lies in another file, which was not read: {listed(reader.included)}."
            " Paste that text in."
        )
    if events.members > 1:
        notes.append(
            f"It holds {events.members:,} TEI documents, which were read as one text. "
            "To compare them, save each in a file of its own."
        )
    for level, _ in reader.menota_levels.most_common(1):
        if level != selection.level:
            notes.append(f"It has no {selection.level} level, so its {level} level was read.")
    header = header_fields(events.headers)
    return Extracted(text, extracted.parts, header, reader.has_levels, tuple(notes))


def _parse(source: str, events: _Events, progress: Progress) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    # Pretending that there is a DTD turns undeclared entities from errors into events.
    parser.UseForeignDTD(True)
    parser.StartElementHandler = events.start
    parser.EndElementHandler = events.end
    parser.CharacterDataHandler = events.data
    parser.SkippedEntityHandler = events.entity
    parser.ExternalEntityRefHandler = _refuse_external
    body = source.lstrip()
    try:
        for start in range(0, len(body), PIECE):
            progress(start / len(body))
            parser.Parse(body[start : start + PIECE], False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        line = error.lineno + source.count("\n", 0, len(source) - len(body))
        cause = expat.ErrorString(error.code)
        raise InputError(f"Its XML is broken at line {line}: {cause}.") from None
