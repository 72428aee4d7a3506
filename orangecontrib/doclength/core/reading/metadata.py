"""Joins a sheet of metadata to the texts, by file name."""

import heapq
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from ..errors import InputError
from ..phrases import counted, listed
from .sheets import Grid, StoredNumber

_MISSING = frozenset({"", "?", "-", "na", "n/a", "nan", "null"})
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?")
_NUMBER = re.compile(r"[-+]?(?!0\d)(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_FILE_NAME = re.compile(r"\.(?:txt|xml|tei|x?html?|docx|md|markdown)$", re.IGNORECASE)
_PADDED_NUMBER = re.compile(r"0+(\d+)\.\w+")
_KEY_HEADING = re.compile(r"file.?(?:name)?|path|name|text|document", re.IGNORECASE)

Value = str | float | None


class Joined(NamedTuple):
    columns: dict[str, dict[int, Value]]  # by name, then by text
    notes: list[str]


class FileNames:
    """Finds the texts that a cell names: by path or file name, with any ending."""

    def __init__(self, paths: Sequence[str], folder: PurePosixPath) -> None:
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._loose: dict[str, list[int]] = defaultdict(list)
        self._unpadded: dict[str, list[int]] = defaultdict(list)
        prefix = f"{folder}/".removeprefix("./")
        self.paths = {i: p for i, p in enumerate(paths) if p.startswith(prefix)}
        for index, full in self.paths.items():
            path = _plain(full.removeprefix(prefix))
            self._exact[path].append(index)
            name = path.rpartition("/")[2]
            for form in {path, name, path.rpartition(".")[0], name.rpartition(".")[0]}:
                self._loose[form.casefold()].append(index)
            # A spreadsheet turns 007 into 7.
            if padded := _PADDED_NUMBER.fullmatch(name):
                self._unpadded[padded[1]].append(index)

    def find(self, cell: str) -> list[int]:
        path = _plain(cell)
        if found := self._exact.get(path) or self._loose.get(path.casefold()):
            return found
        if path in self._unpadded:
            return self._unpadded[path]
        # A longer path, as copied from a file manager, must end in the text's own.
        parts = path.split("/")
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return next((self._exact[tail] for tail in tails if tail in self._exact), [])


def _plain(path: str) -> str:
    """Without the differences that typing a name into a spreadsheet makes."""
    return " ".join(unicodedata.normalize("NFC", path).replace("\\", "/").replace("’", "'").split())


def join_sheet(grids: Iterable[Grid], names: FileNames) -> Joined:
    header, rows, key = _best_table(grids, names)
    rows_of_text: dict[int, list[list[str]]] = defaultdict(list)
    unmatched: list[str] = []
    unclear: list[str] = []
    for row in rows:
        found = names.find(row[key])
        if len(found) == 1:
            rows_of_text[found[0]].append(row)
        else:
            (unclear if found else unmatched).append(row[key])
    agreed = {i: r[0] for i, r in rows_of_text.items() if r.count(r[0]) == len(r)}
    disputed = [names.paths[i] for i in rows_of_text if i not in agreed]
    unlisted = [p for i, p in names.paths.items() if i not in rows_of_text]
    notes = [
        f"{counted(len(found), noun)} {problem}: {listed(found, 10)}."
        for found, noun, problem in (
            (unmatched, "row", "matched no text"),
            (unclear, "row", "matched several texts (give the subfolder and ending)"),
            (disputed, "text", "got no metadata, having rows that disagree"),
            (unlisted, "text", "had no row"),
        )
        if found
    ]
    if too_wide := [r[key] for r in agreed.values() if any(r[len(header) :])]:
        raise InputError(
            f"More cells than headings in the row of {listed(too_wide)}. Name every "
            "column, and put quotes around cells that hold a comma."
        )
    columns: dict[str, dict[int, Value]] = {}
    for index, heading in enumerate(header):
        cells = {i: row[index] for i, row in agreed.items()}
        if index != key and any(cells.values()):
            name = heading if heading and heading not in columns else ""
            name = name or f"{heading or 'column'} {index + 1}"
            columns[name] = _typed(name, cells, notes)
    return Joined(columns, notes)


class _Reading(NamedTuple):
    merit: tuple[int, ...]
    grid: Grid
    key: int
    joins: list[list[int]]


def _readings(grids: Iterable[Grid], names: FileNames) -> Iterator[_Reading]:
    """Each column that names any text, in each way of reading the file."""
    for grid in grids:
        for key in range(max(map(len, grid), default=0)):
            cells = [row[key] if key < len(row) else "" for row in grid]
            joins = [names.find(cell) for cell in cells]
            if any(joins):
                merit = (
                    len({text for texts in joins for text in texts}),
                    sum(bool(_FILE_NAME.search(cell)) for cell in cells),
                    min(len(row) for row, texts in zip(grid, joins, strict=True) if texts),
                    any(_KEY_HEADING.fullmatch(cell) for cell in cells),
                    any(cell.startswith("0") for cell in cells),  # 007 before a running 7
                )
                yield _Reading(merit, grid, key, joins)


def _best_table(grids: Iterable[Grid], names: FileNames) -> tuple[list[str], Grid, int]:
    """The headings, rows and key column of the reading that names the most texts."""
    readings = heapq.nlargest(2, _readings(grids, names), key=lambda reading: reading.merit)
    if not readings:
        raise InputError("None of its columns holds the file names of the texts.")
    (merit, grid, key, joins), rival = readings[0], readings[-1]
    if rival.grid is grid and rival.merit == merit and rival.joins != joins:
        raise InputError("Two of its columns could be the file names. Call the right one “file”.")
    width = max(map(len, grid))
    grid = [row + [""] * (width - len(row)) for row in grid]
    first = next(index for index, texts in enumerate(joins) if texts)
    # Above the first match there may be a title, and rows for texts that are missing.
    above = [index for index in range(first) if not _FILE_NAME.search(grid[index][key])]
    if not above:
        return [""] * width, grid, key

    def likeness_to_headings(index: int) -> int:
        # A set, since a title merged across the columns is one cell.
        return len({cell for cell in grid[index] if cell and not _NUMBER.fullmatch(cell)})

    start = max(above, key=likeness_to_headings)
    named = max(key, *(column for column, cell in enumerate(grid[start]) if cell))
    return grid[start][: named + 1], [row for row in grid[start + 1 :] if row != grid[start]], key


def _typed(name: str, cells: dict[int, str], notes: list[str]) -> dict[int, Value]:
    cells = {i: cell for i, cell in cells.items() if not _SPREADSHEET_ERROR.fullmatch(cell)}
    known = {
        index: cell.replace(" ", "") if _SPACED_THOUSANDS.fullmatch(cell) else cell
        for index, cell in cells.items()
        if cell.casefold() not in _MISSING
    }
    numbers = [cell for cell in known.values() if _NUMBER.fullmatch(cell)]
    if len(numbers) < len(known) or not numbers:
        if 2 * len(numbers) > len(known):
            odd = next(cell for cell in known.values() if not _NUMBER.fullmatch(cell))
            notes.append(f"“{name}” is kept as text, since “{odd}” is not a number.")
        return {i: cell for i, cell in cells.items() if cell.casefold() not in ("", "?", "n/a")}
    typed = [cell for cell in numbers if not isinstance(cell, StoredNumber)]
    marked = [cell for cell in typed if "." in cell or "," in cell]
    doubtful = [cell for cell in marked if _THOUSANDS_OR_DECIMALS.fullmatch(cell)]
    mixed = any("." in cell for cell in marked) and any("," in cell for cell in marked)
    if marked and (mixed or doubtful == marked):
        notes.append(
            f"“{name}” is kept as text, since the mark in “{(doubtful or marked)[0]}” may "
            "stand for thousands or for decimals. Write thousands without a mark."
        )
        return dict(known)
    values: dict[int, Value] = {i: float(cell.replace(",", ".")) for i, cell in known.items()}
    if len(set(marked)) > len({float(cell.replace(",", ".")) for cell in marked}):
        notes.append(f"“{name}” is kept as text, since as numbers 1.1 and 1.10 would be the same.")
        return dict(known)
    return values
