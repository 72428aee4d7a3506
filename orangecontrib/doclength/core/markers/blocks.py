"""A few columns at a time, without a row for each of the documents that have none of them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp


class Block(NamedTuple):
    """Rows for some documents, then a row of zeros for each length, standing for the others."""

    counts: np.ndarray
    lengths: np.ndarray
    times: np.ndarray  # how many documents each row stands for
    documents: np.ndarray | None  # those with a row of their own; None if all have one


class Lengths:
    """Documents of one length that lack a feature all get the same score for it."""

    def __init__(self, each: np.ndarray) -> None:
        self.each = each
        self.distinct, self.codes, self.times = np.unique(
            each, return_inverse=True, return_counts=True
        )

    def block(self, counts: sp.csc_matrix) -> Block:
        total, kinds = len(self.each), len(self.distinct)
        having = np.flatnonzero(np.bincount(counts.indices, minlength=total))
        if 2 * (len(having) + kinds) > total:
            return Block(counts.toarray(order="C"), self.each, np.ones(total), None)
        rows = np.searchsorted(having, counts.indices)
        shape = len(having) + kinds, counts.shape[1]
        others = self.times - np.bincount(self.codes[having], minlength=kinds)
        return Block(
            sp.csc_matrix((counts.data, rows, counts.indptr), shape).toarray(order="C"),
            np.append(self.each[having], self.distinct),
            np.append(np.ones(len(having)), others),
            having,
        )


class Members:
    """Sums over the documents of each group. `labellings` has a column for each labelling."""

    def __init__(self, labellings: np.ndarray, groups: int, lengths: Lengths) -> None:
        self._lengths, self._shape = lengths, (labellings.shape[1], groups)
        offsets = groups * np.arange(labellings.shape[1], dtype=np.int32)
        self._rows = np.add(labellings, offsets, order="C", dtype=np.int32)

    def sums(self, block: Block, values: np.ndarray) -> np.ndarray:
        """By labelling, group and column. `values` has the rows of `block`."""
        if block.documents is None:
            sums = self._of_all @ values
        else:
            own, lacking = np.split(values, [len(block.documents)])
            gains = own - lacking[self._lengths.codes[block.documents]]
            sums = self._by_length @ lacking + self._matrix(self._rows[block.documents]) @ gains
        return sums.reshape(*self._shape, values.shape[1])

    @cached_property
    def _of_all(self) -> sp.csc_matrix:
        return self._matrix(self._rows)

    @cached_property
    def _by_length(self) -> sp.csc_matrix:
        codes = self._lengths.codes
        ones = np.ones(len(codes), np.float32)
        return self._of_all @ sp.csc_matrix((ones, (np.arange(len(codes)), codes)))

    def _matrix(self, rows: np.ndarray) -> sp.csc_matrix:
        count, groups = self._shape
        starts = count * np.arange(len(rows) + 1)
        return sp.csc_matrix(
            (np.ones(rows.size, np.float32), rows.ravel(), starts), (count * groups, len(rows))
        )
