"""Letters written as entities, such as &thorn;."""

import html
import re
import unicodedata
from functools import lru_cache
from html.entities import html5

from .markup import in_pieces

# Entities of medieval editions that HTML does not define.
_MEDIEVAL = {
    **{"yogh": "ȝ", "YOGH": "Ȝ", "Yogh": "Ȝ", "wynn": "ƿ", "WYNN": "Ƿ", "Wynn": "Ƿ"},
    **{"wyn": "ƿ", "Thorn": "Þ", "Eth": "Ð", "Aelig": "Æ", "AELIG": "Æ", "ae": "æ"},
    **{"slong": "ſ", "longs": "ſ", "et": "⁊", "tironian": "⁊", "thornbar": "ꝥ"},
    **{"rrot": "ꝛ", "drot": "ꝺ", "fins": "ꝼ", "gins": "ᵹ", "vins": "ꝩ", "trot": "ꞇ"},
    **{"aalig": "ꜳ", "aolig": "ꜵ", "aulig": "ꜷ", "avlig": "ꜹ", "aylig": "ꜽ", "oolig": "ꝏ"},
    **{"gscap": "ɢ", "hscap": "ʜ", "mscap": "ᴍ", "nscap": "ɴ", "rscap": "ʀ", "sscap": "ꜱ"},
    **{"tscap": "ᴛ", "jnodot": "ȷ", "bar": "\u0305", "combmacr": "\u0304"},
}
# Such editions name an accented letter by the letter and its accents: &oogonacute;.
_ACCENTS = {
    **{"acute": "\u0301", "grave": "\u0300", "circ": "\u0302", "macr": "\u0304"},
    **{"breve": "\u0306", "dotbl": "\u0323", "dot": "\u0307", "uml": "\u0308"},
    **{"dblac": "\u030b", "ogon": "\u0328", "curl": "\u1dce"},
}
_ACCENTED = re.compile(f"(\\w+?)({'|'.join(_ACCENTS)})")
_ENTITY = re.compile(r"&(#\d{2,7}|#[xX][\da-fA-F]{2,6}|[A-Za-z][A-Za-z\d]{1,31});")


@lru_cache(maxsize=4096)
def named_character(name: str) -> str | None:
    if known := _MEDIEVAL.get(name) or html5.get(name + ";"):
        return known
    if len(name) < 32 and (accented := _ACCENTED.fullmatch(name)):
        base, accent = accented.groups()
        letter = base if len(base) == 1 else named_character(base)
        if letter and letter[0].isalpha():
            return unicodedata.normalize("NFC", letter + _ACCENTS[accent])
    return None


def resolve_entities(text: str) -> str:
    """For plain text. Only whole, known entities change, so that “&c;” and “&not” stay."""
    if not any(map(_ENTITY.search, in_pieces(text))):
        return text
    return "".join(_ENTITY.sub(_resolve, piece) for piece in in_pieces(text))


def resolve_medieval_entities(markup: str) -> str:
    """For a parser of HTML, which would read &thornbar; as &thorn and “bar;”."""

    def resolve(match: re.Match[str]) -> str:
        return match[0] if match[1] + ";" in html5 else named_character(match[1]) or match[0]

    return _ENTITY.sub(resolve, markup)


def _resolve(entity: re.Match[str]) -> str:
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    return named_character(entity[1]) or entity[0]
