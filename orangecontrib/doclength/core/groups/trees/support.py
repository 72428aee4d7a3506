"""How often resampled trees have each branch, and which documents wander among branches."""

from typing import NamedTuple

import numpy as np

from ...progress import Progress
from .shape import Forest, Shape

WELL_SUPPORTED = 0.7
# A document's range is the smallest branch that holds its companion this often.
_USUALLY = 0.9


class Support(NamedTuple):
    """`exact` and `lenient` have a share for each row of the linkage.

    `lenient` overlooks wanderers. For each document, `ranges` has the node within which
    it moves, and `companions` a document that it joined in each resampled tree.
    `overlooked` marks those to whose moves a well-supported branch owes its support.
    """

    exact: np.ndarray
    lenient: np.ndarray
    ranges: np.ndarray
    companions: np.ndarray
    overlooked: np.ndarray


def measure_support(
    tree: Shape, resampled: list[Shape], random: np.random.Generator, progress: Progress
) -> Support:
    companions = np.array([_companions(shape, random) for shape in resampled])
    ranges = _ranges(tree, companions)
    forest = Forest(resampled)
    exact, lenient = np.ones(tree.leaves - 1), np.ones(tree.leaves - 1)
    overlooked = np.zeros(tree.leaves, bool)
    for row, node in enumerate(range(tree.leaves, tree.root)):
        progress(row / tree.leaves)
        found = _smallest_with(forest, tree.members(node))[1] == tree.sizes[node]
        exact[row] = lenient[row] = found.mean()
        if found.all():
            continue
        nearly, strays = _found_but_for_wanderers(tree, node, ranges, forest)
        lenient[row] = (found | nearly).mean()
        if exact[row] < WELL_SUPPORTED <= lenient[row]:
            overlooked[strays] = True
    return Support(exact, lenient, ranges, companions, overlooked)


def _companions(shape: Shape, random: np.random.Generator) -> np.ndarray:
    """For each leaf, a random leaf of the branch that it joins first."""
    leaves = np.arange(shape.leaves)
    siblings = shape.children[shape.parents[leaves] - shape.leaves].sum(1) - leaves
    shares = random.random(shape.leaves)[shape.starts[leaves]]
    return shape.order[shape.starts[siblings] + (shares * shape.sizes[siblings]).astype(np.intp)]


def _ranges(tree: Shape, companions: np.ndarray) -> np.ndarray:
    leaves, resamples = np.arange(tree.leaves), len(companions)
    ends = np.sort(
        [np.broadcast_to(tree.starts[leaves], companions.shape), tree.starts[companions]], 0
    )
    met = Forest([tree]).meeting(*ends[..., None])[..., 0]
    keys = np.sort(leaves * len(tree.sizes) + met, axis=None)

    def times_as_far(who: np.ndarray) -> np.ndarray:
        return (who + 1) * resamples - np.searchsorted(keys, who * len(tree.sizes) + met)

    # Of two that meet far from their places, the one that does so much more often is the visitor.
    is_visited = times_as_far(companions) > 2 * times_as_far(leaves)
    own = np.where(is_visited, tree.parents[leaves], met)
    return np.quantile(own, _USUALLY, axis=0, method="inverted_cdf")


def _smallest_with(forest: Forest, leaves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In each tree, the start and the size of the smallest branch with all these leaves."""
    places = forest.starts[:, leaves]
    nodes = forest.meeting(places.min(1), places.max(1))
    return forest.starts[forest.trees, nodes], forest.sizes[forest.trees, nodes]


def _found_but_for_wanderers(
    tree: Shape, node: int, ranges: np.ndarray, forest: Forest
) -> tuple[np.ndarray, np.ndarray]:
    """Which trees have the branch's firm core, with none but a few wanderers from outside it.

    Also the wanderers that often came or went. Only a document that ranges far beyond the
    branch is a wanderer: forgiving near misses would lend support to any part of a group.
    """
    size, members = tree.sizes[node], tree.members(node)
    wanders = tree.holds(ranges, node) & (tree.sizes[ranges] >= min(2 * size, tree.leaves))
    core = members[~wanders[members]]
    sides = tree.children[node - tree.leaves]
    # A branch that only adds wanderers to a smaller one does not share in its support.
    if 2 * len(core) <= size or not all(tree.holds(side, core).any() for side in sides):
        return np.zeros(len(forest.trees), bool), core[:0]

    most_guests = min(size, tree.leaves - size) // 2
    starts, sizes = _smallest_with(forest, core)
    steps = np.arange(size + most_guests)
    places = np.minimum(starts[:, None] + steps, tree.leaves - 1)
    leaves, is_in = forest.orders[forest.trees[:, None], places], steps < sizes[:, None]
    guests = is_in & ~tree.holds(node, leaves)
    found = (sizes <= len(steps)) & (guests.sum(1) <= most_guests)
    found &= ~(guests & ~wanders[leaves]).any(1)

    moves = np.bincount(leaves[is_in & found[:, None]], minlength=tree.leaves)
    moves[members] = found.sum() - moves[members]
    return found, np.flatnonzero(moves > (1 - _USUALLY) * len(found))


def percent(share: float) -> int:
    """Rounded down, so that no weak branch reads as 70."""
    return int(share * 100 + 1e-9)
