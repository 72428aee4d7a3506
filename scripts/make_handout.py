"""Makes tutorials/handout.md from the lessons: python -m scripts.make_handout"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HANDOUT = ROOT / "tutorials" / "handout.md"
HEADING = """# Handout

<!-- Made by scripts/make_handout.py. Change the lessons, not this page. -->

Open each lesson's workflow in Orange, from *Help > Example Workflows*.
"""


def for_print(page: Path) -> str:
    """Without answers, pictures and links, and one heading level down."""
    text = page.read_text("utf-8").partition("<details>")[0]
    text = re.sub(r"(?m)^ *!\[.*\n\n?", "", text)
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text)
    return re.sub(r"(?m)^#", "##", text).rstrip() + "\n"


def handout() -> str:
    pages = [*sorted(ROOT.glob("tutorials/[0-9]-*.md")), ROOT / "docs" / "glossary.md"]
    return "\n".join([HEADING, *map(for_print, pages)])


if __name__ == "__main__":
    HANDOUT.write_text(handout(), encoding="utf-8")
