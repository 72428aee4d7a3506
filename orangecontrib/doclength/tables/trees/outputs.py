"""A tree as Orange data: the documents with their clusters, the branches, and the distances."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.misc import DistMatrix

from ...core.groups.trees import findings
from ...core.phrases import counted
from ..building import annotated, free_name, meta_columns, number_column, rebuilt, take_rows
from ..documents import title_column
from ..methods import with_step
from .leaves import NamedTree, SupportedTree
from .wording import distance_step, tree_sentence

_MOST_MEMBERS = 100
_YES_NO = ("No", "Yes")


def clusters_of(tree: SupportedTree, number: int | None) -> tuple[np.ndarray, str]:
    """The branches that are clusters, and how they were chosen."""
    if number is None:
        nodes = findings.most_distinct(tree.shape, tree.heights, tree.groups)
        return nodes, "the well-supported branches that stand out most by their stems"
    nodes = findings.cut_into(tree.shape, number)
    return nodes, f"a cut into {counted(len(nodes), 'branch', 'branches')}"


def data_table(tree: SupportedTree, clusters: np.ndarray, chosen_as: str) -> Table:
    """Every row of the input. Those outside all clusters have none."""
    codes = findings.membership(tree.shape, clusters)

    def in_rows(values: np.ndarray) -> np.ndarray:
        column = np.full(len(tree.source.lengths), np.nan)
        column[tree.rows] = values
        return column

    cluster = DiscreteVariable("Cluster", [f"C{i + 1}" for i in range(len(clusters))])
    columns = [
        (cluster, in_rows(np.where(codes < 0, np.nan, codes))),
        number_column("Support", in_rows(np.append(tree.shares[clusters], np.nan)[codes]), 3),
        (DiscreteVariable("Firm place", _YES_NO), in_rows(~tree.loose)),
    ]
    sentence = f"{tree_sentence(tree)} As clusters we took {chosen_as}."
    return _with_steps(annotated(tree.source.table, columns), tree, sentence)


def branch_rows(tree: SupportedTree) -> np.ndarray:
    """All branches but the root, best supported first."""
    nodes = np.arange(tree.shape.leaves, tree.shape.root)
    return nodes[np.lexsort((-tree.shape.sizes[nodes], -tree.shares[nodes]))]


def branch_table(tree: SupportedTree) -> Table:
    nodes, shape = branch_rows(tree), tree.shape
    columns = {
        ContinuousVariable("Support", 3): tree.shares[nodes],
        ContinuousVariable("Exact support", 3): tree.support.exact[nodes - shape.leaves],
        ContinuousVariable("Documents", 0): shape.sizes[nodes],
        ContinuousVariable("Height"): tree.heights[nodes],
        DiscreteVariable("One source", _YES_NO): tree.one_source[nodes],
    }
    members = np.array([[tree.members_listed(node, _MOST_MEMBERS)] for node in nodes], object)
    domain = Domain(list(columns), metas=[StringVariable("Members")])
    table = Table.from_numpy(domain, np.column_stack(list(columns.values())), metas=members)
    table.name = "Branches"
    return _with_steps(table, tree, tree_sentence(tree))


def distance_matrix(tree: NamedTree) -> DistMatrix:
    """Orange's widgets label the rows by the first column of strings, so the names lead."""
    table = take_rows(tree.source.table, np.isin(np.arange(len(tree.source.lengths)), tree.rows))
    title, metas = title_column(table), meta_columns(table)
    if title is not None and title.is_string:
        metas.sort(key=lambda column: column[0] != title)
    else:
        metas.insert(0, (StringVariable(free_name(table.domain, "Name")), tree.names))
    # Orange's t-SNE takes the rows' features for their distances, and crashes on counts.
    columns = [ContinuousVariable(f"Distance to {i}: {n}") for i, n in enumerate(tree.names, 1)]
    items = rebuilt(table, features=(columns, tree.grown.distances.copy()), metas=metas)
    return DistMatrix(tree.grown.distances, _with_steps(items, tree))


def _with_steps(table: Table, tree: NamedTree, more: str = "") -> Table:
    sentence, cites = distance_step(tree)
    return with_step(table, f"{sentence} {more}".strip(), after=tree.source.table, cites=cites)
