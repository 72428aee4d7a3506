import numpy as np
import pytest
from scipy.stats import binom

from orangecontrib.doclength import (
    InputError,
    LimitError,
    count_ngrams,
    count_words,
    placement_test,
)
from orangecontrib.doclength.core.groups.classifier import Readings
from orangecontrib.doclength.core.groups.curves import Curve, curve_of
from orangecontrib.doclength.core.groups.documents import Documents
from orangecontrib.doclength.core.groups.holdout import Samples
from tests.support.authors import work, works
from tests.support.made_up import dialect_texts, simulated_counts


def run(texts, groups=None, with_text=True, **options):
    counts = count_words(texts)
    passages = counts.passages(texts) if with_text else None
    return placement_test(counts.matrix, groups, passages=passages, **options)


def pieces(text, size, step):
    words = text.split()
    return [" ".join(words[at : at + size]) for at in range(0, len(words) - size + 1, step)]


@pytest.mark.parametrize("groups", [None, np.arange(40) % 20])
def test_samples_never_meet_counts_that_contain_them(groups):
    """Documents of one source differ only by chance, which a leak would recognize."""
    counts, _, _ = simulated_counts([2000] * 40, 0)
    result = placement_test(counts, groups)
    assert result.overall.share.max() < 0.2
    assert result.overall.length_for(0.95) is None
    assert result.stays.mean() < 0.15


@pytest.mark.parametrize("known_by", ["declaring", "overlap", "copies", "copied counts"])
def test_pieces_of_one_work_are_held_out_together(known_by):
    """The works differ and the groups do not, so only a leak could place anything."""
    texts, groups = works(range(4), range(5), 2000, style=0, topic=0.6)
    steps = {"declaring": 500, "overlap": 250}
    cut = [pieces(t, 500, steps[known_by]) if known_by in steps else [t, t] for t in texts]
    origins = np.repeat(np.arange(20), len(cut[0]))
    sources = origins if known_by == "declaring" else None
    result = run(sum(cut, []), groups[origins], known_by != "copied counts", sources=sources)
    assert result.overall.share.max() < 0.6
    assert result.held_out.copies.all() == (known_by != "declaring")


def test_one_text_under_two_labels_does_not_pass():
    assert run([work(0, 0)] * 8, [0, 1] * 4).overall.share.max() < 0.65
    with pytest.raises(InputError, match="copies or overlapping"):
        run(pieces(work(0, 0), 1200, 200), [0, 1] * 5)


def test_short_documents_have_their_say():
    long, short = works(range(2), range(3), style=1), works([7, 8], range(9), 500, style=0)
    texts, groups = [*long[0], *short[0]], [*long[1], *(short[1] - 7)]
    assert run(texts, groups).overall.share_at(200) < 0.8
    assert run(texts, groups, longest_share=0.25).overall.share_at(200) > 0.95


def test_every_group_weighs_the_same_and_those_not_tested_are_known():
    texts, groups = works(range(2), range(4), 1000, style=1)
    muddled = works([5], range(20), 1000, style=0)[0]
    result = run([*texts, *muddled, work(9, 0)], [*groups, *[2, 3] * 10, 4])
    shares = result.shares_at(500)
    assert np.isnan(shares.pop(4))
    assert shares[0] > 0.95 > 0.7 > min(shares[2], shares[3])
    assert result.overall.share_at(500) == pytest.approx(np.mean(list(shares.values())))
    assert np.isnan(result.stays[-1])


def test_a_group_counts_as_tested_up_to_the_next_size():
    long, short = works(range(3), range(3), 2000, style=1), works([5], range(3), 1500, style=1)
    result = run([*long[0], *short[0]], [*long[1], *short[1]])
    assert result.shares_at(1200)[5] == result.by_group[5].share[-1]
    assert np.isnan(result.shares_at(2000)[5])


@pytest.mark.parametrize("size", [3000, 300])
def test_groups_of_one_work_are_tested_within_it(size):
    cut = [pieces(work(author, 0, style=0.6), size, size) for author in range(3)]
    groups = np.repeat(range(3), len(cut[0]))
    result = run(sum(cut, []), groups, sources=groups)
    assert result.held_out.within_works
    assert result.overall.share[-1] > 0.95
    assert result.stays.min() > 0.5


def test_groups_strays_and_unlabelled_documents():
    texts, dialects = dialect_texts(40)
    counts = count_ngrams([*texts, ""])
    first, second = np.argsort(-counts.lengths)[[12, 13]]
    groups = [*dialects, "north"]
    groups[first] = {"north": "south", "south": "north"}[dialects[first]]
    groups[second] = None
    result = placement_test(counts.matrix, groups, passages=counts.passages([*texts, ""]))
    assert result.from_passages
    assert result.stays[first] < 0.2
    assert np.isnan(result.stays[[second, -1]]).all()
    assert [result.groups[g] for g in result.elsewhere[[first, second]]] == [
        dialects[first],
        dialects[second],
    ]
    assert set(result.by_group) == {"north", "south"}
    assert result.overall.share[0] < 0.8 < 0.9 < result.overall.share[-1]


def test_the_test_is_seeded():
    matrix = count_ngrams(dialect_texts()[0]).matrix
    first, again, other = (placement_test(matrix, seed=s).overall.share.tolist() for s in (1, 1, 2))
    assert first == again != other


def test_draws_from_counts_vary_as_the_binomial_says():
    counts = Documents.checked([[600, 300]], [1000], None)
    drawn, lengths = counts.sample(np.zeros(4000, int), 50, np.random.default_rng(0), None)
    first = drawn[:, 0].toarray()
    assert (first.mean(), first.var()) == pytest.approx(binom.stats(600, 0.05), rel=0.08)
    assert lengths.mean() == pytest.approx(50, rel=0.02)


def test_passages_are_running_text_from_anywhere_in_it():
    texts = ["aa " * 500 + "bb " * 500]
    counts = count_words(texts)
    documents = Documents.checked(counts.matrix, None, counts.passages(texts))
    drawn, lengths = documents.sample(np.zeros(900, int), 100, np.random.default_rng(0), id)
    assert lengths == pytest.approx(100, abs=1)
    assert (drawn.toarray() == 0).mean(0) == pytest.approx([4 / 9, 4 / 9], abs=0.05)


@pytest.mark.parametrize("sources", [8, 40])
def test_the_interval_holds_the_truth_and_is_no_wider_than_needed(sources):
    random = np.random.default_rng(0)
    owners = np.repeat(np.arange(sources), 50)
    samples = Samples(100, Readings, owners * 0, owners, np.ones(len(owners)))
    curves = [
        curve_of([samples], [random.random(len(owners)) < random.beta(2, 0.5, sources)[owners]])
        for _ in range(400)
    ]
    _, share, low, high = np.array(curves)[..., 0].T
    assert 0.9 <= ((low <= 0.8) & (high >= 0.8)).mean() <= 0.99
    assert (high - low).mean() < 1.4 * 2 * 1.96 * share.std()


def test_the_length_is_where_the_curve_stays_above_the_target():
    share = np.array([0.5, 0.96, 0.9, 1])
    curve = Curve(np.array([10, 100, 1000, 100_000]), share, share - 0.025, share + 0.025)
    assert curve.length_for(0.95) == 10_000
    assert curve.interval_for(0.95)[0] == 3162
    assert 10_000 < curve.interval_for(0.95)[1] < 100_000
    assert curve.interval_for(0.99)[1] is None
    assert curve.length_for(0.4) == 10


def test_refusals():
    counts = count_ngrams(["abab cd", "cdcd ab"])
    with pytest.raises(InputError, match="not the texts"):
        placement_test(counts.matrix, passages=counts.passages(["ab", "cd"]))
    with pytest.raises(InputError, match="two groups"):
        placement_test(counts.matrix, ["a", "a"])
    with pytest.raises(InputError, match="too short"):
        placement_test(counts.matrix)
    with pytest.raises(LimitError, match="Group by"):
        placement_test(np.ones((3000, 2)))
    with pytest.raises(LimitError, match="fewer groups"):
        placement_test(np.ones((30_000, 2)), np.arange(30_000) % 2000)
