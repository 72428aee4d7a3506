"""Scores as probabilities and answers, fitted length by length on held-out passages."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, softmax

from .classifier import Readings
from .holdout import Samples, Trial

ANSWERS = ("placed", "unsure", "none")
PLACED, UNSURE, NONE = range(3)
SURE_ENOUGH = 0.95

# Before a text is read, this is the chance that it belongs to none of the groups.
_STRANGERS = 0.02
# Twice the sources multiply the odds of a group's own score by two to this power.
_LEARNING_POWER = 0.6
# A few sources that all came out right do not prove that every source will.
_UNSEEN_FAILURES = 0.15
# The share of a group's own passages that may get the answer "none".
_MEMBERS_TURNED_AWAY = 0.02
_LEAST_FAMILIARITY_SPREAD = 0.015
# The least and the most by which a placed text may be less familiar than is usual.
_SHORTFALLS = 0.1, 0.2
_BLUNTEST, _SHARPEST = 1e-4, 500.0


class Answers(NamedTuple):
    """`probabilities` has a column for each group; what a row lacks of 1 is for no group.

    `best` is -1 for an empty text, and `kinds` indexes `ANSWERS`.
    """

    probabilities: np.ndarray
    best: np.ndarray
    kinds: np.ndarray

    @property
    def probability(self) -> np.ndarray:
        """That the best match is right."""
        return np.where(self.best >= 0, self.probabilities.max(1), np.nan)


class Calibration(NamedTuple):
    """By size: how sharply scores tell, and what is usual for held-out passages."""

    sizes: np.ndarray
    sharpness: np.ndarray
    own_score: np.ndarray
    other_spread: np.ndarray
    least_score: np.ndarray
    familiarity: np.ndarray
    familiarity_spread: np.ndarray

    @classmethod
    def fit(cls, expected: list[Samples]) -> "Calibration":
        return cls(*np.array([_measure(samples) for samples in expected]).T)

    def among_groups(self, readings: Readings) -> np.ndarray:
        """The probabilities of texts that are known to belong to one of the groups."""
        return softmax(readings.scores * self._at(readings.lengths).sharpness[:, None], axis=1)

    def answer(self, readings: Readings, closed: bool = False) -> Answers:
        """`closed` takes it as given that each text in the language belongs to some group."""
        scores, familiarity, lengths = readings
        at = self._at(lengths)
        groups = np.maximum(np.isfinite(scores).sum(1), 1)
        is_tested = lengths >= self.sizes[0]

        # A stranger's scores lie around zero, so its claim is even at half a member's score.
        prior = -np.inf if closed else np.log(groups * _STRANGERS / (1 - _STRANGERS))
        stranger = at.sharpness * at.own_score / 2 + prior
        claims = np.column_stack([scores * at.sharpness[:, None], stranger])
        probabilities = softmax(claims, axis=1)[:, :-1]
        deviations = (familiarity - at.familiarity) / at.familiarity_spread
        # Falls to nothing around 3.5 deviations below the usual, or at half of it.
        in_language = expit(3 * (deviations + 3.5)) * expit(20 * (familiarity - at.familiarity / 2))
        probabilities *= np.where(is_tested, in_language, 1)[:, None]

        # What about one stranger's passage in twenty reaches, by chance and by likeness.
        bar = np.hypot(3.3 * at.other_spread, (0.55 + 0.6 / groups) * at.own_score)
        is_placed = (probabilities.max(1) >= SURE_ENOUGH) & (closed | (scores.max(1) >= bar))
        # Too little to call it another language, but enough to withhold an answer.
        shortfall = np.clip(2 * at.familiarity_spread, *np.outer(_SHORTFALLS, at.familiarity))
        is_placed &= familiarity >= at.familiarity - shortfall
        is_like_none = (in_language < 0.25) | ((scores.max(1) < at.least_score) & (not closed))
        kinds = np.select([~is_tested, is_like_none, is_placed], [UNSURE, NONE, PLACED], UNSURE)
        return Answers(probabilities, np.where(lengths > 0, scores.argmax(1), -1), kinds)

    def _at(self, lengths: np.ndarray) -> "Calibration":
        logs = np.log(np.maximum(lengths, 1))
        at = Calibration(*(np.interp(logs, np.log(self.sizes), values) for values in self))
        fading = np.minimum(lengths / self.sizes[0], 1)
        return at._replace(sharpness=np.maximum(at.sharpness * fading, _BLUNTEST))


def with_all_sources(trial: Trial) -> list[Samples]:
    """The samples as a classifier that has every source can be expected to score them.

    Holding out one of two works halves what is known of an author, and new texts do not
    suffer that. So each group's own scores are raised, by little where sources are many.
    """
    count = len(trial.growth)
    usual = np.array([_own_scores(samples, count) for samples in trial.samples]).clip(0)
    # The nearer a group's best is to a full score, the less there is left to learn of it.
    full = 1 - 1 / max(np.isfinite(trial.wholes.scores[0]).sum(), 2)
    learnt, gain = np.minimum(usual.max(0) / full, 1), trial.growth**_LEARNING_POWER
    rises = usual * (gain / (1 - learnt + learnt * gain) - 1)
    expected = []
    for samples, rise in zip(trial.samples, rises, strict=True):
        scores = samples.readings.scores.copy()
        scores[np.arange(len(scores)), samples.groups] += rise[samples.groups]
        expected.append(samples._replace(readings=samples.readings._replace(scores=scores)))
    return expected


def _own_scores(samples: Samples, group_count: int) -> np.ndarray:
    """Each group's mean score for its own passages; zero for a group that has none."""
    own = samples.readings.scores[np.arange(len(samples.groups)), samples.groups]
    totals = np.bincount(samples.groups, samples.weights, group_count)
    return np.bincount(samples.groups, samples.weights * own, group_count) / totals.clip(1e-12)


def _measure(samples: Samples) -> tuple[float, ...]:
    scores, familiarity, _ = samples.readings
    weights, is_own = samples.weights, samples.groups[:, None] == np.arange(scores.shape[1])
    others = np.ma.masked_array(scores, is_own | np.isinf(scores), float)
    own = scores[is_own]
    other_mean = weights @ others.mean(1).filled(0)
    other_variance = weights @ np.square(others - other_mean).mean(1).filled(0)
    usual = weights @ familiarity
    spread = np.sqrt(weights @ (familiarity - usual) ** 2 + _LEAST_FAMILIARITY_SPREAD**2)
    doubt = _UNSEEN_FAILURES / (len(np.unique(samples.sources)) + 1)
    wanted = (1 - doubt) * (weights @ own) + doubt * other_mean
    sharpness = _sharpness(scores, weights, wanted)
    own_score = max(weights @ own, 0)
    least = min(np.quantile(scores.max(1), _MEMBERS_TURNED_AWAY), own_score / 2)
    return samples.size, sharpness, own_score, np.sqrt(other_variance), least, usual, spread


def _sharpness(scores: np.ndarray, weights: np.ndarray, own_score: float) -> float:
    """Of greatest likelihood: the score that the probabilities expect is the own group's."""
    finite = np.where(np.isinf(scores), 0, scores)

    def excess(sharpness: float) -> float:
        return weights @ (softmax(scores * sharpness, axis=1) * finite).sum(1) - own_score

    if excess(_BLUNTEST) >= 0:
        return _BLUNTEST
    return brentq(excess, _BLUNTEST, _SHARPEST, rtol=1e-3) if excess(_SHARPEST) > 0 else _SHARPEST
