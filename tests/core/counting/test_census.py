import random
from collections import Counter

import pytest

from orangecontrib.doclength import Spelling
from orangecontrib.doclength.core.counting import blocks
from orangecontrib.doclength.core.counting.census import take_census
from orangecontrib.doclength.core.counting.options import CountingOptions
from orangecontrib.doclength.core.counting.roles import as_counted, roles_of


@pytest.mark.parametrize("pool", ["ab é\n", "ab\0 ’\u0301\ud800𞤀\U0010ffff"])
def test_counts_and_documents_however_texts_fall_into_blocks(pool, monkeypatch):
    rng = random.Random(0)
    for _ in range(60):
        monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", rng.choice([8, 100, 400_000]))
        texts = ["".join(rng.choices(pool, k=rng.choice([0, 1, 5, 900]))) for _ in range(5)]
        census = take_census(texts)
        counts = Counter("".join(texts))
        assert list(zip(*census[:3], strict=True)) == [
            (character, counts[character], sum(character in text for text in texts))
            for character in sorted(counts, key=lambda c: (-counts[c], c))
        ]
        for character, example in zip(census.characters, census.examples, strict=True):
            assert character.isspace() or character in example
            assert any(example in text for text in texts)


def test_a_long_text_of_one_byte_characters():
    text = "".join(random.Random(0).choices("abcÿ \0", k=150_001))
    census = take_census([text])
    assert dict(zip(census.characters, census.counts, strict=True)) == Counter(text)


@pytest.mark.parametrize("others", [1, 200])
def test_the_example_is_a_word(others):
    census = take_census(["".join(map(chr, range(0x400, 0x400 + others))), "a cwæð b"])
    assert census.examples[census.characters.index("æ")] == "cwæð"


def test_roles_follow_the_options():
    spelling = Spelling(ignore_diacritics=True, equivalences=[("⁊", "and"), ("'", "")])
    characters = "Éᵗ⁊ʼ\u0301\u093f(1\n"
    plain = roles_of(characters, CountingOptions(boundaries="across"))
    ruled = roles_of(characters, CountingOptions(2, "marked", False, spelling, "words"))
    assert [role.counted_as or role.kind for role in plain] == (
        "é t break break \u0301 \u093f bracket break break".split()
    )
    assert [role.counted_as or role.kind for role in ruled] == (
        "E t and invisible invisible \u093f bracket break break".split()
    )


def test_a_line_as_counted():
    assert as_counted("The c[a]t!", CountingOptions(boundaries="marked")) == "_the_ _cat_"
    assert as_counted("The cat", CountingOptions(boundaries="across")) == "thecat"
    assert as_counted("", CountingOptions(unit="words")) == ""
