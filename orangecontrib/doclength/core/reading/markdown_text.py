"""The text that a Markdown file shows: no marks, addresses or settings."""

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from ..progress import Progress, no_progress
from .entities import resolve_medieval_entities
from .html_text import html_text
from .markup import Extracted
from .parts import THE_WORK, Selection

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Between two rules there may also be prose, so the first line must be a setting.
_SETTINGS = re.compile(r"---[ \t]*\n([\w-]+:(?:.*\n){1,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TOML_SETTINGS = re.compile(r"\+\+\+[ \t]*\n([\w-]+ ?=(?:.*\n){1,200}?)\+\+\+[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"""^(title|author|date) ?[:=][ \t]*(["']?)(\w.*?)\2[ \t]*$""", re.I | re.M)
_HEADING_LABEL = re.compile(r"\{[#.][^{}\n]*\}(?=</h\d>)")
# Marks of Pandoc, GitHub and Obsidian, which plain Markdown would show as words.
_EXTENSIONS = re.compile(
    r"^:::.*|^\[TOC\]$"  # a fenced block; the contents
    r"|(?<=[\])])\{[#.][^{}\n]*\}|\[-?@[^\[\]\n]*\]"  # a class or label; a citation's key
    r"|(?<=> )\[!\w+\]|(?<=[-*+] )\[[xX]\](?= )"  # a kind of box; a tick
    r"|%%[^%]{1,5000}%%|(?<=\[\[)[^\[\]|\n]*\|",  # a comment; the target of a link
    re.MULTILINE,
)
_BARE_TAG = re.compile(r"<(/?)([A-Za-z]+)>")
_NEVER_CLOSED = frozenset({"br", "hr", "wbr"})


@cache
def _parser() -> "MarkdownIt":
    # Imported late, so that Orange starts no slower.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
    # Its own <s> could not be told from an editor's bracket, as in king<s>.
    parser.add_render_rule("s_open", lambda *_: "<del>")
    parser.add_render_rule("s_close", lambda *_: "</del>")
    return parser


def markdown_text(
    source: str, selection: Selection = THE_WORK, progress: Progress = no_progress
) -> Extracted:
    header = {}
    if settings := _SETTINGS.match(source) or _TOML_SETTINGS.match(source):
        header = {field.lower(): value for field, _, value in _FIELD.findall(settings[1])}
        source = source[settings.end() :]
    page = _parser().render(resolve_medieval_entities(_EXTENSIONS.sub("", source)))
    page = _with_brackets(_HEADING_LABEL.sub("", page))
    return html_text(page, selection, progress)._replace(header=header)


def _with_brackets(page: str) -> str:
    """A tag that nothing closes is an editor's bracket, as in k<yn>g."""
    tags = _NEVER_CLOSED | {name.lower() for slash, name in _BARE_TAG.findall(page) if slash}
    return _BARE_TAG.sub(lambda tag: tag[0] if tag[2].lower() in tags else escape(tag[0]), page)
