"""Document Tree."""

from pathlib import Path
from typing import Any

from AnyQt.QtCore import pyqtSignal
from AnyQt.QtWidgets import QFileDialog, QPushButton
from Orange.data import Table
from Orange.misc import DistMatrix
from Orange.widgets.widget import Output

from ..core import limits
from ..core.groups.trees.growing import DELTA_FEATURES, FEWEST_RESAMPLES, TreeOptions
from ..tables.grouping import first_class
from ..tables.trees.wording import FIRM, LINKAGE_NAMES, MEASURE_NAMES
from .parts.form import AUTOMATIC, Form
from .parts.frequency_widget import Analysis, FrequencyWidget
from .parts.group_choice import GroupChoice
from .parts.listing import Listing
from .parts.outcome import Outcome
from .parts.settings import saved
from .parts.tree.job import Choices, Grower, View
from .parts.tree.view import PrintPng, TreeView

_MEASURE_TIP = (
    "Length-aware suits documents of unequal length. The others are there to compare with "
    "published work: Euclidean on probabilities is Moisl's (2008), and the Deltas are stylo's."
)
_CLUSTERS = {
    "supported": ("Well-supported branches", f"Those with {FIRM} or more that stand out most."),
    "cut": ("A cut through the tree", "Type a number, or click on the scale above the tree."),
    "selected": ("The branches I select", "Click a branch; hold Ctrl or Shift for more."),
}


class OWDocumentTree(FrequencyWidget):
    name = "Document Tree"
    description = "Step 6: see which documents group together, and which groups can be trusted."
    icon = "icons/tree.svg"
    priority = 60
    keywords = "document tree, dendrogram, cluster, bootstrap, consensus, delta, stylometry, newick"
    graph_name = "pages.plot"
    graph_writers = [PrintPng, *FrequencyWidget.graph_writers[1:]]

    class Outputs:
        data = Output("Data", Table, default=True)
        selected = Output("Selected Data", Table)
        branches = Output("Branches", Table)
        distances = Output("Distances", DistMatrix, dynamic=False)

    measure = saved("length-aware")
    features = saved(DELTA_FEATURES)
    linkage = saved("ward")
    resamples = saved(200)
    colour_by = saved(AUTOMATIC)
    collapse = saved(False)
    whole_in_view = saved(False)
    clusters_from = saved("supported")
    cluster_count = saved(2)
    # Nodes, and the signature of the tree that they belong to.
    selection = saved([])
    selection_in = saved("")

    # From the job's thread: its token, and the tree before its support.
    _grown = pyqtSignal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._grower, self._token = Grower(), object()
        self._grown.connect(self._show_grown)

        self._measures = form = Form(self, "Distance")
        form.choice("", "measure", MEASURE_NAMES, _MEASURE_TIP)
        tip = "How many of the most frequent words or n-grams are compared."
        form.number(
            "Most frequent:", "features", (1, limits.MAX_TABLE_COLUMNS), tip, singleStep=100
        )

        form = Form(self, "Drawing")
        self._colours = GroupChoice(form.choice("Colour:", "colour_by"), "None", first_class)
        form.check("Collapse weak branches", "collapse", f"Keeps those with {FIRM} or more.")
        form.check("Whole tree in view", "whole_in_view", "Hides the names if they do not fit.")
        self.newick_button = form.add("", QPushButton("Save as Newick…", autoDefault=False))
        self.newick_button.clicked.connect(self._save_newick)

        self._clusters = form = Form(self, "Clusters to send")
        form.radios("clusters_from", _CLUSTERS)
        form.number("Clusters:", "cluster_count", (2, limits.MAX_TREE_DOCUMENTS))

        form = Form(self, "Expert settings", folded=True)
        linkages = {key: text.capitalize() for key, text in LINKAGE_NAMES.items()}
        form.choice("Linkage:", "linkage", linkages, "How the distance between groups is taken.")
        bounds = FEWEST_RESAMPLES, limits.MAX_TREE_RESAMPLES
        form.number(
            "Resamples:", "resamples", bounds, "More give steadier numbers.", singleStep=100
        )

        self.tree_view = self.pages.add("Tree", TreeView())
        self.tree_view.picked.connect(self._pick)
        self.tree_view.cut.connect(self._cut)
        self.loose_listing = self.pages.add("No firm place", Listing())
        self.branch_listing = self.pages.add("Branches", Listing(stretch_last=True))
        self.finish_controls()

    def use_table(self, data: Table | None) -> None:
        super().use_table(data)
        self._grower = Grower()
        self._colours.offer(data)

    def show_settings(self) -> None:
        self._measures.show_row(self.controls.features, TreeOptions(self.measure).is_delta)
        self._clusters.show_row(self.controls.cluster_count, self.clusters_from == "cut")

    def analysis(self) -> Analysis:
        features = self.features if TreeOptions(self.measure).is_delta else None
        choices = Choices(
            options=TreeOptions(self.measure, self.linkage, features, self.resamples),
            colour=self._colours.variable,
            collapse=self.collapse,
            clusters_from=self.clusters_from,
            cluster_count=self.cluster_count,
            selection=self.selection,
            selection_in=self.selection_in,
        )
        grower, token = self._grower, object()
        self._token = token
        return lambda source, progress: grower.outcome(
            source, choices, lambda first: self._grown.emit(token, first), progress
        )

    def _show_grown(self, token: object, outcome: Outcome) -> None:
        if token is self._token and self.task is not None:
            self.show_interim(outcome)

    def redraw(self) -> None:
        view = self.outcome.view
        self.newick_button.setEnabled(bool(view and view.figure.supported))
        super().redraw()

    def display(self, view: View) -> None:
        self.tree_view.show_figure(view.figure, self.whole_in_view)
        self.loose_listing.show_fields(*view.loose)
        self.branch_listing.show_fields(*view.branches)

    def _pick(self, node: int | None, adds: bool) -> None:
        view: Any = self.outcome.view
        before = view.figure.selected.tolist()
        if node is None:
            chosen = before if adds else []
        else:
            holds = view.figure.tree.shape.holds
            apart = [other for other in before if not (holds(other, node) or holds(node, other))]
            chosen = (apart if adds else []) + ([] if adds and node in before else [node])
        if chosen != before and view.figure.supported:
            self.selection, self.selection_in = chosen, view.signature
            self.refresh()

    def _cut(self, clusters: int) -> None:
        self.cluster_count, self.clusters_from = clusters, "cut"
        self.refresh()

    def _save_newick(self) -> None:
        text = self.outcome.view.figure.supported.newick(self.collapse)
        path, _ = QFileDialog.getSaveFileName(self, "Save as Newick", "tree.nwk", "Newick (*.nwk)")
        if path:
            try:
                Path(path).write_text(text + "\n", encoding="utf-8")
            except OSError as error:
                self.Error.problem(f"The tree could not be saved: {error.strerror}.")
            else:
                self.Error.problem.clear()
