"""What users saved with earlier releases must open whole. Never regenerate these files."""

import ast
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.doclength import (
    SampleSizeThreshold,
    ShortDocumentFilter,
    methods_paragraph,
    read_folder,
)
from tests.support.canvas import Workflow

SAVED = Path(__file__).parent / "saved" / "1.0.0"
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


def test_a_workflow_with_every_setting_changed(slot_errors):
    path = SAVED / "every-setting.ows"
    stored = [ast.literal_eval(p.text) for p in ElementTree.parse(path).iter("properties")]
    with Workflow(path) as flow:
        assert len(flow.scheme.nodes) == len(stored) == 8
        for node, settings in zip(flow.scheme.nodes, stored, strict=True):
            widget = flow.scheme.widget_for_node(node)
            del settings["__version__"]
            settings.pop("selection_among", None)  # a number of rows becomes their signature
            assert {name: getattr(widget, name) for name in settings} == settings
        methods = [flow.scheme.widget_for_node(node).outcome.methods for node in flow.scheme.nodes]
        for method, phrase in zip(methods, PHRASES, strict=True):
            assert phrase in method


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
