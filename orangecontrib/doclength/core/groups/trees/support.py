"""How often resampled trees have each branch, and which documents wander among branches."""

from typing import NamedTuple

import numpy as np

from ...progress import Progress
from .shape import Forest, Shape

WELL_SUPPORTED = 0.7
# A document's range is the smallest branch that holds its companion this often.
_USUALLY = 0.9
# A branch's counterpart may differ from it by one document in so many.
_ONE_IN = 5


class Support(NamedTuple):
    """`exact` and `lenient` have a share for each row of the linkage.

    `lenient` overlooks wanderers, and a few other strays. For each document, `ranges` has the
    node within which it moves, and `companions` a document that it joined in each resampled tree.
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
    counterparts = np.empty((tree.leaves - 1, len(resampled)), np.intp)
    for done, shape in enumerate(resampled):
        progress(done / len(resampled) / 2)
        counterparts[:, done] = _counterparts(tree, shape)
    for row, node in enumerate(range(tree.leaves, tree.root)):
        progress(0.5 + row / tree.leaves / 2)
        around = _smallest_with(forest, tree.members(node))
        found = forest.sizes[forest.trees, around] == tree.sizes[node]
        exact[row] = lenient[row] = found.mean()
        if found.all():
            continue
        cores = _found_but_for_wanderers(tree, node, ranges, forest)
        versions = np.where(cores < 0, counterparts[row], cores)
        lenient[row] = (found | (versions >= 0)).mean()
        if exact[row] < WELL_SUPPORTED <= lenient[row]:
            overlooked |= _often_moved(tree, node, versions, forest)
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


def _smallest_with(forest: Forest, leaves: np.ndarray) -> np.ndarray:
    """In each tree, the smallest branch with all these leaves."""
    places = forest.starts[:, leaves]
    return forest.meeting(places.min(1), places.max(1))


def _counterparts(tree: Shape, other: Shape) -> np.ndarray:
    """For each join of `tree`, nearly the same branch in `other`, or -1.

    Among many short documents a few always stray, though none does so often. Each of the two
    branches must be the other's closest, or most of a group would share the group's support.
    """
    found = np.full(tree.leaves - 1, -1)
    allowed = np.minimum(tree.sizes, tree.leaves - tree.sizes) // _ONE_IN
    if not allowed.any():
        return found
    ours, theirs = (np.flatnonzero(shape.sizes >= _ONE_IN - 1) for shape in (tree, other))
    held = np.zeros((len(ours), tree.leaves + 1), np.int16)
    np.cumsum(tree.holds(ours[:, None], other.order), 1, out=held[:, 1:])
    starts, sizes = other.starts[theirs], other.sizes[theirs]
    differences = tree.sizes[ours, None] + sizes - 2 * (held[:, starts + sizes] - held[:, starts])
    closest, least = differences.argmin(1), differences.min(1)
    is_match = (least <= allowed[ours]) & (least == differences.min(0)[closest])
    found[ours[is_match] - tree.leaves] = theirs[closest[is_match]]
    return found


def _found_but_for_wanderers(
    tree: Shape, node: int, ranges: np.ndarray, forest: Forest
) -> np.ndarray:
    """In each tree, the branch with this one's firm core and only a few wanderers, or -1.

    Only a document that ranges far beyond the branch is a wanderer: forgiving near misses
    would lend support to any part of a group.
    """
    size, members = tree.sizes[node], tree.members(node)
    wanders = tree.holds(ranges, node) & (tree.sizes[ranges] >= min(2 * size, tree.leaves))
    core = members[~wanders[members]]
    sides = tree.children[node - tree.leaves]
    # A branch that only adds wanderers to a smaller one does not share in its support.
    if 2 * len(core) <= size or not all(tree.holds(side, core).any() for side in sides):
        return np.full(len(forest.trees), -1)

    most_guests = min(size, tree.leaves - size) // 2
    around = _smallest_with(forest, core)
    starts, sizes = forest.starts[forest.trees, around], forest.sizes[forest.trees, around]
    steps = np.arange(size + most_guests)
    places = np.minimum(starts[:, None] + steps, tree.leaves - 1)
    leaves, is_in = forest.orders[forest.trees[:, None], places], steps < sizes[:, None]
    guests = is_in & ~tree.holds(node, leaves)
    found = (sizes <= len(steps)) & (guests.sum(1) <= most_guests)
    found &= ~(guests & ~wanders[leaves]).any(1)
    return np.where(found, around, -1)


def _often_moved(tree: Shape, node: int, versions: np.ndarray, forest: Forest) -> np.ndarray:
    """Marks the documents in which the resampled versions of a branch often differ from it."""
    trees = np.flatnonzero(versions >= 0)
    offsets = forest.starts[trees, : tree.leaves] - forest.starts[trees, versions[trees], None]
    is_in = (offsets >= 0) & (offsets < forest.sizes[trees, versions[trees], None])
    moves = (is_in != tree.holds(node, np.arange(tree.leaves))).sum(0)
    return moves > (1 - _USUALLY) * len(versions)


def percent(share: float) -> int:
    """Rounded down, so that no weak branch reads as 70."""
    return int(share * 100 + 1e-9)
