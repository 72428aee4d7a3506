"""The text that a browser would show for an HTML file."""

import re
from html.parser import HTMLParser

from ..progress import Progress, no_progress
from .markup import Extracted, TextBuilder, named_character

_HIDDEN = frozenset("title script style template noscript".split())
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q "
    "s samp small span strike strong sub sup time tt u var wbr".split()
)
_ENTITY = re.compile(r"&(\w+);")
_CHUNK = 1 << 20


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TextBuilder()
        self._hidden_by: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _HIDDEN:
            self._hidden_by = self._hidden_by or tag
        elif tag not in _INLINE:
            self.builder.add("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = None
        elif tag not in _INLINE:
            self.builder.add("\n")

    def handle_data(self, data: str) -> None:
        if self._hidden_by is None:
            self.builder.add(data)


def html_text(source: str, progress: Progress = no_progress) -> Extracted:
    reader = _Reader()
    for start in range(0, len(source), _CHUNK):
        progress(start / len(source))
        reader.feed(source[start : start + _CHUNK])
    reader.close()
    # The parser leaves the entities that HTML does not define, such as &yogh;.
    text = _ENTITY.sub(lambda m: named_character(m[1]) or m[0], reader.builder.text())
    return Extracted(text)
