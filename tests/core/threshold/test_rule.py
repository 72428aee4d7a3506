import statistics

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse as sp
import scipy.stats

from orangecontrib.doclength import (
    InputError,
    count_ngrams,
    estimate_threshold,
    sample_size,
)
from orangecontrib.doclength.core.phrases import shown_threshold
from orangecontrib.doclength.core.threshold.distribution import describe_distribution
from orangecontrib.doclength.core.threshold.rule import is_short
from tests.support.corpora import load
from tests.support.made_up import log_uniform, simulated_counts

T = scipy.stats.norm.ppf(0.975)
LENGTHS = log_uniform(200, 50_000, 300)
COUNTS, MEAN, SPREAD = simulated_counts(LENGTHS, 0.2)
TRUE_THRESHOLD = np.median((T**2 * MEAN * (1 - MEAN) / SPREAD**2)[:30])


def test_the_papers_worked_example():
    assert round(sample_size(0.02116, 0.0062275, 1.96)) == 2052
    assert round(sample_size(0.02116, 0.0062275, 2.58)) == 3555
    assert round(sample_size(0.00100127, 0.0062275, 1.96)) == 99


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix, sp.coo_array, np.ndarray.tolist])
def test_agrees_with_the_formula_by_hand(form):
    sizes = []
    for column in np.argsort(-COUNTS.sum(0), kind="stable")[:30]:
        shares = (COUNTS[:, column] / LENGTHS).tolist()
        p = statistics.mean(shares)
        sizes.append(T**2 * p * (1 - p) / statistics.variance(shares))
    threshold = estimate_threshold(form(COUNTS))
    assert threshold.n == pytest.approx(sizes)
    assert threshold.length == pytest.approx(statistics.median(sizes))
    assert estimate_threshold(COUNTS, consensus="max").length == pytest.approx(max(sizes))
    assert estimate_threshold(COUNTS, consensus=0.8).length == pytest.approx(
        np.quantile(sizes, 0.8)
    )


def test_tolerance_and_confidence():
    usual = estimate_threshold(COUNTS)
    assert estimate_threshold(COUNTS, tolerance=0.5).length == pytest.approx(4 * usual.length)
    surer = estimate_threshold(COUNTS, confidence=0.99)
    assert surer.length == pytest.approx(usual.length * (2.5758293 / T) ** 2)
    relative = estimate_threshold(COUNTS, tolerance=0.1, tolerance_unit="relative")
    assert relative.e == pytest.approx(0.1 * usual.p)
    absolute = estimate_threshold(COUNTS, tolerance=0.01, tolerance_unit="absolute")
    assert absolute.n == pytest.approx(T**2 * usual.p * (1 - usual.p) / 1e-4)


def test_dropped_columns_and_empty_documents_change_nothing():
    usual = estimate_threshold(COUNTS).length
    assert estimate_threshold(COUNTS[:, :50], LENGTHS).length == pytest.approx(usual)
    padded = estimate_threshold(np.vstack([COUNTS, 0 * COUNTS[:2]]))
    assert padded.length == pytest.approx(usual)
    assert padded.short[-2:].all()


@pytest.mark.parametrize("seed", range(3))
def test_the_corrected_spread_finds_the_true_one_where_the_observed_does_not(seed):
    counts, _, _ = simulated_counts(LENGTHS, 0.2, seed)
    corrected = estimate_threshold(counts, spread="corrected")
    assert np.median(corrected.e / SPREAD[corrected.columns]) == pytest.approx(1, abs=0.04)
    assert corrected.length == pytest.approx(TRUE_THRESHOLD, rel=0.08)
    assert estimate_threshold(counts).length < 0.6 * TRUE_THRESHOLD


def test_equal_samples_of_one_source_give_t_squared_times_their_length():
    counts, _, _ = simulated_counts([1000] * 400, 0)
    threshold = estimate_threshold(counts)
    assert threshold.length == pytest.approx(3841, rel=0.05)


@pytest.mark.parametrize("spread", ["observed", "corrected"])
def test_a_spread_of_zero_gives_a_sentence(spread):
    threshold = estimate_threshold(np.outer(2 ** np.arange(8), np.arange(1, 6)), spread=spread)
    assert threshold.length is None
    assert threshold.interval() == (None, None)
    assert not threshold.short.any()
    assert threshold.reason.startswith("No threshold")


def test_a_constant_share_has_no_say():
    threshold = estimate_threshold([[5, 1, 4, 0], [5, 3, 2, 0]], consensus="max")
    assert threshold.length == pytest.approx(T**2 * 0.3 * 0.7 / 0.02)


def test_estimable_columns_are_those_within_the_shortest_document():
    counts, _, _ = simulated_counts(log_uniform(2000, 9000, 40), 0.3)
    shares = counts / counts.sum(1, keepdims=True)
    p = shares.mean(0)
    expected = np.flatnonzero(T**2 * p * (1 - p) / shares.var(0, ddof=1) <= counts.sum(1).min())
    assert 0 < len(expected) < counts.shape[1]
    assert estimate_threshold(counts).estimable_columns().tolist() == expected.tolist()


def test_the_distribution_has_the_usual_skewness():
    shares = COUNTS[:, 0] / LENGTHS
    shape = describe_distribution(shares)
    assert shape.skewness == pytest.approx(scipy.stats.skew(shares))
    assert shape.heights.sum() == len(shares)


def test_the_number_shown_never_contradicts_the_cut():
    assert shown_threshold(1838.3, np.array([5000])) == "1,838"
    assert shown_threshold(1838.3, np.array([1838])) == "1,839"


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        (np.empty((0, 3)), {}, "at least two"),
        ([[1, 2]], {}, "at least two"),
        ([[1, -2], [1, 2]], {}, "negative"),
        ([[1, np.nan], [1, 2]], {}, "missing"),
        ([[0.5, 0.5], [0.2, 0.8]], {}, "whole counts"),
        ([[1, 2], [3, 4]], {"lengths": [3, 5]}, "more than its length"),
        ([[0, 0], [0, 0]], {"lengths": [3, 5]}, "Every count is zero"),
        ([[1, 2], [3, 4]], {"confidence": 95}, "0.95"),
        ([[1, 2], [3, 4]], {"consensus": "mean"}, "consensus"),
    ],
)
def test_bad_input_names_the_cause(matrix, options, cause):
    with pytest.raises(InputError, match=cause):
        estimate_threshold(matrix, **options)


@pytest.mark.parametrize(
    ("name", "length", "short"),
    [
        ("historical-english", 1838, 0),
        ("middle-english", 1685, 25),
        ("old-english-poems", 844, 221),
        ("federalist", 11532, 73),
    ],
)
def test_known_thresholds(corpora, name, length, short):
    matrix = count_ngrams(load(name)[0]).matrix
    threshold = estimate_threshold(matrix)
    assert (round(threshold.length), threshold.short.sum()) == (length, short)


def test_fragments_move_only_the_papers_threshold(corpora):
    novels, _ = load("novels")
    sizes = log_uniform(170, 3400, len(novels)).astype(int)
    fragments = [text[9000 : 9000 + size] for text, size in zip(novels, sizes, strict=True)]
    both = count_ngrams(novels + fragments).matrix

    def moved(spread):
        after, before = (estimate_threshold(m, spread=spread).length for m in (both, both[:75]))
        return after / before - 1

    assert moved("observed") < -0.85
    assert abs(moved("corrected")) < 0.1


def test_a_variable_within_noise_ranks_above_all_others():
    counts = np.array([[100, 100, 100, 700], [100, 100, 300, 500], [100, 100, 500, 300]])
    assert estimate_threshold(counts, spread="corrected").length is None
    lowest = estimate_threshold(counts, spread="corrected", consensus=0)
    assert lowest.length == pytest.approx(T**2 * 0.21 / (0.04 - 0.21 / 1000))


def test_a_document_of_exactly_the_threshold_is_not_short():
    assert is_short(np.array([9, 10, 11]), 10).tolist() == [True, False, False]


def test_the_normal_curve_has_the_area_of_the_histogram():
    shares = COUNTS[:, 0] / LENGTHS
    shape = describe_distribution(shares)
    density = scipy.stats.norm.pdf(shape.normal_x, shares.mean(), shares.std(ddof=1))
    assert shape.normal_y == pytest.approx(density * len(shares) * np.diff(shape.edges)[0])
