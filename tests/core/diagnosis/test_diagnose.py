import numpy as np
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

from orangecontrib.doclength import InputError, count_ngrams, diagnose_length, normalize
from orangecontrib.doclength.core.diagnosis.geometry import noise_curve
from orangecontrib.doclength.core.scaling.normalization import Normalization
from tests.support.corpora import load
from tests.support.made_up import log_uniform, simulated_counts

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
    assert diagnose_length(normalize(counts), lengths).verdict.kind == "genre"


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
