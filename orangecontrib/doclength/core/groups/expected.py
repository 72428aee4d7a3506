"""Held-out samples as new texts can be expected to score, where the two are known to differ."""

import numpy as np

from .holdout import Samples, Trial

# Twice the sources multiply a group's own score by two to the first power, and the scatter
# of scores by two to the second: from the shortest passages to the longest.
_LEARNING_POWER, _SCATTER_POWERS = 0.52, (0.27, 0.1)
# A new work scores this share of what another part of a known work does.
_NEW_WORK = 0.5


def with_all_sources(trial: Trial) -> list[Samples]:
    """As a classifier that has every source would score them.

    Holding out one of two works halves what is known of an author, and new texts do not
    suffer that. So each group's own scores are raised, by little where sources are many.
    """
    usual = np.array([samples.usual_score for samples in trial.samples])
    powers = np.interp(usual, [0, usual.max() or 1], _SCATTER_POWERS)
    expected = []
    for samples, power in zip(trial.samples, powers, strict=True):
        growth = trial.growth[samples.groups]
        scale = (samples.weights @ growth) ** power
        expected.append(_shifted(samples, growth ** (_LEARNING_POWER - power), scale))
    return expected


def as_new_works(samples: Samples) -> Samples:
    """For samples that were placed by other parts of their own works."""
    return _shifted(samples, np.full(len(samples.groups), _NEW_WORK), 1)


def _shifted(samples: Samples, gains: np.ndarray, scale: float) -> Samples:
    """By the usual score of all groups: how well one work foretells one other is mostly luck."""
    scores, rises = samples.readings.scores, samples.usual_score * (gains - 1)
    # Scores add up to zero, so the other groups lose what the own one gains.
    others = np.maximum(np.isfinite(scores).sum(1) - 1, 1)
    shifts = np.where(samples.is_own, rises[:, None], (-rises / others)[:, None])
    scores = ((scores + shifts) * scale).astype(np.float32)
    return samples._replace(readings=samples.readings._replace(scores=scores))
