import random

from orangecontrib.doclength.core.counting import blocks
from orangecontrib.doclength.core.reading.sizes import word_counts
from tests.support.reference import words_of


def test_words_are_counted_in_texts_that_share_a_block_or_span_several(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 400)
    rng = random.Random(0)
    sizes = rng.choices([0, 1, 5, 30, 2000], k=80)
    texts = ["".join(rng.choices("aaþ\u0304[ '\u00ad", k=size)) for size in sizes] + ["a" * 999]
    assert word_counts(texts).tolist() == [len(list(words_of(text))) for text in texts]
