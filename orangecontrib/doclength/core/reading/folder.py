"""Reads every text in a folder, and accounts for every file and part that it leaves out."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..errors import InputError
from ..phrases import listed
from ..progress import Progress, no_progress, stage
from .decoding import Decoded, check_encoding, decode, guessed_words
from .formats import read_text
from .listing import Entry, Listing, Remark, read_bytes, unreadable
from .metadata import FileNames, Value, join_sheet
from .parts import PART_NAMES, THE_WORK, Part, Selection
from .sheets import DELIMITED_SUFFIXES, SHEET_SUFFIXES, delimited_grids, spreadsheet_grids
from .sizes import PartSize, part_sizes
from .xml_text import CatalogueError

# Below this many bytes a file counts for this many, and reports no progress of its own.
_SMALL = 1 << 14


class TextFiles:
    """Column by column: an object for each of many files would stall the garbage collector."""

    def __init__(self) -> None:
        self.paths: list[str] = []  # from the folder, with forward slashes
        self.encodings: list[str] = []  # empty for a Word file
        self.texts: list[str] = []
        self.headers: list[Mapping[str, str]] = []  # its own title, author and date

    def add(self, path: str, encoding: str, text: str, header: Mapping[str, str]) -> None:
        self.paths.append(path)
        self.encodings.append(encoding)
        self.texts.append(text)
        self.headers.append(header)

    def __len__(self) -> int:
        return len(self.paths)


class Guess(NamedTuple):
    path: str
    encoding: str
    words: list[str]  # that depend on the guess


@dataclass
class Folder:
    name: str
    selection: Selection
    files: TextFiles = field(default_factory=TextFiles)
    parts: list[PartSize] = field(default_factory=list)
    has_levels: bool = False
    metadata: dict[str, dict[int, Value]] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    catalogues: list[str] = field(default_factory=list)  # and read-me files
    left_out: list[Remark] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def load_folder(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    selection: Selection = THE_WORK,
    progress: Progress = no_progress,
) -> Folder:
    root = Path(path).expanduser()
    check_encoding(encoding)
    if not root.is_dir():
        raise InputError(f"There is no folder at “{root}”.")
    listing = Listing(root, progress)
    folder = Folder(
        root.resolve().name, selection, left_out=listing.left_out, catalogues=listing.catalogues
    )
    reader = _Reader(folder, encoding)
    reader.read_all(listing.entries, stage(progress, 0, 0.95))
    folder.parts = part_sizes(folder.files.texts, reader.parts, selection, stage(progress, 0.95, 1))
    folder.left_out.sort()
    folder.catalogues.sort()
    return folder


def _reading_order(path: str, _location: str, _size: int, suffix: str) -> str:
    """Sheets come last, since they are matched against the texts that were read."""
    # Strings sort several times faster than tuples, and no other thread runs meanwhile.
    return f"{'b' if suffix in SHEET_SUFFIXES else 'a'}{path.casefold()}\0{path}"


class _Reader:
    def __init__(self, folder: Folder, encoding: str | None) -> None:
        self.parts: dict[Part, list[str]] = defaultdict(list)
        self._folder, self._encoding = folder, encoding

    def read_all(self, entries: list[Entry], progress: Progress) -> None:
        entries.sort(key=lambda entry: _reading_order(*entry))
        total, done = sum(size + _SMALL for _, _, size, _ in entries), 0
        for index, (path, location, size, suffix) in enumerate(entries):
            report: Progress = no_progress
            if size > _SMALL or suffix != ".txt" or index % 16 == 0:
                report = stage(progress, done / total, (done + size) / total)
                report(0)
            done += size + _SMALL
            self._read(path, location, size, suffix, report)

    def _read(self, path: str, location: str, size: int, suffix: str, progress: Progress) -> None:
        left_out = self._folder.left_out
        try:
            raw = read_bytes(location, size)
            if suffix in SHEET_SUFFIXES:
                self._read_sheet(path, suffix, raw)
            else:
                self._read_text(path, suffix, raw, progress)
        except CatalogueError:
            self._folder.catalogues.append(path)
        except InputError as error:
            left_out.append(Remark(path, str(error)))
        except OSError as error:
            left_out.append(unreadable(path, error))
        except MemoryError:
            left_out.append(Remark(path, "It does not fit in memory. Split it."))

    def _read_text(self, path: str, suffix: str, raw: bytes, progress: Progress) -> None:
        folder = self._folder
        decoded, found = read_text(raw, suffix, self._encoding, folder.selection, progress)
        for part, text in found.parts.items():
            self.parts[part].append(text)
        if not found.text or found.text.isspace():
            others = [PART_NAMES[part] for part, text in found.parts.items() if text.strip()]
            but = f" but for {listed(others, quoted=False)}" if others else ""
            raise InputError(" ".join([f"It holds no text{but}.", *found.notes]))
        folder.files.add(path, decoded.encoding, found.text, found.header)
        if found.has_levels:
            folder.has_levels = True
        if decoded.guessed or decoded.notes or found.notes:
            self._remark(path, decoded, found.notes, found.text)

    def _read_sheet(self, path: str, suffix: str, raw: bytes) -> None:
        folder = self._folder
        names = FileNames(folder.files.paths, PurePosixPath(path).parent)
        if suffix in DELIMITED_SUFFIXES:
            decoded = decode(raw, self._encoding)
            self._remark(path, decoded, (), decoded.text)
            columns, notes = join_sheet(delimited_grids(decoded.text), names)
        else:
            columns, notes = join_sheet(spreadsheet_grids(raw), names)
        for name, values in columns.items():
            earlier = folder.metadata.get(name, {})
            if any(earlier.get(text, value) != value for text, value in values.items()):
                name = f"{name} ({path})"
            folder.metadata.setdefault(name, {}).update(values)
        folder.sheets.append(path)
        folder.notes += [Remark(path, note) for note in notes]

    def _remark(self, path: str, decoded: Decoded, notes: tuple[str, ...], read: str) -> None:
        self._folder.notes += [Remark(path, note) for note in decoded.notes + notes]
        if decoded.guessed:
            words = guessed_words(decoded.text if read.isascii() else read)
            self._folder.guesses.append(Guess(path, decoded.encoding, words))
