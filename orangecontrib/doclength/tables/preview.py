"""A line of the user's text, as written and as it will be counted."""

import re

from Orange.data import Table

from ..core.counting.options import CountingOptions
from ..core.counting.roles import as_counted
from ..core.text.letters import APOSTROPHES
from ..core.text.spelling import LINE_END_HYPHEN, Spelling
from .documents import choose_text_column, preprocessed_texts, read_texts

_DOCUMENTS = 10
_SEARCHED = 5000
_LINE = 70


def preview_line(
    data: Table, options: CountingOptions, text: str | None, preprocessed: bool
) -> tuple[str, str]:
    """Prefers a place where the spelling rules have something to change."""
    first = data[:_DOCUMENTS]
    if preprocessed:
        texts = preprocessed_texts(first, _SEARCHED)
    else:
        texts = read_texts(first, choose_text_column(data, text))
    texts = [text[:_SEARCHED] for text in texts]
    patterns = [*_changed_by(options.spelling), r"\w"]
    searches = (re.search(p, text, re.IGNORECASE) for p in patterns for text in texts)
    match = next(filter(None, searches), None)
    if match is None:
        return "", ""
    start = max(0, match.start() - _LINE // 2)
    if start:
        start = max(start, match.string.find(" ", start, match.start()) + 1)
    line = match.string[start : start + _LINE]
    if len(line) == _LINE and " " in line[-_LINE // 3 :]:
        line = line[: line.rindex(" ")]
    return re.sub(r"\s*[\r\n]\s*", " ↵ ", line.strip()), as_counted(line, options)


def _changed_by(spelling: Spelling) -> list[str]:
    """Patterns for what the rules change, the newest rule first."""
    patterns = [
        re.sub(f"[{APOSTROPHES}]", f"[{APOSTROPHES}]", re.escape(written))
        for written, _ in reversed(spelling.equivalences)
        if written
    ]
    if spelling.join_hyphenated:
        patterns.append(LINE_END_HYPHEN.pattern)
    if spelling.ignore_diacritics:
        patterns.append("[\u00c0-\u036f\u1e00-\u1fff]")
    return patterns
