"""The characters of a table's texts: their names, and what a user should know of them."""

import unicodedata
from collections.abc import Sequence

from ..core.counting.census import Census
from ..core.counting.habits import Habit, find_habits
from ..core.counting.options import CountingOptions
from ..core.counting.roles import roles_of
from ..core.phrases import counted, listed
from ..core.progress import Progress, no_progress
from ..core.text.leftovers import find_leftovers
from ..core.text.letters import is_invisible, is_mark, is_private_use
from .documents import Names

_CONTROLS = {"\t": "Tab", "\n": "Line break", "\r": "Carriage return", "\f": "Page break"}
_UNNAMED = {"Cc": "Control character", "Co": "Private use"}
_LONGEST_MARKUP = 30
_MOST_HABITS = 30  # no edition has habits in so many letters


def name_of(character: str) -> str:
    name = _CONTROLS.get(character) or unicodedata.name(character, "").capitalize()
    kind = _UNNAMED.get(unicodedata.category(character), "Unknown character")
    return name or f"{kind} {code_of(character)}"


def code_of(character: str) -> str:
    return f"U+{ord(character):04X}"


def visible(text: str) -> str:
    """A mark gets a ring to sit on, and what has no shape shows as nothing."""
    shown = "".join(c for c in text if is_private_use(c) or c.isprintable())
    return "◌" + shown if shown and is_mark(shown[0]) and not is_invisible(shown[0]) else shown


def with_codes(text: str) -> str:
    """Private-use letters, which few fonts have, by their numbers."""
    return "".join(f"⟨{code_of(c)}⟩" if is_private_use(c) else c for c in text)


def character_warnings(
    texts: Sequence[str],
    names: Names,
    census: Census,
    options: CountingOptions,
    progress: Progress = no_progress,
) -> list[str]:
    """Signs that what is counted is not what the author wrote."""
    warnings = [
        _lost_letters(texts, names, census),
        _markup(texts, names, census, options),
        _private_use(census, options),
        _habit(find_habits(texts, options, progress), names),
    ]
    return list(filter(None, warnings))


def _lost_letters(texts: Sequence[str], names: Names, census: Census) -> str:
    if "\ufffd" not in census.characters:
        return ""
    garbled = [row for row, text in enumerate(texts) if "\ufffd" in text]
    return (
        f"Replacement characters (�) in {names.listed(garbled)}: some letters were lost. "
        "Check the files' encoding."
    )


def _markup(texts: Sequence[str], names: Names, census: Census, options: CountingOptions) -> str:
    ruled = [written for written, _ in options.spelling.equivalences]
    found = find_leftovers(texts, census.characters, ruled)
    if not found:
        return ""
    examples = list(dict.fromkeys(leftover.markup[:_LONGEST_MARKUP] for leftover in found))
    return (
        f"Undecoded entities or tags, such as {listed(examples[:2])}, are counted as text in "
        f"{names.listed((leftover.row for leftover in found), 2)}. "
        "Remove them, or read the files as XML or HTML."
    )


def _private_use(census: Census, options: CountingOptions) -> str:
    rows = [row for row, character in enumerate(census.characters) if is_private_use(character)]
    roles = roles_of([census.characters[row] for row in rows], options)
    left = [
        r for r, role in zip(rows, roles, strict=True) if role.counted_as == census.characters[r]
    ]
    if not left:
        return ""
    first = left[0]
    others = f", and so {_are(len(left) - 1)}" if len(left) > 1 else ""
    return (
        f"The private-use letter {code_of(census.characters[first])} "
        f"({counted(census.counts[first], 'time')}, as in “{census.examples[first]}”) is counted "
        f"as a letter of its own{others}. If it stands for an ordinary letter, add a spelling rule."
    )


def _are(more: int) -> str:
    return "is one more" if more == 1 else f"are {more:,} more"


def _habit(habits: Sequence[Habit], names: Names) -> str:
    if not habits:
        return ""
    first = habits[0]
    if len(habits) > _MOST_HABITS:
        return (
            f"Some documents have few letters in common, such as “{names[first.frequent_in[0]]}” "
            f"and “{names[first.missing_from[0]]}”. If they are in different scripts, compare "
            "each script on its own."
        )
    letter, *others = (with_codes(habit.letter) for habit in habits)
    likewise = f" (likewise {listed(others, 4)})" if others else ""
    return (
        f"“{letter}” is frequent in {counted(len(first.frequent_in), 'document')}, "
        f"such as “{names[first.frequent_in[0]]}”, and all but missing from "
        f"{len(first.missing_from):,}{likewise}. If that is the editions' habit, and not the "
        "authors', add a spelling rule."
    )
