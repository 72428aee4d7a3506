"""The four widgets at their defaults give a usable table and one story, on every real corpus."""

import numpy as np
import pytest

from orangecontrib.doclength import read_folder
from tests.widgets.test_analysis import COUNTER, FILTER, NORMALIZER, THRESHOLD, chain

# How many documents are kept, where the manual says so; None for any usable number.
FOLDERS = {
    "historical-english": 9,
    "middle-english": 109,
    "old-english-poems": 124,
    "federalist": 85,
    **dict.fromkeys(["novels", "latin", "scripts", "editions", "editions/homilies"]),
}
BUNDLED = {
    "book-excerpts": 140,
    **dict.fromkeys(["andersen", "deerwester", "election-tweets-2016", "friends-transcripts"]),
    **dict.fromkeys(
        [
            "grimm-tales",
            "grimm-tales-selected",
            "20newsgroups-test",
            "reuters-r8-test",
            "slo-opinion-corpus",
        ]
    ),
}


def check(flow, texts, expected):
    table = flow.output(chain(flow, flow.source(texts), COUNTER, THRESHOLD, FILTER, NORMALIZER))
    threshold, cut = flow[THRESHOLD].outcome, flow[FILTER].outcome
    kept = len(flow.output(flow[FILTER]))
    assert kept == (expected or kept) >= min(3, len(texts))
    assert np.isfinite(table.X.sum())
    if "will not help" in threshold.next_step:
        assert kept == len(texts)
        assert cut.headline.startswith(f"All {kept:,} documents are kept")
    else:
        assert cut.headline == threshold.headline
        assert kept == len(texts) or f" {kept:,} documents" in threshold.next_step


@pytest.mark.parametrize("name", FOLDERS)
def test_folders(flow, corpora, name):
    check(flow, read_folder(corpora / name), FOLDERS[name])


@pytest.mark.parametrize("name", BUNDLED)
def test_the_text_add_ons_corpora(flow, text_addon, name):
    check(flow, text_addon.Corpus.from_file(name), BUNDLED[name])
