"""A folder of texts as a table."""

import os
from collections.abc import Collection
from typing import Literal

import numpy as np
from Orange.data import Domain, Table

from ..core.errors import InputError
from ..core.reading.folder import Folder, load_folder
from ..core.reading.formats import READABLE
from ..core.reading.parts import Level, Part, select
from .building import meta_array
from .folder_columns import FolderColumns
from .folder_notes import catalogues_note, guess_remark, methods_sentences, parts_note
from .methods import with_step
from .notes import warn_of


def read_folder(
    path: str | os.PathLike[str],
    *,
    include: Collection[Part] = (),
    exclude: Collection[Part] = (),
    level: Level = "diplomatic",
    encoding: str | None = None,
    keep_gutenberg: bool = False,
    class_column: str | Literal[False] | None = None,
) -> Table:
    """The texts of a folder and its subfolders, with the metas `name`, `content` and `path`.

    Only the work itself is read, with its headings and the letters that editors restored.
    Files and parts left out, guessed encodings and doubtful metadata give warnings.

    Args:
        path: The folder.
        include: Parts to read as well, of "front", "back", "editor_headings", "arguments",
            "cast", "speakers", "stage", "notes", "captions", "symbols", "commentary",
            "translation", "apparatus", "bibliography", "versions", "deleted", "navigation"
            and "gutenberg".
        exclude: Parts to leave out as well, of "headings" and "supplied".
        level: Which to read where a text is given in several ways: "facsimile" (as on the
            page), "diplomatic" (abbreviations written out) or "normalized" (regular spelling).
        encoding: The encoding of the files and sheets that are not Unicode. By default it
            is the one that a file declares, or else a guess.
        keep_gutenberg: The same as including "gutenberg".
        class_column: The categorical column to make the class, or False for no class. By
            default it is the obvious grouping: the subfolders (`category`), a column of the
            metadata, or the author in file names like `Author_Title.txt`.
    """
    selection = select(include, exclude, level, keep_gutenberg)
    folder = load_folder(path, encoding=encoding, selection=selection)
    warn_of(f"{remark.path} was left out. {remark.message}" for remark in folder.left_out)
    warn_of(": ".join(remark) for remark in [*map(guess_remark, folder.guesses), *folder.notes])
    warn_of([parts_note(folder), catalogues_note(folder)])
    columns = FolderColumns(folder)
    chosen = None if class_column is False else class_column or columns.obvious_class
    return folder_table(folder, columns, chosen)


def folder_table(folder: Folder, columns: FolderColumns, class_column: str | None) -> Table:
    if not folder.files:
        raise InputError(f"The folder holds no readable {READABLE} file.")
    if class_column and class_column not in columns.labels:
        raise InputError(f"The folder has no categorical column called “{class_column}”.")
    classes = [(v, c) for v, c in columns.metadata if v.name == class_column]
    metas = [(v, c) for v, c in columns.texts + columns.metadata if v.name != class_column]
    values = meta_array(metas, len(folder.files))
    domain = Domain([], [v for v, _ in classes], [v for v, _ in metas])
    targets = np.array(classes[0][1], float) if classes else None
    table = Table.from_numpy(domain, np.empty((len(values), 0)), targets, values)
    table.name = folder.name
    return with_step(table, methods_sentences(folder), after=None)


def as_corpus(table: Table) -> Table:
    """A Corpus if the Text add-on is installed, since its widgets take nothing else."""
    try:
        from orangecontrib.text.corpus import Corpus
    except ImportError:
        return table
    corpus = Corpus.from_numpy(table.domain, table.X, table.Y, table.metas, ids=table.ids)
    corpus.name = table.name
    return corpus
