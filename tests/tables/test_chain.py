"""The preprocessors, on our own tables and on those from elsewhere."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from Orange.classification import LogisticRegressionLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.io import FileFormat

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
from tests.support.made_up import dialect_table, dialect_texts, number_table, text_table

TEXTS = dialect_table()
MATRIX = count_ngrams(dialect_texts()[0]).matrix.toarray()
EXPECTED = estimate_threshold(MATRIX)
COUNTS = NgramCounter(top=60)(TEXTS)


def threshold_of(table, **options):
    return SampleSizeThreshold(**options).estimate(table).length


def reopened(table, path, annotations=True):
    FileFormat.writers[path.suffix].write(str(path), table, annotations)
    return Table.from_file(str(path))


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


@pytest.mark.parametrize("method", [None, *METHODS[:-1]])
def test_a_plain_csv_of_our_output_reads_back(method, tmp_path):
    year = ContinuousVariable("year")
    counts = SampleSizeThreshold()(NgramCounter()(TEXTS.add_column(year, np.arange(24.0))))
    table = LengthNormalizer(method)(counts) if method else counts
    plain = reopened(table, tmp_path / "x.csv", annotations=False)
    assert threshold_of(plain) == pytest.approx(EXPECTED.length)


def test_the_threshold_survives_saving(tmp_path):
    table = reopened(SampleSizeThreshold()(COUNTS), tmp_path / "x.tab")
    assert len(ShortDocumentFilter()(table)) == (~EXPECTED.short).sum()


def test_columns_of_ones_and_zeros_in_a_csv_are_counts(tmp_path):
    (tmp_path / "x.csv").write_text(
        "name,kind,the,rare\na,p,3,1\nb,p,10,0\nc,q,4,0\nd,q,9,1\ne,q,5,0"
    )
    table = LengthNormalizer()(Table.from_file(str(tmp_path / "x.csv")))
    assert table.X[0].tolist() == [0.75, 0.25]


@pytest.mark.parametrize("name", ["Length", "length"])
@pytest.mark.parametrize("place", [0, 60])
def test_length_is_never_a_frequency(name, place):
    names = [f"v{i}" for i in range(60)]
    names.insert(place, name)
    table = number_table(np.insert(MATRIX[:, :60], place, MATRIX.sum(1), axis=1), names)
    assert threshold_of(table) == pytest.approx(EXPECTED.length)
    assert LengthNormalizer()(table).X.shape[1] == 60


@pytest.mark.parametrize(("name", "totals"), [("All", [10, 20]), ("words", [100, 50])])
def test_a_column_of_totals_is_the_length(name, totals):
    table = number_table(np.column_stack([[[1, 9], [15, 5]], totals]), ["a", "b", name])
    assert LengthNormalizer()(table).X[:, 0].tolist() == [1 / totals[0], 15 / totals[1]]


def test_rounded_rates_are_not_normalized_again():
    table = number_table([[60.1, 30.2, 1234], [55.3, 31.1, 56789]], ["the", "of", "Length"])
    with pytest.warns(UserWarning, match="already normalized"):
        assert LengthNormalizer()(table).X.tolist() == table.X[:, :2].tolist()


def test_later_metas_and_fewer_rows_in_a_plain_csv(tmp_path):
    century = ContinuousVariable("century")
    table = LengthNormalizer("mean_length")(NgramCounter()(TEXTS))
    table = table.add_column(century, np.arange(24.0), to_metas=True)[:15]
    plain = reopened(table, tmp_path / "x.csv", annotations=False)
    assert threshold_of(plain) == pytest.approx(estimate_threshold(MATRIX[:15]).length)


def test_a_table_is_not_taken_for_a_matrix():
    with pytest.raises(InputError, match="preprocessor"):
        estimate_threshold(COUNTS)


def test_the_word_length_is_a_frequency():
    table = LengthNormalizer()(number_table([[1, 3], [2, 8]], ["length", "the"]))
    assert table.X.tolist() == [[0.25, 0.75], [0.2, 0.8]]


def test_proportions_need_a_length_column():
    names = [f"v{i}" for i in range(MATRIX.shape[1])]
    table = number_table(np.column_stack([normalize(MATRIX), MATRIX.sum(1)]), [*names, "size"])
    with pytest.raises(InputError, match="Choose the column"):
        threshold_of(table)
    marked = SampleSizeThreshold(length="size")(table)
    assert len(ShortDocumentFilter()(marked)) == (~EXPECTED.short).sum()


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
