import pickle

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from Orange.evaluation import CA, CrossValidation

from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    NgramCounter,
    PlacerLearner,
    methods_paragraph,
    place_documents,
    without_texts,
)
from orangecontrib.doclength.tables.frequencies import read_frequencies
from orangecontrib.doclength.tables.known_groups import KnownGroups
from orangecontrib.doclength.tables.placement import TablePlacement
from tests.support.authors import work, works
from tests.support.made_up import text_table

COUNTER = NgramCounter(unit="words")
TEXTS, AUTHORS = works(range(3), range(4), 1500, style=0.5)
NAMES = ["Ann", "Bea", "Cy"]
CLASSES = [NAMES[author] for author in AUTHORS]
KNOWN = COUNTER(text_table(TEXTS, classes=CLASSES))
NEW_TEXTS = [work(2, 9, 1500, style=0.5), work(0, 9, 12), work(0, 0, language=1), ""]
NEW = text_table(NEW_TEXTS)


def column(table, name):
    return [str(row[name]) for row in table]


def test_texts_get_a_match_a_probability_and_an_answer(recwarn):
    placed = place_documents(KNOWN, NEW)
    assert column(placed, "Answer") == ["placed", "unsure", "none", "unsure"]
    assert column(placed, "Best match")[::3] == ["Cy", "?"]
    assert placed.get_column("Probability")[0] > 0.9
    assert placed.ids.tolist() == NEW.ids.tolist()
    assert "1 could be placed" in methods_paragraph(placed)
    assert not [w for w in recwarn if w.category is UserWarning]


def test_normalized_and_reopened_tables_give_the_same(tmp_path):
    KNOWN.save(str(tmp_path / "known.tab"))
    expected = place_documents(KNOWN, NEW).get_column("Probability")
    for known in (LengthNormalizer()(KNOWN), Table(str(tmp_path / "known.tab"))):
        found = place_documents(known, NEW).get_column("Probability")
        np.testing.assert_allclose(found, expected, atol=0.01)


def test_new_counts_have_no_order_and_are_placed_on_words_alone():
    counted = without_texts(COUNTER(NEW))
    placed, from_texts = place_documents(KNOWN, counted), place_documents(KNOWN, NEW)
    assert column(placed, "Answer") == column(from_texts, "Answer")
    assert "word pairs" in methods_paragraph(from_texts)
    assert "word pairs" not in methods_paragraph(placed)
    model = pickle.loads(pickle.dumps(PlacerLearner()(KNOWN)))
    for new, expected in ((counted, placed), (NEW, from_texts)):
        # The model shares out what is left for "no group", here at most 2%.
        best = model(new, model.Probs).max(1)[:2]
        assert best == pytest.approx(expected.get_column("Probability")[:2], abs=0.015)


def test_counts_alone_say_what_is_lost():
    with pytest.warns(UserWarning, match="random draws"):
        assert column(place_documents(without_texts(KNOWN), NEW), "Best match")[0] == "Cy"


@pytest.mark.parametrize(("mark", "to_place"), [("Disputed", None), ("Who?", "Who?")])
def test_a_value_of_the_class_can_mark_what_to_place(mark, to_place):
    known = COUNTER(text_table([*TEXTS, NEW_TEXTS[0]], classes=[*CLASSES, mark]))
    with pytest.warns(UserWarning, match="not taken as a group"):
        assert column(place_documents(known, to_place=to_place), "Best match") == ["Cy"]
    with pytest.raises(InputError, match="Every document has a group"):
        place_documents(known, to_place="")


def test_a_known_row_that_is_asked_about_does_not_vouch_for_itself():
    known = COUNTER(text_table([*TEXTS, NEW_TEXTS[0]], classes=[*CLASSES, "Ann"]))
    assert column(place_documents(known, known[-1:]), "Best match") == ["Cy"]


def test_text_that_the_known_documents_hold_is_pointed_out():
    with pytest.warns(UserWarning, match="hold text of “d1”"):
        place_documents(KNOWN, text_table([NEW_TEXTS[0], TEXTS[0][:900]]))


@pytest.mark.parametrize(
    ("rows", "warning"),
    [([0, 4, 8], "other parts of the same works"), (range(9), "second work to hold out: “Cy”")],
)
def test_groups_of_one_work_are_pointed_out(rows, warning):
    with pytest.warns(UserWarning, match=warning):
        place_documents(KNOWN[list(rows)], NEW)


def test_refusals():
    with pytest.raises(InputError, match="no class"):
        place_documents(COUNTER(text_table(TEXTS)), NEW)
    with pytest.raises(InputError, match="to_place must be one of"):
        place_documents(KNOWN, NEW, to_place="Dee")
    with pytest.raises(InputError, match="no text"):
        place_documents(KNOWN, Table.from_numpy(Domain([]), np.empty((1, 0))))


def test_the_learner_is_scored_by_orange_and_its_model_takes_any_text_column():
    assert CA(CrossValidation(k=2)(KNOWN, [PlacerLearner()]))[0] == 1
    learner = PlacerLearner(preprocessors=[COUNTER])
    saved = pickle.dumps(learner(text_table(TEXTS, classes=CLASSES)))
    assert TEXTS[0][:100].encode() not in saved
    model = pickle.loads(saved)
    renamed = Table.from_list(Domain([], None, [StringVariable("body")]), [[t] for t in NEW_TEXTS])
    best, probabilities = model(renamed, model.ValueProbs)
    assert best[0] == 2
    assert probabilities.sum(1) == pytest.approx(1)
    assert probabilities[2] == pytest.approx(1 / 3, abs=0.01)


def finding(table, variable, target):
    source = read_frequencies(table)
    test = TablePlacement.run(source, KnownGroups.read(source, variable, None), 1, 0)
    found = test.finding(target)
    return found, test.table(found)


def test_the_finding_and_the_methods_name_the_groups_that_it_does_not_cover():
    lookalikes = works([5], range(8), 1500, style=0.5)[0]
    classes = [*CLASSES, *["Dee", "Eve"] * 4, "Flo"]
    table = COUNTER(text_table([*TEXTS, *lookalikes, work(7, 0)], classes=classes))
    found, output = finding(table, table.domain.class_var, 0.7)
    assert found.interval[0] < found.length
    for text in (found.sentence, methods_paragraph(output)):
        assert "fewer for “Dee”" in text or "fewer for “Eve”" in text
        assert "not tested for “Flo”" in text
    assert read_frequencies(output).threshold.length == found.length


@pytest.mark.parametrize("name", ["Cluster", "Renamed"])
def test_clusters_give_no_length(name):
    as_class = COUNTER(text_table(TEXTS, classes=[f"C{author + 1}" for author in AUTHORS]))
    assert finding(as_class, as_class.domain.class_var, 0.8)[0].length is None
    clusters = DiscreteVariable(name, ["C1", "C2", "C3"])
    found, output = finding(KNOWN.add_column(clusters, AUTHORS, to_metas=True), clusters, 0.8)
    assert found.length is None
    assert read_frequencies(output).threshold.length is None
    assert finding(KNOWN, KNOWN.domain.class_var, 0.8)[0].length
