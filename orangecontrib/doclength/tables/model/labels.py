"""Attributes of variables: the role of a meta, and values too rich for a plain word."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, unquote

from Orange.data import Table, Variable

_ROLE = "doclength"
# Orange evaluates a saved value unless it starts with a letter, and splits it at spaces.
_PACKED = "json:"


def labelled(variable: Variable, **attributes: object) -> Variable:
    variable.attributes.update(attributes)
    return variable


def unlabelled(variable: Variable, *keys: str) -> Variable:
    """A copy without those attributes."""
    copy = variable.copy()
    for key in keys:
        copy.attributes.pop(key, None)
    return copy


def role_of(variable: Variable) -> str | None:
    """Which of our meta columns this is, whatever it is now called."""
    return variable.attributes.get(_ROLE)


def metas_in_role(data: Table, role: str) -> list[Variable]:
    return [variable for variable in data.domain.metas if role_of(variable) == role]


def is_marked_title(variable: Variable) -> bool:
    """By the attribute from which a Corpus takes its titles."""
    return variable.attributes.get("title") in (True, "True")


def is_marked_text(variable: Variable) -> bool:
    """By the attribute from which a Corpus takes its text."""
    return variable.attributes.get("include") in (True, "True")


def with_role(variable: Variable, role: str) -> Variable:
    return labelled(variable, **{_ROLE: role})


def without_role(variable: Variable) -> Variable:
    return unlabelled(variable, _ROLE)


def digest(content: bytes) -> str:
    return "h" + hashlib.blake2b(content, digest_size=5).hexdigest()


def packed(kind: str, values: Iterable[Any]) -> dict[str, str]:
    """A key for each value: Concatenate keeps only one of the values that share a key."""
    texts = [quote(json.dumps(value, separators=(",", ":")), safe="{}[]:") for value in values]
    return {f"{kind}-{digest(text.encode())}": _PACKED + text for text in texts}


def packed_keys(kind: str, variable: Variable) -> list[str]:
    return [
        key
        for key, value in variable.attributes.items()
        if key.startswith(f"{kind}-") and str(value).startswith(_PACKED)
    ]


def unpacked(kind: str, variable: Variable) -> list[Any]:
    texts = (variable.attributes[key] for key in packed_keys(kind, variable))
    return [json.loads(unquote(text.removeprefix(_PACKED))) for text in texts]
