"""What a file holds beside the work itself, and the choice of what to read."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from ..errors import InputError, require_choice

Part = Literal[
    "headings",
    "supplied",
    "front",
    "back",
    "editor_headings",
    "arguments",
    "cast",
    "speakers",
    "stage",
    "notes",
    "captions",
    "symbols",
    "commentary",
    "translation",
    "apparatus",
    "bibliography",
    "versions",
    "deleted",
    "navigation",
    "gutenberg",
]
Level = Literal["facsimile", "diplomatic", "normalized"]

PART_NAMES: dict[Part, str] = {
    "headings": "headings",
    "supplied": "letters restored by editors",
    "front": "front matter",
    "back": "back matter",
    "editor_headings": "editors' headings",
    "arguments": "arguments (summaries)",
    "cast": "cast lists",
    "speakers": "speakers' names",
    "stage": "stage directions",
    "notes": "notes",
    "captions": "pictures' captions",
    "symbols": "editors' names for symbols",
    "commentary": "commentary",
    "translation": "translations",
    "apparatus": "critical apparatus",
    "bibliography": "bibliographies",
    "versions": "second copies of the text",
    "deleted": "deleted words",
    "navigation": "menus and page footers",
    "gutenberg": "Project Gutenberg's notices",
}
READ_BY_DEFAULT: frozenset[Part] = frozenset({"headings", "supplied"})


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The parts to read with the work, and the level of a text that has several."""

    parts: frozenset[Part] = READ_BY_DEFAULT
    level: Level = "diplomatic"

    def reads(self, part: Part | None) -> bool:
        """None stands for the work itself."""
        return part is None or part in self.parts

    def inner(self, outer: Part | None, part: Part | None) -> Part | None:
        """The part that text belongs to, where `part` opens inside `outer`."""
        # Cast lists nearly always stand in the front matter, yet have a tick of their own.
        if part and (self.reads(outer) or (outer, part) == ("front", "cast")):
            return part
        return outer


THE_WORK = Selection()


def select(
    include: Collection[Part], exclude: Collection[Part], level: Level, keep_gutenberg: bool = False
) -> Selection:
    if isinstance(include, str) or isinstance(exclude, str):
        raise InputError("Give the parts as a list, such as ['speakers', 'stage'].")
    for part in (*include, *exclude):
        require_choice("A part", part, PART_NAMES)
    require_choice("level", level, get_args(Level))
    if both := set(include) & set(exclude):
        raise InputError(f"“{min(both)}” is both included and excluded.")
    parts = READ_BY_DEFAULT.union(include).difference(exclude)
    return Selection(parts=parts | {"gutenberg"} if keep_gutenberg else parts, level=level)
