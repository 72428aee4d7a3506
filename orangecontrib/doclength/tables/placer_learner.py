"""The Placer as a learner, for Test and Score and Predictions."""

from dataclasses import replace
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Table

from ..core.groups.documents import Documents
from ..core.groups.placer import Placer
from ..core.progress import Progress, no_progress
from .frequencies import Frequencies, read_frequencies
from .known_groups import KnownGroups, documents_of
from .placing import counted_alike, fit_placer


class PlacerModel(Model):
    """Takes texts, or counts. What is left for "no group" is shared out among the groups."""

    _for_counts: Placer | None = None  # models saved by 1.1.0 fall back on this default

    def __init__(
        self,
        source: Frequencies,
        known: Documents,
        groups: KnownGroups,
        placer: Placer,
        progress: Progress = no_progress,
    ) -> None:
        super().__init__(Domain(source.variables, groups.variable), source.table.domain)
        self.name = PlacerLearner.name
        # Enough to count new documents, without the known ones in every saved model.
        self._source = replace(source, table=source.table[:0], values=source.values[:0].copy())
        self._placer = placer
        if placer.pairs:
            plain = known.without_order()
            self._for_counts = fit_placer(source, plain, groups, placer.closed, progress)

    def data_to_model_domain(self, data: Table, progress_callback: Any = None) -> Table:
        """Unchanged: the Placer needs the texts and lengths, which that domain lacks."""
        return data

    def predict_storage(self, data: Table) -> tuple[np.ndarray, np.ndarray]:
        documents = counted_alike(self._source, data)
        placer = self._placer if documents.text else self._for_counts or self._placer
        answers, is_learnt = placer.place(documents), placer.classifier.is_learnt
        rest = np.maximum(1 - answers.probabilities.sum(1, keepdims=True), 0)
        probabilities = answers.probabilities + rest * is_learnt / is_learnt.sum()
        best = np.where(answers.best < 0, probabilities.argmax(1), answers.best)
        return best.astype(float), probabilities


class PlacerLearner(Learner):
    """Learns the class of a table of counts, as `place_documents` does.

    Args:
        to_place: A class value that marks documents with no group, or "" for none. By default
            a value such as "Disputed" or "Unknown", if there is one.
        closed: Take it as given that every text belongs to one of the groups.
        preprocessors: Applied first, such as `NgramCounter()` for a table of texts.
    """

    name = "Document Placer"
    __returns__ = PlacerModel

    def __init__(
        self, to_place: str | None = None, closed: bool = False, preprocessors: Any = None
    ) -> None:
        super().__init__(preprocessors)
        self.to_place, self.closed = to_place, closed

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return None if domain.has_discrete_class else "The groups must be a categorical class."

    def fit_storage(self, data: Table) -> PlacerModel:
        source = read_frequencies(data)
        groups = KnownGroups.read(source, data.domain.class_var, self.to_place)
        known = documents_of(source, no_progress)
        return PlacerModel(source, known, groups, fit_placer(source, known, groups, self.closed))
