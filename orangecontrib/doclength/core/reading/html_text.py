"""The text that a browser would show for an HTML file."""

from collections import defaultdict
from html.parser import HTMLParser
from typing import NamedTuple

from ..progress import Progress, no_progress
from .css import HIDING, STRIKING, hidden_selectors
from .entities import resolve_medieval_entities
from .markup import Extracted, TextBuilder, in_pieces
from .parts import THE_WORK, Part, Selection

# rt and rp hold the pronunciation that is printed above Chinese and Japanese words.
_UNSEEN = frozenset(
    "title script style template noscript noframes iframe datalist select rt rtc rp".split()
)
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb rp rt "
    "rtc ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_ENDS_PARAGRAPH = _HEADINGS | frozenset(
    "address article aside blockquote center dd details div dl dt fieldset figure footer form "
    "header hr li main menu nav ol p pre section table ul".split()
)
# End tags may be left out. For a start tag: what it ends, and what shields that from it.
_IMPLIED_ENDS = {
    tag: (ended.split(), shields.split())
    for tags, ended, shields in (
        ("li", "li", "ul ol menu"),
        ("dt dd", "dt dd", "dl"),
        ("td th", "td th", "table"),
        ("tr", "tr td th", "table"),
        ("tbody tfoot", "thead tbody tr", "table"),
        ("rb rt rp", "rb rt rp", "ruby"),
    )
    for tag in tags.split()
}
_NUMBERING = frozenset({"pagenum", "pageno", "linenum", "doc-pagebreak"})
_LABELS: dict[Part, str] = {
    "notes": "footnote footnotes footnote-ref endnote endnotes sidenote fnanchor noteref "
    "transnote doc-footnote doc-endnotes doc-noteref",
    "captions": "caption thumbcaption",
    "front": "toc doc-toc",
    "navigation": "navigation navbar banner contentinfo mw-editsection",
    "speakers": "speaker",
    "stage": "stage stagedir stage-direction",
    "gutenberg": "pg-boilerplate",
}
_PART_OF_LABEL = {label: part for part, labels in _LABELS.items() for label in labels.split()}
_PART_OF_TAG: dict[str, Part] = {
    **dict.fromkeys(_HEADINGS, "headings"),
    **dict.fromkeys(("nav", "footer", "button", "textarea"), "navigation"),
    **dict.fromkeys(("del", "s", "strike"), "deleted"),
    "figcaption": "captions",
}


class _Open(NamedTuple):
    tag: str
    part: Part | None
    hidden: bool
    divides: bool


class _Reader(HTMLParser):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.builder = TextBuilder(selection)
        self._selection = selection
        self._open = [_Open("", None, False, False)]
        self._depths: dict[str, list[int]] = defaultdict(list)
        self._style: list[str] = []
        self._hidden_selectors: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _ENDS_PARAGRAPH:
            self._close(["p"], ["table", "button"])
        if tag in _IMPLIED_ENDS:
            self._close(*_IMPLIED_ENDS[tag])
        attributes = {name: value or "" for name, value in attrs}
        labels = " ".join(attributes.get(name, "") for name in ("class", "role", "epub:type"))
        words = labels.lower().split()
        parent = self._open[-1]
        hidden = (
            parent.hidden
            or tag in _UNSEEN
            or "hidden" in attributes
            or (tag == "dialog" and "open" not in attributes)
            or not _NUMBERING.isdisjoint(words)
            or self._is_styled_away(tag, attributes)
        )
        labelled = (_PART_OF_LABEL[word] for word in words if word in _PART_OF_LABEL)
        # The class of a whole page says what it has, not what it is.
        own = None if tag in ("html", "body") else next(labelled, _PART_OF_TAG.get(tag))
        if STRIKING.search(attributes.get("style", "")):
            own = "deleted"
        part = self._selection.inner(parent.part, own)
        stands_apart = part != parent.part and self._selection.reads(part)
        divides = not hidden and (tag not in _INLINE or stands_apart)
        if divides:
            self.builder.add("\n", parent.part)
        if tag not in _VOID:
            self._depths[tag].append(len(self._open))
            self._open.append(_Open(tag, part, hidden, divides))

    def handle_endtag(self, tag: str) -> None:
        if tag == "style":
            self._hidden_selectors |= hidden_selectors("".join(self._style))
            self._style = []
        if not self._close(list(_HEADINGS) if tag in _HEADINGS else [tag], []) and tag == "p":
            self.handle_data("\n")

    def handle_data(self, data: str) -> None:
        if not (current := self._open[-1]).hidden:
            self.builder.add(data, current.part)
        elif current.tag == "style" and not self._depths["noscript"]:
            self._style.append(data)

    def _is_styled_away(self, tag: str, attributes: dict[str, str]) -> bool:
        style = attributes.get("style", "")
        if "display" in style.lower() or HIDING.search(style):
            return HIDING.search(style) is not None
        names = [f".{name}" for name in attributes.get("class", "").split()]
        names.append("#" + attributes.get("id", ""))
        selectors = (prefix + name.lower() for name in names for prefix in ("", tag))
        return not self._hidden_selectors.isdisjoint(selectors)

    def _close(self, tags: list[str], shields: list[str]) -> bool:
        """Ends the outermost of `tags` inside the last shield, with all that is open in it."""
        floor = max((depth for tag in shields for depth in self._depths[tag][-1:]), default=0)
        depths = [depth for tag in tags for depth in self._depths[tag][-1:] if depth > floor]
        while depths and len(self._open) > min(depths):
            closed = self._open.pop()
            self._depths[closed.tag].pop()
            if closed.divides:
                self.handle_data("\n")
        return bool(depths)


def html_text(
    source: str, selection: Selection = THE_WORK, progress: Progress = no_progress
) -> Extracted:
    reader = _Reader(selection)
    for piece in in_pieces(source, progress):
        reader.feed(resolve_medieval_entities(piece))
    reader.close()
    return reader.builder.extracted()
