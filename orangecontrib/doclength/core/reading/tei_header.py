"""Title, author and date from a TEI header."""

import re
from xml.etree.ElementTree import Element

from .tei import INLINE

# The date of the work comes before that of the book. The file's own date is never taken.
_DATES = (
    ".//creation//date",
    ".//origdate",
    ".//origin//date",
    *(f".//{tag}[@type='{kind}']" for kind in ("written", "premiere") for tag in ("event", "date")),
    ".//bibl[@type='firstedition']//date",
    ".//event[@type='print']",
    ".//date[@type='print']",
    ".//sourcedesc//imprint/date",
    ".//sourcedesc//publicationstmt/date",
    ".//sourcedesc/bibl/date",
    ".//sourcedesc/listbibl/bibl/date",
)
_NOT_THE_NAME = frozenset({"idno", "note", "affiliation", "email"})
_YEAR = re.compile(r"(-?)0*(\d{1,4})(?:-\d\d){0,2}")
_PRINTED_YEAR = re.compile(r"\[?(\d{3,4})[].]*")


def header_fields(header: Element) -> dict[str, str]:
    titles = header.findall(".//filedesc/titlestmt/title[@type='main']")
    titles += header.findall(".//filedesc/titlestmt/title")
    authors = header.findall(".//filedesc/titlestmt/author")
    authors = authors or header.findall(".//mscontents/msitem/author")[:1]
    dates = (_date(element) for path in _DATES for element in header.iterfind(path))
    fields = {
        "title": next(filter(None, (_name(t) for t in titles)), ""),
        "author": "; ".join(dict.fromkeys(filter(None, map(_name, authors)))),
        "date": next(filter(None, dates), ""),
    }
    return {field: value for field, value in fields.items() if value}


def _plain(text: str) -> str:
    return " ".join(text.split())


def _name(element: Element) -> str:
    # Several persName elements are one name in several languages.
    if element.tag == "author" and (first := element.find("persname")) is not None:
        return _name(first)
    return _plain(_written(element)).replace(" ,", ",")


def _written(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        inner = "" if child.tag in _NOT_THE_NAME else _written(child)
        is_inline = child.tag in INLINE or (element.tag == "title" and inner)
        pieces += [inner if is_inline else f" {inner} ", child.tail or ""]
    return "".join(pieces)


def _date(element: Element) -> str:
    def year(*names: str) -> str:
        values = (element.get(name + end, "") for name in names for end in ("", "-custom", "-iso"))
        return next((m[1] + m[2] for value in values if (m := _YEAR.fullmatch(value))), "")

    if when := year("when", "value"):
        return when
    first, last = year("notbefore", "from"), year("notafter", "to")
    if first and last:
        return first if first == last else f"{first} to {last}"
    text = _plain("".join(element.itertext()))
    if printed := _PRINTED_YEAR.fullmatch(text):
        return printed[1]
    return text or (f"from {first}" if first else f"by {last}" if last else "")
