from dataclasses import replace

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.doclength import InputError, NgramCounter, methods_paragraph
from orangecontrib.doclength.tables.excerpts import Cutting, cut_table
from orangecontrib.doclength.tables.frequencies import read_frequencies
from tests.support.made_up import text_table

WORDS = Cutting(
    size=4,
    mode="pieces",
    unit="words",
    count=None,
    overlap=0,
    remainder="drop",
    whole_words=True,
    seed=0,
)


def cut(table, **changes):
    return cut_table(table, None, replace(WORDS, **changes))[0]


def column(table, name):
    return [str(row[name]) for row in table]


def test_excerpts_of_excerpts_keep_the_first_source(tmp_path):
    path = str(tmp_path / "excerpts.tab")
    cut(text_table(["aa " * 8, "x", "bb " * 4], ["A", "none", "B"])).save(path)
    table = cut(Table(path), size=2)
    assert column(table, "Excerpt") == ["A 1 1", "A 1 2", "A 2 1", "A 2 2", "B 1 1", "B 1 2"]
    assert column(table, "Source") == list("AAAABB")
    assert read_frequencies(NgramCounter()(table)).sources().tolist() == [0, 0, 0, 0, 1, 1]
    assert methods_paragraph(table).count("We cut") == 2


def test_a_text_among_excerpts_becomes_its_own_source():
    table = cut(text_table(["aa " * 8], ["A"])).copy()
    with table.unlocked():
        table.set_column("Source", [0, np.nan])
    assert column(cut(table, size=2), "Source") == ["A", "A", "A 2", "A 2"]


def test_texts_of_one_name_or_none_are_different_sources():
    table = cut(text_table(["a b c d"] * 5, ["x", "x", "x (1)", "", " y\n z"]))
    assert len(set(column(table, "Source"))) == 5
    assert column(table, "Excerpt")[3:] == ["Document 4 1", "y z 1"]


def test_no_rows_is_named_as_the_cause():
    with pytest.raises(InputError, match="no rows"):
        cut(text_table(["a b"])[:0], size=1)
