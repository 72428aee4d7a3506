"""Which part of an edition an element of TEI opens."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from .parts import Part
from .tei import DIVISIONS, REPRINT_ROOT, names

_ELEMENTS: dict[Part, str] = {
    "front": "front titlepage",
    "back": "back",
    "arguments": "argument",
    "cast": "castlist castgroup",
    "speakers": "speaker",
    "stage": "stage set camera sound tech",
    "notes": "note note1 note2 note3 notegrp headnote tailnote",
    "captions": "figure",
    "apparatus": "listapp listwit",
    "bibliography": "listbibl",
    "supplied": "supplied",
    "deleted": "del",
}
_PART_OF_ELEMENT = {name: part for part, own in _ELEMENTS.items() for name in own.split()}
# The simple markup in which Shakespeare's plays circulate, with <PLAY> as its root.
_PART_OF_PLAY_ELEMENT: dict[str, Part] = {
    "fm": "front",
    "personae": "cast",
    "speaker": "speakers",
    "stagedir": "stage",
    "scndescr": "stage",
    "title": "editor_headings",
    "playsubt": "editor_headings",
}
_DIVISION_TYPES: dict[Part, str] = {
    "front": r".*front ?matter.*|(?:half )?title ?page|half title|toc|(?:table of )?contents",
    "back": r".*back ?matter.*|glossar.*|index|errata",
    "cast": r"dramatis ?personae|cast(?: ?list)?|(?:list of )?characters",
    "arguments": r"arguments?",
    "notes": r"(?:end|foot|textual )? ?notes",
    "apparatus": r".*apparatus.*|app ?crit|variants|variant readings",
    "bibliography": r"bibliograph.*",
    "commentary": r"editor.*|commentary",
    "translation": r"(?:modern |english )?translations?",
}
_DIVISION_TYPE = re.compile("|".join(f"(?P<{p}>{t})" for p, t in _DIVISION_TYPES.items()))
_DIVISIONS_OF_A_PLAY = names(
    "act acte akt aufzug atto acto actus bedrijf jornada scene scène szene auftritt scena escena "
    "scaena toneel"
)
_BESIDE_A_TEXT: tuple[Part, ...] = ("translation", "commentary", "apparatus")
_PASSAGES = names("text ab p lg l s seg quote")
_ABOUT_AN_EDITION = names(
    "introduction intro preface description history discussion metadata figure summary"
)
_NOTE_MARKS = names("note noteanchor noteref footnote endnote")
_STRUCK_OUT = re.compile(r"\b(?:strike|struck|overstrike|line-through|crossed.?out)")


class Around(Protocol):
    """An element around the one in question."""

    name: str
    kind: str


def part_of(
    name: str, attributes: dict[str, str], around: Sequence[Around], root: str, edition: str | None
) -> Part | None:
    """`root` is empty outside TEI. `edition` is the subtype of the main edition, if any."""
    if not root:
        is_play = len(around) > 1 and around[1].name == "play"
        return _PART_OF_PLAY_ELEMENT.get(name) if is_play else None
    parent = around[-1]
    if name in ("head", "trailer") and any(e.kind in _DIVISIONS_OF_A_PLAY for e in around):
        return "editor_headings"
    if name == "head":
        heads_edition = edition is not None and (parent.kind == "edition" or parent.name == "body")
        is_editors = heads_edition or root == REPRINT_ROOT or "resp" in attributes
        return "editor_headings" if is_editors else "headings"
    if name not in DIVISIONS:
        return _part_of_element(name, attributes, parent.name)
    kind = attributes.get("type", "")
    if kind == "edition":
        return None if attributes.get("subtype", "") == edition else "versions"
    if kind == "textpart" and attributes.get("subtype") in _BESIDE_A_TEXT:
        kind = attributes["subtype"]
    return _part_of_division(kind, edition is not None or "resp" in attributes)


def _part_of_element(name: str, attributes: dict[str, str], parent: str) -> Part | None:
    if name == "app" and "from" in attributes:  # it repeats words that stand elsewhere
        return "apparatus"
    if name == "add" and attributes.get("type", "").startswith("gloss"):
        return "notes"
    if name == "ref" and attributes.get("type") in _NOTE_MARKS:
        return "notes"
    if (name, parent) == ("del", "restore"):
        return None
    if name == "hi" and _STRUCK_OUT.search(attributes.get("rend") or attributes.get("style", "")):
        return None if parent == "restore" else "deleted"
    if (name, parent) == ("bibl", "cit"):
        return "bibliography"
    if name in _PASSAGES and "type" in attributes:
        part = _part_of_division(attributes["type"], False)
        return part if part in _BESIDE_A_TEXT else None
    return _PART_OF_ELEMENT.get(name)


@lru_cache(maxsize=1024)
def _part_of_division(kind: str, is_editors: bool) -> Part | None:
    if is_editors and kind in _ABOUT_AN_EDITION:
        return "commentary"
    match = _DIVISION_TYPE.fullmatch(" ".join(re.split(r"[\W_]+", kind)).strip())
    return next((part for part in _DIVISION_TYPES if match and match[part]), None)
