"""Reads every text in a folder, and accounts for every file that it leaves out."""

import os
import stat
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .. import limits
from ..errors import InputError, LimitError
from ..progress import Progress, no_progress, stage
from .decoding import check_encoding, decode
from .gutenberg import strip_gutenberg
from .html_text import html_text
from .metadata import FileNames, Value, join_sheet
from .sheets import SHEET_SUFFIXES
from .xml_text import xml_text

_PARSERS = {".xml": xml_text, ".html": html_text, ".htm": html_text, ".xhtml": html_text}
_SIZE_LIMITS = {
    ".txt": limits.MAX_TEXT_FILE_BYTES,
    **dict.fromkeys(_PARSERS, limits.MAX_MARKUP_FILE_BYTES),
    **dict.fromkeys(SHEET_SUFFIXES, limits.MAX_METADATA_FILE_BYTES),
}
_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"}
    | {"system volume information"}
)


class TextFile(NamedTuple):
    path: str  # from the folder, with forward slashes
    size: int
    encoding: str
    text: str
    unwrapped: bool  # it had Project Gutenberg's header or licence


class Remark(NamedTuple):
    path: str
    message: str


@dataclass
class Folder:
    name: str
    files: list[TextFile] = field(default_factory=list)
    metadata: dict[str, dict[int, Value]] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    left_out: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


class _Entry(NamedTuple):
    path: str
    location: str
    size: int

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.path)[1].lower()


def load_folder(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
    progress: Progress = no_progress,
) -> Folder:
    root = Path(path).expanduser()
    check_encoding(encoding)
    if not root.is_dir():
        raise InputError(f"There is no folder at “{root}”.")
    folder = Folder(root.resolve().name)
    entries = _list_within_limits(root, folder, progress)
    # Sheets come last, since they are matched against the texts that were read.
    entries.sort(key=lambda e: (_is_sheet(e), e.path.casefold(), e.path))
    total, done = sum(entry.size + 1 for entry in entries), 0
    for entry in entries:
        report = stage(progress, done / total, (done + entry.size) / total)
        done += entry.size + 1
        report(0)
        try:
            if _is_sheet(entry):
                _read_sheet(entry, folder)
            else:
                _read_text(entry, folder, encoding, keep_gutenberg, report)
        except InputError as error:
            folder.left_out.append(Remark(entry.path, str(error)))
        except OSError as error:
            folder.left_out.append(_unreadable(entry.path, error))
        except MemoryError:
            folder.left_out.append(Remark(entry.path, "It does not fit in memory. Split it."))
    folder.left_out.sort()
    folder.notes += _odd_encodings(folder.files)
    return folder


def _odd_encodings(files: list[TextFile]) -> list[Remark]:
    """A few lines are too little to tell one code page from another, such as þ from ş."""
    guessed = [file for file in files if not file.encoding.lower().startswith(("utf", "ascii"))]
    encodings = Counter(file.encoding for file in guessed)
    if len(encodings) < 2:
        return []
    ((usual, _),) = encodings.most_common(1)
    advice = f"and others as {usual}. If its letters look wrong, name the encoding."
    return [
        Remark(file.path, f"It was read as {file.encoding}, {advice}")
        for file in guessed
        if file.encoding != usual
    ]


def _is_sheet(entry: _Entry) -> bool:
    return entry.suffix in SHEET_SUFFIXES


def _unreadable(path: str, error: OSError) -> Remark:
    return Remark(path, f"It cannot be opened: {error.strerror}.")


def _list_within_limits(root: Path, folder: Folder, progress: Progress) -> list[_Entry]:
    entries, size = [], 0
    for seen, entry in enumerate(_walk(root, folder), 1):
        progress(0)
        if reason := _reason_to_skip(entry):
            folder.left_out.append(Remark(entry.path, reason))
        else:
            entries.append(entry)
            size += entry.size
        if seen > limits.MAX_FOLDER_FILES or size > limits.MAX_FOLDER_BYTES:
            raise LimitError(
                f"The folder holds over {limits.MAX_FOLDER_FILES:,} files or "
                f"{limits.MAX_FOLDER_BYTES / 1e6:,.0f} MB of text. Choose a subfolder."
            )
    return entries


def _walk(root: Path, folder: Folder) -> Iterator[_Entry]:
    waiting = [(str(root), "")]
    while waiting:
        location, parent = waiting.pop()
        try:
            children = list(os.scandir(location))
        except OSError as error:
            folder.left_out.append(_unreadable(parent or folder.name, error))
            continue
        for child in children:
            path = _child_path(parent, child.name)
            try:
                if _is_hidden(child):
                    continue
                if child.is_symlink() and not _is_inner_file(Path(child), root):
                    reason = "It is a link to another place. Copy the texts in."
                    folder.left_out.append(Remark(path, reason))
                elif child.is_dir():
                    waiting.append((child.path, path))
                elif child.is_file():
                    yield _Entry(path, child.path, child.stat().st_size)
                else:
                    folder.left_out.append(Remark(path, "It is not an ordinary file."))
            except OSError as error:
                folder.left_out.append(_unreadable(path, error))


def _is_inner_file(link: Path, root: Path) -> bool:
    """A handed-out folder must not pull in its reader's other files, or loop."""
    return link.is_file() and link.resolve().is_relative_to(root.resolve())


def _child_path(parent: str, name: str) -> str:
    printable = name.encode("utf-8", "replace").decode()
    return unicodedata.normalize("NFC", f"{parent}/{printable}" if parent else printable)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_NAMES:
        return True
    flags = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
    return bool(flags & stat.FILE_ATTRIBUTE_HIDDEN)


def _reason_to_skip(entry: _Entry) -> str:
    suffix = entry.suffix
    if suffix in (".docx", ".pdf", ".odt"):
        return "Save it as .txt, or use Import Documents from the Text add-on."
    if suffix == ".ods":
        return "Save it as .xlsx or .csv to use it as metadata."
    if suffix not in _SIZE_LIMITS:
        return "Only .txt, .xml and .html files are read as texts."
    if entry.size > _SIZE_LIMITS[suffix]:
        return f"It is over the limit of {_SIZE_LIMITS[suffix] / 1e6:,.0f} MB. Split it."
    return ""


def _read_text(
    entry: _Entry,
    folder: Folder,
    encoding: str | None,
    keep_gutenberg: bool,
    progress: Progress,
) -> None:
    text, encoding = decode(Path(entry.location).read_bytes(), encoding)
    if encoding == "Windows-1252" and text.isascii():
        encoding = "ASCII"  # as true, and less puzzling beside UTF-8 files
    if parser := _PARSERS.get(entry.suffix):
        text, note = parser(text, progress)
        if note:
            folder.notes.append(Remark(entry.path, note))
    work = text if keep_gutenberg else strip_gutenberg(text)
    if not work or work.isspace():
        raise InputError("It holds no text.")
    unwrapped = len(work) < len(text)
    folder.files.append(TextFile(entry.path, entry.size, encoding, work, unwrapped))


def _read_sheet(entry: _Entry, folder: Folder) -> None:
    paths = [file.path for file in folder.files]
    names = FileNames(paths, PurePosixPath(entry.path).parent)
    columns, notes = join_sheet(Path(entry.location), names)
    for name, values in columns.items():
        earlier = folder.metadata.get(name, {})
        if any(earlier.get(text, value) != value for text, value in values.items()):
            name = f"{name} ({entry.path})"
        folder.metadata.setdefault(name, {}).update(values)
    folder.sheets.append(entry.path)
    folder.notes += [Remark(entry.path, note) for note in notes]
