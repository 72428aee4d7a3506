"""What users saved with earlier releases must open whole. Never regenerate these files."""

import ast
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.doclength import (
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    methods_paragraph,
    read_folder,
    without_texts,
)
from tests.support.canvas import Workflow

SAVED = Path(__file__).parent / "saved" / "1.0.0"
SECOND = SAVED.with_name("1.1.0")
LENGTHS = [529, 307, 359, 461]
# What each widget of the workflow must report having done.
PHRASES = [
    "4 texts",
    "random passages of 30 words",
    "letter triples in 8 documents",
    "90% confidence",
    "shorter than 50 letter triples",
    "with slope 0.5",
    "on Euclidean distances",
    "(seed 7)",
]


def opened_whole(flow, path):
    """The widgets, once each is seen to hold every setting that was saved for it."""
    stored = [ast.literal_eval(p.text) for p in ElementTree.parse(path).iter("properties")]
    widgets = [flow.scheme.widget_for_node(node) for node in flow.scheme.nodes]
    for widget, settings in zip(widgets, stored, strict=True):
        del settings["__version__"]
        if isinstance(settings.get("selection_among"), int):
            del settings["selection_among"]  # a number of rows becomes their signature
        assert {name: getattr(widget, name) for name in settings} == settings
    return widgets


def test_a_workflow_with_every_setting_changed(slot_errors):
    path = SAVED / "every-setting.ows"
    with Workflow(path) as flow:
        for widget, phrase in zip(opened_whole(flow, path), PHRASES, strict=True):
            assert phrase in widget.outcome.methods


@pytest.mark.parametrize("name", ["counts.tab", "residuals.tab", "residuals.pkl"])
def test_tables(name):
    table = Table.from_file(str(SAVED / name))
    assert table.get_column("Length").tolist() == LENGTHS
    assert SampleSizeThreshold(tolerance=2).estimate(table).length == pytest.approx(141.961127)
    assert len(ShortDocumentFilter()(table)) == 4


def test_pickled_columns_still_compute_themselves():
    table = Table.from_file(str(SAVED / "residuals.pkl"))
    np.testing.assert_allclose(read_folder(SAVED / "texts").transform(table.domain).X, table.X)


def test_an_old_threshold_holds_for_its_own_documents_only():
    table = Table.from_file(str(SAVED / "residuals.tab"))
    assert "a threshold given by the paper's rule" in methods_paragraph(
        ShortDocumentFilter()(table)
    )
    with pytest.warns(UserWarning, match="does not record"):
        ShortDocumentFilter()(table[:3])


@pytest.mark.parametrize(
    "name",
    [
        "core.threshold.Rule",
        "core.spelling.Spelling",
        "tables.preprocessors.NgramCounter",
        "tables.preprocessors.ShortDocumentFilter",
    ],
)
def test_the_classes_of_old_learners_are_found(name):
    module, _, own_name = f"orangecontrib.doclength.{name}".rpartition(".")
    assert pickle.loads(f"c{module}\n{own_name}\n.".encode()).__name__ == own_name


def test_a_workflow_of_all_twelve_widgets(slot_errors):
    path = SECOND / "every-setting.ows"
    with Workflow(path) as flow:
        *linked, asked = opened_whole(flow, path)
        assert len({widget.name for widget in linked}) == 12
        assert all(widget.outcome.methods and not widget.Error.active for widget in linked)
        flow.link(flow.source(Table.from_file(str(SECOND / "rates.csv"))), asked)
        assert flow.output(asked).get_column("Size").tolist() == [200, 400, 1000]


@pytest.mark.parametrize("name", ["words.tab", "residuals.xlsx", "residuals.pkl"])
def test_tables_with_a_record(name):
    table = Table.from_file(str(SECOND / name))
    estimate = SampleSizeThreshold(tolerance=3, variables=10).estimate
    assert estimate(table).length == pytest.approx(79.832474)
    kept = ShortDocumentFilter()(table)
    assert "counting þ as th" in methods_paragraph(kept)
    assert "shorter than 80 words, a threshold given by Moisl's rule" in methods_paragraph(kept)
    again = read_folder(SECOND / "texts").transform(kept.domain)
    np.testing.assert_allclose(again.X, table.X, atol=1e-5)


def test_a_pickled_placer():
    model, texts = (
        pickle.loads((SECOND / "placer.pkcls").read_bytes()),
        read_folder(SECOND / "texts"),
    )
    assert model(texts).tolist() == texts.Y.tolist()
    as_saved = [0.9997, 0.9997, 0.0006, 0.0002, 0.0003, 0.9996]
    assert model(texts, model.Probs)[:, 0] == pytest.approx(as_saved, abs=1e-4)


@pytest.mark.filterwarnings("ignore:“þ” is frequent")
def test_a_pickled_placer_with_pairs_of_words():
    model = pickle.loads((SAVED.with_name("1.2.0") / "placer.pkcls").read_bytes())
    texts = read_folder(SECOND / "texts")
    counts = without_texts(NgramCounter(unit="words")(texts))
    for table, as_saved in (
        (texts, [0.9966, 0.9965, 0.0022, 0.0025, 0.002, 0.9965]),
        (counts, [0.9969, 0.9968, 0.0018, 0.002, 0.0017, 0.9969]),
    ):
        assert model(table, model.Probs)[:, 0] == pytest.approx(as_saved, abs=1e-4)
