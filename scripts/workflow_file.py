"""Writes a workflow with only the settings that it needs.

One saved from the canvas holds pickled variables, and opens with a security dialog.
"""

import base64
import pickle
from xml.etree import ElementTree as Tree

from orangecanvas.scheme.link import compatible_channels
from orangewidget.utils.filedialogs import RecentPath

from tests.support.canvas import described

COLUMN, ROW = 135, 135


class WorkflowFile:
    def __init__(self, title, description):
        self.root = Tree.Element("scheme", version="2.0", title=title, description=description)
        self.parts = {
            name: Tree.SubElement(self.root, name)
            for name in ("nodes", "links", "annotations", "node_properties")
        }
        self.widgets = []

    def add(self, name, column, row, *upstream, title=None, **settings):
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
            position=str((70.0 + COLUMN * column, 150.0 + ROW * row)),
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
            self._link(source, node)
        return node

    def file(self, name, column, row, title):
        paths = [RecentPath("", "basedir", f"data/{name}.tab")]
        return self.add("File", column, row, title=title, recent_paths=paths, source=0)

    def tree(self, source, column, row, title, linkage="Ward", clusters=None):
        """Plain Euclidean distance, as in the paper, and a dendrogram."""
        distances = self.add(
            "Distances", column, row, source, title="Euclidean", metric_id=0, axis=0, __version__=4
        )
        cut = {"selection_method": 2, "top_n": clusters} if clusters else {"selection_method": 0}
        index = ("Single", "Average", "Weighted", "Complete", "Ward").index(linkage)
        return self.add(
            "Hierarchical Clustering",
            *(column + 1, row, distances),
            title=title,
            linkage=index,
            pruning=0,
            __version__=2,
            **cut,
        )

    def _link(self, source, sink):
        pairs = [
            (output, wanted)
            for output in self.widgets[int(source)].outputs
            for wanted in self.widgets[int(sink)].inputs
            if compatible_channels(output, wanted)
        ]
        # A learner also sends a table, of its coefficients.
        output, wanted = min(
            pairs, key=lambda pair: (not _is_learned(pair[0]), -pair[0].default - pair[1].default)
        )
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

    def note(self, text, column, row, width=2.0, height=75):
        rect = 25.0 + COLUMN * column, 150.0 + ROW * row, COLUMN * width, float(height)
        element = Tree.SubElement(self.parts["annotations"], "text", rect=str(rect))
        element.attrib |= {"id": str(len(self.parts["annotations"])), "type": "text/plain"}
        element.attrib |= {"font-family": "Helvetica", "font-size": "14"}
        element.text = text

    def save(self, path):
        Tree.indent(self.root)
        Tree.ElementTree(self.root).write(path, encoding="utf-8", xml_declaration=True)


def _is_learned(output):
    return output.name in ("Learner", "Model")
