"""The text that a browser would show for an HTML file."""

import re
from html.parser import HTMLParser

from ..progress import Progress, no_progress
from .markup import MEDIEVAL_ENTITIES, Extracted, TextBuilder

_HIDDEN = frozenset("title script style template noscript".split())
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q "
    "s samp small span strike strong sub sup time tt u var wbr".split()
)
# Others, such as p, may be left open, and would hide the rest of the page.
_ALWAYS_CLOSED = frozenset("a aside div nav section span sup table".split())
_ENTITY = re.compile(r"&(\w+);")
_CHUNK = 1 << 20


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TextBuilder()
        self._hidden_by: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden_by:
            self._hidden_by += [tag] * (tag == self._hidden_by[0])
        elif tag in _HIDDEN or (tag in _ALWAYS_CLOSED and _is_apparatus(dict(attrs))):
            self._hidden_by = [tag]
        elif tag not in _INLINE:
            self.builder.add("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hidden_by:
            self._hidden_by.pop()
        elif tag not in _INLINE and not self._hidden_by:
            self.builder.add("\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.builder.add(data)


def _is_apparatus(attributes: dict[str, str | None]) -> bool:
    """Hidden, or one of Project Gutenberg's page numbers."""
    style = "".join((attributes.get("style") or "").lower().split())
    classes = (attributes.get("class") or "").split()
    return "hidden" in attributes or "display:none" in style or "pagenum" in classes


def html_text(source: str, progress: Progress = no_progress) -> Extracted:
    # The parser does not know &yogh;, and would read &thornbar; as &thorn and “bar;”.
    source = _ENTITY.sub(lambda match: MEDIEVAL_ENTITIES.get(match[1], match[0]), source)
    reader = _Reader()
    for start in range(0, len(source), _CHUNK):
        progress(start / len(source))
        reader.feed(source[start : start + _CHUNK])
    reader.close()
    return Extracted(reader.builder.text())
