"""Spreadsheets of frequencies: the right threshold or a question, and never another number."""

import csv

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib.doclength import (
    InputError,
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    ShortDocumentFilter,
    declare_table,
    estimate_threshold,
)
from orangecontrib.doclength.tables.frequencies import read_frequencies
from tests.support.files import reopened
from tests.support.made_up import dialect_table, log_uniform, number_table, simulated_counts

WORDS = "the and of to in he was that it his as her".split()
ALL = simulated_counts(log_uniform(3000, 200_000, 12), 0.2, columns=40)[0]
ALL[2, 4] = 0
COUNTS, TOKENS = ALL[:, : len(WORDS)], ALL.sum(1)
NAMES = [f"text_{i}" for i in range(len(COUNTS))]
BY_SUMS, BY_TOKENS = estimate_threshold(COUNTS).length, estimate_threshold(COUNTS, TOKENS).length


def sheet(cells=COUNTS, **more):
    columns = {"doc": NAMES, **more, **dict(zip(WORDS, np.array(cells, object).T, strict=True))}
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def written(form):
    return [[form(count) for count in row] for row in COUNTS.tolist()]


def moved(rows, place):
    return [[row[0], *row[2:place], row[1], *row[place:]] for row in rows]


def turned(rows, heading):
    return [list(row) for row in zip([heading, *rows[0][1:]], *rows[1:], strict=True)]


@pytest.fixture
def opened(tmp_path):
    def open_rows(rows):
        with open(tmp_path / "x.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return Table.from_file(str(tmp_path / "x.csv"))

    return open_rows


def threshold_of(table, **options):
    return SampleSizeThreshold(**options).estimate(table).length


CERTAIN = {
    "clean": (sheet(), BY_SUMS, None),
    "commas": (sheet(written("{:,}".format)), BY_SUMS, "thousands"),
    "spaces": (sheet(written(lambda n: f"{n:,}".replace(",", "\u00a0"))), BY_SUMS, "thousands"),
    "dash": (sheet(written(lambda n: n or "–")), BY_SUMS, "dash"),
    "trailing separator": ([[*row, ""] for row in sheet()], BY_SUMS, None),
    "n_tokens": (sheet(n_tokens=TOKENS), BY_TOKENS, "as the length"),
    "total row": ([*sheet(), ["Total", *COUNTS.sum(0)]], BY_SUMS, "sum of the others"),
    "nameless total": ([*sheet(), ["", *COUNTS.sum(0)]], BY_SUMS, "sum of the others"),
    "total column": (sheet(All=COUNTS.sum(1)), BY_SUMS, "as the length"),
    "length first": (sheet(Length=TOKENS), BY_TOKENS, None),
    "length inside": (moved(sheet(Length=TOKENS), 5), BY_TOKENS, None),
    "length last": (moved(sheet(Length=TOKENS), 99), BY_TOKENS, None),
    "tokens": (sheet(tokens=TOKENS), BY_TOKENS, "as the length"),
    "proportions": (
        sheet(COUNTS / COUNTS.sum(1, keepdims=True), Length=COUNTS.sum(1)),
        BY_SUMS,
        None,
    ),
}


@pytest.mark.parametrize("case", CERTAIN)
def test_what_is_certain_is_acted_on_and_said(opened, case, recwarn):
    rows, expected, note = CERTAIN[case]
    assert threshold_of(opened(rows)) == pytest.approx(expected)
    notes = [str(w.message) for w in recwarn if w.category is UserWarning]
    assert note in " ".join(notes) if note else not notes


YEARS = 1800 + 7 * np.arange(12)
PER_100 = 100 * COUNTS / TOKENS[:, None]
DOUBTFUL = {
    "Year": (sheet(Year=YEARS), {"not_counts": ["Year"]}, BY_SUMS),
    "year": (sheet(year=YEARS), {"not_counts": "year"}, BY_SUMS),
    "unknown name": (sheet(jahr=YEARS), {"not_counts": ["jahr"]}, BY_SUMS),
    "year beside length": (sheet(Length=TOKENS, Year=YEARS), {"not_counts": ["Year"]}, BY_TOKENS),
    "a year unknown": (sheet(made=[0, *YEARS[1:]]), {"not_counts": ["made"]}, BY_SUMS),
    "catalogue": (sheet(letter=3 * np.arange(12) + 1), {"not_counts": ["letter"]}, BY_SUMS),
    "size in bytes": (sheet(size=6 * TOKENS), {"not_counts": ["size"], "length": "sums"}, BY_SUMS),
    "medians": ([*sheet(), ["Median", *COUNTS[3]]], {"not_documents": ["Median"]}, BY_SUMS),
    "ranked list": (
        turned([sheet()[0], ["Rang", *range(1, 13)], *sheet()[1:]], "word"),
        {"documents_in": "columns", "not_documents": ["Rang"]},
        BY_SUMS,
    ),
    "percent signs and decimal commas": (
        sheet([[f"{x:.3f}%".replace(".", ",") for x in row] for row in PER_100], Length=TOKENS),
        {"values": "rates", "per": 100},
        BY_TOKENS,
    ),
    "running number": (sheet(nr=np.arange(1, 13)), {"not_counts": ["nr"]}, BY_SUMS),
    "types": (sheet(Types=TOKENS // 9, Tokens=TOKENS), {"not_counts": ["Types"]}, BY_TOKENS),
    "odd length name": (sheet(umfang=TOKENS), {"length": "umfang"}, BY_TOKENS),
    "typo": (sheet(note=[*range(11), "12a"]), {"not_counts": ["note"]}, BY_SUMS),
    "stale total": (
        [*sheet(), ["TOTAL", *COUNTS.sum(0) + 1]],
        {"not_documents": ["TOTAL"]},
        BY_SUMS,
    ),
    "odd total name": (
        [*sheet(), ["Celkem", *COUNTS.sum(0)]],
        {"not_documents": ["Celkem"]},
        BY_SUMS,
    ),
    "word list": (turned(sheet(), "word"), {"documents_in": "columns"}, BY_SUMS),
    "bare word list": (turned(sheet(), "x"), {"documents_in": "columns"}, BY_SUMS),
    "word list with lengths": (
        turned(sheet(Length=TOKENS), "word"),
        {"documents_in": "columns"},
        BY_TOKENS,
    ),
    "per 100": (sheet(PER_100, Length=TOKENS), {"values": "rates", "per": 100}, BY_TOKENS),
    "rounded": (sheet(PER_100.round(3), Length=TOKENS), {"values": "rates", "per": 100}, BY_TOKENS),
    "whole rates": (
        sheet((10 * PER_100).round(), Length=TOKENS),
        {"values": "rates", "per": 1000},
        BY_TOKENS,
    ),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_what_is_not_gets_a_question_that_an_answer_settles(opened, case):
    rows, answer, expected = DOUBTFUL[case]
    table = opened(rows)
    for step in (SampleSizeThreshold(), LengthNormalizer()):
        with pytest.raises(InputError, match="declare_table"):
            step(table)
    declared = declare_table(table, **answer)
    assert threshold_of(declared) == pytest.approx(expected, rel=0.03 if "rate" in case else 1e-3)
    assert len(ShortDocumentFilter()(SampleSizeThreshold()(LengthNormalizer()(declared)))) > 2


@pytest.mark.parametrize("per", [1, 10, 1000])
def test_rates_per_another_number_are_refused_and_the_right_one_is_named(opened, per):
    table = opened(sheet(PER_100, Length=TOKENS))
    with pytest.raises(InputError, match="They fit rates per 100\\."):
        declare_table(table, values="rates", per=per)


def test_percentages_of_rare_words_are_not_taken_for_proportions(opened):
    table = opened(sheet(PER_100 / 100, Length=100 * TOKENS))
    with pytest.raises(InputError, match="They fit rates per 100\\."):
        declare_table(table, values="rates")


@pytest.mark.parametrize("per", [1000, 1_000_000])
def test_whole_rates_without_lengths_are_not_taken_for_counts(per):
    counts = simulated_counts(log_uniform(1500, 50_000, 20), 0.05, columns=400)[0]
    rates = (per * counts / counts.sum(1, keepdims=True))[:, :100].round()
    with pytest.raises(InputError, match="may be rates"):
        threshold_of(number_table(rates))
    equal = simulated_counts([5000] * 20, 0.05, columns=400)[0][:, :100]
    assert threshold_of(number_table(equal)) == pytest.approx(estimate_threshold(equal).length)


def test_ticking_the_lengths_away_does_not_lose_them(opened):
    with pytest.raises(InputError, match="“Tokens” may hold the documents' lengths"):
        declare_table(opened(sheet(Tokens=TOKENS)), not_counts=["Tokens"])


def test_an_answer_can_also_dismiss_a_doubt(opened):
    table = opened([*sheet(time=ALL[:, 20], Year=ALL[:, 21]), ["Sum", 5, 5, *COUNTS[0]]])
    declared = declare_table(table, values="counts", documents_in="rows")
    assert declared.X.shape == (13, 14)


@pytest.mark.parametrize("seed", range(30))
def test_plain_counts_raise_no_question(seed):
    random = np.random.default_rng(seed)
    lengths = log_uniform(200, 10 ** random.uniform(2.5, 6), random.integers(5, 40), seed)
    counts = simulated_counts(lengths, random.uniform(0.05, 0.4), seed, random.integers(20, 200))[0]
    assert threshold_of(number_table(counts)) == pytest.approx(estimate_threshold(counts).length)


def test_lengths_are_enough_to_filter_weights(opened):
    table = opened(sheet(np.log1p(COUNTS), Length=TOKENS))
    assert len(ShortDocumentFilter(20_000)(table)) == (TOKENS >= 20_000).sum()
    with pytest.raises(InputError, match="not counts"):
        threshold_of(declare_table(table, values="weights"))


def test_columns_of_ones_and_zeros_are_counts(opened):
    rows = [
        ["name", "kind", "the", "rare"],
        *zip("ABCDE", "ppqqq", [3, 10, 4, 9, 5], "10010", strict=True),
    ]
    assert LengthNormalizer()(opened(rows)).X[0].tolist() == [0.75, 0.25]


@pytest.mark.parametrize("method", [None, "probability"])
def test_a_plain_csv_of_our_output_reads_back(method, tmp_path):
    counts = SampleSizeThreshold()(NgramCounter()(dialect_table()))
    table = LengthNormalizer(method)(counts) if method else counts
    plain = reopened(table, tmp_path / "x.csv", annotations=False)
    assert threshold_of(plain) == pytest.approx(threshold_of(counts))
    dated = table.add_column(ContinuousVariable("year"), 1300 + np.arange(24.0), to_metas=True)
    plain = reopened(dated, tmp_path / "x.csv", annotations=False)
    with pytest.raises(InputError, match="declare_table"):
        threshold_of(plain)
    declared = declare_table(plain, not_counts=["year"])
    assert threshold_of(declared) == pytest.approx(threshold_of(counts))


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("clean", None, 1259),
        ("thousands", None, 1259),
        ("totals-row", None, 1259),
        ("length-in-the-middle", None, 1259),
        ("dash", None, 1228),
        ("year", {"not_counts": ["Year"]}, 1259),
        ("words-in-rows", {"documents_in": "columns"}, 1259),
        ("per-100", {"values": "rates", "per": 100}, 3822),
        ("types-tokens", {"not_counts": ["Types"]}, None),
    ],
)
def test_the_shared_cases(corpora, name, answer, expected):
    table = Table.from_file(str(corpora.parent / "cases" / "tables" / f"{name}.csv"))
    expected = expected or estimate_threshold(table.X[:, 2:], table.X[:, 1]).length
    if answer:
        with pytest.raises(InputError, match=next(iter(answer))):
            threshold_of(table)
        table = declare_table(table, **answer)
    assert threshold_of(table) == pytest.approx(expected, abs=0.5)


def test_words_that_differ_only_in_brackets_stay_apart_at_every_step():
    words = ["that (conj)", "that (pron)", *WORDS[2:]]
    domain = Domain(list(map(ContinuousVariable, words)))
    first = SampleSizeThreshold()(Table.from_numpy(domain, COUNTS.astype(float)))
    second = read_frequencies(first)
    assert second.feature_names == words
    assert np.array_equal(second.counts(), COUNTS)


def test_numbered_homographs_stay_two_columns():
    table = number_table(COUNTS, ["bank (1)", "bank (2)", *WORDS[2:]])
    assert LengthNormalizer()(SampleSizeThreshold()(table)).X.shape == COUNTS.shape
