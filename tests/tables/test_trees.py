import doctest
import re

import numpy as np
import pytest
from Orange.data import Table
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from orangecontrib.doclength import (
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    document_tree,
    methods_paragraph,
    read_folder,
    without_texts,
)
from tests.core.groups.trees.made_up import branches, habits, written
from tests.support.corpora import ROOT, TUTORIALS, load
from tests.support.made_up import text_table


def counts_of(texts, names=None):
    return NgramCounter(unit="words")(text_table(texts, names))


def two_authors():
    return written(habits(2)[np.arange(12) // 6], np.tile([1600, 2000, 2400], 4))


def test_the_result_has_distances_a_linkage_and_support():
    tree = document_tree(counts_of(two_authors()))
    assert hierarchy.is_valid_linkage(tree.linkage)
    assert tree.distances.shape == (12, 12)
    support = dict(zip(branches(tree.linkage), tree.support, strict=True))
    assert min(support[frozenset(range(6))], support[frozenset(range(6, 12))]) > 0.95
    assert tree.summary == "2 branches are well supported."
    data = tree.data()
    assert adjusted_rand_score(data.get_column("Cluster"), np.arange(12) // 6) == 1
    assert data.get_column("Support")[0] == support[frozenset(range(6))]
    assert tree.branches.get_column("Documents")[:2].tolist() == [6, 6]
    assert len(set(tree.data(clusters=5).get_column("Cluster"))) == 5
    assert "stretches of each text. Of 10 branches, 2 had" in methods_paragraph(data)


def test_the_federalist_divides_into_hamilton_and_the_rest(corpora):
    texts, index = load("federalist")
    halves = document_tree(counts_of(texts), resamples=20).data(clusters=2).get_column("Cluster")
    assert adjusted_rand_score([paper["author"] == "Hamilton" for paper in index], halves) == 1


def test_no_groups_are_called_so():
    tree = document_tree(counts_of(written(habits(20, strength=0), [1500] * 20)))
    assert "no sign of groups" in tree.summary
    assert np.isnan(tree.data().get_column("Cluster")).all()


def test_a_fragment_between_two_groups_is_listed_with_both():
    chances = habits(2)
    for seed in range(1, 30):
        fragment = written([chances.mean(0)], [60], seed)
        tree = document_tree(counts_of([*two_authors(), *fragment]), resamples=50)
        sizes, has_threshold = tree.linkage[:, 3], tree._tree.material.threshold
        least = tree.exact_support[(sizes == 6) | (sizes == 7)].min()
        if least < 0.6 and tree.wanderers and has_threshold:
            break
    else:
        pytest.fail("no fragment wandered")
    firm = [b - {12} for b, s in zip(branches(tree.linkage), tree.support, strict=True) if s >= 0.7]
    assert set(range(6)) in firm and set(range(6, 12)) in firm
    assert list(tree.wanderers) == [12]
    assert re.fullmatch(r"\d+% with “d\d+” and . more; \d+% with .* more", tree.wanderers[12])
    assert tree.summary.endswith("1 document is too short to have a firm place.")


@pytest.mark.parametrize("method", ["probability", "cosine", "residuals"])
def test_the_tree_is_the_same_later_in_the_chain(method):
    counts = counts_of(two_authors())
    later = LengthNormalizer(method)(ShortDocumentFilter(1)(SampleSizeThreshold()(counts)))
    one, other = document_tree(counts, resamples=20), document_tree(later, resamples=20)
    assert np.allclose(one.distances, other.distances)
    assert one.support.tolist() == other.support.tolist()


def test_counts_alone_empty_documents_and_other_measures_are_warned_of():
    counts = counts_of(["", *two_authors(), "aaa aab aac"])
    with pytest.warns(UserWarning) as caught:
        tree = document_tree(without_texts(counts), measure="burrows-delta", resamples=20)
    said = " ".join(str(warning.message) for warning in caught)
    assert "optimistic" in said and "nothing to compare: “d0”" in said and "length alone" in said
    assert (tree.rows.tolist(), tree.names[0]) == (list(range(1, 14)), "d1")
    assert np.isnan(tree.data(2).get_column("Cluster")).tolist() == [True] + [False] * 13
    assert tree.distances.row_items.metas[:, 0].tolist() == tree.names
    assert "Burrows, J. (2002)" in methods_paragraph(tree.branches)


def test_a_copy_is_no_sign_of_a_group():
    texts = written(habits(20, strength=0), [1500] * 20)
    with pytest.warns(UserWarning, match="share much of their text.*“d0”, “d20”"):
        tree = document_tree(counts_of([*texts, texts[0][500:]]))
    assert [branches(tree.linkage)[row] for row in np.flatnonzero(tree.one_source)] == [{0, 20}]
    assert "only by copies or excerpts" in tree.summary
    assert np.isnan(tree.data().get_column("Cluster")).all()


def test_three_authors_make_three_clusters_and_a_copy_does_not_split_them():
    authors = np.arange(12) // 4
    chances = habits(3)
    chances[1] = 0.15 * chances[0] + 0.85 * chances[1]
    texts = written(chances[authors], [3000] * 12)
    tree = document_tree(counts_of([*texts, texts[-1]]), resamples=40)
    assert tree.support[tree.linkage[:, 3] == 8] > 0.9
    assert adjusted_rand_score(tree.data().get_column("Cluster"), [*authors, 2]) == 1


@pytest.mark.parametrize("documents", [3, 4, 12])
@pytest.mark.parametrize("measure", ["length-aware", "euclidean", "burrows-delta", "cosine-delta"])
def test_equal_documents_show_no_groups(documents, measure):
    tree = document_tree(counts_of(["one " * 80] * documents), measure=measure, resamples=50)
    assert not np.asarray(tree.distances).any()
    assert tree.support[:-1].max() < 0.7


def test_the_papers_measure_gives_its_figure_7():
    table = Table(str(TUTORIALS / "data" / "historical-english.tab"))
    tree = document_tree(table, measure="euclidean", resamples=20)
    sides = [{tree.names[leaf].split()[-1] for leaf in b} for b in branches(tree.linkage)]
    assert {"Anglos", "Beowulf", "Tyre", "Nightingale"} in sides
    assert {"Criseyde", "d'Arthur", "Everyman", "Queene", "Bible"} in sides
    assert {"Criseyde", "d'Arthur", "Everyman", "Queene"} in sides


def test_the_novels_group_by_author(corpora):
    counts = NgramCounter(unit="words")(read_folder(corpora / "novels"))
    clusters = document_tree(counts, resamples=20).data(25).get_column("Cluster")
    assert adjusted_rand_score(counts.Y, clusters) > 0.88


def test_the_example_in_the_manual_runs():
    path = str(ROOT / "docs" / "widgets" / "document-tree.md")
    assert doctest.testfile(path, module_relative=False, encoding="utf-8").failed == 0
