import random
from functools import partial

import numpy as np
import pytest

from orangecontrib.doclength import Spelling, count_words
from orangecontrib.doclength.core.counting.counts import recount
from orangecontrib.doclength.core.counting.options import CountingOptions
from orangecontrib.doclength.core.groups.passages import CountedText
from orangecontrib.doclength.core.markers import context
from tests.support.reference import ngrams_of


def lines(texts, feature, **options):
    text = CountedText(texts, partial(recount, CountingOptions(**options), [feature]))
    return context.lines_in_context(text, feature, text.recount(texts)[0].toarray()[:, 0])


def words_in(texts, feature, **options):
    return [line.found for line in lines(texts, feature, **options)]


def test_lines_keep_the_original_spelling():
    spelling = Spelling(equivalences=(("ð", "þ"), ("⁊", "and")), join_hyphenated=True)
    texts = ["se Ðe\nwæs þær", "none", "cwiþ-\n  e ⁊ þ[e]"]
    assert lines(texts, "þe", spelling=spelling)[0] == (0, "se", "Ðe", "wæs þær")
    assert words_in(texts, "þe", spelling=spelling) == ["Ðe", "cwiþ- e", "þ[e]"]
    assert words_in(texts, "and", spelling=spelling, unit="words") == ["⁊"]


def test_word_ends_are_those_of_the_counter():
    texts = ["upon on, once o n"]
    assert words_in(texts, "on", unit="words") == ["on,"]
    assert words_in(texts, "n_", boundaries="marked") == ["upon", "on,", "n"]
    assert words_in(texts, "on", boundaries="across") == ["upon", "on,", "once", "o"]


@pytest.mark.parametrize("boundaries", ["within", "across"])
def test_every_place_of_a_rare_marker_is_found(boundaries):
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefgh", k=2)) for _ in range(4000)]
    texts = [" ".join(words[:3000]), " ".join(words[3000:])]
    had = sum(ngrams_of(text, 2, boundaries).count("ab") for text in texts)
    assert 30 < len(lines(texts, "ab", boundaries=boundaries)) == had


def test_a_frequent_marker_gets_lines_from_every_document():
    rows = [line.row for line in lines(["ab " * 9000, "ab", "ab " * 500], "ab")]
    assert np.bincount(rows).tolist() == [100, 1, 99]


def test_a_script_without_spaces():
    (line,) = lines(["天地" * 100 + "玄黃" + "宇宙" * 100], "玄黃")
    assert (line.before[-2:], line.found, line.after[:2]) == ("天地", "玄黃", "宇宙")


def test_the_words_that_carry_an_ngram():
    words = context.WordList(count_words(["banana ban an", "nab an\u0304 an", "can"]))
    inside, outside = np.array([[1, 0, 0], [0, 1, 0]], bool)
    found = words.carrying("an", inside, outside, np.array([5, 1, 1]))
    assert list(zip(*found, strict=True)) == [
        ("banana", 2, 0),
        ("an", 1, 1),
        ("ban", 1, 0),
        (context.ACROSS_WORDS, 1, 0),
    ]
    assert words.carrying("_b", inside, outside, np.array([2, 0, 0])).words == [
        "ban",
        "banana",
    ]


def test_a_line_does_not_end_inside_a_word():
    (line,) = lines(["wonderful " * 9 + "ab" + " marvellous" * 9], "ab")
    assert (set(line.before.split()), set(line.after.split())) == ({"wonderful"}, {"marvellous"})
    (line,) = lines(["wondrous " * 9 + "ab" + " wondrous" * 9], "ab")
    assert line.before == line.after == " ".join(["wondrous"] * 5)
