"""Every lesson runs to its end, and its text has the figures that its widgets show."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from Orange.evaluation import CA
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from orangecontrib.doclength import methods_paragraph
from scripts.make_handout import HANDOUT, handout
from tests.support.canvas import Workflow, choose, messages
from tests.support.corpora import ROOT, TUTORIALS
from tests.widgets.test_analysis import COUNTER, FILTER, NORMALIZER, THRESHOLD

WORKFLOWS = sorted(TUTORIALS.glob("*.ows"))


class Lesson(Workflow):
    def __init__(self, path):
        super().__init__(path)
        self.text = " ".join(path.with_suffix(".md").read_text("utf-8").split())

    def says(self, *phrases):
        for phrase in phrases:
            assert phrase in self.text

    def headline(self, title):
        return self.wait()[title].outcome.headline

    def table(self, title, output=None):
        return self.output(self[title], output)

    def distances(self, title):
        """Those in one of Orange's dendrograms."""
        return np.asarray(self.wait()[title].matrix)

    def cut(self, title, count):
        """The titles in each cluster of such a dendrogram, the smallest first."""
        tree = linkage(squareform(self.distances(title), checks=False), "ward")
        codes = fcluster(tree, count, "maxclust")
        titles = self[title].matrix.row_items.get_column("title")
        return sorted((set(titles[codes == code]) for code in set(codes)), key=len)

    def thick_branches(self, title, column):
        """The sorted labels in each well-supported branch of a Document Tree."""
        tree = self.wait()[title].outcome.view.figure.supported
        labels = strings(self.table(title), column)
        nodes = range(len(tree.rows), tree.shape.root)
        thick = [tree.shape.members(node) for node in nodes if tree.shares[node] >= 0.7]
        return [sorted(labels[tree.rows[leaves]].tolist()) for leaves in thick]

    def too_short(self, title):
        """How many documents a Threshold calls too short, and under what length."""
        headline = self.headline(title)
        return int(headline.split()[0]), headline.partition("(under ")[2].split()[0]


def strings(table, column):
    return np.array([str(row[column]) for row in table])


@pytest.fixture
def lesson(request, slot_errors):
    number = int(request.node.name.split("_")[2])
    if number == 6:
        request.getfixturevalue("text_addon")
    with Lesson(WORKFLOWS[number - 1]) as flow:
        for node in flow.scheme.nodes:
            widget = flow.scheme.widget_for_node(node)
            assert not widget.Error.active, node.title
        yield flow


def test_lesson_1(lesson):
    texts = lesson.table("Nine texts")
    by_length = texts.get_column("title")[texts.get_column("Length").argsort()].tolist()
    lesson.says(f"and {texts.X.shape[1] - 2} other letter pairs")
    of_counts = lesson.cut("Tree of counts", 3)
    assert of_counts[0] | of_counts[1] == set(by_length[-3:])
    assert set(by_length[:3]) in lesson.cut("Tree of counts", 6)
    assert len(set(texts.Y[texts.get_column("Length").argsort()[:3]])) == 3
    assert lesson.headline("Diagnose counts") == "Length dominates: normalize."
    sizes = lesson.table("Diagnose counts", "Data").get_column("Vector norm")
    lesson.says(f"correlation of {np.corrcoef(sizes, texts.get_column('Length'))[0, 1]:.2f}")
    early = {"Sermo Lupi ad Anglos", "Beowulf", "Apollonius of Tyre", "The Owl and the Nightingale"}
    assert lesson.cut("Tree of probabilities", 2)[0] == early

    plot = lesson["Scatter Plot"]
    assert (plot.attr_x.name, plot.attr_y.name, plot.attr_color.name) == ("PC1", "PC2", "period")
    across = plot.data.get_column("PC1")
    assert set(texts.get_column("title")[across * across[0] > 0]) == early

    lesson.says(f"“{lesson.headline('Diagnose probabilities')}”")
    dragged = lesson.add("Scatter Plot", lesson["PCA"])
    lesson.wait().says(f"`{dragged.attr_x.name}` against `{dragged.attr_y.name}`")
    lesson[NORMALIZER].controls.method["cosine"].click()
    assert lesson.cut("Tree of probabilities", 2)[0] == early
    lesson[NORMALIZER].controls.method["pivoted"].click()
    lesson[NORMALIZER].controls.slope.setValue(0)
    assert lesson.cut("Tree of probabilities", 3) == of_counts


def test_lesson_2(lesson):
    (row,) = np.unique(lesson.table(NORMALIZER).X.round(3), axis=0)
    lesson.says(", ".join(map(str, row)))
    assert lesson.table("Eight samples").X[2].tolist() == [4, 8, 12, 16, 20]
    assert lesson.distances("Tree of counts").max() == pytest.approx(127 * 55**0.5)
    assert lesson.distances("Tree of probabilities").max() < 1e-7
    lesson.add(THRESHOLD, lesson["Eight samples"])
    lesson.says(f"“{lesson.headline(THRESHOLD)}”")


def test_lesson_3(lesson):
    assert lesson.distances("Tree of counts").sum(1).argmax() == 15
    assert lesson.distances("Tree of probabilities").sum(1).argmax() == 0
    shares = lesson.table(NORMALIZER).get_column("in")
    lesson.says(f"{shares[0]:.0%}, from a single occurrence, against {shares[-1]:.1%}")
    lesson.says("{} of 16: those under {} letter pairs".format(*lesson.too_short(THRESHOLD)))
    lesson[THRESHOLD].controls.spread["corrected"].click()
    assert lesson.too_short(THRESHOLD)[1].count(",") == 2


def test_lesson_4(lesson):
    count, length = lesson.too_short(THRESHOLD)
    lesson.says(f"**{length} letter pairs**, and {count} documents are shorter")
    assert lesson.headline("Length Diagnostics") == "Short documents are outliers: filter."
    loose = strings(lesson.table("Tree before filtering"), "Firm place") == "No"
    short = strings(lesson.table(FILTER, "All Documents"), "Too short") == "Yes"
    still_loose = strings(lesson.table("Tree after filtering"), "Firm place") == "No"
    lesson.says(
        f"Of the {count} short documents, {loose[short].sum()} have no firm place",
        f"of the other {len(still_loose)}, only {loose[~short].sum()}.",
        f"{still_loose.sum()} documents have no firm place, where there were {loose.sum()}.",
    )
    assert "length alone" in messages(lesson["Tree before filtering"])


def test_lesson_4_exercises(lesson):
    for link in lesson.scheme.links:
        link.enabled = not link.sink_node.title.startswith("Tree")  # to save their time
    (er,) = [row for row in lesson.table(THRESHOLD, "Sample Sizes") if row["Variable"] == "er"]
    p, e, n = er.x
    lesson.says(f"p is {p:.6f} and e is {e:.6f}", f"About {n:,.0f}.")
    assert lesson.text.count(f"{n:,.0f}") == 1
    assert "(95% interval 1,346 to 1,961)" in lesson[THRESHOLD].outcome.detail
    lesson.says("1,346 to 1,961")
    controls, answer = lesson[THRESHOLD].controls, "{1}, with {0} too short"
    for control, value, usual in ((controls.confidence, 99, 95), (controls.tolerance_sd, 0.5, 1)):
        control.setValue(value)
        lesson.says(answer.format(*lesson.too_short(FILTER)))
        control.setValue(usual)
    controls.spread["corrected"].click()
    lesson.says(answer.format(*lesson.too_short(FILTER)))


def test_lesson_5(lesson):
    spellings = [[name] * 5 for name in ("north", "south", "west")]
    thick = lesson.thick_branches("Document Tree", "category")
    assert all(spelling in thick for spelling in spellings)
    assert sum(len(branch) < 5 for branch in thick) < 9 / 2
    lesson.says(f"{len(lesson.table('Text Folder'))} made-up letters")
    tree = lesson.table("Document Tree")
    (support,) = set(tree.get_column("Support")[strings(tree, "category") == "north"])
    lesson.says(f"(support {support:.0%}). Three scraps under {lesson.too_short(FILTER)[1]} pairs")
    assert "Following Moisl (2008)" in methods_paragraph(tree)

    scraps = lesson.table(FILTER, "Short Documents")
    lesson.says(
        "`{}`, `{}` and `{}`".format(*scraps.get_column("name")),
        f"more than {scraps.get_column('Length').max():.0f} pairs",
        f"interval is {lesson[THRESHOLD].outcome.detail.partition('interval ')[2].split()[0]}.",
    )
    source, sink = lesson.node(lesson[FILTER]), lesson.node(lesson.add("Document Placer"))
    for output, wanted in (("Kept Documents", "Data"), ("Short Documents", "Documents to Place")):
        lesson.scheme.new_link(
            source, source.output_channel(output), sink, sink.input_channel(wanted)
        )
    placed = lesson.table("Document Placer")
    lesson.says(f"{np.sum(strings(placed, 'Answer') == 'placed')} of the 3 are “placed”")
    assert strings(placed, "Best match").tolist() == ["north", "south", "west"]

    assert "“þ”" in messages(lesson[COUNTER])
    before = lesson.table(COUNTER).get_column("th").sum()
    for column, text in enumerate(("þ", "th")):
        lesson[COUNTER].rule_editor.table.item(0, column).setText(text)
    lesson.says(f"from {before:.0f} to {lesson.table(COUNTER).get_column('th').sum():.0f}")
    thick = lesson.thick_branches("Document Tree", "category")
    assert all(spelling in thick for spelling in spellings)


@pytest.mark.parametrize("name", ["federalist", "latin"])
def test_lesson_5_needs_no_workaround_on_other_texts(corpora, lesson, name):
    lesson["Text Folder"].open_folder(str(corpora / name))
    kept = len(lesson.table("Document Tree"))
    assert kept == 85 if name == "federalist" else 15 < kept < 31
    assert lesson.thick_branches("Document Tree", "author")


def test_lesson_6(lesson):
    lesson.says(
        "Of 54 tales, {} are under {} letter".format(*lesson.too_short("Threshold in pairs")),
        "By words, {} are under {} words".format(*lesson.too_short("Threshold in words")),
        f"The {len(lesson['Corpus Viewer'].corpus)} tales",
    )
    assert "Filtering will not help" in messages(lesson["Threshold in words"])
    assert "Animal Tales (16 of 18)" in messages(lesson["Threshold in pairs"])
    lesson.add(THRESHOLD, lesson.add("Bag of Words", lesson["Grimm's tales"]))
    for title, first in ((THRESHOLD, ","), ("Threshold in words", "the")):
        assert lesson.table(title, "Sample Sizes")[0]["Variable"] == first
    assert lesson.headline(THRESHOLD).endswith("tokens).")
    lesson.says(f"also calls {lesson.too_short(THRESHOLD)[0]} tales")
    assert "Animal Tales (15 of 18)" in messages(lesson[THRESHOLD])
    lesson.says("removes 16 of the 18 animal", "removes 15 of the 18 animal")


def test_lesson_7(lesson):
    def score():
        return CA(lesson.table("Test and Score", "Evaluation Results"))[0]

    def by_hamilton():
        papers = lesson.table("Predictions", "Predictions")
        return strings(papers, "title")[
            strings(papers, "Logistic Regression") != "Madison"
        ].tolist()

    count, length = lesson.too_short(THRESHOLD)
    lesson.says(f"{count} of the 65 papers")
    assert "Filtering will not help" in messages(lesson[THRESHOLD])
    assert lesson.table("Disputed papers").get_column("Length").max() < int(length.replace(",", ""))
    assert lesson["Residuals"].controls.method["residuals"].isChecked()
    first = score()
    assert (first, by_hamilton()) == (pytest.approx(0.94, abs=0.02), [])
    balance = lesson["Logistic Regression"].controls.class_weight
    balance.click()
    lesson.says(f"that model: {score():.3f}")
    assert len(by_hamilton()) == 12
    balance.click()
    lesson["Residuals"].controls.method["per"].click()
    assert by_hamilton() == ["No. 57", "No. 62"]
    assert score() >= first


def test_lesson_8(lesson):
    fragments = lesson.table("Place fragments")
    authors = np.char.partition(strings(fragments, "title"), ",")[:, 0]
    right, answers = authors == strings(fragments, "Best match"), strings(fragments, "Answer")
    short = fragments.get_column("Length") < 1000
    assert set(answers[short]) == {"unsure"}
    assert right[short & (authors != "Morris")].mean() < 0.5
    assert right[answers == "placed"].all()
    lesson.says(f"There, {np.sum(answers == 'placed')} are “placed”")
    assert (fragments[-1]["Best match"], answers[-1]) == ("Stevenson", "unsure")
    length = lesson.wait()["Placement Test"].outcome.view.cuts[0].length
    lesson.says(f"95% only at about {round(length, -4):,.0f} words")

    papers = lesson.table("Place disputed papers")
    assert strings(papers, "Best match").tolist() == ["Madison"] * 12
    assert np.mean(strings(papers, "Answer") == "unsure") > 0.5
    for title in ("Place disputed papers", "Place fragments"):
        lesson[title].controls.closed.click()
    papers = lesson.table("Place disputed papers")
    placed = strings(papers, "Answer") == "placed"
    unsure = [title.split()[1] for title in strings(papers, "title")[~placed]]
    lesson.says(
        f"{placed.sum()} are placed with Madison",
        f"{placed.sum()} of the 12 go with",
        f"Nos. {' and '.join(unsure)}.",
    )
    morris = lesson.table("Place fragments")[-1]
    assert (morris["title"], morris["Answer"]) == ("Morris, 5,000 words", "placed")
    lesson.says(f"placed with {morris['Best match']}, wrongly")

    lesson["Placement Test"].controls.target_percent.setValue(80)
    assert re.search("fewer for “Dickens”.*“Brontë”", lesson.headline("Placement Test"))
    length = lesson["Placement Test"].outcome.view.cuts[0].length
    lesson.says(f"About {500 * round(length / 500):,} words")
    controls = lesson.add("Group Markers", lesson["Federalist papers"]).controls
    lesson.wait()
    choose(controls.group, "Hamilton")
    choose(controls.against, "Madison")
    markers = lesson.table("Group Markers")
    for author in ("Hamilton", "Madison"):
        first = strings(markers, "Marker")[strings(markers, "Group") == author][0]
        lesson.says(f"{author}'s is `{first}`")


def test_lesson_9(lesson):
    assert lesson.thick_branches("Tree of heaps", "title") == []
    assert lesson.headline("Markers of heaps").startswith("No markers")
    thick = lesson.thick_branches("Tree of novels", "author")
    lesson.says(f"Now {len(thick)} branches")
    assert all(len(set(branch)) == 1 for branch in thick)
    assert not any("Dickens" in branch for branch in thick)
    assert ["Jane Eyre", "Villette"] not in lesson.thick_branches("Tree of novels", "title")
    novels = lesson.table("Tree of novels")
    assert set(strings(novels, "Cluster")[strings(novels, "author") == "Stevenson"]) == {"C2"}
    markers = lesson.table("Markers of novels")
    words = strings(markers, "Marker")[strings(markers, "Group") == "C2"]
    assert {"upon", "scarce", "sea", "boat", "ship"} <= set(words)
    first = lesson.table("Markers of letters")[0]
    assert (first["Group"], first["Marker"]) == ("north", "qu")

    tree = lesson["Tree of heaps"].controls
    choose(tree.measure, "euclidean")
    heaps = lesson.table("Eighteen heaps")
    titles = heaps.get_column("title")[heaps.get_column("Length").argsort()]
    longest = [sorted(titles[9:]), sorted(titles[2:])]
    assert lesson.thick_branches("Tree of heaps", "title") == longest
    choose(tree.measure, "length-aware")
    tree.clusters_from["cut"].click()
    choose(lesson.wait()["Markers of heaps"].controls.group_column, "Cluster")
    assert lesson.headline("Markers of heaps").endswith("not tested against chance.")


def test_every_workflow_fits_the_first_window_and_links_to_its_lesson():
    """In Orange itself, on a small screen, where the first window is smallest."""
    paths = [
        path for path in WORKFLOWS if "add-on" not in path.name or find_spec("orangecontrib.text")
    ]
    command = [sys.executable, "-m", "tests.support.window", "1280x720", *map(str, paths)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-2000:]
    seen = json.loads(done.stdout.splitlines()[-1])
    assert list(seen) == [path.stem for path in paths]
    for name, window in seen.items():
        assert window["toolbox_is_open"] and window["window"][0] < 1024
        assert (window["out_of_view"], window["dialogs"]) == (0, []), name
        (page,) = map(Path, window["opened"])
        assert page.name == f"{name}.html"
        assert f"<h1>{name[0]}. " in page.read_text("utf-8")


def test_the_handout_is_current_and_has_no_answers():
    text = HANDOUT.read_text("utf-8")
    assert text == handout(), "run: python -m scripts.make_handout"
    assert text.count("### Exercises") == len(WORKFLOWS)
    assert "Answers" not in text and "2,897" not in text
