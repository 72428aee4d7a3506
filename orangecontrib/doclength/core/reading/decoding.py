"""Bytes to text."""

import codecs
import io
import logging
import re
import unicodedata
from functools import cache
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from ..phrases import counted, listed
from ..progress import Progress, no_progress
from .markup import PIECE

# It would print that it replaced characters, which our own remarks say better.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

_SAMPLE = 1 << 16
_LOST = "\ufffd"
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_BEYOND_ASCII = re.compile("[^\0-\x7f]\\S{0,20}")
_AT_LOST = re.compile(f"{_LOST}\\S{{0,20}}")
_WORD_SO_FAR = re.compile(r"[^\s<>,;]*\Z")


class Decoded(NamedTuple):
    text: str  # in NFC, with plain line ends
    encoding: str
    guessed: bool = False
    notes: tuple[str, ...] = ()


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"“{encoding}” is not the name of an encoding.") from None


def decode(
    raw: bytes, named: str | None = None, is_html: bool = False, progress: Progress = no_progress
) -> Decoded:
    """A `named` encoding settles every file that is not plainly Unicode.

    So naming one for the old files of a folder does not garble its new ones.
    """
    from bs4.dammit import UnicodeDammit  # here, or it would slow Orange's start

    sample = raw if len(raw) <= _SAMPLE else _sample(raw)
    # UTF-16 with no byte-order mark can be valid UTF-8, but for its zeros.
    likely = [] if 0 in sample and _is_wide(sample) else ["utf-8"]
    found = UnicodeDammit(
        sample, user_encodings=[*likely, named] if named else likely, is_html=is_html
    )
    encoding = _codec(found.original_encoding)
    is_clean = not found.contains_replacement_characters
    is_unicode = is_clean and found.original_encoding in (*likely, found.detector.sniffed_encoding)
    if named and not is_unicode:
        return _decode_in_pieces(raw, _codec(named), progress)
    guessed = not is_unicode and encoding != _codec(found.detector.declared_encoding)
    if encoding == "iso8859-1":  # as browsers read it: files of that name hold œ, š and “ too
        return _decode_in_pieces(raw, "cp1252", progress)._replace(guessed=guessed)
    if not is_clean or len(raw) > _SAMPLE:
        return _decode_in_pieces(raw, encoding, progress)._replace(guessed=guessed)
    text = found.unicode_markup or ""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(_checked(text), encoding, guessed)


def guessed_words(text: str) -> list[str]:
    """A few words that another encoding would spell differently."""
    return _words_at(_BEYOND_ASCII, text) or text[:60].split()[:3]


@cache
def _codec(name: str | None) -> str:
    try:
        return codecs.lookup(name or "").name
    except (LookupError, ValueError):
        return ""


def _is_wide(raw: bytes) -> bool:
    return raw.rstrip(b"\0").count(0) > len(raw) / 200


def _sample(raw: bytes) -> bytes:
    """The opening, and lines that tell encodings apart. Guessing can take 2 s a megabyte."""
    if _is_wide(raw[:_SAMPLE]) or raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw
    lines = io.BytesIO(raw)
    sample = bytearray().join(lines.readlines(4096))
    while len(sample) < _SAMPLE and (block := lines.read(1024) + lines.readline()):
        if not block.isascii():
            sample += block
    return bytes(sample)


def _checked(text: str) -> str:
    if "\0" in text:
        text = text.rstrip("\0")  # the padding of old disks
        if len(_CONTROL.findall(text)) > max(1, len(text) / 200):
            raise InputError("It is not a text file, unless in UTF-16: if so, name that encoding.")
        text = text.replace("\0", " ")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def _decode_in_pieces(raw: bytes, encoding: str, progress: Progress) -> Decoded:
    """Survives bad bytes, and lets other threads run."""
    source = io.BytesIO(raw)
    stream = io.TextIOWrapper(source, encoding, errors="replace")
    pieces, lost = [], 0
    examples: list[str] = []
    try:
        while piece := stream.read(PIECE) + stream.readline(PIECE):
            progress(source.tell() / len(raw))
            pieces.append(_checked(piece))
            if _LOST in piece:
                lost += piece.count(_LOST)
                examples = examples or _words_at(_AT_LOST, piece)
    except UnicodeError:
        raise InputError(f"It is not in {encoding}. Choose another encoding.") from None
    if lost and encoding == "utf-8":
        lost -= raw.count(_LOST.encode())  # the file was saved with those
    if lost > 5 and lost > len(raw) / 100:
        raise InputError(f"It is not in {encoding}. Choose another encoding.")
    note = f"{counted(lost, 'letter')} could not be read as {encoding}, in {listed(examples)}."
    return Decoded("".join(pieces), encoding, notes=(note,) if lost else ())


def _words_at(pattern: re.Pattern[str], text: str) -> list[str]:
    words, done = [], 0
    for match in islice(pattern.finditer(text), 100):
        before = _WORD_SO_FAR.search(text[max(done, match.start() - 20) : match.start()])
        done = match.end()
        words.append((before[0] if before else "") + re.split("[<>,;]", match[0])[0])
    # Letters show a wrong guess better than quotation marks do.
    words.sort(key=lambda word: all(c.isascii() or c in "‘’“”–—…" for c in word))
    return list(dict.fromkeys(words))[:3]
