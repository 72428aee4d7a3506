import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from orangecontrib.doclength import count_ngrams, count_words
from orangecontrib.doclength.core.counting import blocks
from orangecontrib.doclength.core.groups import pairs as pairs_module
from orangecontrib.doclength.core.groups.documents import Documents
from orangecontrib.doclength.core.groups.pairs import Pairs
from tests.support.authors import learn, works

VOCABULARY = ["of", "the", "Þæt", "ἐν", "notwithstandingly", "a", "rare", "rarer", "x" * 40]


def documents_of(texts, count=count_words, **options):
    counts = count(texts, **options)
    return Documents.checked(counts.matrix, counts.lengths, counts.passages(texts)), counts.features


@pytest.mark.parametrize("seed", range(6))
def test_pairs_agree_with_a_plain_count(seed, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 400)
    monkeypatch.setattr(pairs_module, "_BLOCK_WORDS", 37)
    monkeypatch.setattr(pairs_module, "_WORDS", 4)
    random, chances = np.random.default_rng(seed), np.arange(9, 0, -1) / 45
    texts = [
        ", ".join(random.choice(VOCABULARY, size, p=chances))
        for size in random.choice([0, 1, 2, 37, 74, 300], 24)
    ]
    known, names = documents_of(texts[:12], top=6)
    pairs, wide = Pairs.added_to(known, id)
    new = pairs.add(
        Documents(*known.text.recount(texts[12:]), known.text._replace(texts=texts[12:]))
    )
    columns = [pairs.name(column, names) for column in range(wide.counts.shape[1])]
    assert len(columns) > 20
    for text, row in zip(texts, wide.followed_by(new).counts.toarray(), strict=True):
        words = re.findall(r"\w+", text.lower())
        ranked = [word if word in names[:4] else "…" for word in words]
        expected = Counter(words) + Counter(map(" ".join, pairwise(ranked)))
        assert row.tolist() == [expected[name] for name in columns]
    assert wide.lengths.tolist() == known.lengths.tolist()
    assert (wide.text.recount(texts[12:], id)[0] != new.counts).nnz == 0


def test_only_words_with_their_texts_have_pairs():
    words, letters = documents_of(["a b a b"])[0], documents_of(["ab ab"], count_ngrams)[0]
    for documents in (letters, words._replace(text=None), words.without_order()):
        assert Pairs.added_to(documents, id)[0] is None


def test_authors_who_differ_only_in_word_order_are_told_apart():
    def written(numbers):
        texts, authors = works(range(2), numbers, 1500, style=0)
        habits = " not only ", " only not "
        return [re.sub(" b.. ", habits[a], t) for t, a in zip(texts, authors, strict=True)], authors

    placer, count = learn(*written(range(5)))
    texts, authors = written(range(10, 20))
    assert placer.place(count(texts)).best.tolist() == authors.tolist()
    names = count_words(written(range(5))[0]).features
    frequent, rare = placer.evidence(count(texts[:1]), 0, 1, names, 2)
    assert "not only" in frequent
    assert "only not" in rare


def test_pairs_of_unknown_words_do_not_make_a_foreign_text_familiar():
    placer, count = learn(*works(range(2), range(4)), top=30)
    foreign = placer.pairs.add(count(["совсем другие слова " * 300]))
    assert foreign.counts.sum() == 899
    reading = placer.classifier.read(foreign.counts, foreign.lengths)
    assert reading.familiarity[0] < 0.01
    # It has none of the 30 words, so its distance is the root of their share.
    share = placer.classifier.measure.mean[:30].sum()
    assert reading.oddity[0] == pytest.approx(share**0.5, rel=0.05)
