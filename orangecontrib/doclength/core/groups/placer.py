"""Learns groups from known texts, and says of others where they belong and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, LimitError
from ..limits import MAX_PLACEMENT_CELLS, MAX_PLACEMENT_GROUPS
from ..matrices import add_rows
from ..progress import Progress, no_progress, stage
from .calibration import PLACED, Answers, Calibration, stranger_bars
from .classifier import Classifier
from .curves import Curve, are_right, curve_of
from .documents import Documents
from .expected import as_new_works, with_all_sources
from .familiarity import Plain
from .holdout import Known, hold_out
from .leaning import Leaning
from .pairs import Pairs

_SETTLED_SHARE = 0.6
_MOST_STEPS = 100
_STEPS_PER_WINDOW = 4
_SHORTEST_WINDOW = 200


class HeldOut(NamedTuple):
    """How the known texts fared when they were held out.

    `right` and `by_group` are what new texts can expect, with every source to learn from;
    `measured` is the share as counted, with some held out. `placed` is the share that is
    answered "placed". `probabilities` has a row for each document, of NaN if it was not
    tested. `copies` marks documents that repeat another's text.
    """

    right: Curve
    measured: Curve
    placed: Curve
    by_group: dict[int, Curve]
    probabilities: np.ndarray
    sources: np.ndarray
    copies: np.ndarray
    within_works: bool
    from_passages: bool
    with_pairs: bool = False

    @property
    def best(self) -> np.ndarray:
        """Each document's best match, or -1."""
        return np.where(np.isnan(self.probabilities[:, 0]), -1, self.probabilities.argmax(1))

    @property
    def settling_length(self) -> float | None:
        """From which most passages are answered "placed"."""
        return self.placed.length_for(_SETTLED_SHARE)


class Course(NamedTuple):
    """Overlapping windows along one text. `starts` and `ends` are shares of it."""

    starts: np.ndarray
    ends: np.ndarray
    answers: Answers

    @property
    def middles(self) -> np.ndarray:
        return (self.starts + self.ends) / 2

    @property
    def hands(self) -> np.ndarray:
        """The groups that lead for longer than a window, and surely at some point. In order."""
        best, is_placed = self.answers.best, self.answers.kinds == PLACED
        firsts = np.flatnonzero(np.diff(best, prepend=-2))
        is_lasting = np.diff(firsts, append=len(best)) > _STEPS_PER_WINDOW
        groups = best[firsts[is_lasting & np.logical_or.reduceat(is_placed, firsts)]]
        return groups[np.sort(np.unique(groups, return_index=True)[1])]


@dataclass(frozen=True, eq=False)
class Placer:
    classifier: Classifier
    leaning: Leaning
    calibration: Calibration
    held_out: HeldOut
    closed: bool
    pairs: Pairs | None = None  # models saved by 1.1.0 fall back on this default

    @classmethod
    def fit(
        cls,
        documents: Documents,
        groups: np.ndarray,
        group_count: int,
        declared: Any = None,
        *,
        closed: bool = False,
        longest_share: float = 1,
        seed: int = 0,
        progress: Progress = no_progress,
    ) -> "Placer":
        """`groups` holds codes, or -1; `declared` the codes of sources that are known.

        `closed` takes it as given that every text belongs to one of the groups.
        """
        rows = np.flatnonzero((groups >= 0) & (documents.lengths > 0))
        _require_learnable(documents, groups[rows], group_count, longest_share)
        used = documents.where(rows)
        declared = None if declared is None else np.asarray(declared)[rows]
        found = used.sources(declared, stage(progress, 0, 0.05))
        pairs, used = Pairs.added_to(used, stage(progress, 0.05, 0.1))
        known = Known(used, groups[rows], found.codes, group_count, documents.counts.shape[1])
        examples = known.examples(stage(progress, 0.1, 0.15))
        trial = hold_out(known, examples, longest_share, seed, stage(progress, 0.15, 0.85))
        expected = with_all_sources(trial)
        members = list(map(as_new_works, expected)) if trial.within_works else expected
        classifier = Classifier.fit(examples, group_count, Plain.of(examples.counts, known.width))
        bars = stranger_bars(trial, classifier.nearness, float(np.median(examples.lengths)))
        calibration = Calibration.fit(members, bars)
        progress(0.9)

        hits = list(map(are_right, expected))
        placed = [calibration.answer(s.readings, closed).kinds == PLACED for s in expected]
        probabilities = np.zeros((len(groups), group_count), np.float32)
        np.add.at(probabilities, rows[trial.rows], calibration.among_groups(trial.wholes))
        times = np.bincount(rows[trial.rows], minlength=len(groups))
        probabilities /= np.where(times, times, np.nan)[:, None]
        sources, copies = np.full(len(groups), -1), np.zeros(len(groups), bool)
        sources[rows], copies[rows] = found
        held_out = HeldOut(
            curve_of(expected, hits),
            curve_of(trial.samples, list(map(are_right, trial.samples))),
            curve_of(expected, placed),
            {g: curve_of(expected, hits, g) for g in np.unique(expected[0].groups).tolist()},
            probabilities,
            sources,
            copies,
            trial.within_works,
            documents.text is not None,
            pairs is not None,
        )
        return cls(classifier, trial.leaning, calibration, held_out, closed, pairs)

    def place(self, documents: Documents, progress: Progress = no_progress) -> Answers:
        _require_few_enough_cells(len(documents.lengths), self.classifier.weights.shape[1])
        widened = self._widened(documents, stage(progress, 0, 0.4))
        return self._answer(widened, stage(progress, 0.4, 1))

    def along(self, document: Documents, progress: Progress = no_progress) -> Course | None:
        """None for a document without its text, or with no room for three windows."""
        length, right = document.lengths[0], self.held_out.right
        # The shortest stretch that is placed nearly as well as any.
        window = max(right.length_for(0.95 * right.share[-1] + 1e-9) or 0, _SHORTEST_WINDOW)
        if document.text is None or length < 3 * window:
            return None
        step = max(window / _STEPS_PER_WINDOW, length / _MOST_STEPS)
        cut = self._widened(document, stage(progress, 0, 0.5)).cut(
            step, None, stage(progress, 0.5, 1)
        )
        number = len(cut.lengths) - _STEPS_PER_WINDOW + 1
        steps = (np.arange(number)[:, None] + np.arange(_STEPS_PER_WINDOW)).ravel()
        windows = np.repeat(np.arange(number), _STEPS_PER_WINDOW)
        counts = add_rows(cut.counts[steps], windows, number)
        answers = self._answer(Documents(counts, np.bincount(windows, cut.lengths[steps])))
        return Course(cut.starts[:number], cut.ends[-number:], answers)

    def evidence(
        self, document: Documents, group: int, rival: int, names: Sequence[str], most: int
    ) -> list[list[str]]:
        """The features that speak for a group: the frequent ones, and the rare or absent."""
        counts, (length,), _ = self._widened(document)
        return [
            [self.pairs.name(c, names) if self.pairs else names[c] for c in columns[:most]]
            for columns in self.classifier.evidence(counts, length, group, rival)
        ]

    def _widened(self, documents: Documents, progress: Progress = no_progress) -> Documents:
        return self.pairs.add(documents, progress) if self.pairs else documents

    def _answer(self, widened: Documents, progress: Progress = no_progress) -> Answers:
        readings = self.classifier.read_documents(widened, self.calibration.sizes[-1], progress)
        return self.calibration.answer(self.leaning.removed(readings), self.closed)


def _require_few_enough_cells(documents: int, groups: int) -> None:
    if documents * groups > MAX_PLACEMENT_CELLS:
        raise LimitError(
            f"{documents:,} documents in {groups:,} groups make over {MAX_PLACEMENT_CELLS:,} "
            "probabilities. Use fewer groups, or join documents."
        )


def _require_learnable(
    documents: Documents, groups: np.ndarray, count: int, longest_share: float
) -> None:
    if not 0 < longest_share <= 1:
        raise InputError("longest_share must be above 0 and up to 1.")
    if len(np.unique(groups)) < 2:
        raise InputError("This needs at least two groups that hold some text.")
    if count > MAX_PLACEMENT_GROUPS:
        raise LimitError(
            f"That makes {count:,} groups, over the limit of {MAX_PLACEMENT_GROUPS:,}. "
            "Group by a class or by clusters."
        )
    _require_few_enough_cells(len(documents.lengths), count)
    if not documents.counts.count_nonzero():
        raise InputError("Every count is zero. Keep some columns that occur.")
