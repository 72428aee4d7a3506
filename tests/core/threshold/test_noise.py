import numpy as np
import pytest

from orangecontrib.doclength import InputError, count_ngrams, normalize, reliability, trade_off
from orangecontrib.doclength.core.threshold.noise import Noise
from orangecontrib.doclength.core.threshold.rule import CountedCorpus
from tests.support.corpora import load
from tests.support.made_up import log_uniform, simulated_counts

LENGTHS = log_uniform(200, 50_000, 300)
COUNTS, MEAN, SPREAD = simulated_counts(LENGTHS, 0.2)


def test_reliability_is_the_share_of_signal():
    signal, noise = (SPREAD[:30] ** 2).sum(), (MEAN * (1 - MEAN))[:30].sum() / LENGTHS
    assert reliability(COUNTS) == pytest.approx(signal / (signal + noise), abs=0.02)
    assert reliability(np.vstack([COUNTS, 0 * COUNTS[0]]))[-1] == 0
    cuts, kept, shares = trade_off(COUNTS)
    assert kept.tolist() == [(cut <= LENGTHS).sum() for cut in cuts]
    assert shares[0] == pytest.approx(noise.mean() / (signal + noise.mean()), abs=0.02)
    assert (np.diff(shares) < 0).all()


def test_a_cut_leaves_the_noise_of_the_documents_that_it_keeps():
    cut, noise = np.sort(LENGTHS)[3], Noise(CountedCorpus(COUNTS))
    odds = (1 / noise.reliability() - 1)[cut <= LENGTHS].mean()
    assert noise.share(cut) == noise.share(cut - 0.5) == pytest.approx(odds / (1 + odds))
    assert noise.share(LENGTHS.max() + 1) is None


def test_only_the_frequent_variables_count():
    shuffled = np.hstack([COUNTS[:, :30], np.sort(COUNTS[:, 60:], axis=1)[:, :5]])
    assert reliability(shuffled, LENGTHS) == pytest.approx(reliability(COUNTS), rel=0.02)
    assert reliability(COUNTS, variables=100)[0] != pytest.approx(reliability(COUNTS)[0], abs=1e-5)


def agreement(first, second):
    columns = np.argsort(-first.sum(0))[:30]
    x, y = normalize(first)[:, columns], normalize(second)[:, columns]
    return ((x - x.mean(0)) * (y - y.mean(0))).mean() / x.var(0).mean()


def test_reliability_is_how_well_two_independent_samples_agree():
    random = np.random.default_rng(0)
    profiles = random.dirichlet(MEAN * 1500, 1000)
    first, second = (random.multinomial(1000, profiles) for _ in range(2))
    assert reliability(first).mean() == pytest.approx(agreement(first, second), abs=0.02)


def test_on_running_text_reliability_is_an_upper_bound(corpora):
    novels = load("novels")[0]
    passages = [text[start : start + 8000] for start in (10_000, 18_000) for text in novels]
    first, second = np.split(count_ngrams(passages).matrix.toarray(), 2)
    assert reliability(first).mean() > agreement(first, second) > 0.3


def test_a_common_variable_has_the_binomials_noise():
    # The shares vary by 0.01, and a binomial's by 0.25 / 100.
    assert reliability([[40, 60], [50, 50], [60, 40]]) == pytest.approx([0.75] * 3)


@pytest.mark.parametrize("measure", [reliability, trade_off])
@pytest.mark.parametrize("variables", [0, -1, 2.5])
def test_a_senseless_number_of_variables_is_refused(measure, variables):
    with pytest.raises(InputError, match="variables must be a whole number"):
        measure(COUNTS, variables=variables)
