"""Bytes to text."""

import unicodedata

import chardet

from ..errors import InputError


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"“{encoding}” is not the name of an encoding.") from None


def decode(raw: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, in NFC with plain line ends, and the encoding that it was read in."""
    encoding = (
        encoding
        or chardet.detect(
            raw,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(raw) or 1,
            prefer_superset=True,
        )["encoding"]
    )
    if encoding is None:
        raise InputError("It is not a text file.")
    try:
        text = raw.decode(encoding)
    except UnicodeError:
        raise InputError(f"It is not in {encoding}. Choose another encoding.") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text), encoding
