"""The text of a Word file, with its tracked changes accepted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
    **dict.fromkeys(("heading", "title"), "headings"),
    **dict.fromkeys(("toc", "toc heading", "table of figures"), "front"),
    "caption": "captions",
    "bibliography": "bibliography",
}


class _Style(NamedTuple):
    part: Part | None = None
    element: Any = None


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
        if name in _NEVER_TEXT or (name == "sdt" and _is_placeholder(element)):
            return
        looks = (
            (element, _style_of(element, "rPr", "rStyle", styles).element) if name == "r" else ()
        )
        if _is_set(looks, "vanish"):
            return
        if name == "p":
            builder.add("" if runs_on else "\n", part)
            runs_on = False
            part = selection.inner(part, _style_of(element, "pPr", "pStyle", styles).part)
        elif name == "del" or _is_set(looks, "strike", "dstrike"):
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


def _open(raw: bytes) -> tuple[Any, list[Any], dict[str, _Style]]:
    """The body, the footnotes and endnotes, and the styles by their ids."""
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
        style.style_id: _Style(
            _STYLES.get((style.name or "").lower().rstrip(" 0123456789")), style.element
        )
        for style in document.styles
    }
    return document.element.body, notes, styles


def _style_of(element: Any, properties: str, tag: str, styles: dict[str, _Style]) -> _Style:
    named = element.find(f"{_W}{properties}/{_W}{tag}")
    return _Style() if named is None else styles.get(named.get(_W + "val"), _Style())


def _is_set(holders: Sequence[Any], *properties: str) -> bool:
    """Whether one of the properties is on. The first holder to name it decides."""
    for name in properties:
        marks = (holder.find(f"{_W}rPr/{_W}{name}") for holder in holders if holder is not None)
        mark = next((mark for mark in marks if mark is not None), None)
        if mark is not None and mark.get(_W + "val") not in ("0", "false", "off"):
            return True
    return False


def _is_placeholder(field: Any) -> bool:
    """Such as “Click here to enter text”."""
    return field.find(f"{_W}sdtPr/{_W}showingPlcHdr") is not None


def _has_lost_its_mark(paragraph: Any, selection: Selection) -> bool:
    mark, following = paragraph.find(_W + "pPr"), paragraph.itersiblings(_W + "p", _W + "tbl")
    gone = ["moveFrom"] if selection.reads("deleted") else ["moveFrom", "del"]
    if not _is_set([mark], *gone):
        return False
    # Nothing runs on into a table, or out of a cell or a note.
    return next((block.tag for block in following), "") == _W + "p"
