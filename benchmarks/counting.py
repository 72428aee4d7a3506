"""Counting beside scikit-learn, and at a gigabyte."""

import random
import time
import tracemalloc

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.inputs import as_table, in_script, novels, short_documents
from benchmarks.timing import best_of, heading, ms, row
from orangecontrib.doclength import PRESETS, Spelling, count_ngrams, count_words
from tests.support.canvas import Workflow
from tests.support.corpora import bundled_texts, load

ALL_RULES = Spelling(
    ignore_diacritics=True,
    join_hyphenated=True,
    equivalences=[*(pair for pairs in PRESETS.values() for pair in pairs), ("vv", "w")],
)


def peer(texts, n, runs=1):
    vectorizers = [CountVectorizer(analyzer=a, ngram_range=(n, n)) for a in ("char", "char_wb")]
    return min(best_of(runs, lambda v=v: v.fit_transform(texts)) for v in vectorizers)


def beside_scikit_learn():
    heading("Counting", "Input", "Ours", "scikit-learn", "Ratio", "Target")

    def compare(title, texts, n, target, theirs=None, **options):
        ours = best_of(5, lambda: count_ngrams(texts, n, **options).ngrams)
        theirs = theirs or peer(texts, n, runs=3 if sum(map(len, texts)) < 2e6 else 1)
        row(f"{title}, n = {n}", ms(ours), ms(theirs), f"{theirs / ours:.0f}", target)
        return theirs

    pairs = compare("Novels", novels(), 2, 50)
    compare("Novels", novels(), 3, 40)
    compare("Novels", novels(), 5, 15)
    curly = with_curly_quotes(novels())
    compare("Novels with accents and curly quotes", curly, 2, 50)
    compare("Novels with accents and curly quotes", curly, 3, 40)
    compare("Novels with accents and curly quotes", curly, 5, 15)
    compare("Novels, marked", novels(), 2, 10, pairs, boundaries="marked")
    compare("Novels, across", novels(), 2, 10, pairs, boundaries="across")
    compare("Novels, every spelling rule", novels(), 2, 10, pairs, spelling=ALL_RULES)
    compare("100,000 documents of 140 characters", short_documents(), 2, 10)
    for script in ("russian", "greek-polytonic", "hindi", "chinese"):
        compare(script.capitalize(), in_script(script), 2, 10)
    for name in ("middle-english", "historical-english"):
        compare(name, load(name)[0], 2, "")
    for name in ("20newsgroups-train", "election-tweets-2016", "grimm-tales"):
        compare(name, bundled_texts(name), 2, "")

    ours = through_the_widget(novels())
    row("Novels through the widget, n = 2", ms(ours), ms(pairs), f"{pairs / ours:.0f}", 25)


def words():
    heading("Words", "Input", "Ours", "scikit-learn", "Ratio", "Target")

    def compare(title, texts, target="", ours=None, **options):
        ours = ours or best_of(5, lambda: count_words(texts, **options).features)
        theirs = best_of(3, lambda: CountVectorizer().fit_transform(texts))
        row(title, ms(ours), ms(theirs), f"{theirs / ours:.1f}", target)

    compare("Novels", novels(), 12)
    compare("Novels with accents and curly quotes", with_curly_quotes(novels()), 12)
    compare("100,000 documents of 140 characters", short_documents(), 5)
    for script in ("russian", "greek-polytonic", "arabic", "korean", "hindi", "thai", "chinese"):
        compare(script.capitalize(), in_script(script), 5)
    compare("Novels, every spelling rule", novels(), spelling=ALL_RULES)
    compare("Random Chinese, in which few runs repeat", random_chinese())
    compare("25 novels without their spaces", ["".join(text.split()) for text in novels()[:25]])
    for name in ("middle-english", "latin", "federalist"):
        compare(name, load(name)[0])
    for name in ("20newsgroups-train", "election-tweets-2016", "grimm-tales"):
        compare(name, bundled_texts(name))
    compare("Novels through the widget", novels(), ours=through_the_widget(novels(), unit="words"))


def with_curly_quotes(texts):
    return [t.replace("'", "’").replace('"', "”").replace("ee", "ée") for t in texts]


def random_chinese(documents=20, size=200_000):
    """5,000 characters by Zipf's law, with a comma for about every tenth."""
    signs = ["，", *map(chr, range(0x4E00, 0x4E00 + 5000))]
    weights, rng = [1 / rank for rank in range(1, len(signs) + 1)], random.Random(0)
    return ["".join(rng.choices(signs, weights, k=size)) for _ in range(documents)]


def through_the_widget(texts, **settings):
    with Workflow() as flow:
        source, table = flow.source(None), as_table(texts)
        counter = flow.add("Letter N-gram Counter", source, **settings)
        return best_of(5, lambda: (source.send_table(table), flow.output(counter)))


def at_a_gigabyte():
    heading("Scale", "Text", "n", "Time", "Per 100 MB", "Working memory")
    text = "".join(novels()).encode("ascii", "ignore").decode()
    for megabytes in (100, 1000):
        whole = (text * (megabytes // 20 + 1))[: megabytes * 10**6]
        for files in (1000, 1):
            size = len(whole) // files
            texts = [whole[i * size : (i + 1) * size] for i in range(files)]
            for n in (2, 5):
                start = time.perf_counter()
                count_ngrams(texts, n)
                seconds = time.perf_counter() - start
                tracemalloc.start()
                counts = count_ngrams(texts, n)
                result, peak = tracemalloc.get_traced_memory()
                tracemalloc.stop()
                del counts
                title = f"{megabytes:,} MB as {files:,}"
                row(
                    title,
                    n,
                    ms(seconds),
                    ms(seconds * 100 / megabytes),
                    f"{(peak - result) / 1e6:.0f} MB",
                )
