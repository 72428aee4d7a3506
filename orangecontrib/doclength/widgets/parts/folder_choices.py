"""What Text Folder lets its user choose: parts, level and encoding."""

from collections.abc import Callable, Sequence

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QAbstractScrollArea, QHeaderView, QTreeWidget, QTreeWidgetItem

from ...core.phrases import counted
from ...core.reading.parts import PART_NAMES, Part
from ...core.reading.sizes import PartSize
from ...tables.folder_notes import percent
from .form import AUTOMATIC

LEVELS = {
    "diplomatic": "Abbreviations written out",
    "facsimile": "As on the page",
    "normalized": "Regular spelling",
}
ENCODINGS = {
    AUTOMATIC: "Automatic",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 (Windows, unmarked)",
    "utf-16-be": "UTF-16 (Mac, unmarked)",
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


class PartList(QTreeWidget):
    """Each kind of part found, with its share of the letters and a tick to read it."""

    def __init__(self, ticked: Callable[[Part, bool], None]) -> None:
        super().__init__(rootIsDecorated=False, selectionMode=QTreeWidget.NoSelection)
        self.setHeaderLabels(["Tick to read", "Letters"])
        self.headerItem().setTextAlignment(1, Qt.AlignRight | Qt.AlignVCenter)
        self.setSizeAdjustPolicy(QAbstractScrollArea.AdjustToContents)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeToContents)
        self.itemChanged.connect(
            lambda item: ticked(item.data(0, Qt.UserRole), item.checkState(0) == Qt.Checked)
        )

    def sizeHint(self) -> QSize:
        """Qt would ask for the width that the stretched column has before it is shown."""
        width = sum(map(self.sizeHintForColumn, (0, 1))) + 4 * self.fontMetrics().averageCharWidth()
        return QSize(width, super().sizeHint().height())

    def show_parts(self, sizes: Sequence[PartSize]) -> None:
        self.clear()
        for size in sizes:
            name = PART_NAMES[size.part]
            item = QTreeWidgetItem([name[0].upper() + name[1:], percent(size.share)])
            item.setData(0, Qt.UserRole, size.part)
            item.setCheckState(0, Qt.Checked if size.is_read else Qt.Unchecked)
            item.setTextAlignment(1, Qt.AlignRight | Qt.AlignVCenter)
            item.setToolTip(0, f"{item.text(0)}, found in {counted(size.files, 'file')}")
            self.addTopLevelItem(item)
