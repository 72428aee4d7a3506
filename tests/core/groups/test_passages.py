from functools import partial

import numpy as np
import pytest

from orangecontrib.doclength import count_ngrams
from orangecontrib.doclength.core.counting.counts import recount
from orangecontrib.doclength.core.groups.passages import CountedText, cut_passages, stretch_of
from orangecontrib.doclength.core.groups.scores import Scoring
from tests.support.made_up import dialect_texts, simulated_counts


def counted(texts, top=None):
    counts = count_ngrams(texts, top=top)
    text = CountedText(texts, partial(recount, counts.options, counts.ngrams))
    return counts.matrix, counts.lengths, text


@pytest.mark.parametrize("with_text", [True, False])
def test_passages_add_up_to_their_documents(with_text):
    counts, lengths, text = counted(["", *dialect_texts()[0]], top=30)
    cut = cut_passages(counts, lengths, text if with_text else None, 400)
    assert 0 not in cut.documents
    for row in range(1, len(lengths)):
        own = cut.documents == row
        assert own.sum() == max(1, round(lengths[row] / 400))
        assert (cut.counts[own].sum(0) == counts[row].toarray()).all()
        assert cut.lengths[own].sum() == lengths[row]
        assert cut.lengths[own] == pytest.approx(lengths[row] / own.sum(), rel=0.25)


def test_a_few_passages_are_spread_over_the_text():
    words = [letter * 2 for letter in "abcdef" for _ in range(50)]
    counts, lengths, text = counted([" ".join(words)])
    cut = cut_passages(counts, lengths, text, 50, most=2)
    assert cut.starts.tolist() == [1 / 6, 4 / 6]
    assert cut.counts.toarray().argmax(1).tolist() == [1, 4]
    dealt = cut_passages(counts, lengths, None, 50, most=2)
    assert dealt.lengths == pytest.approx([50, 50], abs=20)


def test_text_without_spaces_is_cut_where_the_size_falls():
    assert stretch_of("天地" * 100, 0.25, 0.5) == "天地" * 25


def test_scores_follow_the_formula_at_each_length():
    lengths = np.repeat([64.0, 4096.0], 1500)
    counts, mean, spread = simulated_counts(lengths, 0.3)
    scoring = Scoring.fit(counts, lengths)
    assert np.sqrt(scoring.variance) == pytest.approx(spread, rel=0.15)
    assert scoring.mean == pytest.approx(mean, rel=0.06)
    noise = scoring.mean * (1 - scoring.mean) / lengths[:, None]
    z = (counts / lengths[:, None] - scoring.mean) / np.sqrt(scoring.variance + noise)
    scores = scoring.score(counts, lengths)
    assert scores.dense(unit_norm=False) == pytest.approx(np.arcsinh(z), abs=1e-4)
    assert np.linalg.norm(scores.dense(), axis=1) == pytest.approx(1, abs=1e-4)
    weights = np.random.default_rng(0).normal(size=(100, 3))
    assert scores.times(weights) == pytest.approx(scores.dense() @ weights, abs=1e-4)


def test_empty_passages_and_unseen_columns_score_zero():
    scoring = Scoring.fit(np.array([[3, 1, 0], [1, 3, 0]]), np.array([4, 4]))
    values = scoring.score(np.array([[0, 0, 0], [3, 0, 1]]), np.array([0, 4])).dense()
    assert not values[0].any()
    assert np.sign(values[1]).tolist() == [1, -1, 0]
