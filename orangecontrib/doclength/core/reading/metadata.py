"""Joins a sheet of metadata to the texts, by file name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..errors import InputError
from ..phrases import counted, listed
from .sheets import Grid, grids

_MISSING = frozenset({"", "?", "-", "na", "n/a", "nan", "null"})
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?")
_NUMBER = re.compile(r"[-+]?(?!0\d)(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")

Value = str | float | None


class Joined(NamedTuple):
    columns: dict[str, dict[int, Value]]  # by name, then by text
    notes: list[str]


class FileNames:
    """Finds the texts that a cell names: by path or file name, with any ending."""

    def __init__(self, paths: Sequence[str], folder: PurePosixPath) -> None:
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._loose: dict[str, list[int]] = defaultdict(list)
        prefix = f"{folder}/".removeprefix("./")
        self.paths = {i: p for i, p in enumerate(paths) if p.startswith(prefix)}
        for index, full in self.paths.items():
            path = _plain(full.removeprefix(prefix))
            self._exact[path].append(index)
            name = path.rpartition("/")[2]
            for form in {path, name, path.rpartition(".")[0], name.rpartition(".")[0]}:
                self._loose[form.casefold()].append(index)

    def find(self, cell: str) -> list[int]:
        path = _plain(cell)
        name = path.rpartition("/")[2]
        return (
            self._exact.get(path)
            or self._loose.get(path.casefold())
            or self._loose.get(name.casefold() if "." in name else "", [])
        )


def _plain(path: str) -> str:
    """Without the differences that typing a name into a spreadsheet makes."""
    return " ".join(unicodedata.normalize("NFC", path).replace("\\", "/").replace("’", "'").split())


def join_sheet(path: Path, names: FileNames) -> Joined:
    header, rows, key = _best_table(path, names)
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


def _best_table(path: Path, names: FileNames) -> tuple[list[str], Grid, int]:
    """The headings, rows and key column of the reading that names the most texts."""
    best: tuple[tuple[int, int], Grid, int] = (0, 0), [], 0
    for grid in grids(path):
        named = {
            (column, text)
            for row in grid
            for column, cell in enumerate(row)
            for text in names.find(cell)
        }
        matches = Counter(column for column, _ in sorted(named))
        for column, count in matches.most_common(1):
            score = count, min(map(len, (row for row in grid if _has(row, column, names))))
            if score > best[0]:
                best = score, grid, column
    _, grid, key = best
    if not grid:
        raise InputError("None of its columns holds the file names of the texts.")
    width = max(map(len, grid))
    grid = [row + [""] * (width - len(row)) for row in grid]
    first = next(i for i, row in enumerate(grid) if names.find(row[key]))
    if not first:
        return [""] * width, grid, key
    # Titles above the headings fill fewer cells than the headings do.
    start = max(range(first), key=lambda i: sum(map(bool, grid[i])))
    header = grid[start][: max(i for i, cell in enumerate(grid[start]) if cell) + 1]
    return header, [row for row in grid[start + 1 :] if row != grid[start]], key


def _has(row: list[str], column: int, names: FileNames) -> bool:
    return column < len(row) and bool(names.find(row[column]))


def _typed(name: str, cells: dict[int, str], notes: list[str]) -> dict[int, Value]:
    known = {
        index: cell.replace(" ", "") if _SPACED_THOUSANDS.fullmatch(cell) else cell
        for index, cell in cells.items()
        if cell.casefold() not in _MISSING and not _SPREADSHEET_ERROR.fullmatch(cell)
    }
    numbers = [cell for cell in known.values() if _NUMBER.fullmatch(cell)]
    if len(numbers) < len(known) or not numbers:
        if 2 * len(numbers) > len(known):
            odd = next(cell for cell in known.values() if not _NUMBER.fullmatch(cell))
            notes.append(f"“{name}” is kept as text, since “{odd}” is not a number.")
        return {i: cell for i, cell in cells.items() if cell not in ("", "?")}
    marked = [cell for cell in numbers if "." in cell or "," in cell]
    doubtful = [cell for cell in marked if _THOUSANDS_OR_DECIMALS.fullmatch(cell)]
    mixed = any("." in cell for cell in marked) and any("," in cell for cell in marked)
    if marked and (mixed or doubtful == marked):
        notes.append(
            f"“{name}” is kept as text, since the mark in “{(doubtful or marked)[0]}” may "
            "stand for thousands or for decimals. Write thousands without a mark."
        )
        return dict(known)
    return {i: float(cell.replace(",", ".")) for i, cell in known.items()}
