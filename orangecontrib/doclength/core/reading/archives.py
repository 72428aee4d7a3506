"""Word and Excel files are zip archives, which may unpack to far more than their size."""

import io
import zipfile

from .. import limits
from ..errors import LimitError


def checked_archive(raw: bytes) -> io.BytesIO:
    stream = io.BytesIO(raw)
    with zipfile.ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > limits.MAX_MARKUP_FILE_BYTES:
        limit = limits.MAX_MARKUP_FILE_BYTES / 1e6
        raise LimitError(f"Unpacked, it is over the limit of {limit:,.0f} MB. Split it.")
    return stream
