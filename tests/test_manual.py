import doctest
import re
from pathlib import Path

import pytest
from Orange.canvas.config import Config
from orangecanvas.application.examples import workflows
from orangecanvas.help import HelpManager

from orangecontrib.doclength.widgets import WIDGET_HELP_PATH
from tests.support.canvas import registry, wait_until
from tests.support.corpora import ROOT


def test_the_scripting_examples_run():
    path = str(ROOT / "docs" / "scripting.md")
    failed, tried = doctest.testfile(path, module_relative=False, encoding="utf-8")
    assert (failed, tried > 25) == (0, True)


def test_f1_opens_each_widgets_page_offline():
    manager = HelpManager()
    manager.set_registry(registry())
    for widget in registry().widgets("Document Length"):
        provider = manager.get_provider(widget.project_name)
        wait_until(lambda provider=provider: provider.items, seconds=30)
        page = Path(provider.search(widget).toLocalFile())
        assert f"<h1>{widget.name}</h1>" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("pages", "link"),
    [
        (list(Path(WIDGET_HELP_PATH[0][0]).parent.rglob("*.html")), r'(?:href|src)="([^":]+)"'),
        ([ROOT / "README.md"], r"\]\(([^):]+)\)"),
    ],
    ids=["help", "readme"],
)
def test_no_link_or_picture_is_missing(pages, link):
    targets = [p.parent / to for p in pages for to in re.findall(link, p.read_text("utf-8"))]
    assert len(targets) > 15
    assert [target for target in targets if not target.exists()] == []


def test_the_lessons_are_among_the_example_workflows():
    ours = [Path(w.abspath()) for w in workflows(Config()) if "doclength" in w.package.__name__]
    assert sorted(path.name[0] for path in ours if path.is_file()) == list("1234567")
