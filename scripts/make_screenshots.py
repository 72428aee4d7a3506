"""Makes the pictures in docs/ and tutorials/: python -m scripts.make_screenshots [LESSON...]

Without lessons' numbers it makes them all. The README's needs the corpora (see
docs/development.md), and shows none of their text.
"""

from tests.support.canvas import APP, Workflow, registry, wait_until

# isort: split
import re
import sys
import time

from AnyQt.QtCore import QPoint, QRectF, Qt
from AnyQt.QtGui import QColor, QImage, QPainter
from AnyQt.QtWidgets import QGroupBox
from orangecanvas.canvas.scene import CanvasScene

from orangecontrib.doclength import PRESETS, NgramCounter, Spelling
from orangecontrib.doclength.widgets.parts.pages import on_white
from scripts.make_tables import as_table, column
from tests.support.corpora import ROOT, load

DOCS, TUTORIALS = ROOT / "docs", ROOT / "tutorials"
# For each lesson, the widgets to show, and the tab of each if it has any.
LESSON_PICTURES = {
    1: {
        "Tree of counts": None,
        "Diagnose counts": "Size and length",
        "Tree of probabilities": None,
        "Scatter Plot": None,
    },
    2: {"Tree of counts": None, "Tree of probabilities": None},
    3: {"Tree of probabilities": None, "Sample-Size Threshold": "Shares"},
    4: {
        "Sample-Size Threshold": "Shares",
        "Length Diagnostics": "Distance from the centre",
        "Tree before filtering": "Tree",
    },
    5: {"Document Tree": "Tree"},
    6: {"Threshold in pairs": "Cost of a cut"},
    7: {"Predictions": None},
    8: {"Place fragments": "Answers", "Placement Test": "Overall"},
    9: {"Tree of heaps": "Tree", "Tree of novels": "Tree", "Markers of letters": "In context"},
}
# The widgets of each lesson whose pictures stand on their own pages.
PAGE_PICTURES = {
    1: ["Diagnose counts"],
    4: ["Sample-Size Threshold", "Short Document Filter", "Length Normalizer"],
    5: ["Text Folder", "Letter N-gram Counter"],
    9: ["Tree of novels"],
}
LATIN_TITLES = {
    **{f"gall{book}": f"Gallic War {book}" for book in range(1, 9)},
    **{f"bc{book}": f"Civil War {book}" for book in range(1, 4)},
    "alex": "Alexandrian War",
    "bellafr": "African War",
    "hisp": "Spanish War",
    "sall-1": "Catiline",
    "sall-2": "Jugurtha",
    "sall-cotta": "Speech of Cotta",
    "sall-lep": "Speech of Lepidus",
    "sall-macer": "Speech of Macer",
    "sall-phil": "Speech of Philippus",
    "sall-mithr": "Letter of Mithridates",
    "sall-pomp": "Letter of Pompey",
    "sall-ep1": "First Letter to Caesar",
    "sall-ep2": "Second Letter to Caesar",
    "sall-invectiva": "Invective against Cicero",
    "sen-brevita": "On the Shortness of Life",
    "sen-constantia": "On Constancy",
    "sen-ira1": "On Anger 1",
    "sen-otio": "On Leisure",
    "sen-prov": "On Providence",
    "sen-tranq": "On Tranquillity",
}


def slug(name):
    return name.lower().replace(" ", "-")


def save(picture, folder, name):
    assert picture.save(str(folder / "images" / f"{slug(name)}.png"))


def let_it_draw():
    until = time.monotonic() + 0.5
    wait_until(lambda: time.monotonic() > until)


def shown(widget, tab=None, size=(1000, 640)):
    if tab:
        titles = [widget.pages.tabText(index) for index in range(widget.pages.count())]
        widget.pages.setCurrentIndex(titles.index(tab))
    widget.show()
    widget.resize(*size)
    let_it_draw()
    return widget.grab()


def numbered_parts(widget):
    """The open boxes of controls from the top, the summary and the tabs."""
    boxes = [box for box in widget.controlArea.findChildren(QGroupBox) if box.isVisibleTo(widget)]
    return [*boxes, widget.banner, widget.pages]


def listed_numbers(widget):
    page = DOCS / "widgets" / f"{slug(widget.name)}.md"
    return [int(number) for number in re.findall(r"(?m)^(\d+)\. ", _after_picture(page))]


def _after_picture(page):
    return page.read_text("utf-8").partition("](../images/")[2].partition("\n## ")[0]


def save_for_page(widget):
    """With a circle for each item of the page's numbered list, if it has one."""
    picture, numbers = shown(widget), listed_numbers(widget)
    painter = QPainter(picture)
    painter.setRenderHint(QPainter.Antialiasing)
    for number, part in zip(numbers, numbered_parts(widget) if numbers else [], strict=True):
        # The banner's own corner holds "Details".
        inset = 100 if part is widget.banner else 22
        corner = part.mapTo(widget, QPoint(part.width() - inset, 0))
        circle = QRectF(corner.x(), corner.y(), 20, 20)
        painter.setPen(Qt.NoPen)
        painter.setBrush(QColor("#B3261E"))
        painter.drawEllipse(circle)
        painter.setPen(Qt.white)
        painter.drawText(circle, Qt.AlignCenter, str(number))
    painter.end()
    save(picture, DOCS, widget.name)


def rendered(scene, area, scale=1):
    image = QImage((area.size() * scale).toSize(), QImage.Format_RGB32)
    image.fill(Qt.white)
    painter = QPainter(image)
    painter.setRenderHints(QPainter.Antialiasing | QPainter.SmoothPixmapTransform)
    scene.render(painter, QRectF(image.rect()), area)
    painter.end()
    return image


def canvas_picture(flow):
    scene = CanvasScene()
    scene.set_registry(registry())
    scene.set_channel_names_visible(False)
    scene.set_scheme(flow.scheme)
    scene.clearSelection()
    let_it_draw()
    picture = rendered(scene, QRectF(0, 0, 570, 470))
    scene.clear_scene()
    return picture


def picture_lesson(number):
    (path,) = TUTORIALS.glob(f"{number}-*.ows")
    with Workflow(path) as flow:
        save(canvas_picture(flow), TUTORIALS, f"{number} workflow")
        do_the_steps(number, flow)
        for title in PAGE_PICTURES.get(number, []):
            save_for_page(flow[title])
        for title, tab in LESSON_PICTURES[number].items():
            size = (1000, 640) if tab or title == "Scatter Plot" else (900, 500)
            save(shown(flow[title], tab, size), TUTORIALS, f"{number} {title}")
        for widget in added_for_pages(number, flow):
            flow.wait()
            save_for_page(widget)


def added_for_pages(number, flow):
    """Widgets for their own pages, on a lesson's data. None may show a real corpus's text."""
    if number == 5:
        yield flow.add("Text Excerpts", flow["Text Folder"], piece_size=150)
        yield flow.add("Join Documents", flow["Letter N-gram Counter"], mode="own", own_length=1000)
    if number == 8:
        papers = flow["Federalist papers"]
        yield flow.add("Document Placer", papers, closed=True)
        yield flow.add("Placement Test", papers)
        yield flow.add("Group Markers", papers, group="Hamilton", against="Madison")


def do_the_steps(number, flow):
    """Those that a lesson asks for before its picture."""
    if number == 1:
        plot = flow["Scatter Plot"]
        plot.attr_label = plot.data.domain["title"]
        plot.graph.update_labels()
        plot.graph.view_box.setRange(xRange=(-0.06, 0.12), yRange=(-0.07, 0.045))  # for the titles
    if number == 8:
        placer = flow["Place fragments"]
        shown(placer)
        placer.answers.selectRow(14)
        placer.answers.scrollToBottom()
    if number == 9:
        markers = flow["Markers of letters"]
        markers.selection = [["north", "qu"]]
        markers.refresh()
    flow.wait()


def picture_result():
    """The README's: Latin prose by words, with u and v, and i and j, counted as one."""
    texts, index = load("latin")
    titles = [LATIN_TITLES[name.removesuffix(".txt")] for name in column(index, "file")]
    table = as_table(titles, texts, ("author", column(index, "author")))
    (rules,) = (rules for name, rules in PRESETS.items() if "Latin" in name)
    counts = NgramCounter(unit="words", spelling=Spelling(equivalences=rules))(table)
    with Workflow() as flow:
        tree = flow.add("Document Tree", flow.source(counts))
        flow.wait()
        shown(tree, size=(1120, 700))
        with on_white(tree.tree_view):
            scene = tree.tree_view.scene()
            area = scene.itemsBoundingRect().adjusted(-6, -6, 6, 6)
            save(rendered(scene, area, scale=2), DOCS, "result")


def main(*lessons):
    APP.setStyle("Fusion")
    for number in map(int, lessons or LESSON_PICTURES):
        picture_lesson(number)
    if not lessons:
        picture_result()


if __name__ == "__main__":
    main(*sys.argv[1:])
