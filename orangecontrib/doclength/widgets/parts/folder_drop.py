"""A folder dropped on the canvas becomes a Text Folder widget."""

import os

from orangewidget.workflow.drophandler import SingleFileDropHandler

from ..owtextfolder import OWTextFolder


class FolderDropHandler(SingleFileDropHandler):
    WIDGET = OWTextFolder

    def canDropFile(self, path: str) -> bool:
        return os.path.isdir(path)

    def parametersFromFile(self, path: str) -> dict[str, str]:
        return {"absolute_path": path}
