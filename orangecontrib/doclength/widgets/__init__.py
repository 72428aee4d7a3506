"""The canvas category. Orange finds one widget in each module here."""

from pathlib import Path

from .parts.lesson_links import open_lesson_links

NAME = "Document Length"
DESCRIPTION = "Compare texts of different lengths."
ICON = "icons/category.svg"
BACKGROUND = "#F3DDB3"
PRIORITY = 100

# setup.py renders docs/ and the lessons into this folder.
_HELP_INDEX = Path(__file__).parents[1] / "help" / "index.html"
WIDGET_HELP_PATH = ((str(_HELP_INDEX), None),)

# Orange imports this module at every start, and the widgets only when they are used.
open_lesson_links(_HELP_INDEX)
