"""The text that a Markdown file shows: no marks, addresses or settings."""

import re
from functools import cache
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
_FIELD = re.compile(r"""^(title|author|date):[ \t]*(["']?)(\w.*?)\2[ \t]*$""", re.I | re.M)


@cache
def _parser() -> "MarkdownIt":
    # Imported late, so that Orange starts no slower.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)


def markdown_text(
    source: str, selection: Selection = THE_WORK, progress: Progress = no_progress
) -> Extracted:
    header = {}
    if settings := _SETTINGS.match(source):
        header = {field.lower(): value for field, _, value in _FIELD.findall(settings[1])}
        source = source[settings.end() :]
    page = _parser().render(resolve_medieval_entities(source))
    return html_text(page, selection, progress)._replace(header=header)
