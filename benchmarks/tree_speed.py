"""How long Document Tree takes, in a script and on the canvas."""

import gc
import warnings

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.canvas import stalls
from benchmarks.inputs import as_table, novels, short_documents
from benchmarks.timing import best_of, heading, ms, row
from orangecontrib.doclength import NgramCounter, document_tree, read_folder
from orangecontrib.doclength.core.limits import MAX_TREE_DOCUMENTS
from tests.support.canvas import APP, Workflow, choose, wait_until
from tests.support.corpora import CORPORA

# stylo 0.7.7 took this many times CountVectorizer's word count, from the folder to its consensus
# tree. That was measured elsewhere: stylo is not run here.
STYLO_RATIO = 4


def folder_to_tree():
    heading("From the folder of 75 novels to the supported tree", "Step", "Time", "Of stylo's")
    stylo = STYLO_RATIO * best_of(3, lambda: CountVectorizer().fit_transform(novels()))
    row(f"stylo, taken as {STYLO_RATIO} times CountVectorizer", ms(stylo), "100%")
    for measure in ("length-aware", "cosine-delta"):

        def work(measure=measure):
            counts = NgramCounter(unit="words")(read_folder(CORPORA / "novels"))
            document_tree(counts, measure=measure)

        seconds = best_of(3, work)
        row(f"{measure}, 200 resamples", ms(seconds), f"{seconds / stylo:.0%}")


def _actions(flow, source, widget, counts):
    """What a user does, by name. Each is done in the list of names and with the whole in view."""
    view, controls, top = widget.tree_view, widget.controls, 2 * len(counts) - 3

    def in_both_views(*changes):
        for _ in range(2):
            for change in (*changes, controls.whole_in_view.click):
                change()
                flow.wait()
                APP.processEvents()

    def arrive():
        source.send_table(counts)
        wait_until(lambda: widget.outcome.view is not None)

    clicks = [lambda node=top - i: view.picked.emit(node, False) for i in range(10)]
    return {
        "Counts arrive, to the tree": arrive,
        "From there to its support": flow.wait,
        "20 clicks": lambda: in_both_views(*clicks),
        "Cuts into 5 and 400": lambda: in_both_views(
            lambda: view.cut.emit(5), lambda: view.cut.emit(400)
        ),
        "Collapsing and back": lambda: in_both_views(*[controls.collapse.click] * 2),
        "Resizing": lambda: in_both_views(
            lambda: widget.resize(1900, 1000), lambda: widget.resize(1000, 640)
        ),
        "Another measure": lambda: (choose(controls.measure, "cosine-delta"), flow.wait()),
    }


def on_the_canvas(sizes=(2_000, MAX_TREE_DOCUMENTS), **settings):
    columns = "Documents", "Action", "Time", "Longest stall", "GUI thread's CPU", "Full collections"
    heading("Document Tree on the canvas, words of 4,000 characters each", *columns)
    for size in sizes:
        counts = NgramCounter(unit="words")(as_table(short_documents(size, 4_000), groups=5))
        with Workflow() as flow:
            source = flow.source(None)
            widget = flow.add("Document Tree", source, **settings)
            widget.show()
            flow.wait()
            gc.collect()  # what loading Orange left is not the widget's doing
            for name, action in _actions(flow, source, widget, counts).items():
                before = gc.get_stats()[2]["collections"]
                stall, own, seconds = stalls(lambda do=action: (do(), APP.processEvents()))
                full = gc.get_stats()[2]["collections"] - before
                row(f"{size:,}", name, *map(ms, (seconds, stall, own)), full)


def timings():
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        folder_to_tree()
        on_the_canvas()
