"""What the elements of TEI mean, in P5 and the older upper-case kind, in lower case."""

import re
from functools import lru_cache

from .parts import Level, Part


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# The Corpus of Middle English and its kin, which were keyed from modern printed editions.
REPRINT_ROOT = "dlpstextclass"
ROOTS = _names("tei tei.2 teicorpus teicorpus.2 ets eebo") | {REPRINT_ROOT}
HEADERS = _names("teiheader header standoff")
NEVER_TEXT = _names(
    "idg temphead facsimile fsddecl fw gap figdesc desc binaryobject metamark index witdetail "
    "wit interp interpgrp certainty listperson listplace listorg listevent listrelation "
    "listnym msdesc fs spangrp rt rp"
)
DIVISIONS = _names("div div0 div1 div2 div3 div4 div5 div6 div7")
DIVIDERS = DIVISIONS | _names(
    "text front body back group p ab l lg lb pb cb gb head sp speaker stage item label list "
    "cell row table opener closer salute signed dateline byline trailer argument epigraph "
    "titlepart docauthor docimprint castitem figure postscript u s w line zone space gap "
    "caesura milestone role roledesc actor bibl quote addrline docedition docdate doctitle "
    "headword"
)
# Often written with no space between them. A case ending may follow the last.
NAME_PARTS = _names("forename surname rolename addname genname namelink")
LINE_BREAKS = _names("lb pb cb gb milestone")
# Outside TEI an element divides words unless it is one of these.
INLINE = _names(
    "a b i u em strong span sup sub hi ex expan abbr seg c g supplied add choice subst app "
    "am orig reg sic corr lem rdg"
)

MENOTA_LEVELS: dict[str, Level] = {
    "pal": "facsimile",
    "facs": "facsimile",
    "dipl": "diplomatic",
    "norm": "normalized",
}
# Neighbours of one family are the same words twice, even with no <choice> around them.
FAMILIES = {
    name: family
    for family in ("abbr expan", "am ex", "sic corr", "orig reg", " ".join(MENOTA_LEVELS))
    for name in family.split()
}
PREFERRED: dict[Level, list[str]] = {
    "facsimile": "facs pal dipl orig abbr am sic".split(),
    "diplomatic": "dipl facs pal orig expan ex corr".split(),
    "normalized": "norm dipl facs reg expan ex corr".split(),
}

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
_PART_OF_ELEMENT = {name: part for part, names in _ELEMENTS.items() for name in names.split()}
# The simple markup in which Shakespeare's plays circulate, with <PLAY> as its root.
PART_OF_PLAY_ELEMENT: dict[str, Part] = {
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
HEADED_BY_EDITORS = _names("act scene edition")
BESIDE_A_TEXT: tuple[Part, ...] = ("translation", "commentary", "apparatus")
_PASSAGES = _names("text ab p lg l s seg quote")
_ABOUT_AN_EDITION = _names(
    "introduction intro preface description history discussion metadata figure summary"
)
_NOTE_MARKS = _names("note noteanchor noteref footnote endnote")
_WORD_DIVIDER = re.compile("punct|middot|hedera|leaf")
_ORNAMENT = re.compile(
    r"\b(?:ivy|folium|crux|cross|chi.?rho|(?:christo|stauro|mono)gram(?:ma)?|palma?|star|stella"
    r"|menorah|ornament|flower|fleuron|manicule|pilcrow|paraph)\b"
)
_STRUCK_OUT = re.compile(r"\b(?:strike|struck|overstrike|line-through|crossed.?out)")


def part_of_element(name: str, attributes: dict[str, str], parent: str) -> Part | None:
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
        part = part_of_division(attributes["type"], False)
        return part if part in BESIDE_A_TEXT else None
    return _PART_OF_ELEMENT.get(name)


@lru_cache(maxsize=1024)
def part_of_division(kind: str, is_editors: bool) -> Part | None:
    if is_editors and kind in _ABOUT_AN_EDITION:
        return "commentary"
    match = _DIVISION_TYPE.fullmatch(" ".join(re.split(r"[\W_]+", kind)).strip())
    return next((part for part in _DIVISION_TYPES if match and match[part]), None)


def kind_of(name: str, attributes: dict[str, str]) -> str:
    if name == "g":
        return attributes.get("type", "") + attributes.get("ref", "")
    return attributes.get("force" if name == "pc" else "type", "")


def is_word_divider(sign: str) -> bool:
    """Inscriptions set a dot or a leaf between words, which an edition may only name."""
    return not sign.startswith("char:") and bool(_WORD_DIVIDER.search(sign))


def names_a_symbol(text: str, sign: str, in_inscription: bool) -> bool:
    """Whether the text of a <g> says what the sign shows, and not which letters it stands for."""
    if not re.search("[A-Za-z]{3}", text):
        return False
    described = f"{sign} {text.lower()}"
    is_picture = _WORD_DIVIDER.search(described) or _ORNAMENT.search(described)
    return bool(is_picture) or (in_inscription and "lig" not in sign)


def continues_word(name: str, attributes: dict[str, str], in_word: bool) -> bool:
    """Whether the element stands in the middle of a word."""
    if "break" in attributes:
        return attributes["break"] == "no" or (in_word and attributes["break"] != "yes")
    if name in LINE_BREAKS:
        hint = attributes.get("type") or attributes.get("rend")
        return in_word or hint in ("inword", "worddiv", "nobreak", "hyphen", "shy")
    if name == "w":
        return attributes.get("part") in ("m", "f")
    return attributes.get("ref", "").startswith("char:eol")
