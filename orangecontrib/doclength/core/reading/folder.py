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
from .listing import Entry, Listing, Remark, unreadable
from .metadata import FileNames, Value, join_sheet
from .parts import PART_NAMES, THE_WORK, Part, Selection
from .sheets import DELIMITED_SUFFIXES, SHEET_SUFFIXES, delimited_grids, spreadsheet_grids
from .sizes import PartSize, part_sizes
from .xml_text import CatalogueError

# Below this many bytes a file counts for this many, and reports no progress of its own.
_SMALL = 1 << 14


class TextFile(NamedTuple):
    path: str  # from the folder, with forward slashes
    encoding: str  # empty for a Word file
    text: str
    header: Mapping[str, str]  # its own title, author and date


class Guess(NamedTuple):
    path: str
    encoding: str
    words: list[str]  # that depend on the guess


@dataclass
class Folder:
    name: str
    selection: Selection
    files: list[TextFile] = field(default_factory=list)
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
    texts = [file.text for file in folder.files]
    folder.parts = part_sizes(texts, reader.parts, selection, stage(progress, 0.95, 1))
    folder.left_out.sort()
    folder.catalogues.sort()
    return folder


class _Reader:
    def __init__(self, folder: Folder, encoding: str | None) -> None:
        self.parts: dict[Part, list[str]] = defaultdict(list)
        self._folder, self._encoding = folder, encoding

    def read_all(self, entries: list[Entry], progress: Progress) -> None:
        # Strings sort several times faster than tuples, and no other thread runs meanwhile.
        entries.sort(key=lambda entry: f"{entry.path.casefold()}\0{entry.path}")
        # Sheets come last, since they are matched against the texts that were read.
        sheets = [entry for entry in entries if entry.suffix in SHEET_SUFFIXES]
        texts = [entry for entry in entries if entry.suffix not in SHEET_SUFFIXES]
        total, done = sum(entry.size + _SMALL for entry in entries), 0
        for index, entry in enumerate(texts + sheets):
            report: Progress = no_progress
            if entry.size > _SMALL or entry.suffix != ".txt" or index % 16 == 0:
                report = stage(progress, done / total, (done + entry.size) / total)
                report(0)
            done += entry.size + _SMALL
            self._read(entry, report)

    def _read(self, entry: Entry, progress: Progress) -> None:
        left_out = self._folder.left_out
        try:
            raw = entry.read()
            if entry.suffix in SHEET_SUFFIXES:
                self._read_sheet(entry, raw)
            else:
                self._read_text(entry, raw, progress)
        except CatalogueError:
            self._folder.catalogues.append(entry.path)
        except InputError as error:
            left_out.append(Remark(entry.path, str(error)))
        except OSError as error:
            left_out.append(unreadable(entry.path, error))
        except MemoryError:
            left_out.append(Remark(entry.path, "It does not fit in memory. Split it."))

    def _read_text(self, entry: Entry, raw: bytes, progress: Progress) -> None:
        folder = self._folder
        decoded, found = read_text(raw, entry.suffix, self._encoding, folder.selection, progress)
        for part, text in found.parts.items():
            self.parts[part].append(text)
        if not found.text or found.text.isspace():
            others = [PART_NAMES[part] for part, text in found.parts.items() if text.strip()]
            but = f" but for {listed(others, quoted=False)}" if others else ""
            raise InputError(" ".join([f"It holds no text{but}.", *found.notes]))
        folder.files.append(TextFile(entry.path, decoded.encoding, found.text, found.header))
        if found.has_levels:
            folder.has_levels = True
        if decoded.guessed or decoded.notes or found.notes:
            self._remark(entry, decoded, found.notes, found.text)

    def _read_sheet(self, entry: Entry, raw: bytes) -> None:
        folder = self._folder
        names = FileNames([file.path for file in folder.files], PurePosixPath(entry.path).parent)
        if entry.suffix in DELIMITED_SUFFIXES:
            decoded = decode(raw, self._encoding)
            self._remark(entry, decoded, (), decoded.text)
            columns, notes = join_sheet(delimited_grids(decoded.text), names)
        else:
            columns, notes = join_sheet(spreadsheet_grids(raw), names)
        for name, values in columns.items():
            earlier = folder.metadata.get(name, {})
            if any(earlier.get(text, value) != value for text, value in values.items()):
                name = f"{name} ({entry.path})"
            folder.metadata.setdefault(name, {}).update(values)
        folder.sheets.append(entry.path)
        folder.notes += [Remark(entry.path, note) for note in notes]

    def _remark(self, entry: Entry, decoded: Decoded, notes: tuple[str, ...], read: str) -> None:
        self._folder.notes += [Remark(entry.path, note) for note in decoded.notes + notes]
        if decoded.guessed:
            words = guessed_words(decoded.text if read.isascii() else read)
            self._folder.guesses.append(Guess(entry.path, decoded.encoding, words))
