"""Where Text Folder's folder is, for this computer and for a workflow handed out."""

import hashlib
import os
from pathlib import Path

from AnyQt.QtCore import QSettings
from AnyQt.QtWidgets import QApplication

# Kept out of the widget's settings, so that a workflow does not carry them to others.
_RECENT_KEY = "doclength/recent-folders"
_MOST_RECENT = 10
_FOLDER_OF_KEY: dict[str, str] = {}


def recent_folders() -> list[str]:
    return QSettings().value(_RECENT_KEY, [], type=list)


def remember_folder(path: str) -> None:
    paths = list(dict.fromkeys([path, *recent_folders()]))
    QSettings().setValue(_RECENT_KEY, paths[:_MOST_RECENT])


def saved_paths(folder: str, base: str | None) -> tuple[str, str]:
    """The absolute and the relative path; only the relative one inside `base`."""
    if not base or Path(folder).anchor != Path(os.path.abspath(base)).anchor:
        return folder, ""
    relative = Path(os.path.relpath(folder, base)).as_posix()
    return "" if Path(folder).is_relative_to(base) else folder, relative


def key_for(folder: str) -> str:
    """Leads back to the folder on this computer, and shows no path to anyone else."""
    key = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    _FOLDER_OF_KEY[key] = folder
    return key


def find_folder(absolute: str, relative: str, key: str, base: str | None) -> str:
    """Prefers the folder that came with the workflow, unless the widget is being pasted."""
    for folder in recent_folders():
        key_for(folder)
    known = _FOLDER_OF_KEY.get(key, "")
    beside = os.path.normpath(os.path.join(base, relative)) if base and relative else ""
    if os.path.isdir(beside) and not (known and _is_on_clipboard(key)):
        return beside
    return known if os.path.isdir(known) else absolute or beside


def _is_on_clipboard(key: str) -> bool:
    copied = QApplication.clipboard().mimeData()
    formats = [name for name in copied.formats() if "ows-fragment" in name] if copied else []
    return any(key.encode() in bytes(copied.data(name)) for name in formats)
