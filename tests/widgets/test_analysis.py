"""The paper's analysis, through real widgets on one canvas."""

import subprocess
import sys

import numpy as np
import pytest

from tests.support.canvas import choose, messages
from tests.support.corpora import ROOT

COUNTER, THRESHOLD = "Letter N-gram Counter", "Sample-Size Threshold"
FILTER, NORMALIZER = "Short Document Filter", "Length Normalizer"


def chain(flow, widget, *names):
    for name in names:
        widget = flow.add(name, widget)
    return widget


def clustering(flow, widget, count=2):
    distances = flow.add("Distances", widget, metric_id=0, __version__=4)
    settings = {"linkage": 4, "selection_method": 2, "top_n": count, "__version__": 2}
    return flow.add("Hierarchical Clustering", distances, **settings)


def clusters(flow, tree, name):
    table = flow.output(tree, "Data")
    codes, names = table.get_column("Cluster"), table.get_column(name)
    return sorted((set(names[codes == code]) for code in np.unique(codes)), key=len)


def test_nine_texts_cluster_by_length_then_by_period(flow, corpora):
    folder = flow.add("Text Folder", absolute_path=str(corpora / "historical-english"))
    counts = flow.add(COUNTER, folder)
    assert clusters(flow, clustering(flow, counts), "name")[0] == {
        "morte-darthur",
        "troilus-and-criseyde",
    }
    normalizer = chain(flow, counts, THRESHOLD, FILTER, NORMALIZER)
    tree, pca = clustering(flow, normalizer), flow.add("PCA", normalizer)
    early = {"sermo-lupi", "beowulf", "apollonius-of-tyre", "owl-and-nightingale"}
    for method in ("probability", "cosine"):
        normalizer.controls.method[method].click()
        assert clusters(flow, tree, "name")[0] == early
    assert len(flow.output(pca)) == 9


@pytest.mark.parametrize(
    "order", [(THRESHOLD, FILTER, NORMALIZER), (NORMALIZER, THRESHOLD, FILTER)]
)
def test_middle_english_keeps_109(flow, corpora, order):
    folder = flow.add("Text Folder", absolute_path=str(corpora / "middle-english"))
    assert len(flow.output(chain(flow, folder, COUNTER, *order))) == 109
    headline = "25 of 134 documents are too short (under 1,685 letter pairs)."
    assert flow[THRESHOLD].outcome.headline == flow[FILTER].outcome.headline == headline
    sizes = flow.output(flow[THRESHOLD], "Sample Sizes")
    assert sizes.metas[3, 0] == "er"
    assert sizes.X[3] == pytest.approx([0.022598, 0.005412, 2897], rel=2e-4)


def test_sixteen_prefixes_of_dombey_settle_down(flow, corpora, tmp_path):
    (tmp_path / "dombey.txt").write_bytes((corpora / "dombey.txt").read_bytes())
    folder = flow.add("Text Folder", absolute_path=str(tmp_path))
    prefixes = flow.add("Text Excerpts", folder, mode="prefixes", most=16, whole_words=False)
    counter = flow.add(COUNTER, prefixes)
    choose(counter.controls.boundaries, "across")
    threshold = flow.add(THRESHOLD, flow.add(NORMALIZER, counter), plotted=["th", "he", "in"])
    table = flow.output(threshold)
    assert table.X.shape == (16, 556)
    assert table.get_column("Length").tolist() == [10 * 2**i - 1 for i in range(16)]
    for pair in ("th", "he", "in"):
        shares = table.get_column(pair)
        assert np.ptp(shares[-5:]) < np.ptp(shares[:5]) / 4
    assert [index.data() for index in threshold.picker.selectedIndexes()] == ["th", "he", "in"]


def test_a_corpus_reaches_corpus_viewer(flow, text_addon):
    corpus = flow.add("Corpus", recent_files=["grimm-tales.tab"])
    viewer = chain(
        flow, corpus, "Text Excerpts", COUNTER, THRESHOLD, FILTER, NORMALIZER, "Corpus Viewer"
    )
    flow[FILTER].controls.threshold_source["manual"].click()
    flow.wait()
    assert isinstance(viewer.corpus, text_addon.Corpus)
    assert viewer.corpus.documents[0] == flow.output(flow["Text Excerpts"]).get_column("Content")[0]
    assert len(viewer.corpus.documents[0]) < 3000
    assert viewer.corpus.language == "en"
    assert not messages(viewer)


def test_bag_of_words_gives_real_passages(flow, text_addon):
    corpus = flow.add("Corpus", recent_files=["grimm-tales-selected.tab"])
    test = chain(flow, corpus, "Bag of Words", "Placement Test")
    flow.wait()
    assert "real passages" in test.outcome.detail


def test_the_add_on_never_imports_the_text_add_on():
    script = """
import sys
sys.modules["orangecontrib.text"] = None
from tests.support.canvas import Workflow
from tests.support.corpora import TUTORIALS
with Workflow(TUTORIALS / "5-your-own-texts.ows") as flow:
    print(len(flow.output(flow["Length Normalizer"])))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["15"], done.stderr[-2000:]
