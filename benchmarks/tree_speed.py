"""How long Document Tree takes, in a script and on the canvas."""

import time
import warnings

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.canvas import longest_stall
from benchmarks.inputs import as_table, novels, short_documents
from benchmarks.timing import best_of, heading, ms, row
from orangecontrib.doclength import NgramCounter, document_tree, read_folder
from tests.support.canvas import Workflow, wait_until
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


def on_the_canvas(sizes=(500, 2_000)):
    columns = "Documents", "Tree shown", "Supported", "Longest stall", "A click", "Its stall"
    heading("Document Tree on the canvas, words of 4,000 characters each", *columns)
    for size in sizes:
        counts = NgramCounter(unit="words")(as_table(short_documents(size, 4_000), groups=5))
        with Workflow() as flow:
            source = flow.source(None)
            widget = flow.add("Document Tree", source)
            widget.show()
            flow.wait()
            times = []

            def grow(source=source, counts=counts, widget=widget, times=times):
                start = time.perf_counter()
                source.send_table(counts)
                wait_until(lambda: widget.outcome.view is not None)
                times.append(time.perf_counter() - start)
                flow.wait()

            def click(widget=widget, size=size):
                widget.whole_in_view = True
                widget.tree_view.picked.emit(2 * size - 3, False)
                flow.wait()
                widget.grab()

            stall, seconds = longest_stall(grow)
            row(f"{size:,}", *map(ms, (times[0], seconds, stall, *longest_stall(click)[::-1])))


def timings():
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        folder_to_tree()
        on_the_canvas()
