import numpy as np
import pytest

from orangecontrib.doclength import count_ngrams
from orangecontrib.doclength.core.groups import sources
from orangecontrib.doclength.core.groups.sources import find_sources
from tests.support.corpora import load


def made_up(words, seed, letters="abcdefghijklmnopqrstuvwxyz"):
    random = np.random.default_rng(seed)
    return ["".join(random.choice(list(letters), 5)) for _ in range(words)]


def codes(texts, declared=None):
    return find_sources(np.zeros((len(texts), 1)), texts, declared).codes.tolist()


@pytest.mark.parametrize("letters", ["abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрст"])
@pytest.mark.parametrize("block", [1500, 1_000_000])
def test_copies_edits_and_excerpts_are_one_source(letters, block, monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK_CHARACTERS", block)
    one, other = made_up(600, 0, letters), made_up(600, 1, letters)
    edited = [word if place % 20 else "x" for place, word in enumerate(one)]
    quoting = other + one[:40]
    texts = [" ".join(t) for t in (one, quoting, [], edited, one[200:260], [], ["ab"], ["ab"])]
    assert codes([*texts, ",\n".join(one).upper()]) == [0, 1, 2, 0, 0, 3, 4, 4, 0]


def test_overlapping_windows_chain_in_any_order():
    words = made_up(2000, 0)
    starts = np.random.default_rng(0).permutation(np.arange(0, 1801, 100))
    assert set(codes([" ".join(words[s : s + 200]) for s in starts])) == {0}
    assert len(set(codes([" ".join(words[s : s + 100]) for s in starts]))) == len(starts)


def test_a_scrap_quoted_twice_does_not_join_the_quoters():
    scrap = made_up(30, 0)
    texts = [" ".join(t) for t in (made_up(900, 1) + scrap, scrap + made_up(800, 2), scrap)]
    assert codes(texts) == [0, 1, 0]


def test_declared_sources_merge_with_found_ones():
    a, b, c, d = (" ".join(made_up(100, seed)) for seed in range(4))
    found = find_sources(np.zeros((6, 1)), [a, b, b, c, d, d], np.array([7, 7, -1, -1, 2, 2]))
    assert found.codes.tolist() == [0, 0, 0, 1, 2, 2]
    assert found.copies.tolist() == [False, True, True, False, False, False]


def test_counts_alone_show_near_copies_but_not_samples_of_one_source():
    random = np.random.default_rng(0)
    counts = random.multinomial(2000, np.full(100, 0.01), 300)
    near = counts[:20] + random.multinomial(40, np.full(100, 0.01), 20)
    found = find_sources(np.vstack([counts, near, counts[:1]]))
    assert found.codes.tolist() == [*range(300), *range(20), 0]


@pytest.mark.parametrize("name", ["federalist", "latin"])
def test_distinct_works_stay_apart(corpora, name):
    texts, _ = load(name)
    counts = count_ngrams(texts).matrix
    assert not find_sources(counts, texts).copies.any()
    assert not find_sources(counts).copies.any()
