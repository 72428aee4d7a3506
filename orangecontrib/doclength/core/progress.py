"""Long work reports the share done to a callback, which may raise to cancel it."""

from collections.abc import Callable

Progress = Callable[[float], None]


def no_progress(_share: float) -> None:
    pass


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that spans `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))
