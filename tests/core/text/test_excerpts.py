import random

import pytest

from orangecontrib.doclength import InputError, LimitError, cut_excerpts
from orangecontrib.doclength.core.text import cut_points, excerpts
from tests.support.reference import ngrams_of, words_of

# Letters of all kinds; marks and invisible characters; and what ends a word.
PIECES = [
    *"abcþİßᵗＮ\ue000", "α\u0345", "\u1100\u1161",
    *"\u0301\u0304\u200d\u200e\u0640",
    *"  \n,1’\u02bc[]\u241c",
]  # fmt: skip
TEXT = "One, two; three four five six seven."


def texts_of(*args, **options):
    return [excerpt.text for excerpt in cut_excerpts([TEXT], *args, **options).excerpts]


def test_pieces_and_prefixes():
    assert texts_of(3, unit="words") == ["One, two; three", "four five six"]
    assert texts_of(1, "prefixes", unit="words") == ["One,", "One, two;", "One, two; three four"]
    assert texts_of(10) == ["One, two; three", "four five"]
    assert texts_of(10, whole_words=False) == ["One, two; thre", "e four five s"]
    assert texts_of(2, "prefixes", whole_words=False, count=2) == ["On", "One, t"]


def test_positions_and_texts_too_short():
    result = cut_excerpts(["a b", None, TEXT], 3, unit="words")
    assert [excerpt[:4] for excerpt in result.excerpts] == [(2, 1, 0, 3), (2, 2, 3, 3)]
    assert result.too_short == [0, 1]


def test_random_passages_are_seeded_and_do_not_overlap():
    def positions(seed):
        result = cut_excerpts([TEXT * 50], 30, "random", unit="words", count=8, seed=seed)
        return [excerpt.position for excerpt in result.excerpts]

    assert positions(1) == positions(1) != positions(2)
    assert min(b - a for a, b in zip(positions(1), positions(1)[1:], strict=False)) >= 30


def test_a_word_hyphenated_at_a_line_end_stays_whole():
    result = cut_excerpts(["a won-\nder b"], 1, unit="words")
    assert [excerpt.text for excerpt in result.excerpts] == ["a", "won-\nder", "b"]
    assert cut_excerpts(["a", "-\nb c"], 1, unit="words").texts == ["a", "-\nb", "c"]


@pytest.mark.parametrize("seed", range(4))
def test_no_excerpt_has_an_ngram_that_its_text_lacks(seed, monkeypatch):
    monkeypatch.setattr(cut_points, "_BLOCK_CHARACTERS", 17)
    rng = random.Random(seed)
    for _ in range(60):
        text = "".join(rng.choices(PIECES, k=150))
        whole = rng.random() < 0.6
        mode, unit = rng.choice(["pieces", "random", "prefixes"]), rng.choice(excerpts.UNITS)
        result = cut_excerpts([text], rng.randint(1, 9), mode, unit=unit, whole_words=whole)
        assert result.excerpts
        for boundaries in ("within", "across", "marked")[: 2 + whole]:
            had = set(ngrams_of(text, 2, boundaries))
            assert all(set(ngrams_of(e.text, 2, boundaries)) <= had for e in result.excerpts)


def test_overlapping_windows():
    assert texts_of(4, unit="words", overlap=2) == ["One, two; three four", "three four five six"]
    assert texts_of(6, unit="words", overlap=5, count=1) == ["One, two; three four five six"]
    assert texts_of(4, unit="words", overlap=2, remainder="keep")[2:] == ["five six seven."]
    assert len(texts_of(5, unit="words", overlap=3, remainder="keep")) == 2


def test_the_remainder():
    assert texts_of(3, unit="words", remainder="keep")[1:] == ["four five six", "seven."]
    assert texts_of(3, unit="words", remainder="merge")[1:] == ["four five six seven."]
    assert texts_of(3, unit="words", remainder="merge", count=1) == ["One, two; three"]
    assert texts_of(99, remainder="merge") == texts_of(99, remainder="keep") == [TEXT]
    assert cut_excerpts(["", "12"], 5, remainder="keep").too_short == [0, 1]


def test_a_number_of_parts():
    result = cut_excerpts([TEXT, "a b"], mode="parts", count=3, unit="words")
    assert result.texts == ["One, two;", "three four", "five six seven."]
    assert result.too_short == [1]


def test_an_editors_brackets_do_not_end_a_word():
    assert cut_excerpts(["k[yn]g (of) a"], 1, unit="words").texts == ["k[yn]g (", "of)", "a"]


def test_a_seed_gives_the_passages_that_it_gave_in_the_first_release():
    result = cut_excerpts([TEXT * 9, "a", TEXT * 5], 4, "random", unit="words", count=2, seed=7)
    assert result.positions == [35, 56, 19, 29]


@pytest.mark.parametrize("seed", range(3))
def test_pieces_lose_no_word_and_texts_do_not_affect_each_other(seed, monkeypatch):
    rng = random.Random(seed)
    for _ in range(40):
        monkeypatch.setattr(cut_points, "_BLOCK_CHARACTERS", rng.choice([9, 80, 999]))
        texts = [
            "".join(rng.choices(PIECES + list("ab []"), k=rng.randrange(50))) for _ in range(5)
        ]
        options = {"unit": rng.choice(excerpts.UNITS)} | rng.choice(
            [
                {"size": rng.randint(1, 9), "remainder": rng.choice(["keep", "merge"])},
                {"mode": "parts", "count": 1},
            ]
        )
        together = cut_excerpts(texts, **options).excerpts
        for row, text in enumerate(texts):
            own = [excerpt for excerpt in together if excerpt.source == row]
            assert [word for e in own for word in words_of(e.text)] == words_of(text)
            assert [e[1:] for e in own] == [e[1:] for e in cut_excerpts([text], **options).excerpts]
            if options["unit"] == "words":
                assert [e.size for e in own] == [len(words_of(e.text)) for e in own]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "size"),
        ({"size": 5, "overlap": 5}, "smaller than the size"),
        ({"size": 5, "overlap": -1}, "overlap"),
        ({"size": 5, "mode": "random", "remainder": "keep"}, "only apply"),
        ({"size": 5, "mode": "parts", "count": 2}, "no size"),
    ],
)
def test_options_that_do_not_fit(options, cause):
    with pytest.raises(InputError, match=cause):
        cut_excerpts([TEXT], **options)


def test_refusals():
    with pytest.raises(InputError, match="size"):
        cut_excerpts([TEXT], 0)
    with pytest.raises(LimitError, match="larger size"):
        cut_excerpts(["ab " * 1_100_000], 1, unit="words")
