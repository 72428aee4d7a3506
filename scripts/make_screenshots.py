"""Makes the pictures in docs/ and tutorials/: python -m scripts.make_screenshots"""

from tests.support.canvas import APP, Workflow, registry, wait_until

# isort: split
import time

from AnyQt.QtCore import QPoint, QRectF, Qt
from AnyQt.QtGui import QColor, QImage, QPainter
from AnyQt.QtWidgets import QGroupBox
from orangecanvas.canvas.scene import CanvasScene

from tests.support.corpora import ROOT, TUTORIALS

# For each lesson, the widgets to show and the tab of each.
LESSON_PICTURES = {
    1: [("Tree of counts", 0), ("Tree of probabilities", 0), ("Diagnose counts", 1)],
    2: [("Tree of counts", 0), ("Tree of probabilities", 0)],
    3: [("Tree of probabilities", 0), ("Sample-Size Threshold", 0)],
    4: [("Sample-Size Threshold", 0), ("Length Diagnostics", 2)],
    5: [("Tree", 0)],
    6: [("Threshold in pairs", 2)],
    7: [("Predictions", 0)],
}
# For each widget's page, the lesson that has it, and its title there.
MANUAL_PICTURES = {
    "Text Folder": (5, "Text Folder"),
    "Letter N-gram Counter": (5, "Letter N-gram Counter"),
    "Sample-Size Threshold": (4, "Sample-Size Threshold"),
    "Short Document Filter": (4, "Short Document Filter"),
    "Length Normalizer": (4, "Length Normalizer"),
    "Length Diagnostics": (1, "Diagnose counts"),
    "Placement Test": (4, "Placement Test"),
}


def shown(widget, tab=0):
    is_ours = hasattr(widget, "pages")
    if is_ours:
        widget.pages.setCurrentIndex(tab)
    widget.show()
    widget.resize(*((1000, 640) if is_ours else (900, 560)))
    until = time.monotonic() + 0.4
    wait_until(lambda: time.monotonic() > until)
    return widget.grab()


def numbered(widget):
    """Numbers the boxes of controls from the top, then the summary, then the tabs."""
    picture = shown(widget)
    parts = [*widget.controlArea.findChildren(QGroupBox), widget.banner]
    parts += [*widget.mainArea.findChildren(QGroupBox), widget.pages]
    painter = QPainter(picture)
    painter.setRenderHint(QPainter.Antialiasing)
    for number, part in enumerate(parts, 1):
        corner = part.mapTo(widget, QPoint(part.width() - 22, 0))
        circle = QRectF(corner.x(), corner.y(), 20, 20)
        painter.setPen(Qt.NoPen)
        painter.setBrush(QColor("#B3261E"))
        painter.drawEllipse(circle)
        painter.setPen(Qt.white)
        painter.drawText(circle, Qt.AlignCenter, str(number))
    painter.end()
    return picture


def canvas_picture(flow):
    scene = CanvasScene()
    scene.set_registry(registry())
    scene.set_channel_names_visible(False)
    scene.set_scheme(flow.scheme)
    scene.clearSelection()
    until = time.monotonic() + 0.6
    wait_until(lambda: time.monotonic() > until)
    area = scene.itemsBoundingRect().adjusted(-10, -10, 10, 10)
    image = QImage(area.size().toSize(), QImage.Format_RGB32)
    image.fill(Qt.white)
    painter = QPainter(image)
    painter.setRenderHints(QPainter.Antialiasing | QPainter.SmoothPixmapTransform)
    scene.render(painter, QRectF(image.rect()), area)
    painter.end()
    scene.clear_scene()
    return image


def save(picture, folder, name):
    slug = name.lower().replace(" ", "-")
    assert picture.save(str(folder / "images" / f"{slug}.png"))


def main():
    APP.setStyle("Fusion")
    for path in sorted(TUTORIALS.glob("*.ows")):
        lesson = int(path.name[0])
        with Workflow(path) as flow:
            save(canvas_picture(flow), TUTORIALS, f"{lesson} workflow")
            for name, (home, title) in MANUAL_PICTURES.items():
                if home == lesson:
                    save(numbered(flow[title]), ROOT / "docs", name)
            for title, tab in LESSON_PICTURES[lesson]:
                save(shown(flow[title], tab), TUTORIALS, f"{lesson} {title}")
            if lesson == 5:
                excerpts = flow.add("Text Excerpts", flow["Text Folder"], piece_size=150)
                flow.wait()
                save(numbered(excerpts), ROOT / "docs", "Text Excerpts")


if __name__ == "__main__":
    main()
