"""The scripting API is whole, documented, and light to import."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

from orangecontrib import doclength
from tests.support.corpora import ROOT

PACKAGE = ROOT / "orangecontrib" / "doclength"
CALLABLE = [name for name in doclength.__all__ if name[-5:] != "Error" and name != "PRESETS"]


@pytest.mark.parametrize("name", CALLABLE)
def test_every_parameter_is_documented(name):
    public = getattr(doclength, name)
    words = set(re.findall(r"\w+", f"{public.__doc__} {public.__init__.__doc__}"))
    assert set(inspect.signature(public).parameters) - words == set()


def test_the_manual_lists_every_name():
    page = (ROOT / "docs" / "scripting.md").read_text("utf-8")
    assert [name for name in doclength.__all__ if f"`{name}" not in page] == []


def test_counting_loads_neither_orange_nor_qt():
    script = """
import sys
from orangecontrib.doclength import count_words, estimate_threshold, placement_test
print([name for name in ("Orange", "AnyQt", "PyQt6") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [("core", {"tables", "widgets", "Orange", "AnyQt"}), ("tables", {"widgets", "AnyQt"})],
)
def test_imports_point_one_way(layer, forbidden):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert (node.module or "").partition(".")[0] not in forbidden, path
