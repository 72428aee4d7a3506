"""What Text Folder shows of a folder."""

from typing import NamedTuple

from ...core.errors import InputError
from ...core.phrases import counted, listed
from ...core.progress import Progress, stage
from ...core.reading.folder import Folder, load_folder
from ...core.reading.grouping import SUBFOLDERS
from ...core.reading.listing import Remark
from ...core.reading.parts import Selection
from ...core.reading.sizes import PartSize, word_counts
from ...tables import folder_notes
from ...tables.folder_columns import FolderColumns
from ...tables.folders import as_corpus, folder_table
from .any_corpus import AnyCorpus
from .form import AUTOMATIC, NO_COLUMN
from .listing import Field
from .outcome import Outcome

_MOST_COLUMNS = 30
_CATALOGUE = "It describes the folder, and is not a text. If it is one, rename it."


class FolderView(NamedTuple):
    files: list[Field]
    remarks: list[Field]
    classes: dict[str, str]
    parts: list[PartSize]
    has_levels: bool


class ReadFolder(NamedTuple):
    folder: Folder
    columns: FolderColumns
    view: FolderView


class _Openings:
    """The first words of each text, worked out only for the rows in view."""

    def __init__(self, folder: Folder) -> None:
        self._texts = folder.files.texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, row: int) -> str:
        return " ".join(self._texts[row][:1000].split())[:200]


def read_for_display(
    path: str, encoding: str | None, selection: Selection, progress: Progress
) -> ReadFolder:
    folder = load_folder(
        path, encoding=encoding, selection=selection, progress=stage(progress, 0, 0.7)
    )
    columns = FolderColumns(folder)
    words = word_counts(folder.files.texts, stage(progress, 0.7, 1))
    files = [
        Field("File", folder.files.paths),
        Field("Words", words, ",.0f"),
        Field("Opening words", _Openings(folder)),  # type: ignore[arg-type]
    ]
    for variable, values in columns.metadata[:_MOST_COLUMNS]:
        if variable.is_continuous:
            files.append(Field(variable.name, values, ".15g"))
        elif columns.origins[variable.name] != "subfolders":  # the file's path shows those
            cells = columns.labels.get(variable.name) or values
            files.append(Field(variable.name, [cell or "" for cell in cells]))
    encodings = folder.files.encodings
    if not set(encodings) <= {"utf-8", ""}:
        files.append(Field("Encoding", encodings))

    remarks = [
        *folder.left_out,
        *map(folder_notes.guess_remark, folder.guesses),
        *folder.notes,
        *(Remark(path, _CATALOGUE) for path in folder.catalogues),
    ]
    classes = {
        AUTOMATIC: f"Automatic ({_shown(columns.obvious_class, columns)})",
        NO_COLUMN: "None",
        **{name: _shown(name, columns) for name in (SUBFOLDERS, *columns.labels)},
    }
    view = FolderView(
        files,
        [Field("File", [r.path for r in remarks]), Field("Why", [r.message for r in remarks])],
        classes,
        folder.parts,
        folder.has_levels,
    )
    return ReadFolder(folder, columns, view)


def _shown(column: str | None, columns: FolderColumns) -> str:
    if column == SUBFOLDERS and columns.origins.get(column) != "the sheet":
        return "subfolders"
    return column or "none"


def folder_outcome(read: ReadFolder, class_choice: str) -> Outcome:
    folder, columns, view = read
    class_column = class_choice if class_choice in columns.labels else None
    if class_choice == AUTOMATIC or class_choice not in view.classes:
        class_column = columns.obvious_class
    try:
        table = folder_table(folder, columns, class_column)
    except InputError as error:
        return Outcome(str(error), warnings=_warnings(folder), view=view, failed=True)

    headline = f"{counted(len(table), 'text')} read from “{folder.name}”"
    if class_column:
        groups = counted(len(table.domain.class_var.values), "group")
        headline += f", in {groups} by {_shown(class_column, columns)}"
    next_step = "Next, add Letter N-gram Counter."
    if share := folder_notes.share_left_out(folder):
        headline += f", leaving out {folder_notes.percent(share)} of the letters"
        next_step = "Tick any part that you want read, then add Letter N-gram Counter."
    texts = as_corpus(table)
    return Outcome(
        f"{headline}.",
        next_step,
        detail=_origins(folder, columns),
        outputs={"texts": texts, "corpus": texts if isinstance(texts, AnyCorpus) else None},
        warnings=_warnings(folder),
        notes=list(filter(None, [folder_notes.catalogues_note(folder)])),
        view=view,
    )


def _warnings(folder: Folder) -> list[str]:
    warnings = [folder_notes.guesses_warning(folder.guesses), *map(": ".join, folder.notes[:2])]
    if len(folder.notes) > 2:
        warnings.append(f"The second tab has {counted(len(folder.notes) - 2, 'more remark')}.")
    if len(folder.left_out) == 1:
        warnings.insert(0, " was left out. ".join(folder.left_out[0]))
    elif folder.left_out:
        names = listed([remark.path for remark in folder.left_out])
        warnings.insert(0, f"Left out: {names}. The second tab says why.")
    return list(filter(None, warnings))


def _origins(folder: Folder, columns: FolderColumns) -> str:
    names: dict[str, list[str]] = {}
    for name, origin in columns.origins.items():
        names.setdefault(listed(folder.sheets) if origin == "the sheet" else origin, []).append(
            name
        )
    return " ".join(f"From {origin}: {listed(found, 6)}." for origin, found in names.items())
