"""Spells what one table lookup cannot: letters with marks, and those that fold to several.

A cluster is a character with whatever attaches to it. Each different one is spelled once,
and numbered. A table leads from a cluster and one more mark to the longer cluster.
"""

from array import array
from collections.abc import Callable

import numpy as np

from ..errors import LimitError
from ..limits import MAX_MARKS_IN_A_ROW
from ..runs import spans
from .characters import CODE_POINTS, distinct_codes

# Clusters past these sizes of the table are looked up one by one.
TABLE_CLUSTERS = 32_768
TABLE_MARKS = 256
_TABLE_DEPTH = 4
_UNKNOWN = 0


class Clusters:
    def __init__(self, spell: Callable[[str], list[int]]) -> None:
        self._spell = spell
        self._texts, self._marks = [""], [""]
        self._number_of_text: dict[str, int] = {}
        self._starts, self._sizes, self._symbols = (array("i", [0]) for _ in range(3))
        self._cluster_of_code = np.zeros(CODE_POINTS, np.uint16)
        self._mark_of_code = np.zeros(CODE_POINTS, np.uint8)
        self._longer = np.zeros(TABLE_MARKS, np.int32)

    def find(
        self,
        text: str,
        codes: np.ndarray,
        positions: np.ndarray,
        own: np.ndarray,
        attached: np.ndarray,
    ) -> np.ndarray:
        """The cluster that ends at each position. Those that go on may be left unknown.

        `own` are the codes at those positions.
        """
        if attached.all():
            return self._ending_in_marks(text, codes, positions, own)
        clusters = np.empty(len(positions), np.int32)
        alone = own[~attached]
        distinct = distinct_codes(alone)
        numbers = np.zeros(distinct[-1] + 1, np.int32)
        numbers[distinct] = [self._number(chr(code)) for code in distinct]
        clusters[~attached] = numbers.take(alone)
        clusters[attached] = self._ending_in_marks(text, codes, positions[attached], own[attached])
        return clusters

    def first_symbols(self, clusters: np.ndarray, dtype: np.dtype) -> np.ndarray:
        return np.asarray(self._symbols).take(self._starts).astype(dtype).take(clusters)

    def further_symbols(self, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The symbols after each cluster's first, and the place in `clusters` of each."""
        sizes = np.asarray(self._sizes)
        several = np.flatnonzero((sizes > 1).take(clusters) if sizes.max() > 1 else [])
        clusters = clusters.take(several)
        further = sizes.take(clusters) - 1
        places = spans(np.asarray(self._starts).take(clusters) + 1, further)
        return np.asarray(self._symbols).take(places), several.repeat(further)

    def _number(self, cluster: str) -> int:
        if cluster not in self._number_of_text:
            symbols = self._spell(cluster)
            self._number_of_text[cluster] = len(self._texts)
            self._texts.append(cluster)
            self._starts.append(len(self._symbols))
            self._sizes.append(len(symbols))
            self._symbols.extend(symbols)
        return self._number_of_text[cluster]

    def _ending_in_marks(
        self, text: str, codes: np.ndarray, positions: np.ndarray, own: np.ndarray
    ) -> np.ndarray:
        marks = _learned(self._mark_of_code, own, self._add_mark)
        before = positions - 1
        later = np.flatnonzero(before[1:] == positions[:-1]) + 1
        # A mark after a mark takes this first step from a space, and is mended below.
        bases = codes.take(before)
        bases[later] = ord(" ")
        clusters = self._step(_learned(self._cluster_of_code, bases, self._add_base), marks)
        clusters[later] = _UNKNOWN
        for _ in range(_TABLE_DEPTH - 1):
            next_in_line = later.compress(clusters.take(later) == _UNKNOWN)
            next_in_line = next_in_line.compress(clusters.take(next_in_line - 1) != _UNKNOWN)
            if not len(next_in_line):
                break
            shorter = clusters.take(next_in_line - 1)
            clusters[next_in_line] = self._step(shorter, marks.take(next_in_line))
        if not clusters.all():
            self._find_one_by_one(text, positions, later, clusters)
        return clusters

    def _add_mark(self, code: int) -> int:
        if len(self._marks) == TABLE_MARKS:
            return _UNKNOWN
        self._marks.append(chr(code))
        return len(self._marks) - 1

    def _add_base(self, code: int) -> int:
        return self._in_table(chr(code))

    def _add_longer(self, key: int) -> int:
        cluster, mark = divmod(key, TABLE_MARKS)
        if _UNKNOWN in (cluster, mark):
            return _UNKNOWN
        return self._in_table(self._texts[cluster] + self._marks[mark])

    def _in_table(self, cluster: str) -> int:
        return self._number(cluster) if len(self._texts) < TABLE_CLUSTERS else _UNKNOWN

    def _step(self, clusters: np.ndarray, marks: np.ndarray) -> np.ndarray:
        rows = min(len(self._texts), TABLE_CLUSTERS)
        if rows * TABLE_MARKS > len(self._longer):
            self._longer = np.pad(self._longer, (0, rows * TABLE_MARKS))
        keys = np.multiply(clusters, TABLE_MARKS, dtype=np.intp)
        keys += marks
        return _learned(self._longer, keys, self._add_longer)

    def _find_one_by_one(
        self, text: str, positions: np.ndarray, later: np.ndarray, clusters: np.ndarray
    ) -> None:
        lasts = np.delete(np.arange(len(positions)), later - 1)
        sizes = np.diff(lasts, prepend=-1)
        ends = positions.take(lasts) + 1
        starts = ends - sizes - 1
        if sizes.max() > MAX_MARKS_IN_A_ROW:
            start = starts[sizes.argmax()]
            raise LimitError(
                f"A text has over {MAX_MARKS_IN_A_ROW:,} accents or invisible characters "
                f"in a row, after “{text[max(0, start - 30) : start + 1].strip()}”. "
                "Remove them."
            )
        unknown = clusters.take(lasts) == _UNKNOWN
        bounds = zip(starts[unknown].tolist(), ends[unknown].tolist(), strict=True)
        clusters[lasts[unknown]] = [self._number(text[start:end]) for start, end in bounds]


def _learned(table: np.ndarray, keys: np.ndarray, learn: Callable[[int], int]) -> np.ndarray:
    """The table's values for `keys`, after those that it lacks have been filled in."""
    values = table.take(keys)
    if not values.all():
        lacking = np.flatnonzero(values == _UNKNOWN)
        for key in distinct_codes(keys.take(lacking)):
            table[key] = learn(key)
        values[lacking] = table.take(keys.take(lacking))
    return values
