"""Our methods beside the paper's and Cosine Delta: python -m benchmarks.methods [folder ...]

Each further folder, of long texts by different authors or on different subjects, is added
to the comparison of normalizations.
"""

import sys

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from benchmarks.groups import delta_vectors, labelled
from benchmarks.timing import heading, row
from orangecontrib.doclength import count_ngrams, normalize
from orangecontrib.doclength.core.groups.passages import stretch_of
from orangecontrib.doclength.core.matrices import most_frequent
from orangecontrib.doclength.core.reading.folder import load_folder
from tests.support.corpora import load

DRAWS = 20
DELTA_COLUMNS = (100, 200, 300, 400, 500, None)


class Passages:
    def __init__(self, texts):
        counts = count_ngrams(texts)
        self.lengths = counts.lengths
        self.texts, self.recount = counts.passages(texts)

    def draw(self, low, high, random, parts=1):
        """One passage of log-uniform length, in letter pairs, from each part of each text."""
        passages = []
        for text, length in zip(self.texts, self.lengths, strict=True):
            for part in range(parts):
                share = min(1 / parts, np.exp(random.uniform(np.log(low), np.log(high))) / length)
                start = part / parts + random.uniform(0, 1 / parts - share)
                passages.append(stretch_of(text, start, start + share))
        return self.recount(passages)[0].toarray()


def cosine_delta(counts, columns):
    return delta_vectors(normalize(counts)[:, most_frequent(counts)[:columns]])


def compare_normalizations(title, passages, labels, low, high, parts=1):
    labels, scores = np.repeat(labels, parts), []
    for seed in range(DRAWS):
        counts = passages.draw(low, high, np.random.default_rng(seed), parts)
        tables = [normalize(counts, method) for method in ("residuals", "probability")]
        tables += [cosine_delta(counts, columns) for columns in DELTA_COLUMNS]
        trees = [fcluster(linkage(t, "ward"), len(set(labels)), "maxclust") for t in tables]
        scores.append([adjusted_rand_score(labels, tree) for tree in trees])
    residuals, probability, *deltas = np.mean(scores, 0)
    best = f"{max(deltas):.3f} ({DELTA_COLUMNS[np.argmax(deltas)] or 'all'})"
    ratios = [
        f"{residuals / other:.2f}" if min(other, residuals) > 0.02 else "–"
        for other in (probability, max(deltas))
    ]
    row(title, f"{probability:.3f}", best, f"{residuals:.3f}", *ratios)


def by_source(title, texts, shortest, low, high):
    passages = Passages([text for text in texts if len(text) >= shortest])
    compare_normalizations(title, passages, range(len(passages.texts)), low, high, parts=3)


def normalizations(novels, folders):
    columns = "Probability", "Best Cosine Delta (columns)", "Residuals", "÷ probability", "÷ Delta"
    heading("Adjusted Rand index of Ward clusters", "Excerpts of", *columns)
    authors = [entry["author"] for entry in load("novels")[1]]
    compare_normalizations("novels, by author", novels, authors, 1000, 100_000)
    by_source("middle-english, by source", load("middle-english")[0], 50_000, 200, 10_000)
    by_source("old-english-poems, by source", load("old-english-poems")[0], 10_000, 500, 10_000)
    texts, labels = labelled("federalist")
    compare_normalizations("federalist, by author", Passages(texts), labels, 3000, 30_000)
    for folder in map(load_folder, folders):
        by_source(f"{folder.name}, by source", folder.files.texts, 40_000, 500, 15_000)


if __name__ == "__main__":
    novel_passages = Passages(load("novels")[0])
    normalizations(novel_passages, sys.argv[1:])
