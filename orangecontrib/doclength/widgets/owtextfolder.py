"""Text Folder."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from AnyQt.QtGui import QDropEvent
from AnyQt.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QPushButton
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Output

from ..core.errors import InputError
from ..core.phrases import counted, listed
from ..core.progress import Progress
from ..core.reading.folder import Folder, load_folder
from ..tables.folders import folder_columns, folder_table
from ..tables.methods import with_step
from .parts.base import JobWidget
from .parts.folder_paths import find_folder, recent_folders, remember_folder, saved_paths
from .parts.form import AUTOMATIC, Form
from .parts.listing import Field, Listing
from .parts.outcome import Job, Memo, Outcome
from .parts.settings import saved

_ENCODINGS = {
    AUTOMATIC: "Automatic",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (1250)",
    "iso-8859-2": "Central European (ISO)",
    "cp1257": "Baltic (1257)",
    "cp1251": "Cyrillic (1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1258": "Vietnamese (1258)",
    "cp874": "Thai (874)",
    "gb18030": "Chinese (GB18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (949)",
}


class _View(NamedTuple):
    files: list[Field]
    remarks: list[Field]
    classes: list[Any]


class OWTextFolder(JobWidget):
    name = "Text Folder"
    description = "Step 1: read a folder of texts."
    icon = "icons/folder.svg"
    priority = 10
    keywords = "text folder, import, load, directory, tei, xml, corpus"
    idle_text = "Choose a folder of texts, or drop one here."

    class Outputs:
        texts = Output("Texts", Table, dynamic=False)

    absolute_path = saved("")
    relative_path = saved("")
    encoding = saved(AUTOMATIC)
    skip_gutenberg = saved(True)
    class_column = saved(AUTOMATIC)

    def __init__(self) -> None:
        super().__init__()
        self.folder = find_folder(self.absolute_path, self.relative_path, self._base())
        self._loaded = Memo()
        self.setAcceptDrops(True)
        self.settingsAboutToBePacked.connect(self._save_paths)

        form = Form(self, "Folder")
        self.recent = form.add("", QComboBox(minimumContentsLength=20))
        self.recent.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.recent.activated.connect(lambda index: self.open_folder(self.recent.itemData(index)))
        buttons = QHBoxLayout()
        buttons.addWidget(QPushButton("Browse…", autoDefault=False, clicked=self.browse))
        buttons.addWidget(QPushButton("Reload", autoDefault=False, clicked=self.reload))
        form.layout.addRow(buttons)
        form = Form(self, "Reading")
        tip = "Name the encoding if the opening words of the files look garbled."
        form.choice("Encoding:", "encoding", tip=tip).offer(_ENCODINGS)
        tip = "Leaves out Project Gutenberg's header and licence."
        form.check("Skip Gutenberg boilerplate", "skip_gutenberg", tip)
        tip = "The groups that plots colour by and that models learn."
        self._class_choice = form.choice("Class:", "class_column", {AUTOMATIC: "Subfolders"}, tip)
        gui.rubber(self.controlArea)

        self.files = self.pages.add("Texts", Listing(stretch_last=True))
        self.remarks = self.pages.add("Left out and remarks", Listing(stretch_last=True))
        self.remarks.setWordWrap(True)
        self._list_recent()
        if self.folder:
            self.reload()

    def _base(self) -> str | None:
        return self.workflowEnv().get("basedir")

    def _save_paths(self) -> None:
        if self.folder and os.path.isdir(self.folder):
            self.absolute_path, self.relative_path = saved_paths(self.folder, self._base())

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in dict.fromkeys(filter(None, [self.folder, *recent_folders()])):
            self.recent.addItem(Path(path).name or path, path)
        self.recent.setCurrentIndex(0 if self.folder else -1)

    def browse(self) -> None:
        start = self.folder or str(Path.home())
        if path := QFileDialog.getExistingDirectory(self, "Choose a Folder of Texts", start):
            self.open_folder(path)

    def open_folder(self, path: str) -> None:
        self.folder = os.path.abspath(path)
        self._save_paths()
        remember_folder(self.folder)
        self._list_recent()
        self.reload()

    def reload(self) -> None:
        self._loaded = Memo()
        self.handleNewSignals()

    def dragEnterEvent(self, event: QDropEvent) -> None:
        event.setAccepted(bool(_dropped_folder(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_folder(event):
            event.acceptProposedAction()
            self.open_folder(path)

    def job(self) -> Job | None:
        path, memo, class_column = self.folder, self._loaded, self.class_column
        if not path:
            return None
        options: dict[str, Any] = {
            "encoding": self.encoding or None,
            "keep_gutenberg": not self.skip_gutenberg,
        }

        def run(progress: Progress) -> Outcome:
            folder = memo.get(options, lambda: load_folder(path, **options, progress=progress))
            return _outcome(folder, class_column)

        return run

    def display(self, view: _View) -> None:
        self.files.show_fields(*view.files)
        self.remarks.show_fields(*view.remarks)
        self._class_choice.offer_columns({AUTOMATIC: "Subfolders"}, view.classes)


def _dropped_folder(event: QDropEvent) -> str:
    paths = [url.toLocalFile() for url in event.mimeData().urls()]
    return paths[0] if len(paths) == 1 and os.path.isdir(paths[0]) else ""


def _outcome(folder: Folder, class_column: str) -> Outcome:
    files, remarks = folder.files, folder.left_out + folder.notes
    columns = folder_columns(folder)
    classes = [variable for variable, _ in columns if variable.is_discrete]
    view = _View(
        [
            Field("File", [file.path for file in files]),
            Field("Bytes", [file.size for file in files], ","),
            Field("Encoding", [file.encoding for file in files]),
            Field("Opening words", [" ".join(file.text[:200].split()) for file in files]),
        ],
        [Field("File", [r.path for r in remarks]), Field("Why", [r.message for r in remarks])],
        classes,
    )
    warnings = [f"{remark.path}: {remark.message}" for remark in folder.notes[:2]]
    if folder.left_out:
        names = listed([remark.path for remark in folder.left_out])
        warnings.insert(0, f"Left out: {names}. The second tab says why.")
    try:
        is_offered = any(variable.name == class_column for variable in classes)
        table = folder_table(folder, columns, class_column if is_offered else None)
    except InputError as error:
        return Outcome(str(error), warnings=warnings, view=view, failed=True)

    details = []
    if unwrapped := sum(file.unwrapped for file in files):
        details.append(
            f"Project Gutenberg's header and licence were left out of {counted(unwrapped, 'text')}."
        )
    if folder.metadata:
        details.append(
            f"Metadata from {listed(folder.sheets)}: {listed(list(folder.metadata), 6)}."
        )
    texts = counted(len(files), "text")
    return Outcome(
        f"{texts} read from “{folder.name}”.",
        "Next, add Letter N-gram Counter.",
        detail=" ".join(details),
        outputs={"texts": with_step(table, f"We read {texts} from “{folder.name}”.", after=None)},
        warnings=warnings,
        view=view,
    )
