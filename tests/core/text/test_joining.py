import random

import numpy as np
import pytest

from orangecontrib.doclength import Spelling
from orangecontrib.doclength.core.counting.counts import count_with, recount
from orangecontrib.doclength.core.counting.options import CountingOptions
from orangecontrib.doclength.core.matrices import add_rows
from orangecontrib.doclength.core.text import joining
from tests.core.text.test_excerpts import PIECES


def up_to(groups, lengths, length):
    return joining.up_to_length(np.array(groups), np.array(lengths), length).tolist()


def test_groups_are_numbered_as_they_come_and_the_ungrouped_stay_alone():
    assert joining.by_group(np.array([2, -1, 0, 2, -1])).tolist() == [0, 1, 2, 0, 3]


def test_short_neighbours_are_joined_around_long_ones():
    assert up_to([0] * 5, [4, 10, 6, 5, 5], 10) == [0, 1, 0, 2, 2]
    assert up_to([0, 1, 0, 1, -1, -1], [5] * 6, 10) == [0, 1, 0, 1, 2, 3]


def test_a_remainder_goes_to_the_last_joined_document_and_never_to_a_long_one():
    assert up_to([0] * 6, [5, 5, 5, 5, 1, 1], 10) == [0, 0, 1, 1, 1, 1]
    assert up_to([0] * 3, [20, 1, 1], 10) == [0, 1, 1]


def test_only_groups_without_enough_short_text_stay_short():
    rng = np.random.default_rng(0)
    for _ in range(100):
        groups, lengths = rng.integers(3, size=12), rng.integers(14, size=12)
        into = joining.up_to_length(groups, lengths, 10)
        for row in range(12):
            parts, short = into == into[row], (groups == groups[row]) & (lengths < 10)
            assert set(groups[parts]) == {groups[row]}
            if lengths[row] >= 10:
                assert parts.sum() == 1
            else:
                assert (lengths[parts].sum() >= 10) == (lengths[short].sum() >= 10)


def test_sources_that_come_to_share_a_document_become_one():
    sources, into = np.array([0, 1, 1, 2, 2, -1, 3, -1]), np.array([0, 1, 2, 2, 3, 4, 5, 5])
    assert joining.linked_sources(sources, into).tolist() == [0, 1, 1, 1, -1, 3]


@pytest.mark.parametrize("way", ["within", "marked", "across", "words"])
@pytest.mark.parametrize("rules", [(), (("ab", "c"), ("-", "x"), ("'", ""))])
def test_joined_texts_count_as_the_sum_of_their_parts(way, rules):
    rng = random.Random(0)
    ends = [*PIECES, *"aabb[]'-", "-\n", "-\r", "- \n ", "\u00ad"]
    texts = ["".join(rng.choices(ends, k=rng.randrange(7))) for _ in range(900)]
    into = np.arange(len(texts)) % 40
    joined = joining.join_strings(texts, into, joining.SEPARATOR)
    spelling = Spelling(join_hyphenated=True, equivalences=rules)
    for n in (1, 2, 4):
        how = {"unit": "words"} if way == "words" else {"n": n, "boundaries": way}
        options = CountingOptions(spelling=spelling, **how)
        parts = count_with(texts, options)
        counts, lengths = recount(options, parts.features, joined)
        assert lengths.tolist() == [parts.lengths[into == row].sum() for row in range(40)]
        assert (counts != add_rows(parts.matrix, into)).nnz == 0
