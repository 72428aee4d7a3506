"""The work behind Document Tree. Each costly step is kept, so a click only redraws."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from Orange.data import Variable

from ....core.groups.trees.findings import membership, outermost
from ....core.groups.trees.growing import TreeOptions
from ....core.groups.trees.support import percent
from ....core.progress import Progress, stage
from ....tables.frequencies import Frequencies
from ....tables.model.labels import digest
from ....tables.trees import outputs, wording
from ....tables.trees.leaves import NamedTree, SupportedTree
from ....tables.trees.material import Material
from ..listing import Field
from ..outcome import Memo, Outcome
from ..selecting import selection_outputs
from .dendrogram import Dendrogram
from .figure import Classes, Figure


class Choices(NamedTuple):
    options: TreeOptions
    colour: Variable | None
    collapse: bool
    clusters_from: Literal["supported", "cut", "selected"]
    cluster_count: int
    selection: list[int]
    selection_in: str


class View(NamedTuple):
    figure: Figure
    signature: str = ""
    loose: tuple[Field, ...] = ()
    branches: tuple[Field, ...] = ()


class Grower:
    def __init__(self) -> None:
        self._material, self._finished, self._lines = Memo(), Memo(), Memo()

    def outcome(
        self,
        source: Frequencies,
        choices: Choices,
        show_first: Callable[[Outcome], None],
        progress: Progress,
    ) -> Outcome:
        material = self._material.get(source, lambda: Material.of(source, stage(progress, 0, 0.15)))
        tree, finished = self._finished.get(
            (source, choices.options), lambda: _grow(material, choices, show_first, progress)
        )
        lines = self._lines.get(
            (tree, choices.collapse), lambda: Dendrogram(tree, choices.collapse)
        )
        return _as_chosen(finished, lines, choices)


def _grow(
    material: Material, choices: Choices, show_first: Callable[[Outcome], None], progress: Progress
) -> tuple[SupportedTree, Outcome]:
    """All that no click changes."""
    grown = material.grow(choices.options, stage(progress, 0.15, 0.35))
    named = NamedTree(material, grown)
    figure = Figure(Dendrogram(named), Classes.of(named, choices.colour))
    show_first(Outcome("Here is the tree; its support is being measured…", view=View(figure)))

    tree = SupportedTree(material, grown, grown.support(stage(progress, 0.35, 0.97)))
    signature = digest(tree.source.signature.encode() + tree.shape.children.astype("<i4").tobytes())
    view = View(figure, signature, _loose_fields(tree), _branch_fields(tree))
    progress(0.98)
    return tree, Outcome(
        wording.headline(tree),
        wording.next_step(tree),
        detail=wording.detail(tree),
        warnings=wording.cautions(tree),
        outputs={
            "branches": outputs.branch_table(tree),
            "distances": outputs.distance_matrix(tree),
        },
        view=view,
    )


def _as_chosen(finished: Outcome, lines: Dendrogram, choices: Choices) -> Outcome:
    view: View = finished.view
    tree = lines.supported
    assert tree is not None
    picked = choices.selection if choices.selection_in == view.signature else []
    selected = outermost(tree.shape, np.isin(np.arange(len(tree.heights)), picked))
    is_cut = choices.clusters_from == "cut"
    clusters, chosen_as = outputs.clusters_of(tree, choices.cluster_count if is_cut else None)
    if choices.clusters_from == "selected":
        clusters, chosen_as = selected, "branches of our own choice"
    mask = np.zeros(len(tree.source.lengths), bool)
    mask[tree.rows] = membership(tree.shape, selected) >= 0
    data, chosen = selection_outputs(outputs.data_table(tree, clusters, chosen_as), mask)
    figure = Figure(lines, Classes.of(tree, choices.colour), clusters, selected, is_cut)
    return replace(
        finished,
        outputs={"data": data, "selected": chosen, **finished.outputs},
        notes=[],
        view=view._replace(figure=figure),
    )


def _loose_fields(tree: SupportedTree) -> tuple[Field, ...]:
    leaves = sorted(tree.haunts, key=tree.lengths.__getitem__)
    places = [tree.haunts[leaf] for leaf in leaves]
    fields = [
        Field("Document", [tree.names[leaf] for leaf in leaves]),
        Field("Length", tree.lengths[leaves], ",.0f"),
    ]
    for rank, title in enumerate(["Most often goes with", "Or else with"]):
        haunts = [to[rank] if rank < len(to) else None for to in places]
        fields += [
            Field("%", [percent(to[1]) if to else np.nan for to in haunts], ".0f"),
            Field(title, [tree.node_name(to[0]) if to else "" for to in haunts]),
        ]
    return tuple(fields)


def _branch_fields(tree: SupportedTree) -> tuple[Field, ...]:
    nodes = outputs.branch_rows(tree)
    remarks = np.where(tree.one_source[nodes], "One source: ", "")
    return (
        Field("Support, %", [percent(share) for share in tree.shares[nodes]], "d"),
        Field("Documents", tree.shape.sizes[nodes], ",d"),
        Field(
            "Members", [r + tree.members_listed(n, 8) for r, n in zip(remarks, nodes, strict=True)]
        ),
    )
