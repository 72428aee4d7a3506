"""What a table's record makes possible after saving, selecting and concatenating."""

import numpy as np
import openpyxl
import pytest
from Orange.classification import LogisticRegressionLearner
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.preprocess.transformation import Identity

from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    Spelling,
    join_documents,
    methods_paragraph,
    without_texts,
)
from orangecontrib.doclength.tables.frequencies import read_frequencies
from tests.support.files import reopened
from tests.support.made_up import dialect_table, dialect_texts, text_table

TEXTS = dialect_table(60)
ODD = Spelling(ignore_diacritics=True, equivalences=[("þ", "th"), ("=", "'\"\\")])
COUNTER = NgramCounter(3, "marked", spelling=ODD, top=80)


def renamed(table, **names):
    metas = [StringVariable(names[v.name]) for v in table.domain.metas if v.name in names]
    columns = np.column_stack([table.get_column(name) for name in names])
    return Table.from_numpy(Domain([], metas=metas), np.empty((len(table), 0)), metas=columns)


@pytest.mark.parametrize("method", ["probability", "cosine", "residuals"])
@pytest.mark.parametrize("suffix", ["tab", "xlsx", "pkl"])
@pytest.mark.parametrize("saved_before_normalizing", [True, False])
def test_a_reopened_table_counts_new_texts_as_before(
    method, suffix, saved_before_normalizing, tmp_path
):
    counts = COUNTER(TEXTS[:40])
    live = LengthNormalizer(method)(counts)
    saved = reopened(
        without_texts(counts if saved_before_normalizing else live), tmp_path / f"x.{suffix}"
    )
    again = LengthNormalizer(method)(saved)
    new = renamed(TEXTS[40:], title="name", text="Transcript")
    expected = TEXTS[40:].transform(live.domain).X
    np.testing.assert_allclose(new.transform(again.domain).X, expected, atol=1e-9)
    assert methods_paragraph(again) == methods_paragraph(live)


@pytest.mark.parametrize("normalized", [False, True])
def test_a_model_takes_saved_counts_without_their_texts(normalized, tmp_path):
    model = LogisticRegressionLearner()(LengthNormalizer("per")(NgramCounter()(TEXTS[:40])))
    new = NgramCounter()(TEXTS[40:])
    new = LengthNormalizer("cosine")(new) if normalized else new
    saved = reopened(without_texts(new), tmp_path / "x.tab")
    np.testing.assert_allclose(model(saved, model.Probs), model(TEXTS[40:], model.Probs))
    assert (model(saved) == TEXTS.Y[40:]).mean() >= 0.9


def test_a_model_refuses_what_it_cannot_count(tmp_path):
    model = LogisticRegressionLearner()(LengthNormalizer()(NgramCounter()(TEXTS)))
    with pytest.raises(InputError, match="no text"):
        model(renamed(TEXTS, title="title"))
    with pytest.raises(InputError, match="no text"):
        Table("iris").transform(model.domain)
    other = NgramCounter(boundaries="across")(TEXTS)
    with pytest.raises(InputError, match="other options"):
        model(reopened(without_texts(other), tmp_path / "x.tab"))


def test_labels_are_not_taken_for_the_text():
    counts = NgramCounter()(TEXTS)
    swapped = renamed(TEXTS, title="text", text="Wortlaut")
    assert swapped.transform(counts.domain).X.tolist() == counts.X.tolist()
    with pytest.raises(InputError, match="no text"):
        renamed(TEXTS, title="Work").transform(counts.domain)


@pytest.mark.parametrize("boundaries", ["within", "across"])
def test_rows_added_to_a_reopened_table_are_checked_by_their_texts(boundaries, tmp_path):
    first = reopened(NgramCounter(top=25)(TEXTS[:40]), tmp_path / "a.tab")
    second = reopened(
        NgramCounter(2, boundaries, top=25)(dialect_table(seed=3)), tmp_path / "b.tab"
    )
    both = Table.concatenate([first, second.transform(first.domain)])
    if boundaries == "within":
        assert len(LengthNormalizer()(both)) == 64
    else:
        with pytest.raises(InputError, match="Concatenate the texts"):
            LengthNormalizer()(both)


def test_a_renamed_text_column_is_still_the_text():
    counts = NgramCounter()(TEXTS)
    text = TEXTS.domain["text"]
    new = TEXTS.transform(
        Domain([], metas=[text.copy(name="Wortlaut", compute_value=Identity(text))])
    )
    assert new.transform(counts.domain).X.tolist() == counts.X.tolist()


def test_dropped_lengths_come_from_the_text_or_are_asked_for():
    counts = NgramCounter(top=20)(TEXTS)
    features, (title, text, _) = counts.domain.attributes, counts.domain.metas
    with_text = LengthNormalizer()(counts.transform(Domain(features, metas=[title, text])))
    assert with_text.get_column("Length").tolist() == counts.get_column("Length").tolist()
    with pytest.raises(InputError, match="no lengths"):
        LengthNormalizer()(counts.transform(Domain(features, metas=[title])))


def test_a_threshold_is_not_applied_to_other_documents(tmp_path):
    marked = reopened(SampleSizeThreshold()(NgramCounter()(TEXTS)), tmp_path / "x.tab")
    kept = ShortDocumentFilter()(marked)
    assert 30 < len(kept) < 60
    assert len(ShortDocumentFilter()(marked[::-1])) == len(kept)
    assert read_frequencies(kept).threshold.documents == 60
    with pytest.warns(UserWarning, match="found for 60 other documents"):
        some = ShortDocumentFilter()(marked[:30])
    assert len(some) == 30
    assert "We removed no document" in methods_paragraph(some)
    forced = ShortDocumentFilter(anyway=True)(marked[:30])
    assert len(forced) < 30
    assert "gave for 60 other documents" in methods_paragraph(forced)


def test_a_threshold_outlasts_the_loss_of_empty_documents():
    marked = SampleSizeThreshold()(NgramCounter()(text_table(["", *TEXTS.get_column("text")])))
    kept = ShortDocumentFilter()(LengthNormalizer()(marked))
    assert len(kept) == len(ShortDocumentFilter()(marked)) < 60


def test_a_threshold_above_every_document_removes_none():
    marked = SampleSizeThreshold(tolerance=0.01)(NgramCounter()(TEXTS))
    with pytest.warns(UserWarning, match="nothing would remain"):
        assert len(ShortDocumentFilter()(marked)) == 60


def test_texts_that_no_longer_give_the_counts_are_not_used():
    counts = NgramCounter()(TEXTS).copy()
    assert read_frequencies(counts).text() is not None
    with counts.unlocked():
        counts[3, "text"] = "edited since"
    assert read_frequencies(counts).text() is None


def test_one_text_of_a_cells_size_is_chance_but_several_are_not():
    sizes = [32_767, 50_000]
    assert len(NgramCounter()(text_table(["a" * size for size in sizes]))) == 2
    with pytest.raises(InputError, match="32,767"):
        NgramCounter()(text_table(["a" * size for size in sizes * 3]))


def test_a_threshold_after_filtering_says_so():
    kept = ShortDocumentFilter()(SampleSizeThreshold()(NgramCounter()(TEXTS)))
    with pytest.warns(UserWarning, match="already filtered"):
        SampleSizeThreshold()(kept)


def test_a_threshold_after_joining_says_so():
    joined = join_documents(NgramCounter()(TEXTS), "dialect", at_least=1000)
    with pytest.warns(UserWarning, match="already joined"):
        SampleSizeThreshold(tolerance=0.4)(joined)


def test_the_filter_keeps_all_where_it_will_not_help():
    words = " ".join(dialect_texts()[0]).split()
    np.random.default_rng(0).shuffle(words)
    alike = text_table([" ".join(words[i * 300 : i * 300 + 250 + i]) for i in range(20)])
    with pytest.warns(UserWarning, match="Keep them all"):
        marked = SampleSizeThreshold()(NgramCounter()(alike))
    with pytest.warns(
        UserWarning, match="All 20 documents are kept, since filtering will not help.*anyway=True"
    ):
        assert len(ShortDocumentFilter()(marked)) == 20
    assert len(ShortDocumentFilter(anyway=True)(marked)) == 0


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_texts_that_a_spreadsheet_cut_are_not_recounted(ending, tmp_path):
    long = text_table([text.replace(" a", ending) * 9 for text in dialect_texts()[0]])
    saved = reopened(NgramCounter()(long), tmp_path / "x.xlsx")
    with pytest.raises(InputError, match="32,767"):
        NgramCounter(3)(saved)
    estimate = SampleSizeThreshold().estimate
    assert estimate(saved).length == estimate(NgramCounter()(long)).length
    assert len(NgramCounter()(reopened(long, tmp_path / "x.tab"))) == len(long)


def test_a_table_for_a_spreadsheet_holds_no_formula(tmp_path):
    counts = NgramCounter()(text_table(["abc", "bcd"], ["=1+1", "{=3}"], ["=2+2", "{=4}"]))
    counts = counts.add_column(ContinuousVariable("=5"), [1, 2])
    saved = reopened(without_texts(counts), tmp_path / "x.xlsx")
    assert list(saved.get_column(" =5")) == [1, 2] and str(saved[1]["title"]) == "{=3}"
    sheet = openpyxl.load_workbook(tmp_path / "x.xlsx").active
    assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}
    assert [str(saved[0][name]) for name in ("title", "dialect")] == ["=1+1", "'=2+2"]


def test_one_paragraph_tells_the_chain_in_order(tmp_path):
    marked = SampleSizeThreshold()(COUNTER(TEXTS))
    table = LengthNormalizer("pivoted")(ShortDocumentFilter()(marked)[:20])
    paragraph = methods_paragraph(reopened(without_texts(table), tmp_path / "x.tab"))
    phrases = [
        "letter triples in 60 documents",
        "counting þ as th",
        "Following Moisl (2008)",
        "We removed the documents shorter than",
        "then gave 20 documents",
        "pivoted norm",
        "Orange3-DocLength 1.",
        "\nMoisl, H. (2008). Data normalization",
        "\nSinghal, A.",
    ]
    places = [paragraph.index(phrase) for phrase in phrases]
    assert places == sorted(places)
    assert methods_paragraph(Table("iris")) == ""


def test_the_steps_stay_with_the_lengths_in_a_table_without_texts():
    table = without_texts(LengthNormalizer("cosine")(COUNTER(TEXTS)))
    assert table.domain.metas[-1].name != "Length"
    kept = table.transform(Domain(table.domain.attributes, metas=[table.domain["Length"]]))
    assert "Euclidean norm" in methods_paragraph(kept)
