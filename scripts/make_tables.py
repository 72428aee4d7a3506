"""Makes the count tables in tutorials/data: python -m scripts.make_tables

It needs the corpora (see docs/development.md), and writes none of their text.
"""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.doclength import NgramCounter, cut_excerpts
from tests.support.corpora import CORPORA, TUTORIALS, load

TEXT = StringVariable("text")


def counted(titles, texts, classes=None, boundaries="within"):
    """`classes` is the name of the class and each text's value."""
    title = StringVariable("title")
    class_vars, rows = [], [[name, text] for name, text in zip(titles, texts, strict=True)]
    if classes:
        name, values = classes
        class_vars = [DiscreteVariable(name, list(dict.fromkeys(values)))]
        rows = [[value, *row] for value, row in zip(values, rows, strict=True)]
    table = Table.from_list(Domain([], class_vars, [title, TEXT]), rows)
    counts = NgramCounter(boundaries=boundaries, text=TEXT.name)(table)
    metas = [variable for variable in counts.domain.metas if variable != TEXT]
    return counts.transform(Domain(counts.domain.attributes, class_vars, metas))


def column(index, key):
    return [row[key] for row in index]


def perfect_samples():
    """Table 2 of the paper."""
    domain = Domain(
        [ContinuousVariable(f"v{i}", 0) for i in range(1, 6)], [], [StringVariable("title")]
    )
    names = np.array([[f"r{i}"] for i in range(1, 9)], object)
    return Table.from_numpy(domain, np.outer(2 ** np.arange(8), np.arange(1, 6)), metas=names)


def dombey_prefixes():
    novel = (CORPORA / "dombey.txt").read_text(encoding="utf-8")
    sizes = [10 * 2**step for step in range(16)]
    # Across words, one letter more gives just that many pairs.
    texts = [
        cut_excerpts([novel], size + 1, count=1, whole_words=False).excerpts[0].text
        for size in sizes
    ]
    return counted([f"first {size:,}" for size in sizes], texts, boundaries="across")


def federalist():
    texts, index = load("federalist")
    authors = np.array(column(index, "author"))
    titles = [f"No. {number}" for number in column(index, "number")]
    table = counted(titles, texts, ("author", authors.tolist()))
    features, metas = table.domain.attributes, table.domain.metas
    known = Domain(features, DiscreteVariable("author", ("Hamilton", "Madison")), metas)
    return (
        table[np.isin(authors, known.class_var.values)].transform(known),
        table[authors == "Disputed"].transform(Domain(features, [], metas)),
    )


def tables():
    texts, index = load("historical-english")
    yield (
        "historical-english",
        counted(column(index, "title"), texts, ("period", column(index, "period"))),
    )
    texts, index = load("middle-english")
    yield "middle-english", counted(column(index, "title"), texts)
    yield "perfect-samples", perfect_samples()
    yield "dombey-prefixes", dombey_prefixes()
    yield from zip(("federalist-known", "federalist-disputed"), federalist(), strict=True)


if __name__ == "__main__":
    for name, table in tables():
        table.save(str(TUTORIALS / "data" / f"{name}.tab"))
        print(name, table.X.shape)
