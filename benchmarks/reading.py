"""Text Folder on many small files, beside a loop that only reads and decodes them."""

import os
import tempfile
from pathlib import Path

from benchmarks.inputs import short_documents
from benchmarks.timing import best_of, heading, ms, row
from orangecontrib.doclength import read_folder
from orangecontrib.doclength.core.progress import no_progress
from orangecontrib.doclength.core.reading.parts import THE_WORK
from orangecontrib.doclength.widgets.parts.folder_outcome import folder_outcome, read_for_display


def bare_loop(folder):
    texts = []
    for entry in os.scandir(folder):
        with open(entry.path, "rb") as file:
            texts.append(file.read().decode("utf-8"))
    return texts


def as_the_widget(folder):
    """Also counts each text's words, and makes a Corpus if the Text add-on is installed."""
    return folder_outcome(read_for_display(folder, None, THE_WORK, no_progress), "")


def many_small_files():
    heading("100,000 small UTF-8 files", "Reader", "Time", "Times the bare loop")
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(short_documents()):
            Path(folder, f"{index}.txt").write_text(text + "é", "utf-8")
        bare = best_of(3, lambda: bare_loop(folder))
        row("Bare loop: open, read, decode", ms(bare), "1.0")
        for name, read in (("`read_folder`", read_folder), ("Text Folder", as_the_widget)):
            seconds = best_of(3, lambda read=read: read(folder))
            row(name, ms(seconds), f"{seconds / bare:.1f}")
