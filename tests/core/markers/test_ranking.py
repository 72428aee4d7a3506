import numpy as np
import pytest
import scipy.sparse as sp
from scipy.stats import false_discovery_control

from orangecontrib.doclength import InputError, LimitError, count_words
from orangecontrib.doclength.core.markers import chance, contrasts, ranking
from orangecontrib.doclength.core.markers.blocks import Block, Lengths, Members
from orangecontrib.doclength.core.markers.ranking import find_markers
from orangecontrib.doclength.core.markers.scores import score_documents
from tests.support.corpora import load
from tests.support.made_up import log_uniform


def bursty(lengths, seed=0, columns=60, rates=None, shape=8):
    """Counts of frequent and rare features, with no groups among the documents."""
    random = np.random.default_rng(seed)
    rates = 0.02 / np.arange(1, columns + 1) if rates is None else rates
    expected = np.outer(lengths, rates)
    return random.poisson(expected * random.gamma(shape, 1 / shape, expected.shape)).astype(float)


def found(markers):
    signs = np.sign(markers.strengths).tolist()
    return set(zip(markers.groups.tolist(), markers.columns.tolist(), signs, strict=True))


def whole(counts, lengths):
    return Block(counts, lengths, np.ones(len(lengths)), None)


LENGTHS = log_uniform(2000, 40_000, 45)
THIRDS = np.arange(45) % 3


def test_planted_markers_with_their_rates():
    counts = bursty(LENGTHS)
    counts[THIRDS == 0, 5] *= 4
    counts[THIRDS == 1, 7] = 0
    markers = find_markers(counts, LENGTHS, THIRDS)
    assert {(0, 5, 1), (1, 7, -1)} <= found(markers)
    assert set(markers.columns) == {5, 7}
    assert found(find_markers(sp.csr_matrix(counts), LENGTHS, THIRDS)) == found(markers)
    for place, (group, column) in enumerate(zip(markers.groups, markers.columns, strict=True)):
        for side, rows in ((markers.inside, group == THIRDS), (markers.outside, group != THIRDS)):
            assert side.rates[place] == pytest.approx(
                counts[rows, column].sum() / LENGTHS[rows].sum()
            )
            assert side.having[place] == np.count_nonzero(counts[rows, column])
            assert side.documents[place] == rows.sum()
    for group in range(3):
        assert (np.diff(np.abs(markers.strengths[markers.groups == group])) <= 0).all()


def test_five_documents_against_five_can_show_a_marker_but_three_cannot():
    lengths = np.full(10, 20_000)
    counts, groups = bursty(lengths, shape=50), np.arange(10) % 2
    counts[groups == 1, 3] *= 5
    markers = find_markers(counts, lengths, groups)
    assert (found(markers), markers.too_few_to_test) == ({(1, 3, 1)}, False)
    assert found(find_markers(counts, lengths, groups, only=0)) == {(0, 3, -1)}
    markers = find_markers(counts[:6], lengths[:6], groups[:6])
    assert (len(markers), markers.too_few_to_test) == (0, True)


@pytest.mark.parametrize("test", [True, False])
def test_one_long_text_or_one_name_makes_no_marker(test):
    lengths = np.append(2_000_000, LENGTHS[1:])
    counts = bursty(lengths)
    counts[0, 4] *= 10
    counts[:, 9] = 0
    counts[:3, 9] = 5000, 1, 1
    markers = find_markers(counts, lengths, THIRDS, test=test)
    assert not {4, 9} & set(markers.columns)


def test_one_odd_text_does_not_hide_a_marker():
    counts = bursty(LENGTHS, shape=50)
    counts[THIRDS == 0, 1] *= 2
    counts[LENGTHS.argmin(), 1] *= 30
    assert (0, 1, 1) in found(find_markers(counts, LENGTHS, THIRDS))


def test_a_marker_agrees_with_the_rates_on_show():
    lengths = np.append(LENGTHS[:-1], 9_000_000)
    counts = bursty(lengths, shape=50)
    counts[THIRDS == 0, 1] *= 2
    counts[-1, 1] *= 3
    assert (0, 1, 1) not in found(find_markers(counts, lengths, THIRDS))


def test_a_single_text_is_not_described_as_a_group():
    lengths, groups = np.full(200, 50_000), np.append(0, 1 + np.arange(199) % 2)
    counts = bursty(lengths, rates=np.full(9, 0.01), shape=100)
    counts[0] = 0
    markers = find_markers(counts, lengths, groups, test=False)
    assert (markers.compared[0], 0 in markers.groups) == (False, False)


def test_no_q_value_is_zero():
    counts = bursty(LENGTHS)
    counts[THIRDS == 0, 5] *= 20
    assert find_markers(counts, LENGTHS, THIRDS).q_values.min() >= 1 / 2000


def test_the_largest_group_is_never_set_aside():
    groups = np.repeat([0, 1, 2], [12, 18, 15])
    counts = bursty(LENGTHS, shape=100)
    counts[groups < 2, 1] *= 9
    markers = find_markers(counts, LENGTHS, groups, test=False)
    assert (0, 1, 1) in found(markers)
    assert 1 not in markers.shared_with


def test_excerpts_of_one_source_are_one_document():
    sources = np.arange(120) // 20
    lengths = np.full(120, 3000)
    counts = bursty(lengths)
    counts[sources == 0, 2] *= 6
    assert (0, 2, 1) in found(find_markers(counts, lengths, sources % 2))
    markers = find_markers(counts, lengths, sources % 2, sources)
    assert (len(markers), markers.sizes.tolist()) == (0, [3, 3])


def test_a_marker_may_be_shared_with_a_smaller_group():
    groups = np.repeat([0, 1, 2], [10, 10, 25])
    counts = bursty(LENGTHS)
    counts[groups < 2, 1] *= 3
    markers = find_markers(counts, LENGTHS, groups)
    assert markers.shared_with[markers.columns == 1].tolist() == [1, 0, -1]
    # The strength is the correlation once the other group's mean is taken out.
    scores = score_documents(whole(counts, LENGTHS)).values[:, 1]
    others = np.column_stack([groups == 1, groups != 1]).astype(float)
    left = [v - others @ np.linalg.lstsq(others, v)[0] for v in (scores, (groups == 0) * 1.0)]
    assert markers.strengths[0] == pytest.approx(np.corrcoef(left)[0, 1], abs=0.02)


@pytest.mark.parametrize("sizes", [(3,) * 8, (2, 38), (20, 20)])
def test_no_structure_rarely_gives_a_marker(sizes, monkeypatch):
    monkeypatch.setattr(chance, "_MOST_SHUFFLES", 399)
    groups, alarms = np.repeat(np.arange(len(sizes)), sizes), 0
    for seed in range(100):
        lengths = log_uniform(50, 20_000, len(groups), seed)
        alarms += bool(len(find_markers(bursty(lengths, seed, shape=1), lengths, groups)))
    assert alarms <= 5


@pytest.mark.parametrize(("long", "short"), [(12, 800), (1500, 1500)])
def test_length_alone_makes_no_marker(long, short):
    lengths = np.repeat([20_000, 40], [long, short])
    groups, random = (lengths < 100).astype(int), np.random.default_rng(0)
    # Words come in clumps, so a scrap has none or several.
    rates = np.geomspace(2e-5, 2e-3, 100)
    counts = 3.0 * random.poisson(np.outer(lengths, rates))
    assert len(find_markers(counts, lengths, groups)) == 0


@pytest.mark.parametrize("clump", [3.0, 20.0])
def test_scraps_that_miss_the_clumps_make_no_marker(clump, monkeypatch):
    monkeypatch.setattr(chance, "_MOST_SHUFFLES", 199)
    lengths, groups = np.repeat([20_000, 200], 100), np.repeat([0, 1], 100)
    expected, alarms = np.outer(lengths, np.geomspace(2e-5, 2e-3, 100)), 0
    for seed in range(20):
        counts = clump * np.random.default_rng(seed).poisson(expected)
        alarms += bool(len(find_markers(counts, lengths, groups)))
    assert alarms <= 1
    # Forty clumps are too many to miss, and one is not even worth describing.
    counts[100:, [20, 99]] = 0
    for test in (True, False):
        columns = find_markers(counts, lengths, groups, test=test).columns
        assert (99 in columns, 20 in columns) == (True, False)


def test_short_texts_that_mostly_have_a_feature_can_use_it_less():
    lengths, groups = np.repeat([500_000, 2000], 20), np.repeat([0, 1], 20)
    counts = bursty(lengths, shape=10)
    counts[20:, 0] //= 3
    assert found(find_markers(counts, lengths, groups, only=1)) == {(1, 0, -1)}


def strength(counts, lengths, groups):
    """That of the first group in the first column: plain, and allowing for length."""
    block, sizes = whole(counts, lengths), np.bincount(groups)
    given = Members(groups[:, None], 2, Lengths(lengths)), block, score_documents(block), sizes
    return contrasts.correlations(*given)[0, 0, 0], contrasts.allowing_for_length(*given)[0, 0, 0]


def test_a_few_long_texts_among_scraps_vary_no_more_than_chance_allows():
    lengths, groups = np.repeat([5000.0, 10], [10, 300]), np.repeat([0, 1], [10, 300])
    draws = np.random.default_rng(0).poisson(lengths[:, None] * 0.002, (200, 310, 1))
    plain, allowed = np.sqrt(309) * np.std([strength(d, lengths, groups) for d in draws], axis=0)
    assert allowed < 1.1 < plain


def test_what_capping_takes_from_scraps_is_given_back_with_its_noise():
    lengths, groups = np.repeat([2000.0, 100], 300), np.repeat([0, 1], 300)
    draws = 10.0 * np.random.default_rng(0).poisson(lengths[:, None] * 0.001, (200, 600, 1))
    strengths = np.sqrt(599) * np.array([strength(d, lengths, groups) for d in draws])
    plain, allowed = np.mean(np.abs(strengths) > 2, axis=0)
    assert allowed <= 0.1 < plain


def test_one_document_of_a_group_makes_no_marker(monkeypatch):
    lengths, groups = np.full(300, 1000), np.repeat([0, 1], [2, 298])
    counts = np.zeros((300, 2))
    counts[:, 0], counts[[0, 2, 3], 1] = 5, 1
    counts[[0, 2, 3], 0] = 4
    monkeypatch.setattr(ranking, "LEAST_EVIDENCE", 0)
    assert 1 not in find_markers(counts, lengths, groups, test=False).columns
    counts[1, 1] = 1
    assert 1 in find_markers(counts, lengths, groups, test=False).columns


def test_documents_that_lack_a_block_are_scored_as_if_each_had_a_row(monkeypatch):
    lengths = np.random.default_rng(0).integers(10, 40, 1500)
    groups = (lengths > 20) + np.arange(1500) % 2
    counts = bursty(lengths, rates=np.full(10, 0.0004), shape=0.2)
    counts[np.flatnonzero(groups == 2)[:40], 3] += np.arange(40) % 4
    assert len(Lengths(lengths).block(sp.csc_matrix(counts)).counts) < 300
    quick = find_markers(counts, lengths, groups)
    monkeypatch.setattr(Lengths, "block", lambda self, part: whole(part.toarray(), self.each))
    plain = find_markers(counts, lengths, groups)
    assert (2, 3, 1) in found(quick) == found(plain)
    assert quick.strengths == pytest.approx(plain.strengths, rel=1e-4)
    assert quick.q_values == pytest.approx(plain.q_values, rel=0.05)


def test_long_documents_weigh_more():
    lengths = np.array([100.0, 10_000] + [5000] * 20)
    counts = (lengths * np.append([0.02, 0.02], np.tile([0.008, 0.012], 10)))[:, None]
    short, long = score_documents(whole(counts, lengths)).values[:2, 0]
    assert 0 < 1.5 * short < long


def test_equal_rates_give_nothing():
    counts = np.outer(LENGTHS, [1, 3, 7])
    assert len(find_markers(counts, 100 * LENGTHS, THIRDS, test=False)) == 0


def test_describing_claims_nothing_and_is_bounded():
    counts = bursty(LENGTHS, rates=np.full(200, 0.002))
    counts[THIRDS == 2, :100] *= 2
    markers = find_markers(counts, LENGTHS, THIRDS, test=False)
    assert markers.q_values is None
    assert np.bincount(markers.groups).max() == ranking.MOST_DESCRIBED


def test_empty_and_ungrouped_documents_and_absent_groups_have_no_say():
    counts = bursty(LENGTHS)
    counts[THIRDS == 0, 5] *= 4
    plain = find_markers(counts, LENGTHS, THIRDS)
    more = np.vstack([counts, np.zeros(60), np.full(60, 9)])
    markers = find_markers(more, np.append(LENGTHS, [0, 900]), np.append(2 * THIRDS, [0, -1]))
    assert markers.groups.tolist() == (2 * plain.groups).tolist()
    assert markers.strengths.tolist() == plain.strengths.tolist()


def test_q_values_follow_benjamini_and_hochberg_within_the_chosen_groups():
    p = np.array([1e-6, 2e-4, 3e-4, 0.02, 2.5e-4])
    q = chance.q_values(p, np.array([0, 0, 0, 0, 2]), columns=100, tested=3)
    within = false_discovery_control(np.append(p[:4], np.ones(96)))[:4]
    assert q == pytest.approx([*(3 * within), 1])


def test_rare_features_need_a_larger_difference():
    correlated = np.full((1, 2, 2), 0.5, np.float32) * [[1], [-1]]
    result = contrasts.contrasts(correlated, np.array([0.0, 5.0]), np.array([5, 60]))
    assert result.evidence[0] == pytest.approx(4, abs=0.01)
    assert result.evidence[1] < 2.5


def test_refusals(monkeypatch):
    counts = bursty(LENGTHS)
    for groups, cause in ((THIRDS * 0, "two groups"), (np.arange(45), "One text")):
        with pytest.raises(InputError, match=cause):
            find_markers(counts, LENGTHS, groups)
    with pytest.raises(InputError, match="3 documents"):
        find_markers(np.eye(45), LENGTHS, THIRDS)
    for limit in ("MAX_MARKER_GROUPS", "MAX_MARKER_DOCUMENTS", "MAX_MARKER_CELLS"):
        with monkeypatch.context() as patch:
            patch.setattr(ranking, limit, 2)
            with pytest.raises(LimitError, match="over the limit"):
                find_markers(counts, LENGTHS, THIRDS)


def test_shuffled_authors_of_the_novels(corpora):
    texts, index = load("novels")
    words = count_words(texts, top=500)
    authors = np.unique([novel["author"] for novel in index], return_inverse=True)[1]
    assert len(set(find_markers(words.matrix, words.lengths, authors).groups)) > 10
    shuffles = (np.random.default_rng(seed).permutation(authors) for seed in range(20))
    assert sum(bool(len(find_markers(words.matrix, words.lengths, s))) for s in shuffles) <= 1
