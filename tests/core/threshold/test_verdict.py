import numpy as np
import pytest

from orangecontrib.doclength import count_ngrams, estimate_threshold, judge
from tests.support.corpora import bundled_texts, load
from tests.support.made_up import simulated_counts

pytestmark = pytest.mark.parametrize("spread", ["observed", "corrected"])


def test_filtering_cannot_help_samples_of_one_source(spread):
    counts = simulated_counts([1000] * 400, 0)[0]
    assert judge(estimate_threshold(counts, spread=spread)).kind == "futile"
    identical = np.outer(2 ** np.arange(8), np.arange(1, 6))
    assert judge(estimate_threshold(identical, spread=spread)).headline.startswith("No threshold")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("historical-english", "none"),
        ("middle-english", "minority"),
        ("old-english-poems", "most"),
        ("federalist", "futile"),
    ],
)
def test_known_verdicts(corpora, name, kind, spread):
    assert judge(estimate_threshold(count_ngrams(load(name)[0]).matrix, spread=spread)).kind == kind


@pytest.mark.parametrize("name", ["book-excerpts", "election-tweets-2016"])
def test_filtering_cannot_help_even_texts(text_addon, name, spread):
    matrix = count_ngrams(bundled_texts(name)).matrix
    assert judge(estimate_threshold(matrix, spread=spread)).kind == "futile"
