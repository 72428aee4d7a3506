import pickle
import random
from collections import Counter
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

from orangecontrib.doclength import InputError, LimitError, Spelling, count_words
from orangecontrib.doclength.core.counting import blocks, equal_rows, ledger, packed_words
from orangecontrib.doclength.core.counting import words as vocabulary
from orangecontrib.doclength.core.counting.counts import count_with, recount
from orangecontrib.doclength.core.counting.options import CountingOptions
from tests.support.corpora import load
from tests.support.reference import reference_words, rows_of

WORDS = CountingOptions(unit="words")


def letters(count):
    return [chr(code) for code in (*range(0x4E00, 0xA000), *range(0x20000, 0x2A6D0))][:count]


def test_columns_fall_in_frequency_and_lengths_outlive_dropped_ones():
    texts = ["The cat, the dog.", None, "A dog's dinner"]
    assert count_words(texts).features == ["dog", "the", "a", "cat", "dinner", "s"]
    counts = count_words(texts, top=3, min_share=0.5)
    assert (counts.ngrams, counts.lengths.tolist()) == (["dog"], [4, 0, 4])
    assert pickle.loads(pickle.dumps(count_words(texts, top=2))).features == ["dog", "the"]


@pytest.mark.parametrize("few", [0, 300, 9999])
def test_ties_are_alphabetical_however_long_the_shared_beginning(monkeypatch, few):
    monkeypatch.setattr(vocabulary, "_FEW", few)
    rng = random.Random(0)
    beginnings, endings = ["", "b" * 9, "a" * 30, "a" * 70], ["a", "b", "я", "q\u0304", "q"]
    words = [
        rng.choice(beginnings) + "".join(rng.choices(endings, k=k % 4 + 1)) for k in range(999)
    ]
    counts = Counter(words)
    assert count_words(words).features == sorted(counts, key=lambda word: (-counts[word], word))


def test_texts_without_words():
    assert count_words([]).matrix.shape == (0, 0)
    assert count_words(["", "1 2"]).lengths.tolist() == [0, 0]


def test_case_and_spelling_rules_apply():
    spelling = Spelling(equivalences=[("ð", "th"), ("'", "")])
    counts = count_words(["Ðe ðe the it's"], ignore_case=False, spelling=spelling)
    assert rows_of(counts) == [{"The": 1, "the": 2, "its": 1}]


def test_options_for_words_do_not_depend_on_n_or_boundaries():
    assert CountingOptions(5, "across", unit="words") == WORDS != CountingOptions()
    with pytest.raises(InputError, match="'words'"):
        CountingOptions(unit="word")


@pytest.mark.parametrize("alphabet", [2, 300])
def test_words_that_differ_in_one_letter_or_in_length_stay_apart(alphabet):
    words = letters(alphabet) + ["a" * size for size in range(1, 70)] + ["a" * 1_000_000]
    words += ["a" * before + "b" + "a" * after for before in range(34) for after in range(34)]
    assert rows_of(count_words([" ".join(words * 2)])) == [dict.fromkeys(words, 2)]


def test_words_with_the_same_hash_stay_apart(monkeypatch):
    hashes = equal_rows._hashes
    monkeypatch.setattr(equal_rows, "_hashes", lambda rows: hashes(rows) & np.uint64(3 << 62))
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 5000)
    rng = random.Random(0)
    texts = ["".join(rng.choices("a" * 20 + "b ", k=size)) for size in (500, 500, 9000)]
    counts = count_words(texts)
    assert rows_of(counts) == [Counter(text.split()) for text in texts]
    assert len(set(counts.features)) == len(counts.features)


def test_words_that_differ_only_in_the_last_byte_of_each_key_soon_come_apart(monkeypatch):
    tries, try_slots = [], equal_rows._try_slots
    monkeypatch.setattr(equal_rows, "_try_slots", lambda *a: tries.append(1) or try_slots(*a))
    pairs = list(product(ascii_lowercase, repeat=2))
    words = [f"{x:z>4}{x:z>4}{y:z>4}{y:z>4}" for x, y in pairs]
    words += [f"{x:z>8}{y:z>8}{z:z>8}" for x, y in pairs for z in ascii_lowercase]
    assert rows_of(count_words([" ".join(words)])) == [Counter(words)]
    assert len(tries) < 20


@pytest.mark.parametrize("alphabet", [3, 300])
@pytest.mark.parametrize("block", [700, 400_000])
def test_random_words_of_every_length(monkeypatch, alphabet, block):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", block)
    monkeypatch.setattr(ledger, "BATCH_CELLS", 50)
    monkeypatch.setattr(packed_words, "_PIECE_KEYS", 100)
    monkeypatch.setattr(vocabulary, "_SPELLED_AT_ONCE", 7)
    rng, signs = random.Random(0), letters(alphabet)
    words = ["".join(rng.choices(signs, k=int(2 ** rng.uniform(0, 10)))) for _ in range(400)]
    texts = [" ".join(rng.choices(words[: k + 1], k=rng.choice([0, 1, 40]))) for k in range(400)]
    assert rows_of(count_words(texts)) == [Counter(text.split()) for text in texts]


def test_a_word_keeps_one_column_while_the_alphabet_grows(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 2000)
    marked = [letter + "\u0301" for letter in letters(3000)]
    texts = ["the longest-lived " * 200, " ".join(letters(300)), "".join(letters(64_000) + marked)]
    texts = [text + " the incomprehensible" for text in texts]
    counts = count_words(texts)
    assert rows_of(counts) == reference_words(texts)
    assert counts.features[:4] == ["the", "lived", "longest", "incomprehensible"]


@pytest.mark.parametrize("options", [WORDS, CountingOptions(), CountingOptions(3, "marked")])
def test_recounting_gives_the_columns_asked_for(options):
    texts = ["the q\u0304at and the hat", "", "a that"]
    whole = count_with(texts, options)
    features = [*whole.features[:0:-1], "zz", "", "e\u0304", whole.features[1]]
    matrix, lengths = recount(options, features, texts)
    assert matrix.toarray().tolist() == [[r.get(f, 0) for f in features] for r in rows_of(whole)]
    assert lengths.tolist() == [sum(row.values()) for row in rows_of(whole)]
    assert recount(options, [], texts)[0].shape == (3, 0)
    assert recount(options, ["ab"], [])[0].shape == (0, 1)


def test_every_script_matches_the_reference(corpora):
    texts, _ = load("scripts")
    assert rows_of(count_words(texts)) == reference_words(texts)


def test_too_many_words_are_refused(monkeypatch):
    monkeypatch.setattr(ledger, "MAX_DISTINCT_NGRAMS", 3)
    with pytest.raises(LimitError, match="different words"):
        count_words(["a b c d"])
