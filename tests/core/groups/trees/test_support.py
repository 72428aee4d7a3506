from itertools import product

import numpy as np
import pytest
from scipy.cluster import hierarchy

from orangecontrib.doclength.core.groups.trees import findings
from orangecontrib.doclength.core.groups.trees.newick import as_newick
from orangecontrib.doclength.core.groups.trees.shape import Shape
from orangecontrib.doclength.core.groups.trees.support import Support, measure_support, percent
from orangecontrib.doclength.core.progress import no_progress
from tests.support.made_up import log_uniform

from .made_up import branches, grown, habits, linkage_of, written


def supported(reference, resampled):
    shapes = [Shape.of(linkage) for linkage in resampled]
    return measure_support(Shape.of(reference), shapes, np.random.default_rng(0), no_progress)


def by_branch(linkage, shares):
    return {tuple(sorted(b)): share for b, share in zip(branches(linkage), shares, strict=True)}


def shuffled(leaves, random):
    nodes = list(leaves)
    while len(nodes) > 1:
        nodes.append(tuple(nodes.pop(random.integers(len(nodes))) for _ in range(2)))
    return nodes[0]


@pytest.mark.parametrize("leaves", [3, 4, 9, 17, 40])
def test_exact_support_is_the_share_of_trees_with_the_branch(leaves):
    random = np.random.default_rng(leaves)
    points = random.normal(size=(leaves, 2))
    reference, *others = (
        hierarchy.linkage(points + random.normal(0, 0.2, points.shape), "average")
        for _ in range(31)
    )
    support = supported(reference, others)
    expected = [np.mean([b in branches(other) for other in others]) for b in branches(reference)]
    assert support.exact == pytest.approx(expected)
    assert (support.exact <= support.lenient).all() and (support.lenient <= 1).all()
    assert Shape.of(reference).order.tolist() == hierarchy.leaves_list(reference).tolist()


@pytest.mark.parametrize("first", [((((0, 1), 2), (3, 4)), 10), (((0, 1), (2, 10)), (3, 4))])
def test_a_wanderer_does_not_wipe_out_the_groups_that_it_visits(first):
    random = np.random.default_rng(0)
    reference = linkage_of((first, (((5, 6), 7), (8, 9))))
    groups = [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    others = [
        linkage_of(
            tuple(shuffled(g + [10] * (i == turn % 2), random) for i, g in enumerate(groups))
        )
        for turn in range(200)
    ]
    support, shape = supported(reference, others), Shape.of(reference)
    exact, lenient = by_branch(reference, support.exact), by_branch(reference, support.lenient)
    assert exact[5, 6, 7, 8, 9] < 0.7
    firm = [branch for branch, share in lenient.items() if share >= 0.7 and len(branch) < 11]
    assert sorted(sorted(set(branch) - {10}) for branch in firm) == groups
    assert np.flatnonzero(findings.loose_leaves(shape, support)).tolist() == [10]
    (haunts,) = findings.haunts(shape, support, np.array([10]))
    places = [sorted(set(shape.members(haunt.node).tolist()) - {10}) for haunt in haunts]
    assert (sorted(places), [haunt.share for haunt in haunts]) == (groups, [0.5, 0.5])


def test_most_of_a_group_is_not_supported_by_overlooking_the_rest_of_it():
    random = np.random.default_rng(0)
    reference = linkage_of(((shuffled(range(19), random), 19), shuffled(range(20, 40), random)))
    others = [
        linkage_of((shuffled(range(20), random), shuffled(range(20, 40), random)))
        for _ in range(100)
    ]
    lenient = by_branch(reference, supported(reference, others).lenient)
    assert sorted(len(branch) for branch, share in lenient.items() if share > 0.5) == [20, 20, 40]


def test_a_firm_member_of_another_group_is_not_overlooked():
    reference = linkage_of(((((0, 1), (2, 3)), (4, 5)), ((6, 7), (8, 9))))
    other = linkage_of(((((0, 1), (4, 5)), (2, 3)), ((6, 7), (8, 9))))
    support = supported(reference, [reference, other] * 20)
    assert by_branch(reference, support.lenient)[0, 1, 2, 3] == 0.5


@pytest.mark.parametrize("measure", ["length-aware", "euclidean", "burrows-delta", "cosine-delta"])
@pytest.mark.parametrize("with_text", [True, False])
def test_real_groups_are_supported_and_chance_ones_are_not(measure, with_text):
    texts = written(habits(2)[np.arange(16) // 8], [3000] * 16)
    tree = grown(texts, with_text, measure=measure, resamples=60)
    shares = by_branch(tree.linkage, tree.support().lenient)
    assert shares.pop(tuple(range(8))) == shares.pop(tuple(range(8, 16))) == 1
    assert np.mean(list(shares.values())[:-1]) < 0.4


@pytest.mark.parametrize(("documents", "draws"), [(4, 30), (8, 15), (30, 5)])
def test_documents_of_one_source_seldom_have_a_supported_branch(documents, draws):
    found = 0
    for seed in range(draws):
        lengths = log_uniform(30, 4000, documents, seed)
        tree = grown(written(habits(documents, strength=0), lengths, seed), resamples=50)
        found += findings.firm_nodes(tree.shape, tree.support()).sum()
    assert found / draws <= 0.2


def test_a_likeness_that_rests_on_one_stretch_is_doubted_with_texts_but_not_with_counts():
    texts = written(habits(16, strength=0), [3500] * 16)
    quoted = written(habits(1, strength=1.5, seed=3), [430])[0]
    texts[:2] = [f"{quoted} {text}" for text in texts[:2]]
    trees = [grown(texts, with_text, measure="cosine-delta") for with_text in (True, False)]
    doubted, optimistic = (by_branch(t.linkage, t.support().lenient)[0, 1] for t in trees)
    assert doubted < 0.7 < optimistic


def test_a_document_that_stands_apart_from_a_firm_rest_has_a_place():
    linkage = linkage_of((((0, 1), 2), 3))
    assert not findings.loose_leaves(Shape.of(linkage), supported(linkage, [linkage] * 5)).any()


@pytest.mark.parametrize("clusters", [1, 2, 5, 12, 99])
def test_a_cut_gives_scipys_clusters(clusters):
    linkage = hierarchy.linkage(np.random.default_rng(0).normal(size=(12, 3)), "ward")
    shape = Shape.of(linkage)
    ours = findings.membership(shape, findings.cut_into(shape, clusters))
    theirs = hierarchy.cut_tree(linkage, min(clusters, 12))[:, 0]
    assert (ours[:, None] == ours).tolist() == (theirs[:, None] == theirs).tolist()


def test_newick_quotes_names_and_dissolves_weak_branches():
    shape, heights = Shape.of(linkage_of((((0, 1), 2), 3))), np.array([0, 0, 0, 0, 1, 2.5, 4])
    names, support = ["a (1)", "Owl's", "x", "x"], np.array([0.699, 0.95, 1])
    whole = as_newick(shape, heights, names, support, np.ones(7, bool))
    assert whole == "((('a (1)':1,'Owl''s':1)69:1.5,'x #3':2.5)95:1.5,'x #4':4);"
    collapsed = as_newick(shape, heights, names, support, np.arange(7) == 5)
    assert collapsed == "(('a (1)':2.5,'Owl''s':2.5,'x #3':2.5)95:1.5,'x #4':4);"
    assert [percent(times / 200) for times in range(0, 201, 2)] == list(range(101))


@pytest.mark.parametrize(("swapped", "firm"), [(1, [25, 25]), (2, [25, 25]), (3, [])])
def test_a_group_is_supported_if_up_to_a_fifth_of_it_changes_each_time(swapped, firm):
    """No one document strays often enough to be a wanderer."""
    random, others = np.random.default_rng(0), []
    reference = linkage_of((shuffled(range(25), random), shuffled(range(25, 50), random)))
    for turn in range(50):
        leaves, places = np.arange(50), (turn * swapped + np.arange(swapped)) % 25
        leaves[places], leaves[places + 25] = places + 25, places
        sides = (shuffled(side.tolist(), random) for side in np.split(leaves, 2))
        others.append(linkage_of(tuple(sides)))
    support, shape = supported(reference, others), Shape.of(reference)
    assert shape.sizes[findings.firm_nodes(shape, support)].tolist() == firm
    assert swapped > 1 or not support.overlooked.any()


def test_the_two_longest_of_a_few_documents_are_not_joined_by_their_rare_words():
    words = np.array(["".join(letters) for letters in product("abcdefghijklmnopqrst", repeat=3)])
    chances, found = 1 / np.arange(20, 20 + len(words)), 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        sizes = 300, 500, 800, 5000, 6000
        texts = [" ".join(random.choice(words, size, p=chances / chances.sum())) for size in sizes]
        tree = grown(texts, resamples=40)
        found += findings.firm_nodes(tree.shape, tree.support()).sum()
    assert found / 20 <= 0.2


def test_scraps_too_short_to_resample_get_no_support():
    texts = written(habits(20, strength=0), [800] * 20)
    for scrap, is_firm in (("aaa aab " * 3, False), ("aaa aab " * 30, True)):
        tree = grown([*texts, scrap, scrap + "aac"], resamples=20)
        assert (by_branch(tree.linkage, tree.support().lenient)[20, 21] > 0.7) == is_firm


def test_a_firm_branch_that_moves_as_one_is_its_members_place():
    shape = Shape.of(linkage_of(((((0, 1), 2), (3, 4)), (5, 6))))
    firm, overlooked = np.ones(6), np.isin(np.arange(7), [0, 3, 4])
    support = Support(firm, firm, np.arange(7), np.arange(7), overlooked)
    assert np.flatnonzero(findings.loose_leaves(shape, support)).tolist() == [0]


def test_the_clusters_are_the_firm_branches_that_stand_out_most():
    shape = Shape.of(linkage_of((((0, 1), (2, 3)), (4, 5))))

    def chosen(heights, weak=()):
        firm = np.isin(np.arange(11), list({6, 7, 8, 9} - set(weak)))
        return findings.most_distinct(shape, np.array([0] * 6 + heights), firm).tolist()

    assert chosen([1, 1, 2.5, 1, 3]) == [6, 7, 9]
    assert chosen([1, 1, 1.2, 1, 3]) == [8, 9]
    assert chosen([1, 1, 1.2, 1, 3], weak=[8, 9]) == [6, 7]


def test_newick_names_differ_even_if_one_looks_numbered():
    shape = Shape.of(linkage_of(((0, 1), 2)))
    text = as_newick(shape, np.zeros(5), ["x", "x", "x #1"], np.ones(2), np.ones(5, bool))
    assert len(set(text.split("'")[1::2])) == 3
