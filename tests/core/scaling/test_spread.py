import numpy as np
import pytest
import scipy.optimize
import scipy.sparse as sp

from orangecontrib.doclength.core.scaling import spread
from orangecontrib.doclength.core.scaling.spread import leave_out_spreads, measure_spreads
from tests.support.made_up import log_uniform, simulated_counts


def reml_by_search(shares, noise):
    def mean(tau):
        return np.average(shares, weights=1 / (tau**2 + noise))

    def deviance(tau):
        weights = 1 / (tau**2 + noise)
        return (weights * (shares - mean(tau)) ** 2 - np.log(weights)).sum() + np.log(weights.sum())

    tau = scipy.optimize.minimize_scalar(deviance, bounds=(0, 0.05), options={"xatol": 1e-10}).x
    return mean(tau), tau


@pytest.mark.parametrize(
    ("lengths", "precision"),
    [(log_uniform(200, 50_000, 300), 0.01), (np.repeat([30.0, 1000, 40_000], 4), 1e-4)],
    ids=["weights shared within bands", "exact weights"],
)
def test_the_corrected_spread_is_the_reml_estimate(lengths, precision):
    counts = simulated_counts(lengths, 0.2)[0][:, :5]
    for column, (p, tau) in enumerate(np.transpose(measure_spreads(counts, lengths)["corrected"])):
        expected = reml_by_search(counts[:, column] / lengths, p * (1 - p) / lengths)
        assert (p, tau) == pytest.approx(expected, rel=precision)


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
def test_leaving_a_group_out_is_measuring_the_others(form, monkeypatch):
    monkeypatch.setattr(spread, "_LEAVE_OUT_COLUMNS", 4)
    lengths = np.append(log_uniform(500, 50_000, 20), 0)
    counts, groups = simulated_counts(lengths, 0.3)[0][:, :6], np.arange(21) % 7
    left_out = leave_out_spreads(form(counts.astype(float)), lengths, groups)
    for group in range(7):
        for name, expected in measure_spreads(
            counts[groups != group], lengths[groups != group]
        ).items():
            np.testing.assert_allclose(np.array(left_out[name])[:, group], expected, rtol=1e-3)
