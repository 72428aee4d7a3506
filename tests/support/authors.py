"""Made-up authors, whose works differ among themselves as real ones do."""

from functools import cache
from itertools import product

import numpy as np

from orangecontrib.doclength import count_words
from orangecontrib.doclength.core.groups.documents import Documents
from orangecontrib.doclength.core.groups.placer import Placer

WORDS = np.array(["".join(p) for p in product("bdklmnrs", "aeiou", "bdklmnrs")])


def work(author, number, words=3000, *, style=0.25, topic=0.15, language=0):
    """`style` is how far authors differ, and `topic` how far the works of one do."""
    ranks = np.random.default_rng([0, language]).permutation(len(WORDS)) + 2
    random = np.random.default_rng([2, author, number])
    logs = style * np.random.default_rng([1, author]).normal(size=len(WORDS))
    shares = np.exp(logs + topic * random.normal(size=len(WORDS))) / ranks
    return " ".join(random.choice(WORDS, words, p=shares / shares.sum()))


def works(authors, numbers, words=3000, **how):
    """The texts, and the author of each."""
    pairs = list(product(authors, numbers))
    return [work(*pair, words, **how) for pair in pairs], np.array([a for a, _ in pairs])


def learn(texts, groups, with_text=True, top=None, **options):
    """A placer, and the way to count new texts for it."""
    counts = count_words(texts, top=top)
    text = counts.passages(texts)
    known = Documents.checked(counts.matrix, counts.lengths, text if with_text else None)
    placer = Placer.fit(known, np.asarray(groups), max(groups) + 1, **options)
    return placer, lambda new: Documents(*text.recount(new), text._replace(texts=new))


@cache
def learnt(authors, each):
    return learn(*works(range(authors), range(each)))
