import random
import sys
import unicodedata

import pytest

from orangecontrib.doclength import InputError, Spelling, count_ngrams, count_words
from orangecontrib.doclength.core.counting import blocks, clusters, ledger
from orangecontrib.doclength.core.text.letters import TEXT_BREAK
from tests.support.reference import reference_counts, reference_words, rows_of

MODES = ("within", "marked", "across")
POOLS = (
    "abAB  \r\n",
    "aaaab ",
    "aab[]()<> \u00ad\u0301",
    "abAB  \r\n-'’ʼʻŉßİiı\u0307\u0301\u0304\u0323\u0345ᾳῇ\u00ad\u200d\ufeffहि्\u1100\u1161\u11a8가"
    "\0\ud800𞤀ﬁſ1_™[)<\u0338\uf127\U000f0001ᵗᴬＮｶﾞﻼﷺ\ufe70\ufe71\u0640\u200e\ufe0f\U000e0100␜",
    "aßI \u0301\u0307\u0323\u0345\u00ad\u200d",
    "ｶﾞ[(\u0640\ufe71\u1100\u1161a",
)


def words(text, *rules, **options):
    spelling = Spelling(equivalences=[rule.split(">") for rule in rules])
    (row,) = rows_of(count_words([text], spelling=spelling, **options))
    return sorted(word for word, count in row.items() for _ in range(count))


@pytest.mark.parametrize(
    ("written", "counted"),
    [
        ("\uf127tone mo\uf127\u0301t \U00100001", "\uf127tone mo\uf127\u0301t \U00100001"),
        ("ＢＢＣ ﾊﾟﾝ mᵃ hₐ ﺑﺎﺏ ﻻ", "bbc パン ma ha باب لا"),
        ("a™b x²y ⓐ", "a b x y"),
        ("بـــاب a\u200fb c\ufe00d e\u2066f g\U000e0101h", "باب ab cd ef gh"),
        ("l'a l’a lʼa lʻa ŉ", "l a l a l a l a n"),
        ("do[mi]n(u)s e<s>t ā[b]", "dominus est āb"),
        ("[a] b( c )d e[][]f g[1]h i{j}k 字（字）字", "a b c d e f g h i j k 字 字 字"),
        ("q\u0304[\u00ada", "q\u0304a"),
    ],
)
def test_what_a_word_is(written, counted):
    assert words(written) == sorted(counted.split())


@pytest.mark.parametrize(
    ("rules", "written", "counted"),
    [
        (["ʼ>"], "l'a l’a lʼa lʻa", "la la la la"),
        (["’>'", "'>", "ʻ>"], "l'a l’a", "la la"),
        (["\u0640>", "\u200e>"], "a\u0640b", "ab"),
        (["\uf127>s"], "\uf127[t]one", "stone"),
        (["yᵉ>the"], "yᵉ year mᵉ mᵉ\u0301", "the year me mé"),
        (["ᵉ>", "e>i"], "tᵉe", "ti"),
        (["ᵗ>t", "t>d"], "aᵗ at", "ad ad"),
        (["\u0304>m", "m>n"], "cū cu\u0304 cú", "cun cun cú"),
        (["\u0304>", "\u0363>a"], "ǣr q\u0363m", "ær qam"),
        (["vv>w"], "v[v]as", "was"),
        (["[>", "]>"], "a[][]b", "ab"),
        (["(>-"], "a(b a[b", "a b ab"),
        (["(c)>x"], "a(c) a(b)c", "ax abc"),
        (["&>et"], "a[&]b", "a et b"),
    ],
)
def test_rules_on_the_characters_that_fold(rules, written, counted):
    assert words(written, *rules) == sorted(counted.split())


def test_a_rule_on_a_variant_covers_its_capital():
    assert words("Ａｂ ａｂ ab", "ａ>x") == ["ab", "xb", "xb"]
    assert words("Ａｂ ａｂ ab", "ａ>x", ignore_case=False) == ["Xb", "ab", "xb"]


def test_a_capital_can_be_exempted_from_a_rule():
    assert words("XV vt", "v>u", "V>V", ignore_case=False) == ["XV", "ut"]


def test_contradictory_rules_on_apostrophes_or_marks_are_refused():
    with pytest.raises(InputError, match="covers them all"):
        words("a", "'>", "ʻ>q")
    with pytest.raises(InputError, match="different ways"):
        words("a", "\u0304>m", "\u0304>n")


@pytest.mark.parametrize("mode", MODES)
def test_no_ngram_spans_joined_texts(mode):
    joined, apart = (count_ngrams(t, 2, mode) for t in ([f"a b {TEXT_BREAK}\nc d"], ["a b", "c d"]))
    assert joined.features == apart.features
    assert joined.lengths.sum() == apart.lengths.sum()


@pytest.mark.parametrize("pool", POOLS, ids=range(len(POOLS)))
def test_agrees_with_the_reference_however_texts_fall_into_blocks(pool, monkeypatch):
    rng = random.Random(len(pool))
    for _ in range(50):
        monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", rng.choice([8, 50, 400, 400_000]))
        monkeypatch.setattr(ledger, "BATCH_CELLS", rng.choice([3, 500_000]))
        monkeypatch.setattr(clusters, "TABLE_CLUSTERS", rng.choice([9, 32_768]))
        monkeypatch.setattr(clusters, "TABLE_MARKS", rng.choice([3, 256]))
        texts = ["".join(rng.choices(pool, k=rng.choice([0, 1, 5, 40, 200]))) for _ in range(4)]
        n, mode, ignore_case = rng.randint(1, 10), rng.choice(MODES), rng.random() < 0.7
        ngrams = count_ngrams(texts, n, mode, ignore_case=ignore_case)
        assert rows_of(ngrams) == reference_counts(texts, n, mode, ignore_case)
        whole_words = count_words(texts, ignore_case=ignore_case)
        assert rows_of(whole_words) == reference_words(texts, ignore_case)
        for counts in (ngrams, whole_words):
            assert counts.matrix.has_canonical_format
            assert counts.lengths.tolist() == [sum(row.values()) for row in rows_of(counts)]


def test_every_character_agrees_with_the_reference():
    def is_ordinary(character):
        return unicodedata.category(character) in ("Cn", "Co", "Lo") and ord(character) > 0x20000

    characters = [c for c in map(chr, range(sys.maxunicode + 1)) if not is_ordinary(c)]
    texts = [" ".join(f"a{character}b" for character in characters)]
    assert rows_of(count_words(texts)) == reference_words(texts)
