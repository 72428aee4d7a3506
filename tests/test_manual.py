import doctest
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from AnyQt.QtCore import QUrl
from AnyQt.QtGui import QDesktopServices
from Orange.canvas.config import Config
from orangecanvas.application.examples import workflows
from orangecanvas.help import HelpManager

from orangecontrib.doclength.widgets import WIDGET_HELP_PATH
from orangecontrib.doclength.widgets.parts import lesson_links
from scripts.make_screenshots import listed_numbers, numbered_parts
from tests.support.canvas import registry, wait_until
from tests.support.corpora import ROOT

PAGES = [*sorted(ROOT.glob("docs/**/*.md")), ROOT / "README.md"]
WITH_EXAMPLES = [page for page in PAGES if "```pycon" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.stem)
def test_the_examples_run(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_each_page_has_as_many_numbered_items_as_its_picture_has_circles(flow):
    widgets = [flow.add(widget.name) for widget in registry().widgets("Document Length")]
    numbered = [widget for widget in widgets if listed_numbers(widget)]
    assert len(numbered) > 5
    for widget in numbered:
        circles = range(1, len(numbered_parts(widget)) + 1)
        assert listed_numbers(widget) == list(circles), widget.name


@pytest.mark.parametrize("name", ["0-no-such-lesson", "../docs/limits", "/index"])
def test_a_link_that_names_no_lesson_opens_the_index(name, monkeypatch):
    opened = []
    monkeypatch.setattr(lesson_links, "QDesktopServices", SimpleNamespace(openUrl=opened.append))
    assert QDesktopServices.openUrl(QUrl(f"{lesson_links.SCHEME}:{name}"))
    assert [Path(url.toLocalFile()) for url in opened] == [Path(WIDGET_HELP_PATH[0][0])]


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
        (list(Path(WIDGET_HELP_PATH[0][0]).parent.rglob("*.html")), r'(?:href|src)="([^":#]+)[#"]'),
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
    assert sorted(path.name[0] for path in ours if path.is_file()) == list("123456789")
