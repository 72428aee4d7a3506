"""What the column of lengths records: what was counted, a threshold, and a cut."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from Orange.data import Table, Variable

from ...core.counting.options import CountingOptions
from ...core.text.spelling import Spelling
from ...core.threshold.rule import DEFAULT_VARIABLES
from .labels import digest, packed, packed_keys, role_of, unlabelled, unpacked, with_role

LENGTH = "Length"
DEFAULT_UNIT = "counts"

_ROLE = "length"
_COUNTED = "counted"
# The attribute that holds each field of a threshold.
_THRESHOLD_KEYS = {
    "length": "threshold",
    "method": "threshold-by",
    "documents": "threshold-from",
    "fingerprint": "threshold-for",
    "variables": "threshold-columns",
    "helps": "threshold-helps",
}


@dataclass(frozen=True)
class Counted:
    options: CountingOptions
    text: str  # the column's name
    preprocessed: bool = False


@dataclass(frozen=True, kw_only=True)
class RecordedThreshold:
    length: float | None = None  # None: the method found that no length is enough
    method: str
    documents: int | None = None  # how many it was found on; 1.0.0 did not say
    fingerprint: str | None = None  # of the rows that it holds for; 1.0.0 did not say
    variables: int = DEFAULT_VARIABLES
    helps: bool | None = None  # the verdict on filtering at it; 1.0.0 did not say

    def holds_for(self, lengths: np.ndarray) -> bool:
        return self.fingerprint == fingerprint(lengths)


@dataclass(frozen=True, kw_only=True)
class Record:
    unit: str = DEFAULT_UNIT
    counted: tuple[Counted, ...] = ()  # several once tables are concatenated
    threshold: RecordedThreshold | None = None
    cut: float | None = None  # shorter documents were filtered out


def fingerprint(lengths: np.ndarray) -> str:
    """Tells sets of documents apart, in any order. Empty ones have no say in a threshold."""
    return digest(np.sort(np.rint(lengths[lengths > 0])).astype("<i8").tobytes())


def is_length(variable: Variable) -> bool:
    return role_of(variable) == _ROLE


def length_columns(data: Table) -> list[Variable]:
    return [v for v in (*data.domain.metas, *data.domain.attributes) if is_length(v)]


def read_record(length: Variable) -> Record:
    labels = length.attributes
    threshold = None
    if "threshold-by" in labels:
        threshold = RecordedThreshold(
            **{field: labels[key] for field, key in _THRESHOLD_KEYS.items() if key in labels}
        )
    return Record(
        unit=str(labels.get("unit", DEFAULT_UNIT)),
        counted=tuple(map(_counted, unpacked(_COUNTED, length))),
        threshold=threshold,
        cut=labels.get("cut"),
    )


def recording(variable: Variable, record: Record) -> Variable:
    """A copy that is the table's column of lengths, and holds `record`."""
    labels = {"unit": record.unit, "cut": record.cut}
    if record.threshold:
        labels |= {_THRESHOLD_KEYS[f]: value for f, value in asdict(record.threshold).items()}
    copy = with_role(without_record(variable), _ROLE)
    # NumPy's numbers would be saved by their type's name.
    copy.attributes |= {k: np.array(v).item() for k, v in labels.items() if v is not None}
    copy.attributes |= packed(_COUNTED, map(asdict, record.counted))
    return copy


def without_record(variable: Variable) -> Variable:
    return unlabelled(
        variable, "unit", "cut", *_THRESHOLD_KEYS.values(), *packed_keys(_COUNTED, variable)
    )


def _counted(saved: dict[str, Any]) -> Counted:
    options = saved["options"] | {"spelling": Spelling(**saved["options"]["spelling"])}
    return Counted(CountingOptions(**options), saved["text"], saved["preprocessed"])
