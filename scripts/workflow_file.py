"""Writes a workflow with only the settings that it needs.

One saved from the canvas holds pickled variables, and opens with a security dialog.
"""

import base64
import pickle
from html import escape
from xml.etree import ElementTree as Tree

from orangecanvas.scheme.link import compatible_channels
from orangewidget.utils.filedialogs import RecentPath

from orangecontrib.doclength.widgets.parts.lesson_links import SCHEME
from tests.support.canvas import described

# Orange first opens at 1024 x 720, or at two thirds of a smaller screen. On one of 1280 x 720
# that leaves 564 x 467 beside the toolbox: four columns and four rows.
COLUMN, ROW, LEFT, TOP = 140, 96, 62.0, 110.0


class WorkflowFile:
    def __init__(self, name, title, question, first_step):
        """`name` is that of the file, and of its lesson's page."""
        self.name = name
        self.root = Tree.Element(
            "scheme", version="2.0", title=f"Document Length {title}", description=question
        )
        self.parts = {
            part: Tree.SubElement(self.root, part)
            for part in ("nodes", "links", "annotations", "node_properties")
        }
        self.widgets = []
        # Qt's own blue is lost on a dark canvas; this one shows on both.
        link = f'<a href="{SCHEME}:{name}" style="color: #2b7de0">Open the lesson</a>'
        heading = f"<b>{escape(question)}</b><br>{link}, or {escape(first_step)}"
        self._annotate(heading, (10.0, 6.0, 540.0, 50.0), "text/html", 13)

    def add(self, name, column, row, *upstream, title=None, **settings):
        """Each of `upstream` is a node, or a node and the name of its output."""
        widget = described(name)
        node = str(len(self.widgets))
        self.widgets.append(widget)
        Tree.SubElement(
            self.parts["nodes"],
            "node",
            id=node,
            name=name,
            qualified_name=widget.qualified_name,
            project_name=widget.project_name,
            version="",
            title=title or name,
            position=str((LEFT + COLUMN * column, TOP + ROW * row)),
        )
        is_literal = "recent_paths" not in settings
        properties = Tree.SubElement(
            self.parts["node_properties"],
            "properties",
            node_id=node,
            format="literal" if is_literal else "pickle",
        )
        pickled = base64.b64encode(pickle.dumps(settings, 4)).decode()
        properties.text = repr(settings) if is_literal else pickled
        for source in upstream:
            self._link(node, *([source] if isinstance(source, str) else source))
        return node

    def file(self, name, column, row, title):
        paths = [RecentPath("", "basedir", f"data/{name}.tab")]
        return self.add("File", column, row, title=title, recent_paths=paths, source=0)

    def tree(self, source, column, row, title, linkage="Ward"):
        """Plain Euclidean distance, as in the paper, and Orange's dendrogram."""
        distances = self.add(
            "Distances", column, row, source, title="Euclidean", metric_id=0, axis=0, __version__=4
        )
        index = ("Single", "Average", "Weighted", "Complete", "Ward").index(linkage)
        return self.add(
            "Hierarchical Clustering",
            *(column + 1, row, distances),
            title=title,
            linkage=index,
            pruning=0,
            selection_method=0,
            __version__=2,
        )

    def _link(self, sink, source, output_name=None):
        pairs = [
            (output, wanted)
            for output in self.widgets[int(source)].outputs
            for wanted in self.widgets[int(sink)].inputs
            if compatible_channels(output, wanted) and output_name in (None, output.name)
        ]
        output, wanted = max(pairs, key=lambda pair: pair[0].default + pair[1].default)
        Tree.SubElement(
            self.parts["links"],
            "link",
            id=str(len(self.parts["links"])),
            source_node_id=source,
            sink_node_id=sink,
            source_channel=output.name,
            sink_channel=wanted.name,
            enabled="true",
        )

    def note(self, text, column, row, width=2.0):
        """Its first line is level with the top of a widget in that row."""
        rect = LEFT - 52 + COLUMN * column, TOP - 25 + ROW * row, COLUMN * width, 30.0
        self._annotate(text, tuple(map(float, rect)), "text/plain", 12)

    def _annotate(self, text, rect, kind, size):
        element = Tree.SubElement(self.parts["annotations"], "text", rect=str(rect))
        element.attrib |= {"id": str(len(self.parts["annotations"])), "type": kind}
        element.attrib |= {"font-family": "Helvetica", "font-size": str(size)}
        element.text = text

    def save(self, folder):
        Tree.indent(self.root)
        path = folder / f"{self.name}.ows"
        Tree.ElementTree(self.root).write(path, encoding="utf-8", xml_declaration=True)
