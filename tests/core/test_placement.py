import numpy as np
import pytest

from orangecontrib.doclength import InputError, LimitError, count_ngrams, placement_test
from orangecontrib.doclength.core.groups.placement import Curve
from tests.support.corpora import load
from tests.support.made_up import dialect_texts, simulated_counts


def test_the_curve_matches_a_binomial_experiment():
    from scipy.stats import binom

    counts = [[600_000, 400_000], [400_000, 600_000]]
    curve = placement_test(
        np.repeat(counts, 20, 0), np.repeat(["a", "b"], 20), longest_share=1
    ).overall
    small = placement_test(
        np.repeat(counts, 20, 0) // 1000, np.repeat(["a", "b"], 20), longest_share=1
    )
    assert curve.share[-1] == 1
    odd = small.overall.sizes % 2 == 1
    sizes = small.overall.sizes[odd]
    assert len(sizes) >= 3
    assert small.overall.share[odd] == pytest.approx(binom.sf(sizes // 2, sizes, 0.6), abs=0.05)


@pytest.mark.parametrize("groups", [None, np.arange(40) % 20])
def test_samples_never_meet_counts_that_contain_them(groups):
    """Documents of one source differ only by chance, which a leak would recognize."""
    counts, _, _ = simulated_counts([2000] * 40, 0)
    result = placement_test(counts, groups, longest_share=1)
    assert result.overall.share.max() < 0.15
    assert result.overall.length_for(0.95) is None
    assert result.stays.mean() < 0.15


def test_groups_strays_and_unlabelled_documents():
    texts, dialects = dialect_texts(40)
    counts = count_ngrams([*texts, ""])
    first, second = np.argsort(-counts.lengths)[[12, 13]]
    groups = [*dialects, "north"]
    groups[first] = {"north": "south", "south": "north"}[dialects[first]]
    groups[second] = None
    result = placement_test(counts.matrix, groups, passages=counts.passages([*texts, ""]))
    assert result.from_passages
    assert result.stays[first] < 0.1
    assert np.isnan(result.stays[[second, -1]]).all()
    assert [result.groups[g] for g in result.elsewhere[[first, second]]] == [
        dialects[first],
        dialects[second],
    ]
    assert set(result.by_group) == {"north", "south"}
    overall = result.overall
    assert overall.share[0] < 0.8 < 0.95 < overall.share[-1]
    assert ((overall.low <= overall.share + 1e-9) & (overall.share <= overall.high + 1e-9)).all()


def test_the_test_is_seeded():
    matrix = count_ngrams(dialect_texts()[0]).matrix
    first, again, other = (placement_test(matrix, seed=s).overall.share.tolist() for s in (1, 1, 2))
    assert first == again != other


def test_the_length_is_where_the_curve_stays_above_the_target():
    curve = Curve(np.array([10, 100, 1000, 100_000]), np.array([0.5, 0.96, 0.9, 1]), None, None)
    assert curve.length_for(0.95) == 10_000
    assert curve.length_for(0.4) == 10


def test_refusals():
    counts = count_ngrams(["abab cd", "cdcd ab"])
    with pytest.raises(InputError, match="not the texts"):
        placement_test(counts.matrix, passages=counts.passages(["ab", "cd"]))
    with pytest.raises(InputError, match="two groups"):
        placement_test(counts.matrix, ["a", "a"])
    with pytest.raises(LimitError, match="Group by"):
        placement_test(np.ones((3000, 2)))


def test_random_draws_are_kinder_than_real_passages(corpora):
    texts, _ = load("middle-english")
    counts = count_ngrams(texts)
    real, drawn = (
        placement_test(counts.matrix, passages=passages).overall.length_for(0.95)
        for passages in (counts.passages(texts), None)
    )
    assert real > 2 * drawn


def test_single_federalist_papers_never_reach_the_target(corpora):
    texts, _ = load("federalist")
    counts = count_ngrams(texts)
    assert (
        placement_test(counts.matrix, passages=counts.passages(texts)).overall.length_for(0.95)
        is None
    )
