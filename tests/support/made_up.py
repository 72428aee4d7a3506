"""Seeded corpora whose truth is known."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table


def simulated_counts(lengths, relative_spread, seed=0, columns=100):
    """Counts, and each column's true mean and spread."""
    random = np.random.default_rng(seed)
    mean = 1 / np.arange(5, 5 + columns)
    mean /= mean.sum()
    concentration = 1 / (relative_spread**2 * mean[15]) if relative_spread else np.inf
    profiles = random.dirichlet(mean * concentration, len(lengths)) if relative_spread else mean
    counts = random.multinomial(np.asarray(lengths, int), profiles)
    return counts, mean, np.sqrt(mean * (1 - mean) / (concentration + 1))


def log_uniform(low, high, size, seed=0):
    return np.exp(np.random.default_rng(seed).uniform(np.log(low), np.log(high), size)).round()


def dialect_texts(size=24, seed=0):
    """Texts of 20 to 3,000 words in two dialects, and the dialect of each."""
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("aeiotnsrhdlþ"), random.integers(2, 8))) for _ in range(60)]
    dialects = random.dirichlet(np.full(len(words), 3), 2)
    texts = [
        " ".join(random.choice(words, int(n), p=random.dirichlet(dialects[i % 2] * 150)))
        for i, n in enumerate(log_uniform(20, 3000, size, seed))
    ]
    return texts, [("north", "south")[i % 2] for i in range(size)]


def text_table(texts, names=None, classes=None):
    metas = np.empty((len(texts), 2), object)
    metas[:, 0] = names or [f"d{i}" for i in range(len(texts))]
    metas[:, 1] = texts
    values = sorted(set(classes or ()))
    class_var = DiscreteVariable("dialect", values) if classes else None
    targets = np.array([values.index(c) for c in classes], float) if classes else None
    domain = Domain([], class_var, [StringVariable("title"), StringVariable("text")])
    return Table.from_numpy(domain, np.empty((len(texts), 0)), targets, metas)


def dialect_table(size=24, seed=0):
    texts, dialects = dialect_texts(size, seed)
    return text_table(texts, classes=dialects)


def number_table(rows, names=None):
    rows = rows if hasattr(rows, "shape") else np.array(rows, float)
    names = names or [f"v{i}" for i in range(rows.shape[1])]
    return Table.from_numpy(
        Domain([ContinuousVariable(name) for name in names]), rows.astype(float)
    )
