"""What a tree and its support come to: firm branches, clusters, and loose documents."""

from typing import NamedTuple

import numpy as np

from .shape import Shape
from .support import WELL_SUPPORTED, Support

_MOST_HAUNTS = 3


class Haunt(NamedTuple):
    """A branch or a single document, and the share of resamples in which one goes there."""

    node: int
    share: float


def firm_nodes(tree: Shape, support: Support) -> np.ndarray:
    """Marks the well-supported branches among all nodes. The root is not one."""
    firm = np.concatenate([np.zeros(tree.leaves, bool), support.lenient >= WELL_SUPPORTED])
    firm[tree.root] = False
    return firm


def loose_leaves(tree: Shape, support: Support) -> np.ndarray:
    """Marks the documents that are in no well-supported branch, or wander through one."""
    firm = firm_nodes(tree, support)
    is_placed = tree.nearest_above(firm) != tree.root
    sides = tree.children[-1]
    is_placed[sides] |= firm[sides[::-1]]  # to stand apart from all others is a place too
    # A firm branch that moves as one is still its members' place.
    moves_whole = firm & (tree.totals(support.overlooked) == tree.sizes)
    wanders = support.overlooked & (tree.nearest_above(moves_whole)[: tree.leaves] == tree.root)
    return ~is_placed[: tree.leaves] | wanders


def haunts(tree: Shape, support: Support, leaves: np.ndarray) -> list[list[Haunt]]:
    """Where each leaf goes most often, by the largest firm branches within its range."""
    above = tree.nearest_above(firm_nodes(tree, support))[tree.parents]
    places, ranges = support.companions[:, leaves], support.ranges[leaves]
    while (climbs := ~tree.holds(above[places], ranges)).any():
        places = np.where(climbs, above[places], places)
    found = []
    for visited in places.T:
        nodes, times = np.unique(visited, return_counts=True)
        often = np.argsort(-times, kind="stable")[:_MOST_HAUNTS]
        found.append([Haunt(int(nodes[i]), float(times[i] / len(visited))) for i in often])
    return found


def outermost(tree: Shape, marked: np.ndarray) -> np.ndarray:
    """The marked nodes that are inside no other, from the top of the drawing down."""
    nodes = np.flatnonzero(marked)
    nodes = nodes[np.lexsort((-tree.sizes[nodes], tree.starts[nodes]))]
    reached = np.maximum.accumulate(tree.starts[nodes] + tree.sizes[nodes])
    return nodes[np.diff(reached, prepend=0) > 0]


def most_distinct(tree: Shape, heights: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """The separate marked branches with the greatest sum of stem lengths.

    The largest would not do: two clear groups always make a firm branch against a third.
    """
    worth = np.where(marked, heights[tree.parents] - heights, -1)
    best = np.zeros(len(worth))
    for node, sides in enumerate(tree.children, tree.leaves):
        best[node] = max(worth[node], best[sides].sum())
    return outermost(tree, worth == best)


def cut_into(tree: Shape, clusters: int) -> np.ndarray:
    """The branches that are left when the highest joins are undone."""
    return outermost(tree, np.arange(len(tree.sizes)) <= tree.root + 1 - min(clusters, tree.leaves))


def membership(tree: Shape, nodes: np.ndarray) -> np.ndarray:
    """For each leaf, which of these separate branches holds it, or -1."""
    codes = np.full(tree.leaves, -1)
    for code, node in enumerate(nodes):
        codes[tree.members(node)] = code
    return codes


def collapsed_heights(tree: Shape, heights: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The nodes' heights, once each branch that is not `kept` has sunk into its parent."""
    return heights[tree.nearest_above(kept | (tree.sizes == 1))]
