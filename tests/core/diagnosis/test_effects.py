from itertools import permutations

import numpy as np
import pytest
import scipy.stats
from sklearn.linear_model import LinearRegression

from orangecontrib.doclength import normalize
from orangecontrib.doclength.core.diagnosis import effects
from orangecontrib.doclength.core.diagnosis.geometry import products_of_rows
from tests.support.made_up import log_uniform, simulated_counts

LENGTHS = np.array([100.0, 250, 300, 900, 2000, 7000])
VALUES = np.random.default_rng(3).normal(size=(6, 3)) * np.c_[[3, 2, 1, 1, 1, 1]]
VALUES[:, 0] += 2 * np.log(LENGTHS)
EVERY_ORDER = np.array(list(permutations(range(6))))


def exact_p(statistic):
    statistics = np.array([statistic(LENGTHS[order]) for order in EVERY_ORDER])
    return (statistics >= statistics[0] - 1e-12).mean()


@pytest.mark.parametrize("unnormalized", [True, False])
def test_position_is_the_adjusted_r_squared_of_a_regression(unnormalized):
    def r_squared(lengths):
        x = np.c_[np.ones(6), lengths if unnormalized else np.log(lengths)]
        return 1 - np.linalg.lstsq(x, VALUES, rcond=None)[1].sum() / (6 * VALUES.var(0).sum())

    products = products_of_rows(VALUES)
    position, _ = effects.measure_effects(products, LENGTHS, unnormalized, EVERY_ORDER)
    assert 0 < position.score == pytest.approx(1 - (1 - r_squared(LENGTHS)) * 5 / 4)
    assert position.p_value == pytest.approx(2 * exact_p(r_squared))


def test_scatter_is_what_would_go_if_all_lay_as_near_as_the_longer_half():
    squares = ((VALUES - VALUES.mean(0)) ** 2).sum(1)
    _, scatter = effects.measure_effects(products_of_rows(VALUES), LENGTHS, False, EVERY_ORDER)
    assert 0 < scatter.score == pytest.approx(1 - squares[3:].mean() / squares.mean())
    correlation = exact_p(lambda lengths: np.corrcoef(1 / lengths, squares)[0, 1])
    assert scatter.p_value == pytest.approx(2 * correlation)


def test_size_is_a_regression_on_logarithms():
    sizes = LENGTHS**0.5 * [1, 3, 0.5, 2, 1, 0.7]
    line = scipy.stats.linregress(np.log(LENGTHS), np.log(sizes))
    effect, power = effects.size_effect(sizes, LENGTHS, EVERY_ORDER)
    assert (effect.score, power) == pytest.approx((line.rvalue**2, line.slope))
    assert effect.p_value == exact_p(lambda x: np.corrcoef(np.log(x), np.log(sizes))[0, 1])
    assert effects.size_effect(1 / sizes, LENGTHS, EVERY_ORDER)[0].score == 0


def test_clusters_get_an_analysis_of_variance():
    random = np.random.default_rng(0)
    codes = np.repeat([0, 1, 2, -1], [10, 20, 30, 5])
    logs = random.normal(size=65) + 0.15 * codes
    effect = effects.cluster_effect(codes, np.exp(logs), random)
    groups, logs = np.eye(3)[codes[:60]], logs[:60]
    assert effect.score == pytest.approx(LinearRegression().fit(groups, logs).score(groups, logs))
    expected = scipy.stats.f_oneway(*np.split(logs, [10, 30])).pvalue
    assert effect.p_value == pytest.approx(expected, abs=0.03)


def test_shuffles_are_even_and_keep_to_their_strata():
    strata = np.array([1, 0, 1, -1, 0, 1])
    orders = effects.draw_shuffles(strata, np.random.default_rng(0))
    assert orders[0].tolist() == list(range(6))
    assert (strata[orders] == strata).all()
    times = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(times) == 12 and scipy.stats.chisquare(times).pvalue > 0.01


def test_where_all_is_noise_the_noise_excess_is_the_scatter():
    lengths = log_uniform(500, 5000, 8000)
    counts = simulated_counts(lengths, 0, columns=4)[0].astype(float)
    squares = ((normalize(counts) - normalize(counts).mean(0)) ** 2).sum(1)
    scatter = 1 - squares[lengths > np.median(lengths)].mean() / squares.mean()
    assert effects.noise_excess(counts, lengths) == pytest.approx(scatter, abs=0.04)


def test_an_effect_matters_only_if_both_large_and_sure():
    cases = (0.1, 0.05), (0.09, 0.001), (0.9, 0.06)
    assert [effects.Effect(*case).matters for case in cases] == [True, False, False]
