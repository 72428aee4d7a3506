"""What a user can say about a table from elsewhere, and how it is asked."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...core.errors import InputError, require_choice

Values = Literal["counts", "rates", "weights"]
Orientation = Literal["rows", "columns"]
Topic = Literal["values", "length", "not_counts", "not_documents", "documents_in"]

# As a length: the sum of each row. Orange strips the spaces off the names that it reads.
ROW_SUMS = " sums"
# What rates are usually per.
USUAL_BASES = 1, 100, 1000, 10_000, 100_000, 1_000_000

CONTROLS: dict[Topic, str] = {
    "values": "Values are",
    "length": "Length column",
    "not_counts": "Not counts",
    "not_documents": "Not documents",
    "documents_in": "Documents are in",
}


@dataclass(frozen=True, kw_only=True)
class Answers:
    """See `declare_table`. None leaves a matter open."""

    values: Values | None = None
    per: float = 1.0
    length: str | None = None
    not_counts: tuple[str, ...] = ()
    not_documents: tuple[str, ...] = ()
    documents_in: Orientation | None = None

    def __post_init__(self) -> None:
        require_choice("values", self.values, (None, *get_args(Values)))
        require_choice("documents_in", self.documents_in, (None, *get_args(Orientation)))
        if not self.per > 0 or (self.per != 1 and self.values != "rates"):
            raise InputError("per is a number above zero, for values='rates' only.")


UNANSWERED = Answers()


class OpenQuestion(InputError):
    """The table can be read in more than one way. `question` is the wording for a widget."""

    def __init__(self, cause: str, remedy: str, topic: Topic) -> None:
        self.cause, self.remedy, self.topic = cause, remedy, topic
        self.question = f"{cause} {remedy.format(f'“{CONTROLS[topic]}”')}"
        super().__init__(f"{self.question} In a script, that is declare_table(table, {topic}=…).")

    def __reduce__(self) -> tuple[type, tuple[str, str, str]]:
        return type(self), (self.cause, self.remedy, self.topic)
