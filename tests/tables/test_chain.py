"""The preprocessors, on our own tables and on those from elsewhere."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from Orange.classification import LogisticRegressionLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    LimitError,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    count_ngrams,
    estimate_threshold,
    normalize,
)
from orangecontrib.doclength.core.scaling.normalization import METHODS
from orangecontrib.doclength.tables import building
from tests.support.files import reopened
from tests.support.made_up import dialect_table, dialect_texts, text_table

TEXTS = dialect_table()
MATRIX = count_ngrams(dialect_texts()[0]).matrix.toarray()
EXPECTED = estimate_threshold(MATRIX)
COUNTS = NgramCounter(top=60)(TEXTS)


def threshold_of(table, **options):
    return SampleSizeThreshold(**options).estimate(table).length


def test_the_counter_keeps_rows_class_and_metas():
    assert COUNTS.ids.tolist() == TEXTS.ids.tolist()
    assert COUNTS.Y.tolist() == TEXTS.Y.tolist()
    assert [v.name for v in COUNTS.domain.metas] == ["title", "text", "Length"]
    assert COUNTS.X.tolist() == MATRIX[:, :60].tolist()
    assert COUNTS.get_column("Length").tolist() == MATRIX.sum(1).tolist()


def test_the_counter_finds_the_text_and_keeps_names_apart():
    text = DiscreteVariable("body", ["id id id id", "idle idle"])
    domain = Domain([ContinuousVariable("Length"), text], metas=[StringVariable("id")])
    counts = NgramCounter()(Table.from_list(domain, [[3, 0, "zz"], [4, 1, "zz"], [5, None, "zz"]]))
    assert [v.name for v in counts.domain.metas] == ["id", "Length", "body", "Length (1)"]
    assert counts.get_column("id (1)").tolist() == [4, 2, 0]
    assert counts.get_column("Length (1)").tolist() == [4, 6, 0]


def test_counting_again_replaces_the_counts():
    again = NgramCounter(3)(SampleSizeThreshold()(LengthNormalizer("cosine")(COUNTS)))
    assert [v.name for v in again.domain.metas] == ["title", "text", "Length"]
    assert again.X.tolist() == NgramCounter(3)(TEXTS).X.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("saved_as", [None, "x.tab", "x.xlsx", "x.pkl"])
def test_the_normalizer_may_come_first(method, saved_as, tmp_path):
    table = LengthNormalizer(method)(COUNTS)
    np.testing.assert_allclose(table.X, normalize(MATRIX[:, :60], method, lengths=MATRIX.sum(1)))
    domain = table.domain
    table = table.transform(Domain(domain.attributes[:40], domain.class_vars, domain.metas))
    if saved_as:
        table = reopened(table, tmp_path / saved_as)
    kept = ShortDocumentFilter()(SampleSizeThreshold()(table))
    assert threshold_of(table) == pytest.approx(EXPECTED.length)
    assert 0 < len(kept) < len(table)
    assert kept.get_column("title").tolist() == TEXTS.get_column("title")[~EXPECTED.short].tolist()
    with pytest.warns(UserWarning, match="already normalized"):
        assert LengthNormalizer()(table).X.tolist() == table.X.tolist()


def test_the_threshold_survives_saving(tmp_path):
    table = reopened(SampleSizeThreshold()(COUNTS), tmp_path / "x.tab")
    assert len(ShortDocumentFilter()(table)) == (~EXPECTED.short).sum()


def test_a_table_is_not_taken_for_a_matrix():
    with pytest.raises(InputError, match="preprocessor"):
        estimate_threshold(COUNTS)


def test_values_changed_after_normalizing_are_refused():
    table = LengthNormalizer()(COUNTS).copy()
    with table.unlocked():
        table.X = table.X * 0.77
    with pytest.raises(InputError, match="changed after normalizing"):
        threshold_of(table)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sparse", [False, True])
def test_columns_compute_themselves_on_new_texts(method, sparse, monkeypatch):
    if sparse:
        monkeypatch.setattr(building, "DENSE_OUTPUT_CELLS", 10)
    counts = NgramCounter(top=60)(TEXTS)
    assert sp.issparse(counts.X) == sparse
    table = LengthNormalizer(method)(counts)
    domain = pickle.loads(pickle.dumps(table.domain))
    assert domain == table.domain
    assert hash(domain) == hash(table.domain)
    texts = TEXTS.get_column("text")
    new = (
        text_table([texts[3], texts[1], "", "qq zz"], classes=["north"] * 4)
        .transform(domain)
        .to_dense()
    )
    np.testing.assert_allclose(new.X[:2], table.to_dense().X[[3, 1]])
    assert new.get_column("Length").tolist() == [*MATRIX.sum(1)[[3, 1]], 0, 2]
    assert np.isnan(new.X[2]).all()


def test_frozen_statistics_hold_past_one_chunk_of_rows():
    table = LengthNormalizer("mean_length")(NgramCounter()(text_table(["abab", "abc"])))
    new = text_table(["ab"] * 5000 + ["abab"]).transform(table.domain)
    assert new.X[-1].tolist() == table.X[0].tolist()


def test_preprocessors_work_in_a_learner():
    steps = [NgramCounter(), ShortDocumentFilter(300), LengthNormalizer("per")]
    everything = dialect_table(60)
    model = LogisticRegressionLearner(preprocessors=steps)(everything[:40])
    assert (model(everything[40:]) == everything.Y[40:]).mean() >= 0.9
    assert "NgramCounter()" in repr(steps)


def test_empty_documents_are_left_out_aloud():
    with pytest.warns(UserWarning, match="“d1”"):
        table = LengthNormalizer()(NgramCounter()(text_table(["abc", "1", "bcd"])))
    assert table.get_column("title").tolist() == ["d0", "d2"]


def test_too_wide_a_table_is_refused(monkeypatch):
    monkeypatch.setattr(building, "MAX_TABLE_COLUMNS", 10)
    with pytest.raises(LimitError, match="most frequent"):
        NgramCounter(top=None)(TEXTS)
