import numpy as np
import pytest
from Orange.data import DiscreteVariable

from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    NgramCounter,
    group_markers,
    methods_paragraph,
)
from tests.support.corpora import load
from tests.support.made_up import text_table
from tests.tables.test_excerpts import column, cut

OWN_WORDS = {"north": "Kirk", "south": "chirche", "west": "eglos"}
word_counts = NgramCounter(unit="words")


def marked_texts(each=8):
    """Three dialects, alike but for one word of each."""
    random = np.random.default_rng(0)
    common = ["".join(random.choice(list("abdmnptuwy"), 4)) for _ in range(50)]
    dialects = list(OWN_WORDS) * each
    texts = [
        " ".join(random.choice(common + [OWN_WORDS[dialect]] * 3, random.integers(300, 900)))
        for dialect in dialects
    ]
    return text_table(texts, classes=dialects)


def of_group(markers, group):
    return [str(row["Marker"]) for row in markers if str(row["Group"]) == group]


def test_each_groups_word_leads():
    counts = word_counts(marked_texts())
    markers = group_markers(counts)
    assert [of_group(markers, group)[0] for group in OWN_WORDS] == ["kirk", "chirche", "eglos"]
    north = counts[counts.Y == 0]
    rate = 1000 * north.get_column("kirk").sum() / north.get_column("Length").sum()
    first = markers[0]
    assert first["Inside per 1,000"].value == pytest.approx(rate)
    assert [str(first[name]) for name in ("Used", "Documents inside", "Ratio")] == [
        "more",
        "8",
        "?",
    ]
    assert "false discovery rate of 5%" in methods_paragraph(markers)
    assert group_markers(LengthNormalizer("hellinger")(counts)).X.tolist() == markers.X.tolist()


def test_one_group_or_two():
    counts = word_counts(marked_texts())
    assert set(column(group_markers(counts, group="west"), "Group")) == {"west"}
    markers = group_markers(counts, "dialect", group="west", against="north")
    assert column(markers, "Marker") == ["kirk", "eglos"]
    assert column(markers, "Documents outside") == ["0", "0"]
    for options, cause in (({"group": "east"}, "only “north”"), ({"against": "west"}, "another")):
        with pytest.raises(InputError, match=cause):
            group_markers(counts, **options)


@pytest.mark.parametrize("name", ["Cluster", "renamed"])
def test_clusters_are_described_and_not_tested(name):
    counts = NgramCounter()(marked_texts())
    table = counts.add_column(DiscreteVariable(name, ["C1", "C2", "C3"]), counts.Y, to_metas=True)
    with pytest.warns(UserWarning, match="not tested"):
        markers = group_markers(table, None if name == "Cluster" else name)
    assert of_group(markers, "C1")[0] in ("ki", "ir", "rk")
    assert "q-value" not in markers.domain
    assert "no test of significance" in methods_paragraph(markers)
    assert "q-value" in group_markers(table, name, test=True).domain


def test_one_cluster_is_compared_with_all_the_rest_but_anonymous_texts_are_left_out():
    counts = word_counts(marked_texts())
    only_north = np.where(counts.Y == 0, 0, np.nan)
    table = counts.add_column(DiscreteVariable("Cluster", ["C1"]), only_north, to_metas=True)
    assert of_group(group_markers(table), "C1")[0] == "kirk"
    with counts.unlocked():
        counts.Y[counts.Y == 2] = np.nan
    with pytest.warns(UserWarning, match="Left out, with no “dialect”: “d2”"):
        assert column(group_markers(counts), "Marker") == ["kirk", "chirche"]


def test_excerpts_and_copies_are_no_new_evidence():
    texts = marked_texts(each=2)
    with pytest.warns(UserWarning, match="too few documents"):
        markers = group_markers(word_counts(cut(texts, size=60)))
    assert len(markers) == 0
    assert "6 texts (pooling" in methods_paragraph(markers)
    with pytest.warns(UserWarning, match="share much text|too few"):
        assert len(group_markers(word_counts(texts[np.arange(48) % 6]))) == 0


def test_the_federalist(corpora):
    texts, index = load("federalist")
    counts = word_counts(text_table(texts, classes=[paper["author"] for paper in index]))
    for options in ({}, {"group": "Hamilton", "against": "Madison"}):
        markers = group_markers(counts, **options)
        assert of_group(markers, "Hamilton")[0] == "upon"
        assert {"on", "whilst"} <= set(of_group(markers, "Madison")[:5])
