"""Endless supplies of documents whose true thresholds are known, for testing intervals."""

import numpy as np

from orangecontrib.doclength.core.scaling.spread import Spread
from orangecontrib.doclength.core.threshold.rule import CountedCorpus, Rule, Threshold

_COLUMNS = 100
_POOL = 20_000


class Simulated:
    """Each document has a profile of its own, and is drawn from it at a log-uniform length.

    `spread` is a typical variable's relative spread. With `factors`, most of it comes
    from that many causes which the variables share, as they share a dialect or a period.
    """

    def __init__(self, shortest, longest, spread, factors=0):
        random = np.random.default_rng(0)
        mean = 1 / np.arange(5, 5 + _COLUMNS)
        if factors:
            loadings = random.normal(size=(factors, _COLUMNS)) / np.sqrt(factors)
            logs = random.normal(size=(_POOL, factors)) @ loadings
            logs += 0.3 * random.normal(size=logs.shape)
            weights = mean * np.exp(spread * logs)
        else:
            weights = random.gamma(mean / (spread**2 * mean[15]), size=(_POOL, _COLUMNS))
        self._profiles = weights / weights.sum(1, keepdims=True)
        self._lengths = np.geomspace(shortest, longest, _POOL).astype(int)
        p, signal = self._profiles.mean(0), self._profiles.var(0)
        noise = (p * (1 - p) - signal) * (1 / self._lengths).mean()
        self.spreads = {
            "observed": Spread(p, np.sqrt(signal + noise)),
            "corrected": Spread(p, np.sqrt(signal)),
        }
        self.by_frequency = np.argsort(-p)

    def draw(self, size, random):
        profiles = self._profiles[random.integers(_POOL, size=size)]
        return CountedCorpus(random.multinomial(random.choice(self._lengths, size), profiles))


class Resampled:
    """Rows of real counts, drawn with replacement. The truth is that of all the rows."""

    def __init__(self, counts, lengths=None):
        self._all = corpus = CountedCorpus(counts, lengths)
        self.spreads, self.by_frequency = corpus.spreads, corpus.by_frequency

    def draw(self, size, random):
        rows = random.integers(len(self._all.lengths), size=size)
        return CountedCorpus(self._all.counts[rows], self._all.lengths[rows])


def true_threshold(population, rule):
    """By the plain formula, for a tolerance of one standard deviation; may be infinite."""
    p, e = (v[population.by_frequency[: rule.variables]] for v in population.spreads[rule.spread])
    sizes = rule.t**2 * p * (1 - p) / np.maximum(e, 1e-30) ** 2
    return np.quantile(sizes, rule.quantile)


def try_intervals(population, size, rules, trials):
    """For each rule: the share of intervals that hold the truth, and their median high / low."""
    random = np.random.default_rng(size)
    truths = np.array([true_threshold(population, rule) for rule in rules])
    ends = []
    for _ in range(trials):
        corpus = population.draw(size, random)
        intervals = [Threshold(corpus, rule).interval() for rule in rules]
        ends.append([(low or 0, high or np.inf) for low, high in intervals])
    low, high = np.moveaxis(ends, -1, 0)
    with np.errstate(divide="ignore"):
        return ((low <= truths) & (truths <= high)).mean(0), np.median(high / low, axis=0)


def both_rules(**options):
    return [Rule(spread=name, **options) for name in ("observed", "corrected")]
