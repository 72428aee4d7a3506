"""Settings that are saved with the workflow, and only there."""

from typing import Any

from Orange.widgets.settings import Setting


def saved(default: Any) -> Any:
    """Orange would otherwise start each new widget from the values last used, so that
    one study's spelling rules or confidence level would slip into the next."""
    return Setting(default, schema_only=True)
