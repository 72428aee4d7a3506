"""How far the threshold can be trusted: python -m benchmarks.threshold [section ...]"""

from functools import cache
from itertools import chain, pairwise

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.groups import labelled
from benchmarks.methods import DRAWS
from benchmarks.timing import heading, row, run_sections
from orangecontrib.doclength import (
    count_ngrams,
    count_words,
    estimate_threshold,
    normalize,
    reliability,
)
from orangecontrib.doclength.core.counting.roles import as_counted
from orangecontrib.doclength.core.matrices import most_frequent
from orangecontrib.doclength.core.text.letters import split_units
from tests.support.corpora import load
from tests.support.populations import Resampled, Simulated, both_rules, try_intervals

TRIALS = 300
SIZES = (9, 20, 75)


class PairSequences:
    """`sequences` holds each text as the columns of its letter pairs, in their order."""

    def __init__(self, texts):
        self.counts = count_ngrams(texts)
        self.width = self.counts.matrix.shape[1]
        column_of = {pair: column for column, pair in enumerate(self.counts.features)}

        @cache
        def columns(word):
            return [column_of[a + b] for a, b in pairwise(split_units(word))]

        words = (as_counted(text, self.counts.options).split() for text in texts)
        self.sequences = [np.fromiter(chain.from_iterable(map(columns, w)), int) for w in words]

    def draw(self, low, high, random, parts=1):
        """One passage of log-uniform length, in letter pairs, from each part of each text."""
        rows = []
        for sequence in (p for s in self.sequences for p in np.array_split(s, parts)):
            size = min(len(sequence), int(np.exp(random.uniform(np.log(low), np.log(high)))))
            start = random.integers(len(sequence) - size + 1)
            rows.append(np.bincount(sequence[start : start + size], minlength=self.width))
        return np.array(rows)


@cache
def pairs_of(name):
    return PairSequences(load(name)[0])


@cache
def populations():
    random = np.random.default_rng(0)
    real = {
        name: Resampled(pairs_of(name).counts.matrix.toarray())
        for name in ("middle-english", "old-english-poems", "federalist")
    }
    return {
        "even lengths, small spread": Simulated(5000, 5000, 0.1),
        "even lengths, large spread": Simulated(5000, 5000, 0.4),
        "uneven lengths, small spread": Simulated(200, 50_000, 0.05),
        "uneven lengths, large spread": Simulated(200, 50_000, 0.3),
        "one shared cause": Simulated(1000, 20_000, 0.2, factors=1),
        "three shared causes, uneven": Simulated(200, 50_000, 0.2, factors=3),
        **real,
        "passages of novels": Resampled(pairs_of("novels").draw(500, 10_000, random, 20)),
    }


def held_out():
    """Kinds of corpus that played no part in developing the interval."""
    counted = {
        "latin, pairs": count_ngrams(load("latin")[0]),
        "middle-english, words": count_words(load("middle-english")[0]),
        "old-english-poems, 4-grams": count_ngrams(load("old-english-poems")[0], n=4),
        "novels, letters": count_ngrams(load("novels")[0], n=1),
    }
    kinds = {}
    for title, counts in counted.items():
        frequent = counts.matrix[:, most_frequent(counts.matrix)[:300]].toarray()
        kinds[title] = Resampled(frequent, counts.lengths)
    coverage(kinds)


def coverage(kinds=None):
    columns = [f"{rule}, {size}" for rule in ("Observed", "Corrected") for size in SIZES]
    heading("Intervals that hold the truth (median high ÷ low)", "Documents", *columns)
    for title, population in (kinds or populations()).items():
        held, widths = np.transpose(
            [try_intervals(population, size, both_rules(), TRIALS) for size in SIZES], (1, 2, 0)
        )
        factors = [f"{width:.1f}" if width < np.inf else "open" for width in widths.ravel()]
        row(title, *(f"{h:.0%} ({f})" for h, f in zip(held.ravel(), factors, strict=True)))


def other_settings():
    heading("Coverage over all kinds, sizes and both rules", "Setting", "Mean", "Lowest")
    settings = [("consensus", value) for value in (0.25, 0.8, "max")]
    settings += [("variables", value) for value in (3, 60)]
    rules = [rule for name, value in settings for rule in both_rules(**{name: value})]
    held = np.array(
        [
            try_intervals(population, size, rules, TRIALS // 3)[0].reshape(-1, 2)
            for population in populations().values()
            for size in SIZES
        ]
    )
    for (name, value), shares in zip(settings, held.swapaxes(0, 1), strict=True):
        row(f"{name} = {value}", f"{shares.mean():.0%}", f"{shares.min():.0%}")


def agreement(first, second):
    """The share of the variation in the frequent pairs that two samples of each text share."""
    columns = np.argsort(-(first + second).sum(0), kind="stable")[:30]
    x, y = (normalize(counts)[:, columns] for counts in (first, second))
    return 1 - (x - y).var(0).sum() / (x.var(0) + y.var(0)).sum()


def stated_reliability():
    columns = "Pairs", "Stated", "Error on shuffled text", "Adjacent passages", "Noise understated"
    heading("Reliability, and how well two samples of a text agree", "Corpus", *columns)
    for name in ("middle-english", "old-english-poems", "federalist", "novels"):
        source = pairs_of(name)
        for size in (500, 2000, 10_000):
            texts = [s for s in source.sequences if len(s) >= 2 * size]
            if len(texts) < 20:
                continue
            random, figures = np.random.default_rng(0), []
            for _ in range(DRAWS):
                starts = [random.integers(len(s) - 2 * size + 1) for s in texts]
                running = np.array(
                    [s[i : i + 2 * size] for s, i in zip(texts, starts, strict=True)]
                )
                adjacent, dealt = (
                    [
                        np.array([np.bincount(part, minlength=source.width) for part in half])
                        for half in np.hsplit(pairs, 2)
                    ]
                    for pairs in (running, random.permuted(running, axis=1))
                )
                stated = reliability(adjacent[0]).mean()
                figures.append(
                    [stated, reliability(dealt[0]).mean() - agreement(*dealt), agreement(*adjacent)]
                )
            stated, gap, measured = np.mean(figures, 0)
            factor = (1 - measured) / (1 - stated)
            row(
                name,
                f"{size:,}",
                f"{stated:.2f}",
                f"{gap:+.2f}",
                f"{measured:.2f}",
                f"{factor:.1f}×",
            )


def stability():
    novels = pairs_of("novels")
    heading(
        "75 novels, then with 75 fragments",
        "Threshold",
        "Novels",
        "With fragments",
        "Mean change",
        "Largest change",
    )
    whole = novels.counts.matrix.toarray()
    mixed = [
        np.vstack([whole, novels.draw(100, 2000, np.random.default_rng(s))]) for s in range(DRAWS)
    ]
    for spread in ("observed", "corrected"):
        before = estimate_threshold(whole, spread=spread).length
        after = np.array([estimate_threshold(m, spread=spread).length for m in mixed])
        change = after / before - 1
        largest = change[abs(change).argmax()]
        row(
            spread,
            f"{before:,.0f}",
            f"{after.mean():,.0f}",
            f"{change.mean():+.1%}",
            f"{largest:+.1%}",
        )


def misplaced(counts, labels):
    """Whether each document is nearer to another group than to the rest of its own."""
    wrong = []
    for index, shares in enumerate(normalize(counts)):
        others = np.arange(len(labels)) != index
        groups = np.unique(labels[others])
        pooled = normalize([counts[others & (labels == group)].sum(0) for group in groups])
        wrong.append(groups[cdist([shares], pooled).argmin()] != labels[index])
    return np.array(wrong)


def misplacement():
    heading("Misplaced documents", "Corpus and label", "Threshold", "Under it", "Above it")
    cases = {}
    for name, key in (
        ("historical-english", "period"),
        ("middle-english", "source"),
        ("old-english-poems", "collection"),
        ("federalist", "author"),
    ):
        texts, labels = labelled(name)
        cases[f"{name}, {key}"] = count_ngrams(texts).matrix.toarray(), labels
    excerpts = pairs_of("novels").draw(1000, 100_000, np.random.default_rng(0))
    cases["novel excerpts, author"] = excerpts, labelled("novels")[1]
    for title, (counts, labels) in cases.items():
        wrong = misplaced(counts, labels)
        for spread in ("observed", "corrected"):
            threshold = estimate_threshold(counts, spread=spread)
            parts = wrong[threshold.short], wrong[~threshold.short]
            shares = [
                f"{p.sum()} of {len(p)} ({p.mean():.0%})" if len(p) else "none" for p in parts
            ]
            row(title, f"{spread}: {threshold.length:,.0f}", *shares)


SECTIONS = {
    "coverage": coverage,
    "held-out": held_out,
    "settings": other_settings,
    "reliability": stated_reliability,
    "stability": stability,
    "misplacement": misplacement,
}

if __name__ == "__main__":
    run_sections(SECTIONS)
