"""Errors whose messages are written for the user: the cause, then the next step."""

from collections.abc import Collection
from numbers import Integral


class InputError(ValueError):
    """The data or a setting cannot give a right result."""


class LimitError(InputError):
    """The input is past one of the limits in `limits`."""


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise InputError(f"{name} must be one of {listed}, not {value!r}.")


def require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}.")
