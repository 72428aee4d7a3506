"""The files of a folder, before any is opened."""

import os
import stat
import unicodedata
from pathlib import Path
from typing import NamedTuple

from .. import limits
from ..errors import LimitError
from ..progress import Progress
from .formats import SIZE_LIMITS, is_about_the_folder, why_not_read

_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"}
    | {"system volume information"}
)


class Remark(NamedTuple):
    path: str
    message: str


# The path from the folder (with forward slashes), the location, the size and the suffix in
# lower case. Unlike named tuples, plain ones bring on no pauses to collect garbage.
Entry = tuple[str, str, int, str]


def read_bytes(location: str, size: int) -> bytes:
    """With the size known, this takes half the system calls of `open`."""
    descriptor = os.open(location, _READ_BYTES)
    try:
        raw = os.read(descriptor, size + 1)
    finally:
        os.close(descriptor)
    return raw if len(raw) == size else Path(location).read_bytes()


def unreadable(path: str, error: OSError) -> Remark:
    return Remark(path, f"It cannot be opened: {error.strerror}.")


class Listing:
    """Walks `root` and its subfolders, and stops as soon as they are past the limits."""

    def __init__(self, root: Path, progress: Progress) -> None:
        self.entries: list[Entry] = []
        self.left_out: list[Remark] = []
        self.catalogues: list[str] = []
        self._root, self._size = root, 0
        self._waiting = [(str(root), "")]
        seen = 0
        while self._waiting:
            location, prefix = self._waiting.pop()
            try:
                with os.scandir(location) as children:
                    for child in children:
                        if seen % 256 == 0:
                            progress(0)
                        seen += self._visit(child, prefix)
                        if seen > limits.MAX_FOLDER_FILES or self._size > limits.MAX_FOLDER_BYTES:
                            raise LimitError(
                                f"The folder holds over {limits.MAX_FOLDER_FILES:,} files or "
                                f"{limits.MAX_FOLDER_BYTES / 1e6:,.0f} MB of text. "
                                "Choose a subfolder."
                            )
            except OSError as error:
                self.left_out.append(unreadable(prefix[:-1] or root.name, error))

    def _visit(self, child: os.DirEntry[str], prefix: str) -> bool:
        """Whether it is a file."""
        name = child.name
        if not name.isascii():
            name = unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())
        path, lower = prefix + name, name.lower()
        try:
            if name.startswith((".", "~$")) or lower in _SYSTEM_NAMES or _is_flagged_hidden(child):
                return False
            if child.is_symlink() and not self._is_inner_file(Path(child)):
                self.left_out.append(
                    Remark(path, "It is a link to another place. Copy the texts in.")
                )
            elif child.is_file():
                self._add(path, lower, child.path, child.stat().st_size)
                return True
            elif child.is_dir():
                self._waiting.append((child.path, path + "/"))
            else:
                self.left_out.append(Remark(path, "It is not an ordinary file."))
        except OSError as error:
            self.left_out.append(unreadable(path, error))
        return False

    def _add(self, path: str, name: str, location: str, size: int) -> None:
        stem, dot, ending = name.rpartition(".")
        suffix = dot + ending
        if is_about_the_folder(stem if dot else name, suffix):
            self.catalogues.append(path)
        elif size > SIZE_LIMITS.get(suffix, -1):
            self.left_out.append(Remark(path, why_not_read(suffix)))
        else:
            self.entries.append((path, location, size, suffix))
            self._size += size

    def _is_inner_file(self, link: Path) -> bool:
        """A handed-out folder must not pull in its reader's other files, or loop."""
        return link.is_file() and link.resolve().is_relative_to(self._root.resolve())


def _is_flagged_hidden(entry: os.DirEntry[str]) -> bool:
    if os.name != "nt":
        return False
    flags = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
    return bool(flags & stat.FILE_ATTRIBUTE_HIDDEN)
