import numpy as np
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

from orangecontrib.doclength import (
    InputError,
    count_ngrams,
    count_words,
    diagnose_length,
    estimate_threshold,
    judge,
    normalize,
)
from orangecontrib.doclength.core.diagnosis import diagnose
from orangecontrib.doclength.core.diagnosis.geometry import noise_curve
from orangecontrib.doclength.core.scaling.normalization import Normalization
from tests.support.corpora import load
from tests.support.made_up import log_uniform, simulated_counts
from tests.support.verdicts import contradictions

LENGTHS = log_uniform(50, 20_000, 80)
COUNTS, MEAN, _ = simulated_counts(LENGTHS, 0.2)
SHARES = normalize(COUNTS)


def test_counts_need_normalizing_and_their_fragments_filtering():
    assert diagnose_length(COUNTS).verdict.kind == "normalize"
    assert diagnose_length(SHARES, LENGTHS).verdict.kind == "filter"


@pytest.mark.parametrize("seed", range(10))
def test_no_effect_is_found_where_there_is_none(seed):
    lengths = log_uniform(20_000, 500_000, (9, 60)[seed % 2], seed)
    counts, _, _ = simulated_counts(lengths, 0.3, seed)
    assert diagnose_length(normalize(counts), lengths).verdict.kind == "none"


def test_p_values_are_honest_without_an_effect():
    random = np.random.default_rng(0)
    tests = [diagnose_length(random.normal(size=(12, 5)), LENGTHS[:12]) for _ in range(200)]
    assert np.mean([test.p_value <= 0.05 for test in tests]) <= 0.08


def test_length_that_goes_with_genre_is_not_blamed():
    lengths = np.append(log_uniform(20_000, 40_000, 20), log_uniform(200_000, 400_000, 20))
    counts, _, _ = simulated_counts(lengths, 0.1)
    counts[:20] = counts[:20, ::-1]
    assert diagnose_length(normalize(counts), lengths).verdict.finding == "apart"


def test_scatter_that_is_all_between_genres_is_not_blamed():
    lengths = np.repeat([100, 20_000], 20)
    shares = normalize(simulated_counts(lengths, 0.2)[0])
    assert diagnose_length(shares, lengths).verdict.kind == "filter"
    assert diagnose_length(shares, lengths, genres=lengths).verdict.kind == "genre"


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
def test_geometry_matches_scikit_learn(form):
    diagnosis, pca = diagnose_length(form(COUNTS)), PCA(2, svd_solver="full").fit(COUNTS)
    points, origin, explained = diagnosis.projection
    np.testing.assert_allclose(abs(points), abs(pca.transform(COUNTS)), atol=1e-6)
    np.testing.assert_allclose(abs(origin), abs(pca.transform(0 * COUNTS[:1])[0]), atol=1e-6)
    np.testing.assert_allclose(explained, pca.explained_variance_ratio_)
    np.testing.assert_allclose(
        diagnosis.centre_distances, np.linalg.norm(COUNTS - pca.mean_, axis=1)
    )


def test_given_distances_and_clusters_are_what_is_tested():
    euclidean = diagnose_length(COUNTS, distances=squareform(pdist(COUNTS)))
    assert euclidean.score == pytest.approx(diagnose_length(COUNTS).score)
    assert diagnose_length(COUNTS, distances=squareform(pdist(SHARES))).verdict.kind == "filter"
    assert diagnose_length(COUNTS, clusters=LENGTHS > 1000).clusters.matters
    assert not diagnose_length(COUNTS, clusters=np.arange(80) % 2).clusters.matters


def test_length_is_found_in_components_and_in_distances():
    assert diagnose_length(PCA(3).fit_transform(COUNTS), LENGTHS).verdict.kind == "normalize"
    raw = squareform(pdist(COUNTS))
    assert diagnose_length(SHARES, LENGTHS, distances=raw).verdict.kind == "normalize"


def test_the_noise_curve_follows_the_multinomial_formula():
    centre = SHARES.mean(0)
    sizes, distances = noise_curve(COUNTS, LENGTHS, Normalization("probability"), centre)
    np.testing.assert_allclose(distances, np.sqrt((1 - centre @ centre) / sizes), rtol=0.08)


def test_identical_rows_and_too_few_rows():
    table = np.outer(2 ** np.arange(8), np.arange(1, 6))
    assert diagnose_length(normalize(table), table.sum(1)).score == 0
    with pytest.raises(InputError, match="at least 5"):
        diagnose_length(table[:4])


@pytest.mark.parametrize(
    ("name", "normalized"),
    [("historical-english", "none"), ("old-english-poems", "filter"), ("federalist", "none")],
)
def test_verdicts_on_real_texts(corpora, name, normalized):
    counts = count_ngrams(load(name)[0])
    assert diagnose_length(counts.matrix).verdict.kind == "normalize"
    for method in ("probability", "cosine"):
        values = normalize(counts.matrix, method)
        assert diagnose_length(values, counts.lengths).verdict.kind == normalized


def own_vocabularies(lengths, seed=0):
    """Like long n-grams: each document uses its own part of many rare columns."""
    random = np.random.default_rng(seed)
    return random.multinomial(lengths, random.dirichlet(np.full(2000, 0.02), len(lengths)))


def test_counts_that_grow_each_in_its_own_direction_need_normalizing():
    lengths = np.repeat([5000, 20_000, 70_000], 15)
    counts = own_vocabularies(lengths)
    assert diagnose_length(counts).verdict.finding == "growing"
    assert diagnose_length(counts, distances=squareform(pdist(counts))).verdict.finding == "growing"
    assert (
        diagnose_length(counts, distances=squareform(pdist(counts, "cosine"))).verdict.kind
        == "none"
    )


def test_raw_counts_need_normalizing_without_proof_unless_the_lengths_are_equal():
    unequal = own_vocabularies(np.array([800, 1000, 1200, 900, 1100]), 3)
    unequal[0] = 0
    unequal[0, 0] = 800
    assert diagnose_length(unequal).verdict.finding == "raw"
    assert diagnose_length(own_vocabularies(np.arange(5000, 5030))).verdict.kind == "none"


def test_a_known_scale_is_not_worked_out_again():
    growing = SHARES * LENGTHS[:, None] ** 0.5
    assert diagnose_length(growing, LENGTHS).verdict.kind == "normalize"
    assert diagnose_length(growing, LENGTHS, scale="normalized").verdict.kind != "normalize"


def test_lengths_that_differ_by_a_hair_between_genres_call_for_no_normalizing():
    lengths = np.append(np.arange(5000, 5020), np.arange(5040, 5060))
    counts = np.vstack(
        [simulated_counts(lengths[:20], 0.1)[0], own_vocabularies(lengths[20:])[:, :100]]
    )
    counts[20:, 0] += lengths[20:] - counts[20:].sum(1)
    assert diagnose_length(normalize(counts), lengths).verdict.kind == "genre"


@pytest.mark.parametrize("filtering", ["futile", "needless", "filtered"])
def test_an_effect_that_filtering_will_not_mend_is_neither_denied_nor_filtered(filtering):
    diagnosis = diagnose_length(SHARES, LENGTHS, filtering=filtering)
    assert (diagnosis.verdict.kind, diagnosis.verdict.finding) == ("none", filtering)
    assert not contradictions(diagnosis, False)


@pytest.mark.parametrize("method", ["probability", "cosine"])
def test_the_thresholds_verdict_decides_whether_to_filter(method):
    lengths = log_uniform(1000, 3500, 200)
    counts = simulated_counts(lengths, 0)[0]
    assert judge(estimate_threshold(counts)).kind == "futile"
    assert diagnose_length(normalize(counts, method), lengths).verdict.finding == "futile"


def test_proportions_of_a_few_columns_lead_back_to_their_counts():
    few = SHARES[:, 40:]
    assert (
        diagnose_length(few, LENGTHS).verdict
        == diagnose_length(few, LENGTHS, counts=COUNTS[:, 40:]).verdict
    )
    lengths = log_uniform(1000, 3500, 200)
    shares = normalize(simulated_counts(lengths, 0)[0])[:, 40:]
    assert diagnose_length(shares, lengths).verdict.finding == "futile"


def test_without_counts_only_uneven_lengths_are_filtered():
    random = np.random.default_rng(0)
    for longest, finding in ((100_000, "outliers"), (2500, "futile")):
        lengths = log_uniform(1000, longest, 200)
        components = random.normal(size=(200, 10)) / np.sqrt(lengths)[:, None]
        assert diagnose_length(components, lengths).verdict.finding == finding


def test_long_documents_that_stray_are_not_called_noisy():
    lengths = np.sort(log_uniform(50_000, 500_000, 40))
    counts = np.vstack(
        [simulated_counts(lengths[:20], 0.6)[0], simulated_counts(lengths[20:], 0.2)[0]]
    )
    diagnosis = diagnose_length(normalize(counts), lengths)
    assert diagnosis.verdict.finding == "not noise"
    assert diagnosis.score < 0.01


def test_the_direction_that_square_roots_give_to_noise_is_no_genre():
    lengths = log_uniform(30, 30_000, 100)
    counts = simulated_counts(lengths, 0.2, columns=3000)[0]
    diagnosis = diagnose_length(normalize(counts, "hellinger"), lengths, counts=counts)
    assert diagnosis.verdict.finding in ("outliers", "futile")


def test_clusters_that_follow_length_are_not_passed_over():
    values = np.random.default_rng(1).normal(size=(80, 30))
    assert diagnose_length(values, LENGTHS).verdict.finding == "nothing"
    assert diagnose_length(values, LENGTHS, clusters=LENGTHS > 1000).verdict.finding == "clusters"


@pytest.mark.parametrize("seed", range(30))
def test_verdicts_agree_with_their_figures_and_with_the_threshold(seed):
    random = np.random.default_rng(seed)
    shortest = random.choice([30, 1000, 20_000])
    lengths = log_uniform(
        shortest, shortest * random.choice([1.1, 3, 100]), random.choice([6, 40]), seed
    )
    counts = simulated_counts(lengths, random.choice([0, 0.1, 0.5]), seed)[0]
    helps = judge(estimate_threshold(counts)).kind in ("minority", "most")
    for values in (counts, *(normalize(counts, m) for m in ("cosine", "hellinger", "residuals"))):
        clusters = (values[:, 0] > np.median(values[:, 0])) if seed % 2 else None
        diagnosis = diagnose_length(values, lengths, counts=counts, clusters=clusters)
        assert not contradictions(diagnosis, helps)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, "words"])
def test_raw_counts_of_nine_texts_need_normalizing(corpora, n):
    texts = load("historical-english")[0]
    counts = count_words(texts) if n == "words" else count_ngrams(texts, n=n)
    diagnosis = diagnose_length(counts.matrix)
    assert diagnosis.verdict.kind == "normalize"
    assert not contradictions(diagnosis, False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scale": "raw"}, "'counts'"),
        ({"filtering": True}, "'helps'"),
        ({"counts": SHARES}, "whole counts"),
        ({"distances": np.zeros((3, 3))}, "same table"),
    ],
)
def test_bad_input_names_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        diagnose_length(SHARES, LENGTHS, **options)


def test_the_noise_curve_of_raw_counts_draws_from_all_the_text_with_dropped_columns():
    counts, lengths = np.array([[0.0], [3000]]), np.array([1000.0, 9000])
    sizes, distances = noise_curve(counts, lengths, None, np.zeros(1))
    np.testing.assert_allclose(distances, 0.3 * sizes, rtol=0.04)


def test_a_sample_of_a_large_table_keeps_its_own_lengths(monkeypatch):
    monkeypatch.setattr(diagnose, "MOST_TESTED", 40)
    assert diagnose_length(COUNTS).score == pytest.approx(0.95, abs=0.05)


def test_genres_of_one_document_each_excuse_nothing():
    assert diagnose_length(SHARES, LENGTHS, genres=range(80)).verdict.kind == "filter"
