import random
import re

import pytest

from orangecontrib.doclength import PRESETS, InputError, Spelling, count_ngrams
from orangecontrib.doclength.core.counting import blocks
from tests.support.reference import reference_counts, rows_of

PLAIN = Spelling(ignore_diacritics=True)
REJOIN = Spelling(join_hyphenated=True)


def rules(*pairs):
    return Spelling(equivalences=[pair.split(">") for pair in pairs])


@pytest.mark.parametrize(
    ("spelling", "written", "counted"),
    [
        (PLAIN, "cāseres ǣfre ἀρχῇ Việt", "caseres æfre αρχη viet"),
        (PLAIN, "हिन्दी ภาษาที่ が мой 한국", "हिन्दी ภาษาที่ が мой 한국"),
        (PLAIN, "كَتَبَ שָׁלוֹם", "كتب שלום"),
        (REJOIN, "won-\r\n  der ad¬\nded well-made so--\nthen", "wonder added well made so then"),
        (Spelling(equivalences=PRESETS["Old and Middle English"]), "Ðæt ƿæs ⁊", "þæt wæs and"),
        (Spelling(equivalences=PRESETS["Early print and Latin"]), "Ivlivs Jove", "iulius ioue"),
        (rules("v>u", "vv>w"), "vvas vp", "was up"),
        (rules("þ>th", "ð>þ"), "ða þe", "tha the"),
        (rules("'>", "&c>etc"), "it's &c & so", "its etc so"),
        (rules("q>qu"), "qa", "qua"),
        (rules("u>v"), "ūu", "ūv"),
    ],
)
def test_rules_count_like_the_respelled_text(spelling, written, counted):
    counts = count_ngrams([written], 2, "marked", spelling=spelling)
    assert rows_of(counts) == reference_counts([counted], 2, "marked")


def test_rules_cover_capitals_when_case_is_kept():
    counts = count_ngrams(["Ðe ðe"], ignore_case=False, spelling=rules("ð>th"))
    assert rows_of(counts) == reference_counts(["The the"], ignore_case=False)


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [(("u>v", "v>u"), "circle"), (("u>v", "U>w"), "different ways"), (("a b>c",), "no space")],
)
def test_contradictory_rules_are_refused(pairs, cause):
    with pytest.raises(InputError, match=cause):
        count_ngrams(["abc"], spelling=rules(*pairs))


def test_rules_hold_across_the_cuts_of_a_long_text(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 8)
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices("vvva-\n ", k=80))
        pairs = rng.choice([[], [("vv", "w")]])
        respelled = re.sub("- *\n *", "", text).replace("vv", "w" if pairs else "vv")
        mode = rng.choice(["within", "marked", "across"])
        spelling = Spelling(join_hyphenated=True, equivalences=pairs)
        counts = count_ngrams([text], 3, mode, spelling=spelling)
        assert rows_of(counts) == reference_counts([respelled], 3, mode)
