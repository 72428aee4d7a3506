"""What a widget shows beside a result reaches a script as warnings."""

import warnings
from collections.abc import Iterable


def warn_of(notes: Iterable[str]) -> None:
    """Call this from the public function, so that the warning names its caller's line."""
    for note in filter(None, notes):
        warnings.warn(note, stacklevel=3)
