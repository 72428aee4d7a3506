"""What is known of a folder's texts, column by column."""

import re
from collections.abc import Sequence

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, StringVariable

from ..core.reading.folder import Folder
from ..core.reading.grouping import (
    AUTHOR,
    SUBFOLDERS,
    holds_codes,
    is_grouping_name,
    name_prefixes,
    obvious_grouping,
)
from ..core.reading.metadata import Value
from .building import Column, free_name
from .model.labels import labelled

_YEAR = re.compile(r"-?\d{1,4}")


class FolderColumns:
    """`texts` are the name, content and path, and `metadata` are all the others."""

    def __init__(self, folder: Folder) -> None:
        paths, headers = folder.files.paths, folder.files.headers
        places = [path.rpartition("/") for path in paths]
        names = [place[2].rpartition(".")[0] for place in places]
        self.texts: list[Column] = [
            (labelled(StringVariable("name"), title=True), names),
            (labelled(StringVariable("content"), include=True), folder.files.texts),
            (StringVariable("path"), paths),
        ]
        self.metadata: list[Column] = []
        self.origins: dict[str, str] = {}  # where each column of metadata came from
        self.labels: dict[str, Sequence[str | None]] = {}  # of the categorical ones

        if any(subfolders := [place[0] for place in places]):
            self._add(SUBFOLDERS, subfolders, "subfolders", is_categorical=True)
        for name, by_text in folder.metadata.items():
            self._add(name, [by_text.get(index) for index in range(len(paths))], "the sheet")
        if any(headers):
            for name in ("title", AUTHOR, "date"):
                self._add_header_field(name, [header.get(name) for header in headers])
        prefixes = name_prefixes(names)
        if prefixes and prefixes not in self.labels.values():
            self._add(self._beside(AUTHOR, "file name"), prefixes, "file names", True)
        self.obvious_class = obvious_grouping(self.labels)

    def _beside(self, name: str, origin: str) -> str:
        return f"{name} ({origin})" if name in map(str.casefold, self.origins) else name

    def _add_header_field(self, name: str, cells: list[str | None]) -> None:
        values: Sequence[Value] = cells
        if name == "date" and all(map(_YEAR.fullmatch, filter(None, cells))):
            values = [float(cell) if cell else None for cell in cells]
        if any(cells):
            self._add(self._beside(name, "header"), values, "the files' headers")

    def _add(
        self, name: str, values: Sequence[Value], origin: str, is_categorical: bool = False
    ) -> None:
        name = free_name((variable for variable, _ in self.texts + self.metadata), name)
        self.origins[name] = origin
        known = [value for value in values if value is not None]
        if all(isinstance(value, float) for value in known):
            decimals = 0 if all(float(value).is_integer() for value in known) else None
            if not (decimals == 0 and holds_codes(name) and len(set(known)) < len(known)):
                self.metadata.append((ContinuousVariable(name, decimals), np.array(values, float)))
                return
        texts = [f"{v:.15g}" if isinstance(v, float) else v and str(v) for v in values]
        most_values = len(known) - 1 if is_grouping_name(name) else 0.75 * len(known)
        if is_categorical or len(set(known)) <= most_values:
            codes = {text: code for code, text in enumerate(sorted(set(filter(None, texts))))}
            variable = DiscreteVariable(name, list(codes))
            self.metadata.append((variable, [codes.get(text or "", np.nan) for text in texts]))
            self.labels[name] = texts
        else:
            self.metadata.append((StringVariable(name), [text or "" for text in texts]))
