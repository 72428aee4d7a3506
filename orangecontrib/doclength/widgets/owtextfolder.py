"""Text Folder."""

import os
from pathlib import Path
from typing import Any

from AnyQt.QtGui import QDropEvent
from AnyQt.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QPushButton
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Output

from ..core.progress import Progress
from ..core.reading.grouping import SUBFOLDERS
from ..core.reading.parts import PART_NAMES, Part, select
from .parts.any_corpus import AnyCorpus
from .parts.base import JobWidget
from .parts.folder_choices import ENCODINGS, LEVELS, PartList
from .parts.folder_outcome import FolderView, folder_outcome, read_for_display
from .parts.folder_paths import find_folder, key_for, recent_folders, remember_folder, saved_paths
from .parts.form import AUTOMATIC, Form
from .parts.listing import Listing
from .parts.outcome import Job, Memo, Outcome
from .parts.settings import saved

_READ_BY_1_0 = (
    "front back editor_headings arguments cast speakers stage commentary translation "
    "bibliography versions navigation captions symbols"
).split()


class OWTextFolder(JobWidget):
    name = "Text Folder"
    description = "Step 1: read a folder of texts."
    icon = "icons/folder.svg"
    priority = 10
    keywords = "text folder, import, load, directory, tei, xml, html, word, docx, markdown, corpus"
    idle_text = "Choose a folder of texts, or drop one here."

    class Outputs:
        # Dynamic, as saved workflows link it to the Text add-on's widgets, which take a Corpus.
        texts = Output("Texts", Table, dynamic=True)
        # The canvas asks which link to make if the best two tie, as they would for Concordance,
        # which takes a Corpus and also any Table. This output fits the first only, and wins.
        corpus = Output("Corpus", AnyCorpus, default=True, dynamic=True, auto_summary=False)

    settings_version = 2
    absolute_path = saved("")
    relative_path = saved("")
    folder_key = saved("")
    encoding = saved(AUTOMATIC)
    ticks = saved({})  # the parts that the user ticked or unticked, but for Gutenberg's notices
    skip_gutenberg = saved(True)
    level = saved("diplomatic")
    class_column = saved(AUTOMATIC)

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        """A workflow of 1.0.0 keeps the class and the parts that it had."""
        if version == 1 and "class_column" in settings:
            settings["class_column"] = settings["class_column"] or SUBFOLDERS
            settings["ticks"] = dict.fromkeys(_READ_BY_1_0, True)

    def __init__(self) -> None:
        super().__init__()
        self.folder = find_folder(
            self.absolute_path, self.relative_path, self.folder_key, self._base()
        )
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

        self._reading = form = Form(self, "Reading")
        tip = "The class: the groups that plots colour by, and that texts are placed in."
        form.choice("Groups:", "class_column", tip=tip).offer({AUTOMATIC: "Automatic"})
        tip = "Name the encoding if letters look garbled. Files in Unicode are not affected."
        form.choice("Encoding:", "encoding", tip=tip).offer(ENCODINGS)
        tip = (
            "These editions give some words in several ways, of which one is read: the "
            "diplomatic, the facsimile or the normalized level."
        )
        form.choice("Level:", "level", LEVELS, tip)
        form.show_row(self.controls.level, False)
        self._parts = Form(self, "Parts found")
        self.part_list = self._parts.add("", PartList(self._tick))
        self._parts.box.hide()
        gui.rubber(self.controlArea)

        self.files = self.pages.add("Texts", Listing(stretch_last=True))
        self.remarks = self.pages.add("Left out and remarks", Listing(stretch_last=True))
        self.remarks.setWordWrap(True)
        self.remarks.verticalHeader().setDefaultSectionSize(3 * self.fontMetrics().height())
        self._list_recent()
        if self.folder:
            self.reload()

    def _base(self) -> str | None:
        return self.workflowEnv().get("basedir")

    def _save_paths(self) -> None:
        if self.folder and os.path.isdir(self.folder):
            self.absolute_path, self.relative_path = saved_paths(self.folder, self._base())
            self.folder_key = key_for(self.folder)

    def _tick(self, part: Part, is_read: bool) -> None:
        if part == "gutenberg":
            self.skip_gutenberg = not is_read
        else:
            self.ticks = {**self.ticks, part: is_read}
        self.refresh()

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
        include, exclude = (
            [p for p in PART_NAMES if self.ticks.get(p) is on] for on in (True, False)
        )
        options = (
            self.encoding or None,
            select(include, exclude, self.level, not self.skip_gutenberg),
        )

        def run(progress: Progress) -> Outcome:
            read = memo.get(options, lambda: read_for_display(path, *options, progress))
            return folder_outcome(read, class_column)

        return run

    def display(self, view: FolderView) -> None:
        self.files.show_fields(*view.files)
        self.remarks.show_fields(*view.remarks)
        self.controls.class_column.offer(view.classes)
        self._reading.show_row(self.controls.level, view.has_levels)
        self.part_list.show_parts(view.parts)
        self._parts.box.setVisible(bool(view.parts))
        # Orange's column of controls does not notice by itself that they have grown wider.
        self.controlArea.layout().activate()
        self.findChild(gui.VerticalScrollArea).updateGeometry()


def _dropped_folder(event: QDropEvent) -> str:
    paths = [url.toLocalFile() for url in event.mimeData().urls()]
    return paths[0] if len(paths) == 1 and os.path.isdir(paths[0]) else ""
