"""What the elements of TEI mean, in P5 and the older upper-case kind, in lower case."""

import re

from .parts import Level


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# The Corpus of Middle English and its kin, which were keyed from modern printed editions.
REPRINT_ROOT = "dlpstextclass"
ROOTS = names("tei tei.2 teicorpus teicorpus.2 ets eebo") | {REPRINT_ROOT}
HEADERS = names("teiheader header standoff")
NEVER_TEXT = names(
    "idg temphead facsimile fsddecl fw gap figdesc desc binaryobject metamark index witdetail "
    "wit interp interpgrp certainty listperson listplace listorg listevent listrelation "
    "listnym msdesc fs spangrp rt rp"
)
DIVISIONS = names("div div0 div1 div2 div3 div4 div5 div6 div7")
DIVIDERS = DIVISIONS | names(
    "text front body back group p ab l lg lb pb cb gb head sp speaker stage item label list "
    "cell row table opener closer salute signed dateline byline trailer argument epigraph "
    "titlepart docauthor docimprint castitem figure postscript u s w line zone space gap "
    "caesura milestone role roledesc actor bibl quote addrline docedition docdate doctitle "
    "headword"
)
# Often written with no space between them. A case ending may follow the last.
NAME_PARTS = names("forename surname rolename addname genname namelink")
# What the editor, not the scribe, would strike out.
SURPLUS = names("surplus suppressed expunged")
LINE_BREAKS = names("lb pb cb gb milestone")
# Outside TEI an element divides words unless it is one of these.
INLINE = names(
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

_WORD_DIVIDER = re.compile("punct|middot|hedera|leaf")
_ORNAMENT = re.compile(
    r"\b(?:ivy|folium|crux|cross|chi.?rho|(?:christo|stauro|mono)gram(?:ma)?|palma?|star|stella"
    r"|menorah|ornament|flower|fleuron|manicule|pilcrow|paraph)\b"
)


def as_written(name: str, attributes: dict[str, str], parent_kind: str) -> str:
    """Menota marks a word and its enclitic as two words in a segment. The scribe wrote one."""
    if name == "seg" and attributes.get("type") == "enc":
        return "w"
    return "seg" if (name, parent_kind) == ("w", "enc") else name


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
