import re

import numpy as np
import pytest
from Orange.data import Domain, Table

from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    estimate_threshold,
)
from tests.support.reference import reference_counts


@pytest.fixture
def tales(text_addon):
    return text_addon.Corpus.from_file("grimm-tales")


def preprocess(corpus):
    from orangecontrib.text import preprocess as steps

    chain = [steps.LowercaseTransformer(), steps.RegexpTokenizer(), steps.RegexpFilter("^the$")]
    return steps.PreprocessorList(chain)(corpus)


def bag_of_words(corpus, **options):
    from orangecontrib.text.vectorization import BowVectorizer

    return BowVectorizer(**options).transform(corpus)


def test_a_corpus_stays_whole(tales):
    corpus = preprocess(tales)
    result = LengthNormalizer()(
        ShortDocumentFilter()(SampleSizeThreshold()(NgramCounter()(corpus)))
    )
    rows = np.flatnonzero(np.isin(corpus.ids, result.ids))
    assert type(result) is type(corpus)
    assert 0 < len(rows) < len(corpus)
    assert (result.language, result.name) == ("en", corpus.name)
    assert result.text_features == corpus.text_features
    assert list(result.titles) == list(corpus.titles[rows])
    assert list(result.tokens) == list(corpus.tokens[rows])
    assert result.pp_documents == [corpus.pp_documents[row] for row in rows]


def test_preprocessed_tokens_are_counted_only_when_asked(tales):
    corpus = preprocess(tales[:5])
    original, tokens = (NgramCounter(preprocessed=asked)(corpus) for asked in (False, True))
    assert original.get_column("th")[0] == reference_counts(tales.documents[:1])[0]["th"]
    assert tokens.get_column("th")[0] == reference_counts([" ".join(corpus.tokens[0])])[0]["th"]
    assert tokens.get_column("th")[0] < original.get_column("th")[0]
    assert tales[:5].transform(tokens.domain).X.tolist() == tokens.X.tolist()


def test_bag_of_words_is_a_count_table(text_addon):
    tweets = text_addon.Corpus.from_file("election-tweets-2016")[:300]
    words = bag_of_words(tweets)
    counts = words.X[:, len(tweets.domain.attributes) :]
    assert SampleSizeThreshold().estimate(words).length == estimate_threshold(counts).length
    table = LengthNormalizer()(words)
    np.testing.assert_allclose(table.X.sum(1), 1)
    assert "Retweet count" in [variable.name for variable in table.domain.metas]
    assert not any(variable.attributes.get("hidden") for variable in table.domain.attributes)
    assert abs(tweets[:2].transform(table.domain).X - table.X[:2]).max() < 1e-12


def test_words_are_not_measured_in_letter_pairs(tales):
    both = bag_of_words(NgramCounter(top=30)(tales))
    with pytest.raises(InputError, match="mixes words"):
        LengthNormalizer()(both)
    words = both.transform(Domain(both.domain.attributes[30:], metas=both.domain.metas))
    np.testing.assert_allclose(LengthNormalizer()(words).X.sum(1), 1)


def test_weighted_words_are_not_taken_for_counts(tales):
    with pytest.raises(InputError, match="not counts"):
        SampleSizeThreshold()(bag_of_words(tales, wglobal="IDF"))


def frequent_words(corpus, keep):
    from orangecontrib.text import preprocess as steps

    chain = [steps.LowercaseTransformer(), steps.RegexpTokenizer(r"\w+")]
    return steps.PreprocessorList(chain + [steps.MostFrequentTokensFilter(keep)] * bool(keep))(
        corpus
    )


def test_lengths_count_the_words_that_were_dropped(tales):
    expected = [len(re.findall(r"\w+", text.lower())) for text in tales.documents]
    whole = bag_of_words(frequent_words(tales, None))
    fewer = whole.transform(Domain(whole.domain.attributes[:50], metas=whole.domain.metas))
    frequent = bag_of_words(frequent_words(tales, 100))
    for table in (whole, fewer, frequent, Table.from_table_rows(frequent, slice(None))):
        assert ShortDocumentFilter(1)(table).get_column("Length").tolist() == expected
    binary = bag_of_words(frequent_words(tales, None), wlocal="Binary")
    assert ShortDocumentFilter(1)(binary).get_column("Length").tolist() == expected
    with pytest.raises(InputError, match="Binary"):
        SampleSizeThreshold()(binary)
    with pytest.raises(InputError, match="no lengths"):
        SampleSizeThreshold()(Table.from_table(Domain(frequent.domain.attributes), frequent))


def test_normalized_words_feed_topic_modelling(flow, tales):
    normalizer = flow.add(
        "Length Normalizer", flow.source(bag_of_words(frequent_words(tales, 200)))
    )
    topics = flow.add("Topic Modelling", normalizer)
    assert flow.output(topics, "Corpus").get_column("Topic 10").any()


@pytest.mark.parametrize("name", ["grimm-tales", "election-tweets-2016"])
def test_numbers_beside_texts_are_not_taken_for_counts(text_addon, name):
    with pytest.raises(InputError, match="not counted yet"):
        SampleSizeThreshold()(text_addon.Corpus.from_file(name))


def test_counts_of_differently_cut_tokens_are_different_columns(tales):
    from orangecontrib.text.preprocess import RegexpTokenizer

    def first_column(pattern):
        tokens = RegexpTokenizer(pattern)(tales[:3])
        return NgramCounter(preprocessed=True)(tokens).domain["he"]

    assert first_column(r"\w+") == first_column(r"\w+") != first_column(r"\w{4,}")
