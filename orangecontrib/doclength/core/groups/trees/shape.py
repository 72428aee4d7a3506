"""Trees as runs of leaves. Nodes are numbered as in SciPy: leaves first, the root last."""

from typing import NamedTuple

import numpy as np


class Shape(NamedTuple):
    """Node i holds the leaves `order[starts[i] : starts[i] + sizes[i]]`.

    `joints[k]` is the node in which the leaves at places k and k + 1 meet.
    """

    children: np.ndarray
    parents: np.ndarray
    order: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray
    joints: np.ndarray

    @classmethod
    def of(cls, linkage: np.ndarray) -> "Shape":
        leaves = len(linkage) + 1
        children = linkage[:, :2].astype(np.int32)
        sizes = np.concatenate([np.ones(leaves), linkage[:, 3]]).astype(np.int32)
        places, widths = [0] * len(sizes), sizes.tolist()
        # A list for each join would set off the garbage collector, which stalls the canvas.
        for node, left, right in zip(
            range(len(sizes))[::-1], *children[::-1].T.tolist(), strict=False
        ):
            places[left], places[right] = places[node], places[node] + widths[left]
        starts = np.array(places, np.int32)
        parents = np.full(len(sizes), len(sizes) - 1, np.int32)
        parents[children] = np.arange(leaves, len(sizes))[:, None]
        joints = leaves + np.argsort(starts[children[:, 1]]).astype(np.int32)
        order = np.argsort(starts[:leaves]).astype(np.int32)
        return cls(children, parents, order, starts, sizes, joints)

    @property
    def leaves(self) -> int:
        return len(self.order)

    @property
    def root(self) -> int:
        return len(self.sizes) - 1

    def members(self, node: int) -> np.ndarray:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of its leaves' values."""
        running = np.append(0, np.cumsum(values[self.order]))
        return running[self.starts + self.sizes] - running[self.starts]

    def holds(self, outer: np.ndarray | int, inner: np.ndarray | int) -> np.ndarray:
        offsets = self.starts[inner] - self.starts[outer]
        return (offsets >= 0) & (offsets + self.sizes[inner] <= self.sizes[outer])

    def nearest_above(self, marked: np.ndarray) -> np.ndarray:
        """For each node, itself if it is marked, or its nearest marked ancestor, or the root."""
        found = np.arange(len(self.sizes))
        for node in np.flatnonzero(~marked)[::-1]:
            found[node] = found[self.parents[node]]
        return found

    def shared(self, codes: np.ndarray) -> np.ndarray:
        """For each node, the code that all its leaves have, or -1."""
        found = codes.tolist()
        for left, right in zip(*self.children.T.tolist(), strict=True):
            found.append(found[left] if found[left] == found[right] else -1)
        return np.array(found)


class Forest:
    """Several trees of the same leaves, which answer a question all at once."""

    def __init__(self, shapes: list[Shape]) -> None:
        self.orders = np.array([shape.order for shape in shapes])
        self.starts = np.array([shape.starts for shape in shapes])
        self.sizes = np.array([shape.sizes for shape in shapes])
        self.trees = np.arange(len(shapes))
        # Level j holds the highest of each 2^j neighbouring joints.
        levels = [np.array([shape.joints for shape in shapes])]
        while (step := 2 ** (len(levels) - 1)) < levels[0].shape[1]:
            levels.append(np.maximum(levels[-1], np.roll(levels[-1], -step, 1)))
        self._highest = np.array(levels)

    def meeting(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """In each tree (the last axis), the node in which two different places meet."""
        level = np.log2(last - first).astype(np.intp)
        from_first = self._highest[level, self.trees, first]
        return np.maximum(from_first, self._highest[level, self.trees, last - 2**level])
