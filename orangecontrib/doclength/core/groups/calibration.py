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
_STRANGERS = 0.01
# A few sources that all came out right do not prove that every source will.
_UNSEEN_FAILURES = 0.05
# The share of a group's own passages that may get the answer "none".
_MEMBERS_TURNED_AWAY = 0.02
_LEAST_FAMILIARITY_SPREAD = 0.015
# The least and the most by which a placed text may be less familiar than is usual.
_SHORTFALLS = 0.1, 0.2
# So many features of a related language can look familiar by chance.
_FALSE_FRIENDS = 5
# The most that the best match gets if its text is unfamiliar, untested or far under the bar.
_DOUBTFUL = 0.9
# Strangers too score a little higher with twice the sources: by two to this power.
_STRANGERS_POWER = 0.18
_LEAST_ODD = 0.75
# One stranger in twenty comes this many times as near as the groups come to each other.
# By the number of groups, since three or four say little of that.
_NEAREST_STRANGERS = (2, 5), (0, 2.1)
_BLUNTEST, _SHARPEST = 1e-4, 500.0


class Answers(NamedTuple):
    """`probabilities` has a column for each group; what a row lacks of 1 is for no group.

    `best` is -1 for an empty text.
    """

    probabilities: np.ndarray
    best: np.ndarray

    @property
    def kinds(self) -> np.ndarray:
        """Indexes `ANSWERS`. The probabilities alone decide, so the two cannot disagree."""
        is_placed = self.probabilities.max(1) >= SURE_ENOUGH
        return np.select([is_placed, self.probabilities.sum(1) < 0.5], [PLACED, NONE], UNSURE)

    @property
    def probability(self) -> np.ndarray:
        """That the best match is right."""
        return np.where(self.best >= 0, self.probabilities.max(1), np.nan)


class Calibration(NamedTuple):
    """By size: how sharply scores tell, and what is usual for held-out passages.

    `bar` is what about one stranger's passage in twenty reaches, at the usual `oddity`.
    """

    sizes: np.ndarray
    sharpness: np.ndarray
    own_score: np.ndarray
    bar: np.ndarray
    least_score: np.ndarray
    familiarity: np.ndarray
    familiarity_spread: np.ndarray
    oddity: np.ndarray = np.zeros(1)  # models saved by 1.1.0 fall back on this default

    @classmethod
    def fit(cls, members: list[Samples], bars: list[float]) -> "Calibration":
        return cls(*np.array(list(map(_measure, members, bars))).T)

    def among_groups(self, readings: Readings) -> np.ndarray:
        """The probabilities of texts that are known to belong to one of the groups."""
        return softmax(readings.scores * self._at(readings.lengths).sharpness[:, None], axis=1)

    def answer(self, readings: Readings, closed: bool = False) -> Answers:
        """`closed` takes it as given that each text in the language belongs to some group."""
        scores, familiarity, oddity, lengths = readings
        at = self._at(lengths)
        is_tested = lengths >= self.sizes[0]
        in_language, is_familiar = at._language(familiarity, lengths)
        if closed:
            probabilities, ceiling = self.among_groups(readings), np.ones(len(lengths))
        else:
            probabilities, ceiling = at._with_strangers(scores, oddity, is_tested)
        probabilities *= np.where(is_tested, in_language, 1)[:, None]
        ceiling = np.minimum(ceiling, np.where(is_tested & is_familiar, 1, _DOUBTFUL))
        probabilities *= (ceiling / np.maximum(probabilities.max(1), ceiling))[:, None]
        return Answers(probabilities, np.where(lengths > 0, scores.argmax(1), -1))

    def _with_strangers(
        self, scores: np.ndarray, oddity: np.ndarray, is_tested: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, and the most that the best may get, as strangers can be close."""
        groups, best = np.maximum(np.isfinite(scores).sum(1), 1), scores.max(1)
        # A stranger's scores lie around zero, so its claim is even at half a member's score.
        prior = np.log(groups * _STRANGERS / (1 - _STRANGERS))
        stranger = self.sharpness * self.own_score / 2 + prior
        claims = np.column_stack([scores * self.sharpness[:, None], stranger])
        probabilities = softmax(claims, axis=1)[:, :-1]
        # Under the least that members score, "no group" becomes the likelier answer.
        is_low = is_tested & (best < self.least_score)
        probabilities[is_low] /= 2
        # A text far from the corpus scores high for whichever group lies that way.
        odd = np.divide(oddity, self.oddity, out=np.ones(len(best)), where=self.oddity > 0)
        reach = best / np.maximum(self.bar * np.maximum(odd, _LEAST_ODD), 1e-9)
        ceilings = _DOUBTFUL, SURE_ENOUGH - 0.005, SURE_ENOUGH, 1
        return probabilities, np.interp(reach, [0, 1, 1.001, 1.25], ceilings)

    def _language(
        self, familiarity: np.ndarray, lengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The probability of being in the language, and whether that is beyond doubt."""
        usual, spread = self.familiarity, self.familiarity_spread
        # Falls to nothing around 3.5 deviations below the usual, or at half of it.
        deviations = (familiarity - usual) / spread
        probability = expit(3 * (deviations + 3.5)) * expit(20 * (familiarity - usual / 2))
        shortfall = np.clip(2 * spread, *np.outer(_SHORTFALLS, usual))
        shortfall -= usual * _FALSE_FRIENDS / np.maximum(lengths, 1)
        return probability, familiarity >= usual - shortfall

    def _at(self, lengths: np.ndarray) -> "Calibration":
        logs = np.log(np.maximum(lengths, 1))
        at = Calibration(
            *(np.interp(logs, np.log(self.sizes), v) for v in np.broadcast_arrays(*self))
        )
        fading = np.minimum(lengths / self.sizes[0], 1)
        return at._replace(sharpness=np.maximum(at.sharpness * fading, _BLUNTEST))


def stranger_bars(trial: Trial, nearness: float, passage_size: float) -> list[float]:
    """For each size. Strangers come near by chance, and by likeness.

    They are more alike among few groups, and where the groups are near each other, as
    successive periods are. `nearness` was measured on passages of `passage_size`.
    """
    usual = [samples.usual_score for samples in trial.samples]
    at_size = np.interp(np.log(passage_size), np.log(trial.leaning.sizes), usual)
    learnt = max(np.isfinite(trial.samples[0].readings.scores[0]).sum(), 1)
    near = np.interp(learnt, *_NEAREST_STRANGERS) * nearness / max(at_size, nearness / 2, 1e-9)
    bars = []
    for samples in trial.samples:
        likeness = (0.43 + 1.1 / learnt) * samples.usual_score
        growth = samples.weights @ trial.growth[samples.groups]
        bar = np.hypot(3.2 * _others(samples)[1], likeness) * growth**_STRANGERS_POWER
        bars.append(max(bar, near * samples.usual_score))
    return bars


def _others(samples: Samples) -> tuple[float, float]:
    """The mean and the deviation of the scores for wrong groups."""
    scores, weights = samples.readings.scores, samples.weights
    others = np.ma.masked_array(scores, samples.is_own | np.isinf(scores), float)
    mean = weights @ others.mean(1).filled(0)
    return mean, np.sqrt(weights @ np.square(others - mean).mean(1).filled(0))


def _measure(samples: Samples, bar: float) -> tuple[float, ...]:
    scores, familiarity, oddity, _ = samples.readings
    weights, own, own_score = samples.weights, scores[samples.is_own], samples.usual_score
    usual = weights @ familiarity
    spread = np.sqrt(weights @ (familiarity - usual) ** 2 + _LEAST_FAMILIARITY_SPREAD**2)
    doubt = _UNSEEN_FAILURES / (len(np.unique(samples.sources)) + 1)
    wanted = (1 - doubt) * (weights @ own) + doubt * _others(samples)[0]
    sharpness = _sharpness(scores, weights, wanted)
    least = min(np.quantile(own, _MEMBERS_TURNED_AWAY), own_score / 3)
    return samples.size, sharpness, own_score, bar, least, usual, spread, weights @ oddity


def _sharpness(scores: np.ndarray, weights: np.ndarray, own_score: float) -> float:
    """Of greatest likelihood: the score that the probabilities expect is the own group's."""
    finite = np.where(np.isinf(scores), 0, scores)

    def excess(sharpness: float) -> float:
        return weights @ (softmax(scores * sharpness, axis=1) * finite).sum(1) - own_score

    if excess(_BLUNTEST) >= 0:
        return _BLUNTEST
    return brentq(excess, _BLUNTEST, _SHARPEST, rtol=1e-3) if excess(_SHARPEST) > 0 else _SHARPEST
