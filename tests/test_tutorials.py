"""Every lesson runs to its end, with no security dialog, and shows what its text says."""

import numpy as np
import pytest
from Orange.evaluation import CA

from tests.support.canvas import Workflow, messages
from tests.support.corpora import TUTORIALS
from tests.widgets.test_analysis import FILTER, NORMALIZER, THRESHOLD, clusters


@pytest.fixture
def lesson(request, slot_errors):
    number = int(request.node.name.split("_")[2])
    if number == 6:
        request.getfixturevalue("text_addon")
    (path,) = TUTORIALS.glob(f"{number}-*.ows")
    with Workflow(path) as flow:
        widgets = [flow.scheme.widget_for_node(node) for node in flow.scheme.nodes]
        assert not [widget.name for widget in widgets if widget.Error.active]
        yield flow


def headline(flow, title):
    return flow.wait()[title].outcome.headline


def distances(flow, tree):
    return np.asarray(flow.wait()[tree].matrix)


def test_lesson_1(lesson):
    longest = {"Chaucer, Troilus and Criseyde", "Malory, Morte d'Arthur"}
    early = {"Sermo Lupi ad Anglos", "Beowulf", "Apollonius of Tyre", "The Owl and the Nightingale"}
    assert clusters(lesson, lesson["Tree of counts"], "title")[0] == longest
    assert clusters(lesson, lesson["Tree of probabilities"], "title")[0] == early
    assert headline(lesson, "Diagnose counts") == "Length dominates: normalize."
    assert headline(lesson, "Diagnose probabilities") == "Length itself has little effect."
    lesson[NORMALIZER].controls.method["pivoted"].click()
    lesson[NORMALIZER].controls.slope.setValue(0)
    assert clusters(lesson, lesson["Tree of probabilities"], "title")[0] == longest


def test_lesson_2(lesson):
    table_3 = [[0.067, 0.133, 0.2, 0.267, 0.333]] * 8
    assert lesson.output(lesson[NORMALIZER]).X.round(3).tolist() == table_3
    assert distances(lesson, "Tree of counts").max() == pytest.approx(127 * 55**0.5)
    assert distances(lesson, "Tree of probabilities").max() < 1e-7


def test_lesson_3(lesson):
    assert distances(lesson, "Tree of counts").sum(1).argmax() == 15
    assert distances(lesson, "Tree of probabilities").sum(1).argmax() == 0
    assert headline(lesson, THRESHOLD).startswith("7 of 16 documents are too short (under 961 ")


def test_lesson_4(lesson):
    assert len(distances(lesson, "Tree before filtering")) == 134
    assert len(distances(lesson, "Tree after filtering")) == 109
    assert "under 1,685 letter pairs" in headline(lesson, FILTER)
    assert headline(lesson, "Length Diagnostics").endswith("filter.")
    assert lesson["Placement Test"].outcome.view.cuts[0].length == pytest.approx(740, rel=0.15)
    lesson[THRESHOLD].controls.spread["corrected"].click()
    assert headline(lesson, FILTER).startswith("35 of 134 documents are too short (under 2,070 ")


def test_lesson_5(lesson):
    short = lesson.output(lesson[FILTER], "Short Documents")
    assert short.get_column("name").tolist() == ["bridge", "torn-leaf", "scrap"]
    dialects = lesson.output(lesson[NORMALIZER]).Y
    same, between = dialects[:, None] == dialects, distances(lesson, "Tree")
    assert between[same].max() < between[~same].min()


def test_lesson_6(lesson):
    assert "27 of 54 documents are too short (under 1,503 words)" in headline(
        lesson, "Threshold in words"
    )
    assert "Animal Tales (16 of 18)" in messages(lesson["Threshold in pairs"])
    assert len(lesson["Corpus Viewer"].corpus) == 27


def test_lesson_7(lesson):
    assert "Filtering will not help" in messages(lesson[THRESHOLD])
    results = lesson.output(lesson["Test and Score"], "Evaluation Results")
    assert CA(results)[0] == pytest.approx(0.938, abs=0.02)
    predictions = lesson.output(lesson["Predictions"], "Predictions")
    assert [str(row["Logistic Regression"]) for row in predictions] == ["Madison"] * 12
