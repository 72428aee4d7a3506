"""Which documents to join, and their texts and counts once joined."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from .letters import TEXT_BREAK

# The space keeps a hyphen at the end of a text from being read as one at a line's end.
SEPARATOR = f" {TEXT_BREAK}\n"


def by_group(groups: np.ndarray) -> np.ndarray:
    """For each document the joined one that it goes into: one for each group.

    A document with no group (-1) stays alone. Joined documents are numbered from 0 in the
    order of their first parts.
    """
    return _in_order(np.where(groups < 0, -1 - np.arange(len(groups)), groups))


def up_to_length(groups: np.ndarray, lengths: np.ndarray, length: float) -> np.ndarray:
    """Like `by_group`, but joins a group's short documents only until they reach `length`.

    Those that are long enough stay alone, and do not keep the short ones around them apart.
    A remainder goes to the group's last joined document, and stays short if there is none.
    """
    leaders = np.arange(len(groups))
    short = np.flatnonzero((groups >= 0) & (lengths < length))
    gathering: dict[int, tuple[int, float]] = {}
    last_full: dict[int, int] = {}
    for row, group, own in zip(
        short.tolist(), groups[short].tolist(), lengths[short].tolist(), strict=True
    ):
        leader, total = gathering.pop(group, (row, 0))
        leaders[row] = leader
        if total + own < length:
            gathering[group] = leader, total + own
        else:
            last_full[group] = leader
    final = np.arange(len(groups))
    for group, (leader, _) in gathering.items():
        final[leader] = last_full.get(group, leader)
    return _in_order(final[leaders])


def _in_order(keys: np.ndarray) -> np.ndarray:
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes]


def join_strings(strings: Sequence[str], joined: np.ndarray, separator: str) -> list[str]:
    """The strings that go into each joined document, in their order."""
    in_order = np.array(strings, object)[np.argsort(joined, kind="stable")].tolist()
    ends = np.cumsum(np.bincount(joined)).tolist()
    return [separator.join(in_order[a:b]) for a, b in zip([0, *ends], ends, strict=False)]


def agreed(values: np.ndarray, joined: np.ndarray, unknown: object) -> np.ndarray:
    """The value that all the parts of a joined document have, and otherwise `unknown`."""
    shared = values[np.unique(joined, return_index=True)[1]]
    shared[joined[values != shared[joined]]] = unknown
    return shared


def linked_sources(sources: np.ndarray, joined: np.ndarray) -> np.ndarray:
    """A source for each joined document: the same for all that hold excerpts of one text.

    `sources` gives each part's, or -1. Sources that come to share a document go by the
    lowest of their codes.
    """
    known, kinds = sources >= 0, sources.max(initial=-1) + 1
    size = kinds + joined.max() + 1
    links = np.ones(known.sum()), (sources[known], kinds + joined[known])
    component = connected_components(sp.coo_matrix(links, (size, size)), directed=False)[1]
    lowest = np.unique(component, return_index=True)[1][component[kinds:]]
    return np.where(lowest < kinds, lowest, -1)
