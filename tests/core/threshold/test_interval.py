import numpy as np
import pytest
import scipy.sparse as sp
import scipy.stats

from orangecontrib.doclength import estimate_threshold
from orangecontrib.doclength.core.threshold.interval import corrected_precision
from orangecontrib.doclength.core.threshold.rule import CountedCorpus, Rule, Threshold
from tests.support.made_up import log_uniform, simulated_counts
from tests.support.populations import Simulated, both_rules, try_intervals

COUNTS = simulated_counts(log_uniform(200, 50_000, 100), 0.2)[0]


@pytest.mark.parametrize(
    ("population", "size", "options", "widest"),
    [
        ((5000, 5000, 0.4), 9, {}, 3),
        ((200, 50_000, 0.3), 20, {}, 2.6),
        ((200, 50_000, 0.05), 9, {}, np.inf),
        ((1000, 20_000, 0.2, 1), 20, {}, 10),
        ((5000, 5000, 0.4), 20, {"consensus": "max"}, 30),
    ],
    ids=["even", "uneven", "mostly noise", "correlated", "highest"],
)
def test_the_interval_holds_the_truth_and_is_not_needlessly_wide(population, size, options, widest):
    held, widths = try_intervals(Simulated(*population), size, both_rules(**options), 60)
    assert held.min() >= 0.88
    assert widths.max() <= widest


def one_variable(shares, length=1e6, **options):
    counts = np.rint(shares * length)[:, None]
    return estimate_threshold(counts, np.full(len(shares), length), **options)


def evenly(distribution, size):
    return 0.1 + 0.005 * distribution.ppf((np.arange(size) + 0.5) / size)


@pytest.mark.parametrize("spread", ["observed", "corrected"])
def test_one_normal_variable_gets_the_textbook_interval(spread):
    threshold = one_variable(evenly(scipy.stats.norm, 400), spread=spread)
    expected = np.log(scipy.stats.chi2.ppf([0.025, 0.975], 399) / 399)
    assert np.log(np.divide(threshold.interval(), threshold.length)) == pytest.approx(
        expected, rel=0.3
    )


def test_documents_that_agree_by_luck_get_students_interval_for_a_normal_variance():
    threshold = one_variable(np.resize([0.1, 0.11], 10))
    error = np.sqrt(2 / 9)
    low, high = np.log(np.divide(threshold.interval(), threshold.length))
    assert (high - low) / 2 == pytest.approx(scipy.stats.t.ppf(0.975, 9) * error, rel=0.08)
    assert (high + low) / 2 == pytest.approx(np.log(scipy.stats.chi2.median(9) / 9), abs=0.04)


def test_an_error_that_rests_on_two_odd_documents_gets_few_degrees_of_freedom():
    shares = np.append(evenly(scipy.stats.norm, 28), [0.06, 0.14])
    others = np.log([one_variable(np.delete(shares, i)).length for i in range(30)])
    low, high = one_variable(shares).interval()
    expected = scipy.stats.t.ppf(0.975, 4) * np.sqrt(29 * others.var())
    assert np.log(high / low) / 2 == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize("deviations", [(0.002, 0.02), (0.02, 0.002)])
def test_a_variable_that_is_nearly_as_frequent_could_have_had_the_say(deviations):
    scores = np.random.default_rng(0).normal(size=(30, 2))
    counts = np.rint(1e5 * ([0.102, 0.1] + (scores - scores.mean(0)) * deviations))
    lengths = np.full(30, 1e5)
    low, high = estimate_threshold(counts, lengths, variables=1).interval()
    assert low < estimate_threshold(counts[:, 1:], lengths).length < high


def test_with_equal_lengths_the_corrected_error_is_that_of_a_variance():
    noise, error = corrected_precision(np.full(9, 500.0), 0.003, 0.25)
    assert (noise, error) == pytest.approx((0.25 / 500, np.sqrt(2 / 8)))


def test_a_relative_tolerance_gets_the_interval_of_a_mean():
    shares = evenly(scipy.stats.norm, 30)
    threshold = one_variable(shares, tolerance=0.1, tolerance_unit="relative")
    low, high = threshold.interval()
    expected = scipy.stats.t.ppf(0.975, 29) * scipy.stats.sem(shares) / (0.1 * 0.9)
    assert np.log(high / low) / 2 == pytest.approx(expected, rel=0.12)


def test_documents_of_one_source_may_need_any_length():
    counts = simulated_counts([1000] * 30, 0)[0]
    low, high = estimate_threshold(counts, spread="corrected").interval()
    assert low > 5000 and high is None


@pytest.mark.parametrize("spread", ["observed", "corrected"])
def test_the_seed_fixes_the_interval_and_matters_little(spread):
    threshold = estimate_threshold(COUNTS, spread=spread)
    interval = threshold.interval(seed=0)
    assert threshold.interval(seed=1) != interval
    assert threshold.interval(seed=1) == pytest.approx(interval, rel=0.1)
    assert threshold.interval() == interval
    padded = sp.csr_matrix(np.vstack([0 * COUNTS[:3], COUNTS]))
    assert estimate_threshold(padded, spread=spread).interval() == pytest.approx(interval)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_small_table_gets_an_interval_around_its_threshold(seed):
    random = np.random.default_rng(seed)
    counts = random.poisson(random.choice([0.3, 3, 300]), random.integers([2, 1], [7, 9]))
    counts[:2, 0] += 1
    for spread in ("observed", "corrected"):
        threshold = estimate_threshold(
            counts,
            spread=spread,
            consensus=random.choice([0, 0.5, 1]),
            tolerance_unit=random.choice(["sd", "sd", "relative", "absolute"]),
        )
        low, high = threshold.interval()
        if threshold.length:
            assert 0 < low <= threshold.length * (1 + 1e-9)
            assert high is None or threshold.length * (1 - 1e-9) <= high < np.inf


def test_one_corpus_serves_any_rule():
    corpus = CountedCorpus(COUNTS)
    for variables in (3, 60):
        interval = Threshold(corpus, Rule(variables=variables)).interval()
        assert interval == estimate_threshold(COUNTS, variables=variables).interval()


def test_a_period_in_the_order_of_the_documents_does_not_widen_the_interval():
    shares = np.resize(evenly(scipy.stats.norm, 40), 800)
    low, high = one_variable(shares).interval()
    assert high / low < 1.35
