import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Table

import orangecontrib.doclength as doclength
from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    Spelling,
    join_documents,
)
from orangecontrib.doclength.tables.frequencies import read_frequencies
from tests.support.made_up import dialect_table, number_table, text_table
from tests.tables.test_excerpts import column, cut

LETTERS = text_table(
    ["ab won-", "der cd", "ef", "\nder gh", "ij"],
    ["a", "b", "c", "d", "e"],
    ["north", "north", "south", "north", "south"],
)


@pytest.mark.parametrize("boundaries", ["within", "marked", "across"])
def test_joining_and_counting_commute(boundaries):
    count = NgramCounter(2, boundaries, spelling=Spelling(join_hyphenated=True))
    counts = count(LETTERS)
    joined, recounted = (
        join_documents(counts, by="dialect"),
        count(join_documents(LETTERS, "dialect")),
    )
    assert joined.X.tolist() == [
        counts.X[[0, 1, 3]].sum(0).tolist(),
        counts.X[[2, 4]].sum(0).tolist(),
    ]
    assert [v.name for v in joined.domain.attributes] == [
        v.name for v in recounted.domain.attributes
    ]
    assert joined.X.tolist() == recounted.X.tolist()
    assert column(joined, "Length") == column(recounted, "Length")
    assert read_frequencies(joined).text() is not None


def test_agreed_metadata_is_kept_and_the_parts_are_named():
    table = LETTERS.add_column(ContinuousVariable("year", 0), np.array([1, 1, 2, 1, 3.0]))
    joined = join_documents(table, by="dialect")
    assert column(joined, "Document") == column(joined, "dialect") == ["north", "south"]
    assert column(joined, "Parts") == ["a; b; d", "c; e"]
    assert column(joined, "year") == ["1", "?"]
    assert "title" not in joined.domain
    with pytest.warns(UserWarning, match="differ in “dialect”"):
        mixed = join_documents(table.add_column(ContinuousVariable("x"), np.ones(5)), by="x")
    assert column(mixed, "dialect") == ["?"]


def test_lengths_are_whole_when_columns_were_dropped():
    counts = NgramCounter(top=2)(LETTERS)
    assert column(join_documents(counts, by="dialect"), "Length") == ["9", "2"]


def test_the_threshold_is_the_default_length_and_does_not_go_stale():
    counts = SampleSizeThreshold()(NgramCounter()(dialect_table()))
    source = read_frequencies(counts)
    long = source.lengths >= source.threshold.length
    joined = join_documents(counts)
    after = read_frequencies(joined)
    assert 0 < long.sum() < len(joined) < len(counts)
    assert (after.lengths < source.threshold.length).sum() == 1  # all that one dialect had
    assert after.lengths.sum() == source.lengths.sum()
    assert joined.X[np.isin(joined.ids, counts.ids)].tolist() == counts.X[long].tolist()
    assert after.record.threshold is None
    assert "Reliability" not in joined.domain
    assert "We joined neighbouring" in doclength.methods_paragraph(joined)
    with pytest.raises(InputError, match="threshold"):
        ShortDocumentFilter()(joined)
    assert len(LengthNormalizer("residuals")(SampleSizeThreshold()(joined))) == len(joined)


@pytest.mark.parametrize("saved", [False, True])
def test_a_normalized_table_comes_back_as_counts(saved, tmp_path):
    counts = NgramCounter(top=5)(LETTERS[[0, 1, 3]])
    table = LengthNormalizer("cosine")(counts)
    if saved:
        table.save(str(tmp_path / "t.tab"))
        table = Table(str(tmp_path / "t.tab"))
    with pytest.warns(UserWarning, match="normalize it again"):
        joined = join_documents(table, by="dialect")
    assert read_frequencies(joined).normalization is None
    assert joined.X.tolist() == [counts.X.sum(0).tolist()]
    assert "Divisor" not in joined.domain


def test_texts_to_a_length_and_what_is_still_short():
    with pytest.warns(UserWarning, match="Still under 4 words: “c and 1 more”"):
        joined = join_documents(LETTERS, at_least=4)
    assert column(joined, "Parts") == ["a; b; d", "c; e"]
    joined = join_documents(LETTERS, at_least=4, unit="letters")
    assert column(joined, "Document") == ["a", "b", "c and 1 more", "d"]


def test_documents_with_no_group_stay_alone():
    table = LETTERS.add_column(DiscreteVariable("hand", ["A"]), np.array([0, np.nan, np.nan, 0, 0]))
    with pytest.warns(UserWarning, match="no “hand”: “b”, “c”"):
        assert column(join_documents(table, by="hand"), "Parts") == ["a; d; e", "b", "c"]


def test_a_sheet_of_counts_with_a_column_of_labels():
    table = number_table([[5, 2, 3], [1, 4, 6], [2, 2, 2]])
    table = table.add_column(
        LETTERS.domain["title"], np.array(["Hand A", "Hand B", "Hand A"], object), to_metas=True
    )
    joined = join_documents(table, by="title")
    assert joined.X.tolist() == [[7, 4, 5], [1, 4, 6]]
    assert column(joined, "Length") == ["16", "11"]


def test_joined_excerpts_still_know_their_sources():
    excerpts = cut(text_table(["aa " * 12, "bb " * 12, "cc " * 8], list("ABC")))
    joined = join_documents(excerpts, at_least=8)
    assert column(joined, "Source") == list("AAAC")
    assert "Size" not in joined.domain


def test_a_corpus_stays_a_corpus(text_addon):
    from orangecontrib.text.vectorization import BowVectorizer

    corpus = text_addon.Corpus.from_table(LETTERS.domain, LETTERS)
    corpus.set_text_features([corpus.domain["text"]])
    joined = join_documents(corpus, by="dialect")
    assert joined.documents[1].split() == ["ef", "␜", "ij"]
    assert list(joined.titles) == ["north", "south"]
    bags = join_documents(BowVectorizer().transform(corpus), by="dialect")
    assert read_frequencies(bags).lengths.tolist() == [7, 2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "No threshold"),
        ({"by": "x"}, "no column"),
        ({"at_least": 0}, "above 0"),
        ({"at_least": 5, "unit": "words"}, "for texts"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(InputError, match=cause):
        join_documents(NgramCounter()(LETTERS), **options)


def test_joining_excerpts_that_overlap_is_warned_of(recwarn):
    texts = text_table(["a b c d e f g h", "i j k l"], classes=["north", "south"])
    with pytest.warns(UserWarning, match="repeat text in “north”, so"):
        join_documents(cut(texts, size=4, overlap=2), by="dialect")
    recwarn.clear()
    join_documents(cut(cut(texts, size=4), size=2), by="dialect")
    assert not recwarn
