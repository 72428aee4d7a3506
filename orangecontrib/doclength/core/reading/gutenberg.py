"""Project Gutenberg's header, credits and licence, which are no part of the work."""

import re
from collections.abc import Iterator

_FLAGS = re.IGNORECASE | re.MULTILINE
_MARK = r"OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_START = re.compile(
    rf"^[ \t]*(?:\*{{3}} ?START {_MARK}(?:[^*]{{0,400}}\*{{3}}|.*)"
    r"|\*END\*? ?THE SMALL PRINT.*|\*+ ?SMALL PRINT!.*\*END\*.*"
    r"|To contact Project Gutenberg of Australia.*)",
    _FLAGS,
)
_END = re.compile(
    rf"^[ \t]*(?:(?:\*+ ?)?(?:THE )?END {_MARK}"
    r"|(?:This site is full of FREE ebooks - )?Project Gutenberg (?:of )?Australia\s*\Z)",
    _FLAGS,
)
_CREDIT = re.compile(
    r"\s*(?:(?:(?:this )?(?:project gutenberg )?(?:e-?text|e-?book|text|file) (?:was |has been )?)?"
    r"(?:produced|prepared|transcribed|scanned|digiti[sz]ed|typed|proofread)(?: and \w+)? "
    r"(?:by|from|for)\b|credits:|note: project gutenberg|\[?transcriber['’]?s? note).*\n?",
    re.IGNORECASE,
)
_MORE_CREDIT = re.compile(
    r".*(?:proofread|https?:|www\.|@|internet archive|gutenberg|made available).*\n?", re.I
)
_REST_OF_PARAGRAPH = re.compile(r"(?:.*\S.*\n){1,6}(?=[ \t]*\n)")
_WRAPPED_LINE = 55
# The wrapping stands at the ends, so the middle of a book need not be searched.
_REACH = 40_000


def split_gutenberg(text: str, lost_header: bool = False) -> tuple[str, str]:
    """The work, and what stood around it. Credits are looked for only after a header."""
    ends = text if len(text) < 2 * _REACH else text[:_REACH] + text[-_REACH:]
    if not (lost_header or "utenberg" in ends or "UTENBERG" in ends or "SMALL PRINT" in ends):
        return text, ""
    books = [_split_book(book, lost_header) for book in _books(text)]
    return "\n".join(work for work, _ in books), "".join(wrapping for _, wrapping in books)


def _books(text: str) -> Iterator[str]:
    """Several books may have been pasted into one file."""
    start = searched = 0
    while (mark := text.find("START OF TH", searched)) >= 0:
        line = max(searched, text.rfind("\n", searched, mark) + 1)
        if _START.match(text, line) and _END.search(text, max(searched, line - _REACH), line):
            yield text[start:line]
            start = line
        searched = mark + 1
    yield text[start:]


def _split_book(text: str, lost_header: bool) -> tuple[str, str]:
    start = _after_credits(text, 0) if lost_header else 0
    for header in _START.finditer(text, 0, _REACH):
        # Some books have the small print at their end.
        if _END.search(text, start, header.start()):
            break
        start = _after_credits(text, header.end())
    footer = _END.search(text, max(start, len(text) - _REACH))
    end = footer.start() if footer else len(text)
    return text[start:end], f"{text[:start]}\n{text[end:]}" if start or footer else ""


def _after_credits(text: str, start: int) -> int:
    limit = start + 2_000
    while credit := _CREDIT.match(text, start, limit):
        start = credit.end()
        is_wrapped = len(credit[0].strip()) >= _WRAPPED_LINE
        if is_wrapped and (rest := _REST_OF_PARAGRAPH.match(text, start, limit)):
            start = rest.end()
        while more := _MORE_CREDIT.match(text, start, limit):
            if _END.match(text, start):
                break
            start = more.end()
    return start
