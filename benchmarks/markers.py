"""False and true markers, beside other keyness tests: python -m benchmarks.markers [runs]

Timings of Group Markers, Join Documents and Text Excerpts: python -m benchmarks.speed markers
"""

import string
import sys
import warnings
from functools import cache, partial

import numpy as np
from scipy import stats
from scipy.special import xlogy

from benchmarks.canvas import longest_stall
from benchmarks.inputs import short_documents
from benchmarks.timing import best_of, heading, ms, row
from orangecontrib.doclength import (
    NgramCounter,
    count_ngrams,
    count_words,
    cut_excerpts,
    group_markers,
    join_documents,
)
from orangecontrib.doclength.core.markers.ranking import FEWEST_DOCUMENTS, find_markers
from tests.support.canvas import Workflow
from tests.support.corpora import load
from tests.support.made_up import text_table

WORDS = 2000
PLANTED_SHARE = 0.05


def ours(counts, lengths, groups):
    found = find_markers(counts, lengths, groups)
    passed = np.zeros((groups.max() + 1, counts.shape[1]), bool)
    passed[found.groups, found.columns] = True
    return passed.any(axis=0, keepdims=True) if len(passed) == 2 else passed


def peer(p_values, correction):
    """Each group against the rest, on the features that we look at too."""

    def passed(counts, lengths, groups):
        usable = (counts > 0).sum(axis=0) >= FEWEST_DOCUMENTS
        sizes = np.bincount(groups)
        tested = [0] if len(sizes) == 2 else np.flatnonzero(sizes > 1)
        with warnings.catch_warnings(action="ignore"):
            p = np.array([p_values(counts[:, usable], lengths, groups == g) for g in tested])
        result = np.zeros((1 if len(sizes) == 2 else len(sizes), counts.shape[1]), bool)
        result[np.ix_(tested, usable)] = correction(np.nan_to_num(p, nan=1)) <= 0.05
        return result

    return passed


def log_likelihood(counts, lengths, inside):
    sides = [(counts[s].sum(axis=0), lengths[s].sum() / lengths.sum()) for s in (inside, ~inside)]
    ratio = sum(xlogy(seen, seen / (share * counts.sum(axis=0))) for seen, share in sides)
    return stats.chi2.sf(2 * ratio, 1)


def on_rates(test, **options):
    def p_values(counts, lengths, inside):
        rates = counts / lengths[:, None]
        return test(rates[inside], rates[~inside], **options).pvalue

    return p_values


def benjamini_hochberg(p):
    return stats.false_discovery_control(p.ravel()).reshape(p.shape)


METHODS = {
    "Group Markers": ours,
    "Log-likelihood": peer(log_likelihood, lambda p: p * p.size),
    "Welch": peer(on_rates(stats.ttest_ind, equal_var=False), benjamini_hochberg),
    "Mann-Whitney": peer(on_rates(stats.mannwhitneyu, method="asymptotic"), benjamini_hochberg),
}


def counted(texts, unit, top=WORDS):
    found = count_ngrams(texts) if unit == "pairs" else count_words(texts, top=top)
    return found.matrix.toarray().astype(float), found.lengths.astype(float)


@cache
def corpus(name, unit, top=WORDS):
    counts, lengths = counted(load(name)[0], unit, top)
    return counts[lengths > 0], lengths[lengths > 0]


def drawn(name, unit, sizes, random, top=WORDS):
    """Some of a corpus's documents, dealt at random into groups of these sizes."""
    counts, lengths = corpus(name, unit, top)
    rows = random.permutation(len(counts))[: sum(sizes)]
    return counts[rows], lengths[rows], np.repeat(np.arange(len(sizes)), sizes)


DESIGNS = (
    ("novels", "25 of 3", [3] * 25),
    ("novels", "5 and 5", [5, 5]),
    ("federalist", "51, 14, 12, 5 and 3", [51, 14, 12, 5, 3]),
    ("middle-english", "2 and 132", [2, 132]),
    ("middle-english", "67 and 67", [67, 67]),
    ("old-english-poems", "250, 80, 12 and 3", [250, 80, 12, 3]),
    ("latin", "10, 8, 6 and 6", [10, 8, 6, 6]),
)


def share_with_any(draw, runs):
    random, shown = np.random.default_rng(1), np.zeros(len(METHODS))
    for _ in range(runs):
        data = draw(random)
        shown += [method(*data).any() for method in METHODS.values()]
    return [f"{share:.1%}" for share in shown / runs]


def shuffled(runs):
    heading(f"Shuffled labels: runs of {runs} with any marker", "Corpus", "Groups", "", *METHODS)
    cases = [(*design, unit, WORDS) for design in DESIGNS for unit in ("pairs", "words")]
    for name, groups, sizes, unit, top in [*cases, (*DESIGNS[2], "all words", None)]:
        shares = share_with_any(lambda r, a=(name, unit, sizes), t=top: drawn(*a, r, t), runs)
        row(name, groups, unit, *shares)


def only_length_differs(runs):
    heading(f"Only length differs: runs of {runs} with any marker", "Passages", "", *METHODS)
    novels = [text.split() for text in load("novels")[0]]

    def draw(design, unit, random):
        numbers, sizes = zip(*design, strict=True)
        passages = []
        for size in np.repeat(sizes, numbers):
            words = novels[random.integers(len(novels))]
            start = random.integers(len(words) - size)
            passages.append(" ".join(words[start : start + size]))
        return *counted(passages, unit), np.repeat([0, 1], numbers)

    for design in (
        ((10, 5000), (190, 100)),
        ((100, 3000), (10, 50)),
        ((50, 5000), (50, 100)),
        ((200, 1000), (600, 30)),
    ):
        for unit in ("pairs", "words"):
            shares = share_with_any(lambda r, d=design, u=unit: draw(d, u, r), runs)
            row(" and ".join(f"{n} of {size:,} words" for n, size in design), unit, *shares)


def clumped(runs):
    """Made-up words that only come several at a time, at the same rate in all documents."""
    heading(f"Clumps: runs of {runs} with any marker", "Documents", "Clump", *METHODS)

    def draw(design, clump, random):
        numbers, sizes = zip(*design, strict=True)
        lengths = np.repeat(sizes, numbers).astype(float)
        clumps = random.poisson(np.outer(lengths, np.geomspace(2e-5, 2e-3, 100)))
        return float(clump) * clumps, lengths, np.repeat([0, 1], numbers)

    for design in (
        ((5, 20_000), (40, 100)),
        ((100, 20_000), (100, 200)),
        ((300, 20_000), (30, 40)),
        ((30, 20_000), (30, 5000)),
        ((30, 20_000), (30, 11_000)),
    ):
        for clump in (3, 20):
            shares = share_with_any(partial(draw, design, clump), runs)
            row(" and ".join(f"{n} of {size:,} words" for n, size in design), clump, *shares)


def planted(runs):
    """A twentieth of the 500 most frequent features is halved outside the first group."""
    heading(
        f"Planted markers, {runs} runs: found (false of all shown)",
        "Corpus",
        "Groups",
        "",
        *METHODS,
    )
    for name, groups, sizes in (
        ("novels", "5 and 5", [5, 5]),
        ("novels", "3 and 72", [3, 72]),
        ("novels", "20 and 20", [20, 20]),
        ("federalist", "14 and 51", [14, 51]),
        ("federalist", "14, 51, 12, 5 and 3", [14, 51, 12, 5, 3]),
        ("middle-english", "67 and 67", [67, 67]),
        ("old-english-poems", "30 and 315", [30, 315]),
    ):
        for unit in ("pairs", "words"):
            random, scores = np.random.default_rng(2), np.zeros((len(METHODS), 2))
            for _ in range(runs):
                counts, lengths, labels = drawn(name, unit, sizes, random)
                true = np.zeros(counts.shape[1], bool)
                true[:500] = random.random(true[:500].shape) < PLANTED_SHARE
                cells = np.ix_(labels > 0, true)
                counts[cells] = random.binomial(counts[cells].astype(int), 0.5)
                for score, method in zip(scores, METHODS.values(), strict=True):
                    shown = method(counts, lengths, labels)
                    score += shown[0, true].mean(), shown[:, ~true].sum() / max(shown.sum(), 1)
            row(name, groups, unit, *(f"{a:.0%} ({b:.0%})" for a, b in scores / runs))


def federalist():
    heading("The Federalist: the strongest words", "Groups", "Words", "Hamilton", "Madison")
    texts, index = load("federalist")
    authors, labels = np.unique([paper["author"] for paper in index], return_inverse=True)
    pair = np.flatnonzero(np.isin(authors, ["Hamilton", "Madison"]))
    for name, groups in (
        ("all five", labels),
        ("two", np.where(np.isin(labels, pair), labels, -1)),
    ):
        for top in (1000, 3000, None):
            words = count_words(texts, top=top)
            found = find_markers(words.matrix, words.lengths, groups)
            signed = np.char.add(
                np.where(found.strengths < 0, "−", ""), np.array(words.ngrams)[found.columns]
            )
            row(name, top or "all", *(" ".join(signed[found.groups == g][:6]) for g in pair))


def _through_widget(name, table, settings):
    """Seconds and the longest stall; for Group Markers also the seconds to show another one."""
    with Workflow() as flow:
        source = flow.source(None)
        widget = flow.add(name, source, **settings)
        flow.wait()
        widget.show()
        stall, seconds = longest_stall(
            lambda: (source.send_table(table), flow.wait(), widget.grab())
        )
        assert not widget.outcome.failed, widget.outcome.headline
        if name != "Group Markers" or widget.listing.model().rowCount() < 2:
            return ms(seconds), ms(stall), "–"
        picking, pick = longest_stall(
            lambda: (widget.listing.selectRow(1), flow.wait(), widget.grab())
        )
        return ms(seconds), ms(max(stall, picking)), ms(pick)


def _timed_inputs():
    texts, index = load("middle-english")
    volumes = [paper["source"].partition(", ")[2][:7] for paper in index]
    yield "middle-english", text_table(texts, classes=volumes), 2000
    # Copies would count as one text, so each has its alphabet shifted.
    letters = string.ascii_lowercase
    shifts = [str.maketrans(letters, letters[k:] + letters[:k]) for k in range(10)]
    tenfold = [text.translate(shift) for shift in shifts for text in texts]
    yield "ten times that", text_table(tenfold, classes=volumes * 10), 2000
    short = short_documents()
    fifths = [f"fifth {5 * i // len(short)}" for i in range(len(short))]
    yield "100,000 of 140 characters", text_table(short, classes=fifths), 40


def timings():
    columns = "Input", "Work", "API", "Widget", "Longest stall", "Selecting a marker"
    heading("Group Markers, Join Documents and Text Excerpts", *columns)
    warnings.simplefilter("ignore")
    for name, texts, size in _timed_inputs():
        pairs, words = NgramCounter()(texts), NgramCounter(unit="words")(texts)
        strings, length = texts.get_column("text").tolist(), 10 * size
        joining, join = (
            {"mode": "own", "own_length": length},
            partial(join_documents, at_least=length),
        )
        for widget, what, table, settings, call in (
            ("Group Markers", "letter pairs", pairs, {}, partial(group_markers, pairs)),
            ("Group Markers", "words", words, {}, partial(group_markers, words)),
            ("Join Documents", "counts", pairs, joining, partial(join, pairs)),
            ("Join Documents", "texts", texts, joining, partial(join, texts)),
            (
                "Text Excerpts",
                f"{size:,} letters",
                texts,
                {"piece_size": size},
                partial(cut_excerpts, strings, size),
            ),
        ):
            row(
                name,
                f"{widget}, {what}",
                ms(best_of(1, call)),
                *_through_widget(widget, table, settings),
            )


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    federalist()
    shuffled(runs)
    only_length_differs(runs // 2)
    clumped(runs)
    planted(runs // 4)
