"""The verdicts of the length diagnosis: python -m benchmarks.length_effect"""

import warnings
from collections import Counter

import numpy as np

from benchmarks.timing import heading, row
from orangecontrib.doclength import (
    count_ngrams,
    count_words,
    diagnose_length,
    estimate_threshold,
    judge,
    normalize,
)
from orangecontrib.doclength.core.matrices import most_frequent
from tests.support.corpora import load
from tests.support.made_up import log_uniform, simulated_counts
from tests.support.verdicts import contradictions

CORPORA = (
    "historical-english",
    "middle-english",
    "old-english-poems",
    "federalist",
    "latin",
    "novels",
)
METHODS = "probability", "cosine", "hellinger", "residuals"
COLUMNS = 3000
TRIALS = 1000


def features(texts):
    yield from ((f"{n}-grams", count_ngrams(texts, n=n)) for n in range(1, 6))
    yield "words", count_words(texts)


def diagnoses(counts, lengths, filtering=None):
    yield diagnose_length(counts, lengths, filtering=filtering)
    for method in METHODS:
        values = normalize(counts, method, lengths=lengths)
        yield diagnose_length(
            values, lengths, counts=counts, scale="normalized", filtering=filtering
        )


def real_texts():
    columns = "Corpus", "Features", "Threshold", "Counts", *METHODS, "Filtered, probability"
    heading("Findings", *columns)
    tables = faults = 0
    for name in CORPORA:
        for title, counted in features(load(name)[0]):
            counts = counted.matrix[:, most_frequent(counted.matrix)[:COLUMNS]].toarray()
            threshold = estimate_threshold(counts, counted.lengths)
            kind, kept = judge(threshold).kind, ~threshold.short
            before, after = list(diagnoses(counts, counted.lengths)), []
            if kind in ("minority", "most") and kept.sum() >= 5:
                after = list(diagnoses(counts[kept], counted.lengths[kept], "filtered"))
            cells = [f"{d.verdict.finding} {d.score:.0%}" for d in before + after[1:2]]
            row(name, title, kind, *cells, *([] if after else ["–"]))
            tables += len(before + after)
            faults += sum(bool(contradictions(d, kind in ("minority", "most"))) for d in before)
            faults += sum(bool(contradictions(d, False)) for d in after)
    print(f"\n{faults} of {tables} verdicts contradict their figures or the threshold's verdict.")


def without_an_effect():
    """The lengths are dealt out after the documents were drawn, or are too long to matter."""
    heading("False alarms", "Documents", "Lengths shuffled", "All documents long")
    real = count_ngrams(load("middle-english")[0])
    shares = normalize(real.matrix).toarray()
    for size in (9, 20, 75):
        random, alarms = np.random.default_rng(size), Counter()
        for trial in range(TRIALS):
            rows, others = (random.choice(len(shares), size, replace=False) for _ in range(2))
            lengths = log_uniform(20_000, 500_000, size, trial)
            made_up = normalize(simulated_counts(lengths, 0.3, trial)[0])
            for case, table in enumerate(
                [(shares[rows], real.lengths[others]), (made_up, lengths)]
            ):
                alarms[case] += diagnose_length(*table).verdict.finding not in (
                    "nothing",
                    "unclear",
                )
        row(size, *(f"{alarms[case] / TRIALS:.1%}" for case in (0, 1)))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*empty document")
    real_texts()
    without_an_effect()
