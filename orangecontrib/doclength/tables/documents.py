"""Which column of a table is its text, and what its documents are called."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, Table, Variable

from ..core.errors import InputError
from ..core.phrases import listed
from .model.labels import is_marked_text, is_marked_title, role_of
from .model.record import length_columns, read_record
from .model.scales import is_frequency

_TEXT_NAMES = ("text", "content", "body")
_TITLE_NAMES = ("title", "name", "file", "filename", "document", "id")
_LONGEST_NAME = 100
_LONGEST_LABEL = 60
_SAMPLED_ROWS = 200
_MOST_NUMBERS_BESIDE_TEXTS = 10
# A Corpus that names no text takes its first string column, often the title.
_TITLE_TO_TEXT = 5
# What a spreadsheet's cell holds. Reading strips any spaces that the cut left at the end.
_CELL_SIZES = range(32_760, 32_768)


def text_columns(data: Table) -> list[Variable]:
    """File types a text column with repeated values as categorical."""
    # The test of the type is far quicker than Orange's, and there can be a million numbers.
    others = [v for v in data.domain if not isinstance(v, ContinuousVariable)]
    return [v for v in others if v.is_string or (v.is_discrete and _has_letters(v))]


def _has_letters(variable: Variable) -> bool:
    return _any_letter(variable.values[:20])


def _any_letter(values: Iterable[str]) -> bool:
    return any(character.isalpha() for value in values for character in value[:200])


def choose_text_column(data: Table, name: str | None = None) -> Variable:
    candidates = text_columns(data)
    if name:
        named = [variable for variable in candidates if variable.name == name]
        if not named:
            raise InputError(f"The table has no text column called “{name}”.")
        return named[0]
    if not candidates:
        raise InputError("The table has no text column. Connect Text Folder or Corpus.")
    size = {variable: _typical_size(data, variable) for variable in candidates}
    longest = max(candidates, key=lambda v: (_could_be_text(v), size[v]))
    if declared := declared_texts(data):
        chosen = max(declared, key=size.__getitem__)
        if chosen != next((v for v in candidates if v.is_string), None):
            return chosen
    else:
        chosen = next((v for v in candidates if v.name.lower() in _TEXT_NAMES), longest)
    return longest if size[chosen] * _TITLE_TO_TEXT < size[longest] else chosen


def find_text_column(data: Table, name: str, *, brief: bool = False) -> Variable | None:
    """The text of new documents: in the column `name`, or else where the Counter would look.

    Names and labels are no text, unless the texts looked for are as `brief` as those.
    """
    candidates = text_columns(data)
    if not candidates:
        return None
    named = next((variable for variable in candidates if variable.name == name), None)
    counted = [c.text for v in length_columns(data) for c in read_record(v).counted]
    if counted:
        return named or next((v for v in candidates if v.name in counted), None)
    if named and (brief or _is_long(data, named)):
        return named
    chosen = choose_text_column(data)
    lower = chosen.name.lower()
    is_name = role_of(chosen) or lower in (*_TITLE_NAMES, "path") or is_marked_title(chosen)
    if not is_name and (_is_long(data, chosen) or (brief and _could_be_text(chosen))):
        return chosen
    return named or (chosen if lower in _TEXT_NAMES or is_marked_text(chosen) else None)


def holds_counts(data: Table) -> bool:
    """Whether the features are counts, and not a few numbers, such as years, beside texts."""
    features = data.domain.attributes
    if any(map(is_frequency, features)):
        return True
    numbers = sum(variable.is_continuous for variable in features)
    return numbers > _MOST_NUMBERS_BESIDE_TEXTS or (numbers > 0 and not plain_texts(data))


def plain_texts(data: Table) -> list[Variable]:
    """The columns that are clearly texts, and not names or labels."""
    if declared := declared_texts(data):
        return declared
    found = find_text_column(data, "text")
    if found is None or found.name == "text":
        return [found] if found else []
    return [found] if max(map(len, read_texts(data, found)), default=0) > _LONGEST_NAME else []


def _is_long(data: Table, variable: Variable) -> bool:
    return _typical_size(data, variable) > _LONGEST_LABEL * min(len(data), _SAMPLED_ROWS)


def _could_be_text(variable: Variable) -> bool:
    """Whether it holds more than the labels of a category."""
    return variable.is_string or any(
        len(value) > _LONGEST_LABEL or value.count(" ") > 2 for value in variable.values[:20]
    )


def declared_texts(data: Table) -> list[Variable]:
    """The text features of a Corpus, or the columns that a file marks as such."""
    marked = list(filter(is_marked_text, data.domain.metas))
    candidates = text_columns(data)
    return [v for v in getattr(data, "text_features", marked) if v in candidates]


def _typical_size(data: Table, variable: Variable) -> int:
    step = max(1, len(data) // _SAMPLED_ROWS)
    return sum(map(len, _as_strings(variable, data.get_column(variable)[::step])))


def read_texts(data: Table, variable: Variable) -> list[str]:
    return _as_strings(variable, data.get_column(variable))


def read_whole_texts(data: Table, variable: Variable) -> list[str]:
    """Refuses texts that a spreadsheet has cut short."""
    # That format writes a carriage return as _x000D_, which Orange does not turn back.
    texts = [text.replace("_x000D_", "\r") for text in read_texts(data, variable)]
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    cut = np.isin(sizes, _CELL_SIZES)
    # Beside longer texts, one in thousands has that size by chance.
    is_chance = (sizes > _CELL_SIZES[-1]).any() and cut.sum() < 2 + (sizes > 30_000).sum() / 100
    if not cut.any() or is_chance:
        return texts
    raise InputError(
        f"The text of {Names(data).listed(np.flatnonzero(cut))} stops at "
        f"{_CELL_SIZES[-1]:,} characters, where saving as .xlsx cuts it. Read the original "
        "files, or a table saved as .tab."
    )


def _as_strings(variable: Variable, values: np.ndarray) -> list[str]:
    if variable.is_discrete:
        return ["" if np.isnan(value) else variable.values[int(value)] for value in values]
    return [value if isinstance(value, str) else "" for value in values]


def has_tokens(data: Any) -> bool:
    return hasattr(data, "has_tokens") and data.has_tokens()


def preprocessed_texts(data: Any, most_tokens: int | None = None) -> list[str]:
    """What Preprocess Text has left of a Corpus."""
    if not has_tokens(data):
        raise InputError("The input has not been through Preprocess Text.")
    return [" ".join(tokens[:most_tokens]) for tokens in data.tokens]


class Names:
    """The documents' names, looked up as needed."""

    def __init__(self, data: Table) -> None:
        self._variable, self._size = title_column(data), len(data)
        self._values = data.get_column(self._variable) if self._variable else np.empty(0)

    def __getitem__(self, row: int) -> str:
        name = ""
        if self._variable is not None:
            (name,) = _as_strings(self._variable, self._values[row : row + 1])
        name = " ".join(name[: 2 * _LONGEST_NAME].split())
        if len(name) > _LONGEST_NAME:
            name = name[: _LONGEST_NAME - 1] + "…"
        return name or f"Document {row + 1}"

    def every(self) -> list[str]:
        """Short tidy names, the usual kind, need no step for each."""
        names = _as_strings(self._variable, self._values) if self._variable else []
        if names and all(names) and max(map(len, names)) <= _LONGEST_NAME:
            together = " ".join(names)
            if together == " ".join(together.split()):
                return names
        return [self[row] for row in range(self._size)]

    def listed(self, rows: Iterable[int], most: int = 3) -> str:
        rows = list(rows)
        return listed([self[row] for row in rows[:most]], most, len(rows))


def title_column(data: Table) -> Variable | None:
    candidates = text_columns(data)
    by_name = {variable.name.lower(): variable for variable in candidates}
    preferred = [
        *(v for v in candidates if role_of(v) == "excerpt"),
        *filter(is_marked_title, candidates),
        *(by_name[name] for name in _TITLE_NAMES if name in by_name),
    ]
    if preferred:
        return preferred[0]
    strings = [variable for variable in candidates if variable.is_string]
    # File types a column as text for one odd number in it.
    worded = [v for v in strings if _any_letter(_as_strings(v, data.get_column(v)[:3]))]
    return min(worded or strings, key=lambda v: _typical_size(data, v), default=None)


def categories(data: Table) -> list[Variable]:
    """The categorical columns that could group the documents, the class first."""
    domain = data.domain
    features = [v for v in domain.attributes if v.is_discrete and _has_letters(v)]
    return [v for v in (*domain.class_vars, *domain.metas, *features) if v.is_discrete]


def labels(data: Table, variable: Variable) -> list[str | None]:
    return [label or None for label in read_texts(data, variable)]
