"""The canvas category. Orange finds one widget in each module here."""

from pathlib import Path

NAME = "Document Length"
DESCRIPTION = "Compare texts of different lengths."
ICON = "icons/category.svg"
BACKGROUND = "#F3DDB3"
PRIORITY = 100

# setup.py renders docs/ into this folder.
WIDGET_HELP_PATH = ((str(Path(__file__).parents[1] / "help" / "index.html"), None),)
