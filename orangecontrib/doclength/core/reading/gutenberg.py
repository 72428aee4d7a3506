"""Project Gutenberg's header and licence, which are no part of the work."""

import re

_START = re.compile(
    r"^[ \t]*(?:\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*{3}"
    r"|\*END\*? ?THE SMALL PRINT.*)",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(
    r"^[ \t]*(?:\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|End of (?:the |this )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
# The wrapping stands at the ends, so the middle of a book need not be searched.
_REACH = 40_000


def strip_gutenberg(text: str) -> str:
    if "GUTENBERG" not in (text[:_REACH] + text[-_REACH:]).upper():
        return text
    header = _START.search(text, 0, _REACH)
    start = header.end() if header else 0
    footer = _END.search(text, max(start, len(text) - _REACH))
    return text[start : footer.start() if footer else None]
