import statistics
from collections import Counter

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2_contingency
from sklearn.metrics import adjusted_rand_score

from orangecontrib.doclength import InputError, LimitError, count_words
from orangecontrib.doclength.core import limits
from orangecontrib.doclength.core.groups.documents import Documents
from orangecontrib.doclength.core.groups.scores import bursts_within
from orangecontrib.doclength.core.groups.trees import angles, length_aware
from orangecontrib.doclength.core.groups.trees.growing import GrownTree, TreeOptions
from orangecontrib.doclength.core.groups.trees.stretches import draw_stretches
from orangecontrib.doclength.core.groups.trees.vectors import score_documents
from tests.support.made_up import log_uniform

from .made_up import WORDS, grown, habits, written

MEASURES = ["length-aware", "euclidean", "burrows-delta", "cosine-delta"]


def mixed_texts(seed=0):
    """As in real texts, the authors differ least in their commonest words."""
    authors, chances = np.arange(24) % 4, habits(4, seed=seed)
    chances[:, :60] = habits(1, strength=0)[0, :60]
    chances /= chances.sum(1, keepdims=True)
    return written(chances[authors], log_uniform(250, 12_000, 24, seed), seed), authors


def agreement(tree, truth):
    clusters = hierarchy.fcluster(tree.linkage, len(set(truth)), "maxclust")
    return adjusted_rand_score(truth, clusters)


def test_the_published_measures_follow_their_formulas():
    texts = written(habits(6), [300, 900, 2000, 500, 4000, 700])
    bags = [Counter(text.split()) for text in texts]
    ranked = sum(bags, Counter()).most_common()
    size = next(n for n in range(20, 60) if ranked[n - 1][1] > ranked[n][1])
    shares = {word: [bag[word] / bag.total() for bag in bags] for word, _ in ranked}
    scores = [
        [(share - statistics.mean(shares[w])) / statistics.stdev(shares[w]) for share in shares[w]]
        for w, _ in ranked[:size]
    ]
    burrows = grown(texts, measure="burrows-delta", features=size).distances
    cosine = grown(texts, measure="cosine-delta", features=size).distances
    plain = grown(texts, measure="euclidean").distances
    for a, b in np.ndindex(6, 6):
        assert burrows[a, b] == pytest.approx(sum(abs(z[a] - z[b]) for z in scores) / size)
        dot, aa, bb = (sum(z[i] * z[j] for z in scores) for i, j in ((a, b), (a, a), (b, b)))
        assert cosine[a, b] == pytest.approx(1 - dot / (aa * bb) ** 0.5)
        assert plain[a, b] == pytest.approx(sum((s[a] - s[b]) ** 2 for s in shares.values()) ** 0.5)


@pytest.mark.parametrize("with_text", [True, False])
def test_length_aware_finds_the_authors_where_probabilities_follow_length(with_text):
    draws = [mixed_texts(seed) for seed in range(6)]
    ours = np.mean([agreement(grown(texts, with_text), authors) for texts, authors in draws])
    plain = np.mean([agreement(grown(texts, measure="euclidean"), a) for texts, a in draws])
    assert ours > 0.8 > plain


def test_a_topic_that_comes_and_goes_within_texts_is_discounted():
    authors, topic = np.arange(12) % 2, habits(1, strength=1.0, seed=5)[0]
    texts = []
    for row, own in enumerate(habits(2, strength=0.12)[authors]):
        on_topic = np.arange(8) < (6 if row < 6 else 2)
        chances = np.where(on_topic[:, None], own * topic / habits(1, 0)[0], own)
        texts.append(" ".join(written(chances / chances.sum(1, keepdims=True), [1000] * 8, row)))

    def authors_over_topics(apart):
        return apart[0::2, 1::2].mean() / apart[:6, 6:].mean()

    def in_habits(tree):
        return squareform(pdist(tree._measure._habits[np.argsort(tree._order)]))

    with_text, alone = grown(texts), grown(texts, False)
    assert authors_over_topics(with_text.distances) > authors_over_topics(alone.distances) + 0.05
    assert authors_over_topics(in_habits(with_text)) > authors_over_topics(in_habits(alone)) + 0.2


def test_bursts_are_chi_squared_over_its_degrees_of_freedom():
    counts, lengths = np.array([[2, 2, 2, 2], [0, 7, 0, 1]] * 2).reshape(2, 2, 4), np.full(8, 9000)
    matrix = sp.csr_matrix(np.hstack(counts).T)
    uneven = chi2_contingency([counts[0, 1], 9000 - counts[0, 1]])
    found = bursts_within(matrix, lengths, np.arange(8) // 4)
    assert found == pytest.approx([1, uneven.statistic / uneven.dof], rel=1e-3)


def test_bursty_words_count_for_less_the_longer_a_document_is():
    shares, bursts = np.array([0.05, 0.0001, 0.0001]), np.array([1, 1, 9])
    frequent, even, bursty = length_aware._emphasis(shares, bursts, np.array([0, 8, 1e9])).T
    assert (frequent > even).all()
    assert bursty / even == pytest.approx([1, 1 / 5, 1 / 9])


def test_names_that_come_in_bursts_hardly_join_long_documents(monkeypatch):
    texts = written(habits(16, strength=0), [20_000] * 16)
    for row in range(16):
        words = np.array(texts[row].split(), object).reshape(8, -1)
        words[:, :250] = np.tile(WORDS[row // 2 * 40 :][:40].reshape(8, 5), 50).astype(object) + "z"
        texts[row] = " ".join(words.ravel())

    def lead_of_pairs():
        apart = grown(texts).distances
        return apart[:8, 8:].mean() - apart[0::2, 1::2].diagonal().mean()

    heeded = lead_of_pairs()
    monkeypatch.setattr(length_aware, "_HALF_WAY_PASSAGES", np.inf)
    assert heeded < lead_of_pairs() / 5


def test_a_common_word_that_comes_in_bursts_is_hardly_a_habit(monkeypatch):
    monkeypatch.setattr(length_aware, "shrink_topics", lambda *_: None)
    texts = written(habits(8, strength=0), [4000] * 8)
    texts[:4] = [text + " burst" * 2000 for text in texts[:4]]
    assert count_words(texts).features[0] == "burst"
    spreads = grown(texts)._measure._habits.std(0)
    assert spreads[0] < np.median(spreads) / 10


def test_the_commonest_words_tell_authors_apart_where_subjects_differ_more(monkeypatch):
    authors, scores = np.repeat([0, 1], [22, 10]), {}
    draws = []
    for seed in range(4):
        chances = habits(8, strength=0.2, seed=seed)[np.arange(32) % 8]
        chances[:, :60] = habits(2, strength=0.13, seed=seed)[authors, :60]
        draws.append(written(chances / chances.sum(1, keepdims=True), [2000] * 32, seed))
    for weight in (angles._HABITS_SHARE, 0):
        monkeypatch.setattr(angles, "_HABITS_SHARE", weight)
        scores[bool(weight)] = np.mean([agreement(grown(texts), authors) for texts in draws])
    assert scores[True] > scores[False] + 0.2


def test_fragments_of_one_source_score_like_long_documents_on_average():
    counts = np.random.default_rng(0).multinomial([100] * 200 + [5000] * 20, habits(1, 0)[0])
    sample = Documents(sp.csr_matrix(counts, dtype=float), counts.sum(1), None)
    scores = score_documents(sample, lambda _: None).vectors
    assert scores[:200].mean() == pytest.approx(scores[200:].mean(), abs=0.03)


def test_one_huge_document_does_not_make_a_group_of_the_others():
    distances = grown(written(habits(7, strength=0), [60_000] + [2000] * 6), False).distances
    assert squareform(distances[1:, 1:]).mean() == pytest.approx(distances[0, 1:].mean(), abs=0.08)


def test_resampling_varies_distances_about_as_much_as_new_samples_do():
    chances, lengths = habits(4)[np.arange(16) % 4], np.repeat([300, 3000], 8)
    fresh = [squareform(grown(written(chances, lengths, seed)).distances) for seed in range(12)]
    tree, random = grown(written(chances, lengths)), np.random.default_rng(0)
    resampled = tree._measure.resampler(lambda _: None)
    again = [resampled(draw_stretches(16, random)) for _ in range(50)]
    assert 0.8 < np.std(again, 0).mean() / np.std(fresh, 0, ddof=1).mean() < 1.6


def test_resampled_habits_stray_as_far_as_chance_sets_documents_from_their_mean(monkeypatch):
    measure = grown(written(habits(40, strength=0), [5000] * 40), False)._measure
    monkeypatch.setattr(length_aware, "distances_of", lambda _, habits, __: habits)
    again = measure.resampler(id)(draw_stretches(40, np.random.default_rng(0)))
    assert np.std(again - measure._habits) == pytest.approx(np.std(measure._habits), rel=0.15)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("with_text", [True, False])
def test_the_order_of_the_rows_changes_nothing(measure, with_text):
    texts = mixed_texts()[0][:10]
    order = np.random.default_rng(1).permutation(10)
    one, other = (
        grown(each, with_text, measure=measure, resamples=20)
        for each in (texts, [texts[row] for row in order])
    )
    assert other.distances == pytest.approx(one.distances[np.ix_(order, order)])
    assert other.support().lenient.tolist() == one.support().lenient.tolist()


@pytest.mark.parametrize("linkage", ["ward", "average", "complete", "single"])
def test_the_tree_is_scipys_for_the_distances(linkage):
    tree = grown(mixed_texts()[0], linkage=linkage)
    expected = hierarchy.linkage(squareform(tree.distances), linkage)
    assert hierarchy.cophenet(tree.linkage) == pytest.approx(hierarchy.cophenet(expected))


@pytest.mark.parametrize("measure", MEASURES)
def test_copies_are_at_no_distance_and_empty_documents_have_no_leaf(measure):
    texts = mixed_texts()[0][:5]
    tree = grown([texts[0], "", *texts], measure=measure)
    assert tree.rows.tolist() == [0, 2, 3, 4, 5, 6]
    assert tree.distances[0, 1] == pytest.approx(0, abs=1e-9)
    assert tree.distances[0, 2] > 0.001


def test_documents_that_share_no_word_with_others_keep_their_leaves():
    tree = grown([*mixed_texts()[0][:4], "один два три " * 50, "ένα δύο τρία " * 50])
    assert len(tree.rows) == 6
    assert tree.distances[4, 5] > 0.5
    assert len(grown([*mixed_texts()[0][:4], "один два три"]).rows) == 5


def test_scraps_of_a_word_or_two_do_not_pass_for_topics():
    """Without their own words, which a topic would take away, they would be alike."""
    texts = written(habits(30, strength=0), [2, 2, 3, 3] + [800] * 26)
    assert squareform(grown(texts).distances[:4, :4]).mean() > 0.9


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"measure": "manhattan"}, "measure must be one of"),
        ({"linkage": "centroid"}, "linkage must be one of"),
        ({"features": 100}, "Only Burrows"),
        ({"measure": "cosine-delta", "features": 0}, "features must be"),
        ({"resamples": 2.5}, "resamples must be"),
        ({"resamples": 10**6}, "limit"),
    ],
)
def test_bad_options_name_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        TreeOptions(**options)


def test_too_few_and_too_many_documents_are_refused():
    with pytest.raises(InputError, match="at least 3"):
        grown(["a b c", "a b", ""])
    size = limits.MAX_TREE_DOCUMENTS + 1
    with pytest.raises(LimitError, match="3,000"):
        GrownTree(np.ones((size, 2)), np.full(size, 2.0), None, TreeOptions())
