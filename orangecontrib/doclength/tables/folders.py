"""A folder of texts as a table."""

import os
import posixpath
import warnings
from collections.abc import Sequence

import numpy as np
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    Variable,
)

from ..core.errors import InputError
from ..core.reading.folder import Folder, load_folder
from ..core.reading.metadata import Value
from .building import Column, free_name, meta_array
from .model.labels import labelled

CATEGORY = "category"


def read_folder(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
    class_column: str | None = None,
) -> Table:
    """The texts of a folder, with the metas `name`, `content` and `path`.

    Subfolders become the class `category`, unless `class_column` names a column of the
    metadata. Each file left out, and each unmatched row of metadata, gives a warning.
    """
    folder = load_folder(path, encoding=encoding, keep_gutenberg=keep_gutenberg)
    for remark in folder.left_out:
        warnings.warn(f"{remark.path} was left out. {remark.message}", stacklevel=2)
    for remark in folder.notes:
        warnings.warn(f"{remark.path}: {remark.message}", stacklevel=2)
    return folder_table(folder, folder_columns(folder), class_column)


def folder_table(folder: Folder, columns: list[Column], class_column: str | None) -> Table:
    if not folder.files:
        raise InputError("The folder holds no readable .txt, .xml or .html file.")
    wanted = class_column or CATEGORY
    classes = [(v, c) for v, c in columns if v.name == wanted and v.is_discrete]
    if class_column and not classes:
        raise InputError(f"The folder has no categorical column called “{class_column}”.")
    metas = [(v, c) for v, c in columns if not classes or v.name != wanted]
    values = meta_array(metas, len(folder.files))
    domain = Domain([], [v for v, _ in classes], [v for v, _ in metas])
    targets = np.array(classes[0][1], float) if classes else None
    table = Table.from_numpy(domain, np.empty((len(values), 0)), targets, values)
    table.name = folder.name
    return table


def folder_columns(folder: Folder) -> list[Column]:
    paths = [file.path for file in folder.files]
    names = [posixpath.splitext(posixpath.basename(path))[0] for path in paths]
    columns: list[Column] = [
        (labelled(StringVariable("name"), title=True), names),
        (labelled(StringVariable("content"), include=True), [f.text for f in folder.files]),
        (StringVariable("path"), paths),
    ]
    subfolders = list(map(posixpath.dirname, paths))
    if any(subfolders):
        columns.append(_categorical(CATEGORY, subfolders))
    for name, by_text in folder.metadata.items():
        values = [by_text.get(index) for index in range(len(paths))]
        columns.append(_typed(free_name((v for v, _ in columns), name), values))
    return columns


def _typed(name: str, values: Sequence[Value]) -> Column:
    known = [value for value in values if value is not None]
    if all(isinstance(value, float) for value in known):
        whole = all(float(value).is_integer() for value in known)
        variable: Variable = ContinuousVariable(name, 0 if whole else None)
        return variable, np.array(values, float)
    texts = [f"{v:.15g}" if isinstance(v, float) else v for v in values]
    if len(set(known)) <= 0.75 * len(known):
        return _categorical(name, texts)
    return StringVariable(name), [text or "" for text in texts]


def _categorical(name: str, values: Sequence[str | None]) -> Column:
    codes = {value: code for code, value in enumerate(sorted(set(filter(None, values))))}
    return DiscreteVariable(name, list(codes)), [codes.get(v or "", np.nan) for v in values]
