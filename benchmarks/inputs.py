"""What the speed benchmarks run on."""

import random
from functools import cache

from tests.support.corpora import CORPORA, load
from tests.support.made_up import text_table


@cache
def novels():
    return load("novels")[0]


@cache
def short_documents(count=100_000, size=140):
    text = "".join(novels())
    return [text[start : start + size] for start in range(0, count * size, size)]


def in_script(name, documents=20, size=200_000):
    """The Universal Declaration's lines, drawn at random into long documents."""
    lines = (CORPORA / "scripts" / f"{name}.txt").read_text("utf-8").splitlines(True)
    rng, count = random.Random(0), size * len(lines) // sum(map(len, lines))
    return ["".join(rng.choices(lines, k=count)) for _ in range(documents)]


def as_table(texts, groups=0):
    classes = [f"group {i % groups}" for i in range(len(texts))] if groups else None
    return text_table(texts, classes=classes)
