"""How the widgets feel: response to a control, stalls, cancelling and start-up."""

import compileall
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from AnyQt.QtCore import QTimer

import orangecontrib.doclength as doclength
from benchmarks.inputs import as_table, short_documents
from benchmarks.timing import best_of, heading, ms, row
from orangecontrib.doclength import NgramCounter, SampleSizeThreshold
from tests.support.canvas import Workflow, wait_until
from tests.support.corpora import load


def changed_controls():
    heading("A changed control, middle-english", "Control", "Redrawn and sent (median)")
    counts = SampleSizeThreshold()(NgramCounter()(as_table(load("middle-english")[0])))
    methods = ("cosine", "hellinger", "probability")
    with Workflow() as flow:
        source = flow.source(counts)
        for name, control, values in (
            ("Sample-Size Threshold", "confidence", (90, 99)),
            ("Sample-Size Threshold", "variables", (29, 31)),
            ("Short Document Filter", "manual_threshold", (1000, 3000)),
            ("Length Normalizer", "method", methods),
            ("Length Normalizer", "method", ("residuals",)),
        ):
            widget = flow.add(name, source, threshold_source="manual")
            flow.wait()
            widget.show()
            turns = itertools.cycle(values)

            def change(widget=widget, control=control, turns=turns):
                setattr(widget, control, next(turns))
                widget.refresh()
                flow.wait()
                widget.grab()

            times = [best_of(1, change) for _ in range(11)]
            row(f"{name}: {control} ({values[0]}…)", ms(statistics.median(times)))
            widget.hide()


def stalls(work):
    """The longest wait between turns of the event loop while `work` runs it, the most CPU time
    that the GUI thread itself took in one turn, and the whole time.
    """
    clock, own = [], []

    def beat():
        clock.append(time.perf_counter())
        own.append(time.thread_time())

    timer = QTimer(interval=2, timeout=beat)
    beat()
    timer.start()
    work()
    timer.stop()
    beat()
    return np.diff(clock).max(), np.diff(own).max(), clock[-1] - clock[0]


def longest_stall(work):
    stall, _, seconds = stalls(work)
    return stall, seconds


def slowest_cancel(widget, start, seconds):
    waits = []
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        start()
        until = time.perf_counter() + share * min(seconds, 5)
        wait_until(lambda until=until: time.perf_counter() > until)
        if widget.task is not None:
            future = widget.task.future
            waits.append(best_of(1, lambda f=future: (widget.cancel(), wait_until(f.done))))
    return max(waits, default=0)


def large_corpus():
    heading("100,000 documents", "Widget", "Time", "Longest stall", "Slowest cancel")
    texts = as_table(short_documents(), groups=5)
    counts = NgramCounter()(texts)
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(short_documents()):
            Path(folder, f"{index}.txt").write_text(text, "utf-8")
        for name, table, settings in (
            ("Text Folder", None, {"absolute_path": folder}),
            ("Text Excerpts", texts, {"piece_size": 40}),
            ("Letter N-gram Counter", texts, {}),
            ("Sample-Size Threshold", counts, {}),
            (
                "Short Document Filter",
                counts,
                {"threshold_source": "manual", "manual_threshold": 80},
            ),
            ("Length Normalizer", counts, {}),
            ("Length Diagnostics", counts, {}),
            ("Placement Test", counts, {}),
        ):
            with Workflow() as flow:
                source = flow.source(None)
                widget = flow.add(name, *[source] * (table is not None), **settings)
                flow.wait()
                widget.show()

                def start(table=table, source=source, widget=widget):
                    widget.reload() if table is None else source.send_table(table)

                stall, seconds = longest_stall(
                    lambda s=start, w=widget: (s(), flow.wait(), w.grab())
                )
                assert not widget.outcome.failed, widget.outcome.headline
                row(name, f"{seconds:.1f} s", ms(stall), ms(slowest_cancel(widget, start, seconds)))


IMPORT = """
import importlib, pkgutil, time
import Orange.widgets.unsupervised.owpca, Orange.widgets.visualize.owscatterplot
start = time.perf_counter()
from orangecontrib.doclength import widgets
for module in pkgutil.iter_modules(widgets.__path__):
    importlib.import_module(f"{widgets.__name__}.{module.name}")
print(time.perf_counter() - start)
"""


def importing():
    heading("Start-up", "Work", "Time")
    compileall.compile_dir(Path(doclength.__file__).parent, quiet=1)  # as pip does
    times = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(5)]
    row("Importing the twelve widgets, after Orange's own", ms(min(times)))
