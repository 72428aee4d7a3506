"""Every other feature, at the usual size and at ten times that."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import sklearn.preprocessing
from Orange.data import ContinuousVariable, Domain, Table

import orangecontrib.doclength as doclength
from benchmarks.inputs import as_table
from benchmarks.timing import best_of, heading, ms, row
from tests.support.corpora import CORPORA, load
from tests.support.made_up import number_table


def normalizing():
    columns = "Method", "Table", "Ours", "scikit-learn and a Table", "Ratio"
    heading("Normalizing 10,000 × 1,000", *columns)
    table = number_table(np.random.default_rng(0).poisson(2, (10_000, 1000)))
    for method, norm in (("probability", "l1"), ("cosine", "l2")):

        def peer(norm=norm):
            domain = Domain([ContinuousVariable(v.name) for v in table.domain.attributes])
            return Table.from_numpy(domain, sklearn.preprocessing.normalize(table.X, norm))

        theirs, step = best_of(9, peer), doclength.LengthNormalizer(method)
        for kind, data in (("with a record", doclength.declare_table(table)), ("without", table)):
            ours = best_of(9, lambda step=step, data=data: step(data))
            row(method, kind, ms(ours), ms(theirs), f"{theirs / ours:.2f}")


def _features(times, scratch):
    texts = load("middle-english")[0] * times
    for name in ("middle-english", "tei"):
        for copy in range(times):
            shutil.copytree(
                CORPORA / name, scratch / name / str(copy), copy_function=shutil.copyfile
            )
    counts, table = doclength.count_ngrams(texts), as_table(texts)
    matrix, groups = counts.matrix, np.arange(len(texts)) % 134
    domain = doclength.LengthNormalizer()(doclength.NgramCounter()(table[:134])).domain
    return {
        "Text Folder, plain text": lambda: doclength.read_folder(scratch / "middle-english"),
        "Text Folder, TEI (1.5 MB)": lambda: doclength.read_folder(scratch / "tei"),
        "Excerpts": lambda: doclength.cut_excerpts(texts, 2000),
        "Diagnostics": lambda: doclength.diagnose_length(matrix),
        "Placement Test": lambda: doclength.placement_test(
            matrix, groups, passages=counts.passages(texts)
        ),
        "Corrected threshold with interval": lambda: doclength.estimate_threshold(
            matrix, spread="corrected"
        ).interval(),
        "Residuals": lambda: doclength.normalize(matrix, "residuals"),
        "Applying a domain to new texts": lambda: table.transform(domain),
    }


def growth():
    heading("Growth", "Feature", "middle-english", "Ten times that", "Growth")
    with tempfile.TemporaryDirectory() as scratch:
        usual, tenfold = (_features(times, Path(scratch, str(times))) for times in (1, 10))
        for name in usual:
            small, large = best_of(3, usual[name]), best_of(2, tenfold[name])
            row(name, ms(small), ms(large), f"{large / small:.1f}")
