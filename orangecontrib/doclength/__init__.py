"""The scripting API. docs/scripting.md describes it.

Names load on first use: Orange itself imports Qt where Qt is installed, and only the
functions that take or return tables need Orange.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "core.diagnostics": ["diagnose_length"],
    "core.errors": ["InputError", "LimitError"],
    "core.excerpts": ["cut_excerpts"],
    "core.ngrams": ["count_ngrams"],
    "core.noise": ["reliability", "trade_off"],
    "core.normalization": ["normalize"],
    "core.placement": ["placement_test"],
    "core.spelling": ["PRESETS", "Spelling"],
    "core.threshold": ["estimate_threshold", "sample_size"],
    "core.verdict": ["judge"],
    "tables.folders": ["read_folder"],
    "tables.preprocessors": [
        "LengthNormalizer",
        "NgramCounter",
        "SampleSizeThreshold",
        "ShortDocumentFilter",
    ],
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
