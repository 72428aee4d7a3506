"""Real texts whose groups are known, and Cosine Delta written out apart from the add-on's own."""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from tests.support.corpora import load

NLTK_CORPORA = Path(os.environ.get("NLTK_DATA", Path.home() / "nltk_data")) / "corpora"
FORTUNES = Path(os.environ.get("FORTUNES", "/usr/share/games/fortunes"))
_NO_GROUP = "", "Other", "Disputed", "Hamilton and Madison"
_COLUMNS = {
    "historical-english": "period",
    "middle-english": "source",
    "old-english-poems": "collection",
}


@cache
def labelled(name, least=2):
    """The texts of the groups that have at least so many, and their groups."""
    texts, labels = _NLTK[name](NLTK_CORPORA / name) if name in _NLTK else _indexed(name)
    sizes = Counter(labels)
    is_kept = [sizes[label] >= least and label not in _NO_GROUP for label in labels]
    return np.array(texts, object)[is_kept], np.array(labels)[is_kept]


def _indexed(name):
    texts, index = load(name)
    labels = [entry[_COLUMNS.get(name, "author")] for entry in index]
    if name == "middle-english":
        labels = [label.split(", ")[1].split()[0].rstrip(":") for label in labels]
    return texts, labels


def _by_president(folder):
    paths = sorted(folder.glob("*.txt"))
    # The first line names the speaker.
    texts = [path.read_text("latin-1").partition("\n")[2] for path in paths]
    return texts, [path.stem.split("-")[1] for path in paths]


def _by_folder(folder):
    paths = sorted(path for path in folder.glob("*/*.txt") if path.parent.name != "miscelanea")
    # The first lines name the genre and the edition.
    return [path.read_text("latin-1")[500:] for path in paths], [p.parent.name for p in paths]


def _by_category(folder):
    names, labels = np.loadtxt(folder / "cats.txt", str).T
    return [re.sub(r"/\S+", "", (folder / name).read_text()) for name in names], labels


def _by_inaugurated(folder):
    namesakes = {"1797", "1825", "1841", "1889", "1905", "1989"}
    paths = [path for path in sorted(folder.glob("*.txt")) if path.name[:4] not in namesakes]
    return [path.read_text("latin-1") for path in paths], [path.stem[5:] for path in paths]


def _by_author(folder):
    paths = sorted(folder.glob("*.txt"))
    return [path.read_text("latin-1") for path in paths], [p.stem.split("-")[0] for p in paths]


def _by_only_topic(folder):
    lines = [line.split() for line in (folder / "cats.txt").read_text().splitlines()]
    names, labels = zip(*(line for line in lines if len(line) == 2), strict=True)
    return [(folder / name).read_text("latin-1") for name in names], labels


_NLTK = {
    "state_union": _by_president,
    "machado": _by_folder,
    "brown": _by_category,
    "inaugural": _by_inaugurated,
    "gutenberg": _by_author,
    "reuters": _by_only_topic,
}


def at_hand(*names):
    """Those of these corpora of NLTK's that are installed."""
    return [name for name in names if (NLTK_CORPORA / name).is_dir()]


def fortunes(language):
    paths = sorted((FORTUNES / language).glob("*"))
    files = [p for p in paths if p.is_file() and not p.is_symlink() and p.suffix != ".dat"]
    return [path.read_text("utf-8", "replace") for path in files]


def delta_vectors(shares, known=None):
    """Z-scores by the `known` rows, at unit length: their products are Cosine Delta's cosines."""
    known = shares if known is None else known
    scores = (shares - known.mean(0)) / (known.std(0) + 1e-12)
    return scores / np.linalg.norm(scores, axis=1, keepdims=True)
