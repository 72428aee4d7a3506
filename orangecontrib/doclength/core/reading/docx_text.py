"""The text of a Word file, with its tracked changes accepted."""

from typing import Any

from ..errors import InputError, LimitError
from ..progress import Progress, no_progress
from .archives import checked_archive
from .markup import Extracted, TextBuilder
from .parts import THE_WORK, Part, Selection

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is stored twice, and so is text that was moved. rt is a pronunciation.
_NEVER_TEXT = frozenset({"Fallback", "moveFrom", "rt", "pPr", "rPr", "sdtPr"})
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_STYLES: dict[str, Part] = {
    "heading": "headings",
    "title": "headings",
    "toc": "front",
    "caption": "captions",
}


def docx_text(
    raw: bytes, selection: Selection = THE_WORK, progress: Progress = no_progress
) -> Extracted:
    try:
        body, notes, styles = _open(raw)
    except (LimitError, MemoryError):
        raise
    except Exception:  # the library, its parser and zipfile share no class of errors
        raise InputError("It cannot be opened as a Word file. Save it again as .docx.") from None
    builder = TextBuilder(selection)
    runs_on = False  # the last paragraph's mark is gone, so the next one continues it

    # The library's own paragraph.text would skip tracked insertions and text boxes.
    def read(element: Any, part: Part | None) -> None:
        nonlocal runs_on
        name = str(element.tag).rpartition("}")[2]
        if name in _NEVER_TEXT or (name == "r" and _is_set(element, "vanish")):
            return
        if name == "p":
            builder.add("" if runs_on else "\n", part)
            runs_on = False
            if (style := element.find(f"{_W}pPr/{_W}pStyle")) is not None:
                part = selection.inner(part, styles.get(style.get(_W + "val")))
        elif name == "del" or (name == "r" and _is_set(element, "strike", "dstrike")):
            part = selection.inner(part, "deleted")
        builder.add(element.text or "" if name in ("t", "delText") else _SIGNS.get(name, ""), part)
        for child in element:
            read(child, part)
        if name == "p" and _has_lost_its_mark(element, selection):
            runs_on = True
        elif name in ("p", "del"):
            builder.add("\n", part)

    size = len(body)
    for index, block in enumerate(body):
        progress(index / size)
        read(block, None)
    for root in notes:
        read(root, "notes")
    return builder.extracted()


def _open(raw: bytes) -> tuple[Any, list[Any], dict[str, Part | None]]:
    """The body, the footnotes and endnotes, and the part that each style stands for."""
    # Imported late, so that Orange starts no slower.
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(checked_archive(raw))
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    styles = {
        style.style_id: _STYLES.get((style.name or "").lower().rstrip(" 0123456789"))
        for style in document.styles
    }
    return document.element.body, notes, styles


def _is_set(holder: Any, *properties: str) -> bool:
    """Whether a run, or a paragraph's mark, has one of the properties."""
    marks = (holder.find(f"{_W}rPr/{_W}{name}") for name in properties)
    return any(m is not None and m.get(_W + "val") not in ("0", "false", "off") for m in marks)


def _has_lost_its_mark(paragraph: Any, selection: Selection) -> bool:
    mark, following = paragraph.find(_W + "pPr"), paragraph.itersiblings(_W + "p", _W + "tbl")
    gone = ["moveFrom"] if selection.reads("deleted") else ["moveFrom", "del"]
    if mark is None or not _is_set(mark, *gone):
        return False
    # Nothing runs on into a table, or out of a cell or a note.
    return next((block.tag for block in following), "") == _W + "p"
