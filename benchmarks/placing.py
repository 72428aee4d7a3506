"""Document Placer beside Cosine Delta and an SVM: python -m benchmarks.placing [section ...]

Sizes are in characters. docs/methods/placing.md explains the tests. The untouched corpora
are NLTK's, in $NLTK_DATA.
"""

import warnings
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.canvas import longest_stall
from benchmarks.groups import at_hand, delta_vectors, fortunes, labelled
from benchmarks.inputs import as_table, short_documents
from benchmarks.timing import best_of, heading, ms, row, run_sections
from orangecontrib.doclength import (
    NgramCounter,
    count_ngrams,
    count_words,
    place_documents,
    placement_test,
)
from orangecontrib.doclength.core.groups.calibration import NONE, PLACED
from orangecontrib.doclength.core.groups.documents import Documents
from orangecontrib.doclength.core.groups.passages import stretch_of
from orangecontrib.doclength.core.groups.placer import Placer
from tests.support.canvas import Workflow
from tests.support.corpora import load
from tests.support.made_up import text_table

UNTOUCHED = at_hand("state_union", "machado", "brown")
SIZES = (1000, 2000, 4000, 8000, 16_000, 32_000)
COLUMNS = (300, 1000, 3000, 5000)
UNITS = ("words", count_words), ("letter pairs", count_ngrams)
ANSWER_COLUMNS = "Corpus", "Groups", "Size", "Placed", "Of those, right", "None"
ANSWER_COLUMNS += "Strangers placed", "Strangers none", "Error: members", "mixed", "box ticked"


class Study:
    """Known texts, counted as the Counter does by default, and each method learnt on them."""

    def __init__(self, texts, labels, count=count_words, with_text=True):
        self.names, self.groups = np.unique(labels, return_inverse=True)
        counts = count(texts, top=5000)
        self.text = counts.passages(texts)
        self.known = Documents.checked(counts.matrix, counts.lengths, self.text)
        learnt = self.known if with_text else self.known._replace(text=None)
        self.placer = Placer.fit(learnt, self.groups, len(self.names))

    def count(self, texts):
        return Documents(*self.text.recount(texts), self.text._replace(texts=texts))

    def ours(self, documents):
        return self.placer.place(documents).best

    def peers(self):
        """Every setting of each peer, as functions from documents to groups."""
        for columns, by_centre in product(COLUMNS, (False, True)):
            yield "Cosine Delta", self.delta(columns, by_centre)
        for size, columns, cost in product((4000, 16_000), COLUMNS[1::2], (1, 10)):
            yield "SVM", self.svm(size, columns, cost)

    def delta(self, columns, by_centre):
        def shares(documents):
            return documents.counts[:, :columns].toarray() / documents.lengths.clip(1)[:, None]

        known, groups = shares(self.known), self.groups
        vectors = delta_vectors(known)
        if by_centre:
            groups = np.arange(len(self.names))
            vectors = normalize((groups[:, None] == self.groups) @ vectors)
        return lambda new: groups[(delta_vectors(shares(new), known) @ vectors.T).argmax(1)]

    def svm(self, size, columns, cost):
        per_character = self.known.lengths.sum() / sum(map(len, self.text.texts))
        cut = self.known.cut(size * per_character)
        weighting = TfidfTransformer(sublinear_tf=True)
        model = LinearSVC(C=cost, class_weight="balanced", fit_intercept=False, random_state=0)
        model.fit(weighting.fit_transform(cut.counts[:, :columns]), self.groups[cut.documents])
        return lambda new: model.predict(weighting.transform(new.counts[:, :columns]))


def passages(texts, labels, size, each, random):
    rows = np.repeat([i for i, text in enumerate(texts) if len(text) >= size], each).astype(int)
    starts = [random.integers(len(texts[i]) - size + 1) for i in rows]
    return [texts[i][at : at + size] for i, at in zip(rows, starts, strict=True)], labels[rows]


@cache
def works(name):
    """The texts of the groups that have three or more, cut at 200,000, and their groups."""
    texts, labels = labelled(name, 3)
    return np.array([text[:200_000] for text in texts], object), labels


def thirds(labels):
    """Three masks, each of every third work of each group."""
    places = np.argsort(np.argsort(labels, kind="stable"))
    return [places % 3 == third for third in range(3)]


def share_right(title, name, sizes, count=count_words, each=20):
    texts, labels = works(name)
    random, hits = np.random.default_rng(0), {}
    for is_new in thirds(labels):
        study = Study(texts[~is_new], labels[~is_new], count)
        bare = Study(texts[~is_new], labels[~is_new], count, with_text=False)
        tests = [passages(texts[is_new], labels[is_new], size, each, random) for size in sizes]
        tests = [(study.count(new), truth) for new, truth in tests]
        methods = [("Placer", study.ours), ("Placer, counts alone", bare.ours), *study.peers()]
        for setting, (method, guess) in enumerate(methods):
            found = [((study.names[guess(new)] == truth).sum(), len(truth)) for new, truth in tests]
            hits.setdefault(method, {}).setdefault(setting, []).append(found)
    heading(f"Share placed right: {title}", "Method", *(f"{size:,}" for size in sizes))
    for method, settings in hits.items():
        right, tried = np.sum(list(settings.values()), 1).T
        row(method, *(f"{share:.1%}" for share in (right / tried).max(1)))


def novels():
    share_right("novels, words", "novels", SIZES[:4], each=200)
    share_right("novels, words", "novels", (*SIZES[4:], 64_000, 128_000))


def other_corpora():
    share_right("novels, letter pairs", "novels", SIZES, count_ngrams)
    for name in ("latin", "middle-english", "old-english-poems"):
        share_right(f"{name}, words", name, (250, 500, 1000, 2000))
        share_right(f"{name}, letter pairs", name, (250, 500, 1000, 2000), count_ngrams)


def calibration_error(probabilities, right, strangers=()):
    """The mean gap between probability and share right, over ten bands of probability.

    `strangers` holds their probabilities, and weighs as one text in twenty.
    """
    bands = np.minimum(np.append(probabilities, strangers) * 10, 9).astype(int)
    share = 0.05 if len(strangers) else 0
    gaps = (probabilities - right) * (1 - share) / len(right)
    stranger_gaps = np.multiply(strangers, share / max(len(strangers), 1))
    return np.abs(np.bincount(bands, np.append(gaps, stranger_gaps))).sum()


def draws(name, groups, rounds, random, count=count_words, one_work=False):
    """Studies of some groups, with masks of their held-out works and of the strangers."""
    texts, labels = works(name)
    for done in range(rounds):
        is_member = np.isin(labels, random.permutation(np.unique(labels))[:groups])
        is_new = thirds(labels)[done % 3] ^ one_work
        study = Study(texts[is_member & ~is_new], labels[is_member & ~is_new], count)
        yield study, is_member & is_new, ~is_member


def answer_passages(study, texts, labels, size, each, random):
    """Rows of: right or not, the answer, its probability, and that with no stranger possible."""
    new, truth = passages(texts, labels, size, each, random)
    counted = study.count(new)
    given, closed = (replace(study.placer, closed=c).place(counted) for c in (False, True))
    return [study.names[given.best] == truth, given.kinds, given.probability, closed.probability]


def answer_rows(name, groups, rounds, sizes, one_work=False):
    texts, labels = works(name)
    random, found = np.random.default_rng(0), {size: ([], []) for size in sizes}
    for study, *masks in draws(name, groups, rounds, random, one_work=one_work):
        for size, both in found.items():
            for rows, each, given in zip(masks, (10, 4), both, strict=True):
                given.append(answer_passages(study, texts[rows], labels[rows], size, each, random))
    for size, both in found.items():
        (right, kinds, chance, closed), (_, others, other_chance, _) = map(np.hstack, both)
        shares = kinds == PLACED, right[kinds == PLACED], kinds == NONE
        shares += others == PLACED, others == NONE
        errors = (chance, right), (chance, right, other_chance), (closed, right)
        cells = [f"{share.mean():.1%}" for share in shares]
        row(name, groups, f"{size:,}", *cells, *(f"{calibration_error(*e):.3f}" for e in errors))


def answers():
    heading("Answers, on words", *ANSWER_COLUMNS)
    answer_rows("novels", 20, 60, (1000, 4000, 16_000))
    answer_rows("novels", 5, 24, (4000, 16_000))
    answer_rows("novels", 2, 60, (4000, 16_000))
    answer_rows("latin", 2, 18, (2000, 16_000))
    answer_rows("old-english-poems", 4, 18, (500, 2000))
    heading("With one known work for each author", *ANSWER_COLUMNS)
    answer_rows("novels", 20, 6, (1000, 16_000), one_work=True)
    answer_rows("novels", 2, 30, (1000, 16_000), one_work=True)


def mixtures():
    heading("Novels said to be a mixture, among 20 authors", "Text", "Tried", "Said")
    texts = works("novels")[0]
    said = {"Two authors, 50,000 characters each": [], "One author": [], "A stranger": []}
    for study, is_new, is_stranger in draws("novels", 20, 6, np.random.default_rng(0)):
        own = texts[is_new]
        spliced = [a[:50_000] + b[:50_000] for a, b in zip(own, np.roll(own, 1), strict=True)]
        for new, found in zip((spliced, own, texts[is_stranger]), said.values(), strict=True):
            courses = [study.placer.along(study.count([text[:100_000]])) for text in new]
            found += [course is not None and len(course.hands) > 1 for course in courses]
    for name, found in said.items():
        row(name, len(found), sum(found))


def languages():
    heading("Other languages among English novels", "Unit", "Groups", "Tried", "Placed", "None")
    texts = [t for t, entry in zip(*load("scripts"), strict=True) if entry["iso639_3"] != "eng"]
    texts += [*load("latin")[0][:5], *load("old-english-poems")[0][:20]]
    random = np.random.default_rng(0)
    cuts = [passages(texts, np.zeros(len(texts)), size, 3, random)[0] for size in (100, *SIZES)]
    foreign = [*texts, *(passage for cut in cuts for passage in cut)]
    for (unit, count), (groups, rounds) in product(UNITS, ((2, 15), (20, 3))):
        studies = (study for study, *_ in draws("novels", groups, rounds, random, count))
        kinds = np.hstack([study.placer.place(study.count(foreign)).kinds for study in studies])
        row(
            unit,
            groups,
            f"{len(kinds):,}",
            (kinds == PLACED).sum(),
            f"{(kinds == NONE).mean():.0%}",
        )


def close_languages():
    """Groups are Debian's fortune files, each cut into four works."""
    heading("Close languages", "Known", "Offered", "Unit", "Tried", "Placed")
    random = np.random.default_rng(0)
    for known, offered in (("cs", "pl"), ("ru", "bg"), ("es", "it")):
        files, others = (
            [t for t in fortunes(code) if len(t) > 20_000] for code in (known, offered)
        )
        if len(files) < 2 or not others:
            continue
        cuts = (passages(others, np.zeros(len(others)), size, 30, random) for size in (150, 1000))
        foreign = [passage for cut, _ in cuts for passage in cut]
        for unit, count in UNITS:
            kinds = []
            for groups in (2, 2, 2, 3, 5, 5):
                chosen = random.permutation(np.array(files, object))[:groups]
                texts = [stretch_of(t, k / 4, (k + 1) / 4) for t in chosen for k in range(4)]
                study = Study(texts, np.arange(len(texts)) // 4, count)
                kinds.extend(study.placer.place(study.count(foreign)).kinds)
            row(known, offered, unit, f"{len(kinds):,}", kinds.count(PLACED))


def federalist():
    columns = "Known right", "Disputed nearest Madison", "Placed"
    heading("The Federalist, on words", "Groups", *columns)
    texts, index = load("federalist")
    texts, labels = np.array(texts, object), np.array([entry["author"] for entry in index])
    authors = ["Hamilton", "Madison", "Jay", "Hamilton and Madison"]
    for number in (2, 3, 4):
        is_known = np.isin(labels, authors[:number])
        study = Study(texts[is_known], labels[is_known])
        given = study.placer.place(study.count(texts[labels == "Disputed"].tolist()))
        right = f"{(study.placer.held_out.best == study.groups).sum()} of {is_known.sum()}"
        nearest = (study.names[given.best] == "Madison").sum()
        row(", ".join(authors[:number]), right, nearest, (given.kinds == PLACED).sum())


def right_at(study, texts, labels, length, random):
    """The share placed right, of passages with about so many words; each group weighs the same."""
    new = study.count(texts.tolist())
    rows = np.repeat(np.flatnonzero(new.lengths >= length), 40)
    shares = length / new.lengths[rows]
    starts = random.random(len(rows)) * (1 - shares)
    cut = list(map(stretch_of, texts[rows], starts, starts + shares))
    right = study.names[study.ours(study.count(cut))] == labels[rows]
    return np.mean([right[labels[rows] == group].mean() for group in set(labels[rows])])


def length_rows(name, deals=6):
    texts, labels = works(name)
    random, found = np.random.default_rng(0), {0.7: [], 0.8: [], 0.9: [], 0.95: []}
    orders = [random.permutation(len(labels)) for _ in range(deals)]
    for is_new in (third[np.argsort(o)] for o in orders for third in thirds(labels[o])):
        study = Study(texts[~is_new], labels[~is_new])
        for target, runs in found.items():
            if length := study.placer.held_out.right.length_for(target):
                runs.append(
                    (length, right_at(study, texts[is_new], labels[is_new], length, random))
                )
    cells = [
        f"{np.mean(shares):.1%} ({np.median(sizes):,.0f}; {len(sizes)})" if len(sizes) else "–"
        for sizes, shares in (np.reshape(runs, (-1, 2)).T for runs in found.values())
    ]
    row(name, *cells)


def lengths():
    title = "Placement Test's length: right on new works (median length; runs of 18 with one)"
    heading(title, "Corpus", "70%", "80%", "90%", "95%")
    for name in ("novels", "latin", "old-english-poems", "federalist", *UNTOUCHED):
        length_rows(name)


def untouched_corpora():
    for name in UNTOUCHED:
        share_right(f"{name}, words", name, (500, 1000, 2000, 4000, 8000))
    heading("Answers, on words", *ANSWER_COLUMNS)
    for name, groups in product(UNTOUCHED, (5, 2)):
        answer_rows(name, groups, 18, (2000, 8000))


def speed():
    heading("Placing", "Task", "Time", "CountVectorizer", "Ratio")
    texts, index = load("novels")
    authors = np.array([entry["author"] for entry in index])
    fragments = passages(texts, authors, 2000, 14, np.random.default_rng(0))[0][:1000]
    for share in (4, 2, 1):
        known = [text[: len(text) // share] for text in texts]
        tables = text_table(known, classes=authors.tolist()), text_table(fragments[::share])

        def place(tables=tables):
            with warnings.catch_warnings(action="ignore"):  # the fragments are of known novels
                place_documents(NgramCounter(unit="words")(tables[0]), tables[1])

        whole = [*known, *fragments[::share]]
        ours, peer = (
            best_of(2, place),
            best_of(2, lambda t=whole: CountVectorizer().fit_transform(t)),
        )
        task = f"Count and place: 1/{share} of 75 novels and 1,000 fragments"
        row(task, ms(ours), ms(peer), f"{ours / peer:.1f}")
    with Workflow() as flow:
        source = flow.source(None)
        widget = flow.add(
            "Document Placer", flow.add("Letter N-gram Counter", source, unit="words")
        )
        widget.set_unknown(tables[1])
        stall, ours = longest_stall(lambda: (source.send_table(tables[0]), flow.wait()))
    row(
        f"The last through the widgets, stalling {ms(stall)}",
        ms(ours),
        ms(peer),
        f"{ours / peer:.1f}",
    )
    scraps = short_documents()
    counts, groups = count_ngrams(scraps), as_table(scraps, 5).Y
    test = best_of(
        1, lambda: placement_test(counts.matrix, groups, passages=counts.passages(scraps))
    )
    row("Placement Test: 100,000 documents in 5 groups", ms(test), "–", "–")


SECTIONS = {
    section.__name__: section
    for section in (
        novels,
        answers,
        mixtures,
        languages,
        close_languages,
        federalist,
        lengths,
        other_corpora,
        untouched_corpora,
        speed,
    )
}

if __name__ == "__main__":
    run_sections(SECTIONS)
