"""Which files are texts, and the text of one."""

import re

from .. import limits
from ..errors import InputError
from ..progress import Progress, stage
from .decoding import Decoded, decode
from .docx_text import docx_text
from .entities import resolve_entities
from .gutenberg import split_gutenberg
from .html_text import html_text
from .inserts import split_inserts
from .markdown_text import markdown_text
from .markup import Extracted
from .parts import Selection
from .sheets import SHEET_SUFFIXES
from .xml_text import xml_text

_PARSERS = {
    **dict.fromkeys((".xml", ".tei"), xml_text),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html_text),
    **dict.fromkeys((".md", ".markdown"), markdown_text),
}
SIZE_LIMITS = {
    ".txt": limits.MAX_TEXT_FILE_BYTES,
    **dict.fromkeys([*_PARSERS, ".docx"], limits.MAX_MARKUP_FILE_BYTES),
    **dict.fromkeys((".md", ".markdown"), limits.MAX_MARKDOWN_FILE_BYTES),
    **dict.fromkeys(SHEET_SUFFIXES, limits.MAX_METADATA_FILE_BYTES),
}
READABLE = ".txt, .xml, .html, .docx or .md"
_ABOUT_THE_FOLDER = frozenset(
    "readme read_me read-me license licence copying changelog contributing code_of_conduct "
    "citation metadata __cts__".split()
)
_OTHER_FORMATS = {
    b"{\\rtf": "a Rich Text (RTF) file",
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word, OpenDocument or zip file",
    b"\xd0\xcf\x11\xe0": "an old Word file, or one with a password",
}
_SIGNATURES = tuple(_OTHER_FORMATS)
_MARKUP = re.compile(
    r"\s*<(?:(?P<html>(?:\?xml[^>]*>\s*<)?(?:!doctype )?html\b)|\?xml |(?:!doctype )?tei\b)", re.I
)
_WORD = Decoded("", "")


def is_about_the_folder(stem: str, suffix: str) -> bool:
    return stem in _ABOUT_THE_FOLDER and suffix not in SHEET_SUFFIXES


def why_not_read(suffix: str) -> str:
    if suffix in SIZE_LIMITS:
        return f"It is over the limit of {SIZE_LIMITS[suffix] / 1e6:,.0f} MB. Split it."
    if suffix == ".pdf":
        return "Save it as .txt, or use Import Documents from the Text add-on."
    if suffix in (".doc", ".odt", ".rtf", ".pages"):
        return "Save it as .docx or .txt."
    if suffix in (".ods", ".numbers"):
        return "Save it as .xlsx or .csv to use it as metadata."
    return f"Only {READABLE} files are read as texts."


def read_text(
    raw: bytes, suffix: str, encoding: str | None, selection: Selection, progress: Progress
) -> tuple[Decoded, Extracted]:
    if suffix == ".docx" and raw.startswith(b"PK"):
        return _WORD, _unwrapped(docx_text(raw, selection, progress), selection)
    opening = raw[:32].lstrip(b"\xef\xbb\xbf \t\r\n")
    if opening.startswith(_SIGNATURES) or suffix == ".docx":
        names = (name for start, name in _OTHER_FORMATS.items() if opening.startswith(start))
        raise InputError(
            f"Despite its name, it is {next(names, 'not a Word file')}. Open it in the program "
            "that made it, and save it as plain text or .docx."
        )
    parser = _PARSERS.get(suffix)
    if parser is None:
        decoded = decode(raw, encoding, False, progress)
        text = decoded.text
        if disguised := _MARKUP.match(text, 0, 300):
            parser = html_text if disguised["html"] else xml_text
        else:
            if "&" in text:
                text = resolve_entities(text)
            return decoded, _unwrapped(Extracted(text), selection)
    else:
        decoded = decode(raw, encoding, parser is html_text, stage(progress, 0, 0.1))
        if parser is xml_text and (start := _MARKUP.match(decoded.text, 0, 300)) and start["html"]:
            parser = html_text
    return decoded, _unwrapped(parser(decoded.text, selection, stage(progress, 0.1, 1)), selection)


def _unwrapped(extracted: Extracted, selection: Selection) -> Extracted:
    return split_inserts(_without_gutenberg(extracted, selection), selection)


def _without_gutenberg(extracted: Extracted, selection: Selection) -> Extracted:
    is_marked = "gutenberg" in extracted.parts
    work, wrapping = split_gutenberg(extracted.text, is_marked)
    if not wrapping or (is_marked and selection.reads("gutenberg")):
        return extracted
    wrapping += extracted.parts.get("gutenberg", "")
    return extracted._replace(
        text=extracted.text if selection.reads("gutenberg") else work,
        parts={**extracted.parts, "gutenberg": wrapping},
    )
