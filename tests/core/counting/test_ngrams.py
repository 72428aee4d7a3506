import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from orangecontrib.doclength import InputError, LimitError, count_ngrams
from orangecontrib.doclength.core.counting import ledger
from tests.support.corpora import load
from tests.support.reference import reference_counts, rows_of

MODES = ("within", "marked", "across")


def counts_of(text, *args, **kwargs):
    return rows_of(count_ngrams([text], *args, **kwargs))[0]


@pytest.mark.parametrize(
    ("text", "mode", "pairs"),
    [
        ("The cat", "within", "th he ca at"),
        ("The cat", "marked", "_t th he e_ _c ca at t_"),
        ("The cat", "across", "th he ec ca at"),
        ("q\u0304a", "within", "q\u0304a"),
        ("e\u0301t \u00e9t", "within", "\u00e9t \u00e9t"),
        ("हिन्दी", "within", "हिन् न्दी"),
        ("İlk ilk", "within", "il lk il lk"),
        ("a™b", "within", ""),
        ("won\u00adder", "within", "wo on nd de er"),
        ("it's it’s", "within", "it it"),
        ("ab\r\ncd", "across", "ab bc cd"),
        ("ab\r\ncd", "marked", "_a ab b_ _c cd d_"),
        ("ἐν ἀρχῇ", "within", "ἐν ἀρ ρχ χῆ ῆι"),
        ("ſß ﬁ", "within", "ss ss fi"),
        ("\u0301a 1\u0301b", "marked", "_a a_ _b b_"),
    ],
)
def test_letter_cases(text, mode, pairs):
    assert counts_of(text, 2, mode) == Counter(pairs.split())


@pytest.mark.parametrize("mode", MODES)
def test_ngrams_never_span_documents(mode):
    assert "bc" not in count_ngrams(["ab", "cd"], 2, mode).ngrams


def test_single_letters_have_no_markers():
    assert counts_of("a ab", 1, "marked") == {"a": 2, "b": 1}


def test_ties_do_not_depend_on_the_order_of_documents():
    assert count_ngrams(["cd", "ab"], top=1).ngrams == count_ngrams(["ab", "cd"], top=1).ngrams


def test_columns_fall_in_frequency_and_lengths_outlive_dropped_ones():
    texts = ["zz zz zz ab", "ab cd", "cd ab zy"]
    assert count_ngrams(texts).ngrams == ["ab", "zz", "cd", "zy"]
    counts = count_ngrams(texts, top=2, min_share=0.5)
    assert counts.ngrams == ["ab", "cd"]
    assert counts.lengths.tolist() == [4, 2, 3]


def test_texts_without_ngrams_are_rows_of_length_zero():
    counts = count_ngrams(["a", "abcdef", "123", "", None, float("nan")])
    assert counts.lengths.tolist() == [0, 5, 0, 0, 0, 0]
    assert count_ngrams([]).matrix.shape == (0, 0)
    assert count_ngrams([""], top=3, min_share=0.5).matrix.shape == (1, 0)


@pytest.mark.parametrize("n", [2, 3, 8])
def test_large_input_and_a_large_alphabet(n):
    rng = random.Random(n)
    words = ["".join(rng.choices("etaoinsé", k=rng.randint(1, 11))) for _ in range(50)]
    words += ["".join(chr(rng.randint(0x4E00, 0x9000)) for _ in range(9)) for _ in range(n * 20)]
    unit = " ".join(words) + " "
    times = 900_000 // len(unit)
    expected = {ngram: count * times for ngram, count in reference_counts([unit], n)[0].items()}
    assert counts_of(unit * times, n) == expected


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("n", [1, 2, 3, 8])
def test_every_script_matches_the_reference(corpora, mode, n):
    texts, _ = load("scripts")
    assert rows_of(count_ngrams(texts, n, mode)) == reference_counts(texts, n, mode)


@pytest.mark.parametrize(
    ("name", "shape", "pairs"),
    [
        ("historical-english", (9, 641), 286_322),
        ("middle-english", (134, 839), 7_659_940),
        ("old-english-poems", (345, 569), 664_809),
        ("federalist", (85, 428), 719_155),
    ],
)
def test_known_totals(corpora, name, shape, pairs):
    counts = count_ngrams(load(name)[0])
    assert (counts.matrix.shape, counts.lengths.sum()) == (shape, pairs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"texts": "one text"}, "list of texts"),
        ({"texts": {"a.txt": "text"}}, "list of texts"),
        ({"texts": [b"bytes"]}, "strings"),
        ({"n": 0}, "n must be"),
        ({"n": 2.5}, "n must be"),
        ({"boundaries": "word"}, "'within'"),
        ({"top": 0}, "top"),
        ({"min_share": 50}, "min_share"),
        ({"texts": ["a" + "\u0301" * 2000]}, "in a row"),
    ],
)
def test_bad_input_names_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        count_ngrams(**{"texts": ["abc"], **arguments})


def test_too_many_ngrams_are_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr(ledger, "MAX_DISTINCT_NGRAMS", 3)
    with pytest.raises(LimitError, match="smaller n"):
        count_ngrams(["abcdefg"], np.int8(3))


def test_the_array_api_loads_neither_qt_nor_orange():
    script = (
        "import sys; from orangecontrib.doclength import count_ngrams, normalize, sample_size,"
        "estimate_threshold, diagnose_length, placement_test, cut_excerpts, judge;"
        "print([m for m in sys.modules if 'Qt' in m or m == 'Orange'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
