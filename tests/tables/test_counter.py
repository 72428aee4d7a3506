"""NgramCounter: words as columns, and what it points out in the texts."""

import random
import warnings

import pytest

from orangecontrib.doclength import (
    PRESETS,
    InputError,
    NgramCounter,
    Spelling,
    methods_paragraph,
)
from orangecontrib.doclength.core.counting import habits
from orangecontrib.doclength.tables.frequencies import script_frequencies
from orangecontrib.doclength.tables.placing import counted_alike
from tests.support.corpora import load
from tests.support.files import reopened
from tests.support.made_up import text_table


def said(texts, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        NgramCounter(**options)(text_table(texts))
    return [str(warning.message) for warning in caught if warning.category is UserWarning]


def prose(seed, words=1500):
    vocabulary = "the cat and that dog went over a hill with seven more in sight".split()
    return " ".join(random.Random(seed).choices(vocabulary, k=words))


def rules(*pairs):
    return Spelling(equivalences=pairs)


def test_word_columns_compute_themselves_on_new_texts():
    counter = NgramCounter(unit="words", top=2, spelling=rules(("þ", "th")))
    table = counter(text_table(["the cat þe dog", "a dog the"]))
    assert [variable.name for variable in table.domain.attributes] == ["the", "dog"]
    assert (table.X.tolist(), table.get_column("Length").tolist()) == ([[2, 1], [1, 1]], [4, 3])
    assert "We counted words in 2 documents (7 in all)" in methods_paragraph(table)
    new = text_table(["Þe other dogs"]).transform(table.domain)
    assert (new.X.tolist(), new.get_column("Length").tolist()) == ([[1, 0]], [3])


def test_a_saved_table_of_words_still_knows_how_it_was_counted(tmp_path):
    table = NgramCounter(unit="words", top=3)(text_table([prose(seed) for seed in range(3)]))
    again = script_frequencies(reopened(table, tmp_path / "words.tab"), None)
    assert (again.unit, again.lengths.tolist()) == ("words", [1500] * 3)
    new = text_table([f"{again.feature_names[1]} and so on".upper()])
    counts, lengths, _ = counted_alike(again, new)
    assert (counts[0, 1] >= 1, lengths.tolist()) == (True, [4])


def test_words_take_no_n():
    with pytest.raises(InputError, match="Leave out n"):
        NgramCounter(3, unit="words")(text_table(["abc"]))


def test_private_use_letters_are_pointed_out_until_a_rule_covers_them():
    texts = ["a \uf127tone", "la\uf127t \ue000k"]
    (warning,) = said(texts)
    assert "U+F127 (2 times" in warning and "one more" in warning
    assert "U+E000 (1 time, as in “\ue000k”)" in said(texts, spelling=rules(("\uf127", "s")))[0]
    assert not said(texts, spelling=rules(("\uf127", "s"), ("\ue000", "o")))


@pytest.mark.parametrize(
    "markup",
    ["&thorn;", "&yogh;", "&#254;", "&#xFE;", "</hi>", "<lb/>", "<br />", "<br>", '<pb n="2">'],
)
def test_entities_and_tags_are_pointed_out(markup):
    (warning,) = said(["clean & <plain>", f"some {markup} text"])
    assert f"“{markup}”" in warning and "in “d1”." in warning


def test_what_only_looks_like_markup_is_not():
    assert not said(["&c; &co; AT&T; R&D; h<y>m <et> <p>ater 1<2 and 3>2 <a@b.org> <and so on>"])
    assert not said(["&Thorn;e"], spelling=rules(("&thorn;", "þ")))
    assert "&eth;" in said(["&thorn;e &eth;e"], spelling=rules(("&thorn;", "þ")))[0]


@pytest.mark.parametrize("sample", [1000, 2_000_000])
def test_an_editions_habit_is_pointed_out_until_a_rule_covers_it(sample, monkeypatch):
    monkeypatch.setattr(habits, "_SAMPLE_CHARACTERS", sample)
    monkeypatch.setattr(habits, "_SHORTEST_SAMPLE", 1000)
    texts = [prose(0), prose(1).replace("th", "þ"), prose(2) + " þ", prose(3), "too short to tell"]
    (warning,) = said(texts, unit="words")
    assert "“þ” is frequent in 1 document, such as “d1”, and all but missing from 3." in warning
    assert not said(texts, spelling=rules(("þ", "th")))


def test_another_script_is_no_habit():
    greek = prose(1).translate({ord("a") + k: ord("α") + k for k in range(25)})
    (warning,) = said([prose(0), greek])
    assert "different scripts" in warning


def test_a_habit_shows_through_a_few_stray_letters():
    with_u = prose(0).replace("v", "u") + " Vesta Venus Virgil Varro"
    assert "“v” is frequent in 2 documents" in said([prose(1), with_u, prose(2)])[0]


def test_a_habit_of_one_word_shows_if_nobody_else_has_its_letter():
    assert "“þ” is frequent" in said([prose(0), prose(1).replace("the", "þe")])[0]


def test_rare_letters_names_and_topics_are_no_habit():
    sometimes = [prose(seed) + " lazy" * 12 * (seed > 0) for seed in range(4)]
    assert not said([*sometimes, prose(9) + " zoe zeal maze doze" * 12])
    assert not said([prose(0) + " fox" * 60, prose(1) + " fix", prose(2) + " fix"])
    assert not said([prose(0) + " Hal" * 60, prose(1)], ignore_case=False)
    assert not said(["山水天地" * 500 + "寶玉" * 50, "山水天地" * 500])


@pytest.mark.parametrize("name", ["novels", "federalist"])
def test_clean_corpora_raise_no_alarm(corpora, name):
    assert not said(load(name)[0], top=1)


def test_latin_editions_differ_in_v(corpora):
    texts = load("latin")[0]
    assert "“v” is frequent in 23 documents" in said(texts)[0]
    assert not said(texts, spelling=rules(*PRESETS["Early print and Latin"]))
