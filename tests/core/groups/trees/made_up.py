"""Texts whose groups are known, and plain ways to read a tree."""

from itertools import product

import numpy as np

from orangecontrib.doclength.core.counting.counts import count_with
from orangecontrib.doclength.core.counting.options import CountingOptions
from orangecontrib.doclength.core.groups.trees.growing import GrownTree, TreeOptions

WORDS = np.array(["".join(letters) for letters in product("abcdefgh", repeat=3)])
_OPTIONS = CountingOptions(unit="words")


def habits(number, strength=0.6, seed=0):
    """For each author, the chance of each word."""
    random = np.random.default_rng(seed)
    weights = np.exp(strength * random.standard_normal((number, len(WORDS))))
    weights /= np.arange(3, 3 + len(WORDS))
    return weights / weights.sum(1, keepdims=True)


def written(chances, lengths, seed=0):
    random = np.random.default_rng(seed)
    pairs = zip(chances, lengths, strict=True)
    return [" ".join(random.choice(WORDS, int(length), p=own)) for own, length in pairs]


def grown(texts, with_text=True, **options):
    counted = count_with(texts, _OPTIONS)
    text = counted.passages(texts) if with_text else None
    return GrownTree(counted.matrix, counted.lengths, text, TreeOptions(**options))


def branches(linkage):
    """The leaves under each row."""
    nodes = [frozenset([leaf]) for leaf in range(len(linkage) + 1)]
    for left, right in linkage[:, :2].astype(int):
        nodes.append(nodes[left] | nodes[right])
    return nodes[len(linkage) + 1 :]


def linkage_of(nested):
    """From nested pairs of leaves, such as ((0, 1), 2)."""
    rows = []

    def size(node):
        return 1 if isinstance(node, int) else sum(map(size, node))

    def join(node):
        if isinstance(node, int):
            return node
        rows.append([*map(join, node), len(rows) + 1, size(node)])
        return size(nested) + len(rows) - 1

    join(nested)
    return np.array(rows, float)
