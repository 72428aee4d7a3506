"""Which features of a table are frequencies, and which only look like them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable

from ..core.counting.options import WORD_MARKER
from ..core.matrices import Matrix, column_sums, dense
from ..core.text.letters import is_letter, split_units
from .building import role_of, wanted_name
from .lengths import LENGTH, unit_of
from .numbers import holds_numbers, is_plain_number
from .scales import DIVISOR, is_frequency, is_word

# Numeric metas that follow Length, and come back as features from a plain CSV.
_META_NAMES = frozenset(
    {LENGTH, DIVISOR, "Reliability", "Stays in group", "Goes there", "Silhouette"}
    | {"Vector norm", "Distance from centre", "Component 1", "Component 2"}
)
_TOTAL_NAMES = frozenset({"length", "total", "sum", "size", "words", "tokens", "word count"})
_SAMPLED = 200


class Covering(NamedTuple):
    name: str
    is_total: bool


def split_features(
    data: Table, length: Variable | None, *, chosen: bool
) -> tuple[list[Variable], list[Variable]]:
    """The features that are frequencies, and the rest."""
    features = data.domain.attributes
    variables = [variable for variable in features if is_frequency(variable)]
    if not variables:
        place = next((i for i, v in enumerate(features) if v is length), None)
        # Saved without type annotations, the metas come back as the first features.
        was_ours = place is not None and not chosen and place < len(features) / 2
        variables = [
            variable
            for variable in features[place if was_ours else 0 :]
            if variable is not length
            and holds_numbers(variable)
            and role_of(variable) is None
            and variable.name not in _META_NAMES
        ]
        if was_ours:
            variables = variables[_first_ngram(variables) :]
    kept = {variable.name for variable in variables}
    return variables, [variable for variable in features if variable.name not in kept]


def _first_ngram(variables: list[Variable]) -> int:
    """Where the n-grams begin, if the columns are n-grams: their names are of one size."""
    names = [split_units(wanted_name(variable)) for variable in variables[:_SAMPLED]]
    sizes = [len(name) * all(is_letter(u) or u == WORD_MARKER for u in name) for name in names]
    for size, count in Counter(sizes).most_common(1):
        first = sizes.index(size)
        if size and count >= 10 and count == len(sizes) - first:
            return first
    return 0


def counts_other_things(length: Variable, variables: list[Variable]) -> bool:
    """Whether a length in n-grams has been left beside Bag of Words."""
    are_words = bool(variables) and is_word(variables[0])
    return are_words and unit_of(length).startswith("letter")


def covering_column(variables: list[Variable], values: Matrix, sums: np.ndarray) -> Covering | None:
    """A column that, in every row, is at least the sum of all the others."""
    if len(variables) < 2 or is_frequency(variables[0]) or not sums.any():
        return None
    index = int(column_sums(values[:_SAMPLED]).argmax())
    variable = variables[index]
    own = dense(values[:, [index]])[:, 0]
    if not is_plain_number(variable) or not (2 * own >= sums).all():
        return None
    is_sum = len(variables) > 2 and len(own) > 1 and np.array_equal(2 * own, sums)
    if is_sum or variable.name.lower() in _TOTAL_NAMES:
        return Covering(variable.name, True)
    return Covering(variable.name, False) if len(variables) > 3 else None
