"""Where Text Folder's folder is, for this computer and for a workflow handed out."""

import os
from pathlib import Path

from AnyQt.QtCore import QSettings

# Kept out of the widget's settings, so that a workflow does not carry them to others.
_RECENT_KEY = "doclength/recent-folders"
_MOST_RECENT = 10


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


def find_folder(absolute: str, relative: str, base: str | None) -> str:
    """Prefers the folder that came with the workflow."""
    beside = os.path.normpath(os.path.join(base, relative)) if base and relative else ""
    if os.path.isdir(beside):
        return beside
    return absolute or beside
