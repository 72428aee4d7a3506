"""Makes the count tables in tutorials/data: python -m scripts.make_tables

It needs the corpora (see docs/development.md), and writes none of their text.
"""

import random
import re

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.doclength import NgramCounter, cut_excerpts, without_texts
from tests.support.corpora import CORPORA, ROOT, load

TOP_WORDS = 1000
NOVELS = {
    "Brontë": {
        "cbronte_shirley": "Shirley",
        "cbronte_villette": "Villette",
        "cbronte_jane": "Jane Eyre",
    },
    "Dickens": {
        "dickens_bleak": "Bleak House",
        "dickens_oliver": "Oliver Twist",
        "dickens_expectations": "Great Expectations",
    },
    "Eliot": {
        "eliot_daniel": "Daniel Deronda",
        "eliot_felix": "Felix Holt",
        "eliot_adam": "Adam Bede",
    },
    "Forster": {
        "forster_angels": "Where Angels Fear to Tread",
        "forster_room": "A Room with a View",
        "forster_howards": "Howards End",
    },
    "Hardy": {
        "hardy_jude": "Jude the Obscure",
        "hardy_madding": "Far from the Madding Crowd",
        "hardy_tess": "Tess",
    },
    "Stevenson": {
        "stevenson_arrow": "The Black Arrow",
        "stevenson_catriona": "Catriona",
        "stevenson_island": "Treasure Island",
    },
}
FRAGMENT_WORDS = (100, 500, 5000)
OUTSIDER = "morris_wood", "Morris"


def as_table(titles, texts, classes=None):
    """`classes` is the name of the class and each text's value, which may be empty."""
    class_vars, rows = [], [[name, text] for name, text in zip(titles, texts, strict=True)]
    if classes:
        name, values = classes
        class_vars = [DiscreteVariable(name, list(dict.fromkeys(filter(None, values))))]
        rows = [[value or None, *row] for value, row in zip(values, rows, strict=True)]
    metas = [StringVariable("title"), StringVariable("text")]
    return Table.from_list(Domain([], class_vars, metas), rows)


def counted(titles, texts, classes=None, **options):
    return without_texts(NgramCounter(text="text", **options)(as_table(titles, texts, classes)))


def column(index, key):
    return [row[key] for row in index]


def passage(text, words):
    """One at random, and always the same."""
    return cut_excerpts([text], words, mode="random", count=1, unit="words").texts[0]


def novel(name):
    return (CORPORA / "novels" / f"{name}.txt").read_text(encoding="utf-8")


def perfect_samples():
    """Table 2 of the paper."""
    domain = Domain(
        [ContinuousVariable(f"v{i}", 0) for i in range(1, 6)], [], [StringVariable("title")]
    )
    names = np.array([[f"r{i}"] for i in range(1, 9)], object)
    return Table.from_numpy(domain, np.outer(2 ** np.arange(8), np.arange(1, 6)), metas=names)


def dombey_prefixes(dombey):
    sizes = [10 * 2**step for step in range(16)]
    # Across words, one letter more gives just that many pairs.
    texts = [
        cut_excerpts([dombey], size + 1, count=1, whole_words=False).texts[0] for size in sizes
    ]
    return counted([f"first {size:,}" for size in sizes], texts, boundaries="across")


def federalist():
    texts, index = load("federalist")
    authors = np.array(column(index, "author"))
    papers = [f"No. {number}" for number in column(index, "number")], texts
    classes = "author", authors.tolist()
    yield "federalist-words", counted(*papers, classes, unit="words", top=TOP_WORDS)
    pairs = counted(*papers, classes)
    features, metas = pairs.domain.attributes, pairs.domain.metas
    known = Domain(features, DiscreteVariable("author", ("Hamilton", "Madison")), metas)
    yield "federalist-known", pairs[np.isin(authors, known.class_var.values)].transform(known)
    yield "federalist-disputed", pairs[authors == "Disputed"].transform(Domain(features, [], metas))


def novels_and_fragments():
    """Two novels of each author, and fragments of the third and of an outsider's, unlabelled."""
    known, unseen = [], []
    for author, works in NOVELS.items():
        *first, (last, _) = works.items()
        known += [(title, novel(name), author) for name, title in first]
        unseen.append((last, author))
    fragments = [
        (f"{author}, {size:,} words", passage(novel(name), size), "")
        for size in FRAGMENT_WORDS
        for name, author in [*unseen, OUTSIDER]
    ]
    titles, texts, authors = zip(*known, *fragments, strict=True)
    return counted(titles, texts, ("author", authors), unit="words", top=TOP_WORDS)


def novels_and_shuffled(dombey):
    """A passage of each novel, and as many of the same lengths that have no groups."""
    works = [(*work, author) for author, works in NOVELS.items() for work in works.items()]
    names, titles, authors = zip(*works, strict=True)
    rng = random.Random(0)
    sizes = rng.sample(np.geomspace(1500, 30_000, len(works)).astype(int).tolist(), len(works))
    texts = [passage(novel(name), size) for name, size in zip(names, sizes, strict=True)]
    yield "novels", counted(titles, texts, ("author", authors), unit="words", top=TOP_WORDS)

    sentences = re.split(r"(?<=[.!?])\s+", dombey)
    rng.shuffle(sentences)
    rest, heaps = " ".join(sentences), []
    for size in sizes:
        heaps.append(cut_excerpts([rest], size, count=1, unit="words").texts[0])
        rest = rest[len(heaps[-1]) :]
    titles = [f"heap {number}" for number in range(1, len(heaps) + 1)]
    labels = "label", ["ABC"[number % 3] for number in range(len(heaps))]
    yield "dombey-shuffled", counted(titles, heaps, labels, unit="words", top=TOP_WORDS)


def tables():
    texts, index = load("historical-english")
    periods = "period", column(index, "period")
    yield "historical-english", counted(column(index, "title"), texts, periods)
    texts, index = load("middle-english")
    yield "middle-english", counted(column(index, "title"), texts)
    yield "perfect-samples", perfect_samples()
    dombey = (CORPORA / "dombey.txt").read_text(encoding="utf-8")
    yield "dombey-prefixes", dombey_prefixes(dombey)
    yield from federalist()
    yield "novels-and-fragments", novels_and_fragments()
    yield from novels_and_shuffled(dombey)


if __name__ == "__main__":
    for name, table in tables():
        table.save(str(ROOT / "tutorials" / "data" / f"{name}.tab"))
        print(name, table.X.shape)
