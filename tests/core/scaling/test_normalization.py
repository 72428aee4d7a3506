import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.preprocessing

from orangecontrib.doclength import InputError, LimitError, normalize
from orangecontrib.doclength.core.scaling.normalization import METHODS, Normalization
from orangecontrib.doclength.core.scaling.recovery import recover_counts
from orangecontrib.doclength.core.scaling.residuals import ResidualModel
from orangecontrib.doclength.core.scaling.spread import measure_spreads
from tests.support.made_up import log_uniform, simulated_counts

LENGTHS = log_uniform(200, 50_000, 200)
COUNTS, MEAN, SPREAD = simulated_counts(LENGTHS, 0.2)
SHARES = sklearn.preprocessing.normalize(COUNTS, "l1")
NORMS = np.linalg.norm(COUNTS, axis=1, keepdims=True)
TABLE_2 = np.outer(2 ** np.arange(8), np.arange(1, 6))


def test_the_papers_table_3():
    assert (
        normalize(TABLE_2, "probability").round(3).tolist()
        == [[0.067, 0.133, 0.2, 0.267, 0.333]] * 8
    )


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("probability", {}, SHARES),
        ("cosine", {}, sklearn.preprocessing.normalize(COUNTS, "l2")),
        ("per", {}, 1000 * SHARES),
        ("per", {"base": 50}, 50 * SHARES),
        ("mean_length", {}, LENGTHS.mean() * SHARES),
        ("hellinger", {}, np.sqrt(SHARES)),
        ("pivoted", {"slope": 0.2}, COUNTS / (0.8 * NORMS.mean() + 0.2 * NORMS)),
    ],
)
def test_methods_match_their_definitions(method, options, expected, sparse):
    matrix = sp.csr_matrix(COUNTS, dtype=float) if sparse else COUNTS.astype(float)
    values = normalize(matrix, method, **options)
    assert sp.issparse(values) == sparse
    np.testing.assert_allclose(values.toarray() if sparse else values, expected)
    assert matrix.sum() == COUNTS.sum()


def test_true_lengths_outlive_dropped_columns():
    np.testing.assert_allclose(normalize(COUNTS[:, :5], lengths=LENGTHS), SHARES[:, :5])


def test_residuals_match_those_from_the_true_statistics():
    variance = SPREAD**2 + MEAN * (1 - MEAN) / LENGTHS[:, None]
    expected = sklearn.preprocessing.normalize(np.arcsinh((SHARES - MEAN) / np.sqrt(variance)))
    values = normalize(sp.csr_matrix(COUNTS), "residuals")
    np.testing.assert_allclose(np.linalg.norm(values, axis=1), 1)
    assert (values * expected).sum(1).min() > 0.98


def test_residuals_of_identical_profiles_are_not_blown_up():
    assert not normalize(TABLE_2, "residuals").any()


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_row_is_announced_and_changes_no_other(method):
    with pytest.warns(UserWarning, match="1 empty document"):
        values = normalize(np.vstack([COUNTS, 0 * COUNTS[0]]), method)
    assert not values[-1].any()
    np.testing.assert_allclose(values[:-1], normalize(COUNTS, method), atol=1e-9)
    assert normalize(np.empty((0, 3)), method).shape == (0, 3)


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        ([[1, -1]], {}, "negative"),
        ([[1, np.inf]], {}, "missing"),
        ([1, 2], {}, "two dimensions"),
        ([[1]], {"method": "l2"}, "'cosine'"),
        ([[1]], {"base": 100}, "'per' only"),
        ([[1]], {"method": "pivoted", "slope": 2}, "0 to 1"),
    ],
)
def test_bad_input_names_the_cause(matrix, options, cause):
    with pytest.raises(InputError, match=cause):
        normalize(matrix, **options)


def test_residuals_too_large_to_hold_are_refused():
    with pytest.raises(LimitError, match="fewer columns"):
        normalize(sp.eye(20_000, format="csr"), "residuals")


def test_residuals_follow_their_formula():
    # Every third column is the same in all documents but for noise, and so weighs little.
    counts = COUNTS.copy()
    counts[:, ::3] = simulated_counts(LENGTHS, 0)[0][:, ::3]
    lengths = 2 * LENGTHS
    p, tau = measure_spreads(counts, lengths)["corrected"]
    variance = tau**2 + p * (1 - p) / lengths[:, None]
    weights = np.sqrt((tau**2 / variance).mean(0)).clip(0.1)
    assert weights.min() == 0.1 < 0.6 < weights.max()
    scores = np.arcsinh((counts / lengths[:, None] - p) / np.sqrt(variance))
    expected = sklearn.preprocessing.normalize(weights * scores)
    np.testing.assert_allclose(normalize(counts, "residuals", lengths=lengths), expected, atol=2e-3)


@pytest.mark.parametrize("method", METHODS)
def test_counts_are_worked_back_unless_the_values_were_changed(method):
    counts = COUNTS.astype(float)
    normalization = Normalization.fit(counts, LENGTHS, method)
    values, divisors = normalization.apply(counts, LENGTHS)
    assert (recover_counts(values, normalization, LENGTHS, divisors) == COUNTS).all()
    assert recover_counts(0.9 * values, normalization, LENGTHS, divisors) is None


def test_a_residual_of_a_common_variable_has_the_binomials_deviation():
    model = ResidualModel(np.array([0.5, 0.1]), np.zeros(2), np.ones(2))
    values, norms = model.apply(np.array([[60.0, 4]]), np.array([100.0]))
    assert np.sinh(values[0] * norms) == pytest.approx([10 / 5, -6 / 3])
