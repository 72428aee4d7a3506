"""Real texts: the corpora beside the checkout, and those that ship with Orange3-Text."""

import csv
import os
from functools import cache
from pathlib import Path

from orangecontrib.doclength import tutorials

ROOT = Path(__file__).resolve().parents[2]
CORPORA = Path(os.environ.get("DOCLENGTH_CORPORA", ROOT.parent / "shared" / "corpora"))
TUTORIALS = Path(tutorials.__file__).parent


@cache
def load(name):
    """A corpus's texts, and the rows of its index."""
    with open(CORPORA / name / "index.csv", encoding="utf-8") as file:
        index = list(csv.DictReader(file))
    return [(CORPORA / name / row["file"]).read_text(encoding="utf-8") for row in index], index


@cache
def bundled_texts(name):
    from orangecontrib.text import Corpus

    return Corpus.from_file(name).documents
