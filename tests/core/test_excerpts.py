import random

import pytest

from orangecontrib.doclength import InputError, LimitError, cut_excerpts
from orangecontrib.doclength.core.text import excerpts
from tests.core.test_ngrams import AWKWARD
from tests.support.reference import ngrams_of

# Iota subscripts and Hangul vowels only ever follow a letter.
PIECES = [c for c in AWKWARD if c not in "\u0345\u1161\u11a8"] + ["α\u0345", "\u1100\u1161"]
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


@pytest.mark.parametrize("seed", range(4))
def test_no_excerpt_has_an_ngram_that_its_text_lacks(seed, monkeypatch):
    monkeypatch.setattr(excerpts, "_BLOCK_CHARACTERS", 17)
    rng = random.Random(seed)
    for _ in range(60):
        text = "".join(rng.choices(PIECES, k=150))
        whole = rng.random() < 0.6
        mode, unit = rng.choice(excerpts.MODES), rng.choice(excerpts.UNITS)
        result = cut_excerpts([text], rng.randint(1, 9), mode, unit=unit, whole_words=whole)
        assert result.excerpts
        for boundaries in ("within", "across", "marked")[: 2 + whole]:
            had = set(ngrams_of(text, 2, boundaries))
            assert all(set(ngrams_of(e.text, 2, boundaries)) <= had for e in result.excerpts)


def test_refusals():
    with pytest.raises(InputError, match="size"):
        cut_excerpts([TEXT], 0)
    with pytest.raises(LimitError, match="larger size"):
        cut_excerpts(["ab " * 1_100_000], 1, unit="words")
