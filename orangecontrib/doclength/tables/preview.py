"""A line of the user's text, as written and as it will be counted."""

import re

from Orange.data import Table

from ..core.counting.counts import as_counted
from ..core.counting.options import CountingOptions
from ..core.text.spelling import LINE_END_HYPHEN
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
    spelling = options.spelling
    patterns = [re.escape(written) for written, _ in spelling.equivalences[::-1] if written]
    patterns += [LINE_END_HYPHEN.pattern] * spelling.join_hyphenated
    patterns += ["[\u00c0-\u036f\u1e00-\u1fff]"] * spelling.ignore_diacritics
    searches = (re.search(p, text, re.IGNORECASE) for p in [*patterns, r"\w"] for text in texts)
    match = next(filter(None, searches), None)
    if match is None:
        return "", ""
    start = max(0, match.start() - _LINE // 2)
    if start:
        start = max(start, match.string.find(" ", start, match.start()) + 1)
    line = match.string[start : start + _LINE]
    if len(line) == _LINE and " " in line[-_LINE // 3 :]:
        line = line.rpartition(" ")[0]
    return re.sub(r"\s*[\r\n]\s*", " ↵ ", line.strip()), as_counted(line, options)
