"""The groups that a folder's texts obviously fall into."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

SUBFOLDERS = "category"
AUTHOR = "author"

# What people call a grouping, the likeliest to be meant first.
_GROUPINGS = (
    "class category group author period genre collection dialect scribe hand region language"
).split()
# stylo's subfolders say what is to be tested, not what belongs together.
_STYLO_SETS = frozenset({"primary_set", "secondary_set", "training_set", "test_set", "corpus"})
_NOT_A_NAME = frozenset("the a an of on to de der die das le la les el il".split())


def name_prefixes(names: Sequence[str]) -> list[str | None] | None:
    """The Author of each Author_Title, if that is how the files are named."""
    # A few texts may be of unknown authors.
    if sum("_" in name for name in names) <= len(names) / 2:
        return None
    prefixes = [name.partition("_")[0].strip() if "_" in name else "" for name in names]
    spellings: dict[str, str] = {}
    prefixes = [spellings.setdefault(prefix.casefold(), prefix) for prefix in prefixes]
    sizes = Counter(filter(None, prefixes))
    are_initials = all(len(prefix) == 1 for prefix in sizes)
    for prefix in list(sizes):
        if (prefix.casefold() in _NOT_A_NAME and not are_initials) or not re.search(
            r"[^\W\d]", prefix
        ):
            del sizes[prefix]
    if len(sizes) < 2 or sizes.total() <= len(names) / 2:
        return None
    # With no repeats it may as well be two_words or Text1_clean.
    if sizes.total() == len(sizes) and not all(p.isalpha() and not p.islower() for p in sizes):
        return None
    return [prefix if prefix in sizes else None for prefix in prefixes]


def is_grouping_name(column: str) -> bool:
    return _rank(column) < len(_GROUPINGS)


def holds_codes(column: str) -> bool:
    """Whether whole numbers in such a column name groups. Periods may be years to reckon with."""
    return _rank(column) < _GROUPINGS.index("period")


def obvious_grouping(columns: Mapping[str, Sequence[str | None]]) -> str | None:
    """Which categorical column makes the best class. Among equals, the first."""
    merits = {}
    for name, values in columns.items():
        sizes = Counter(filter(None, values))
        known, groups = sizes.total(), len(sizes)
        if name == SUBFOLDERS:
            is_clear = groups < known and len(set(values)) > 1 and not sizes.keys() <= _STYLO_SETS
            merits[name] = -1 if is_clear else len(_GROUPINGS) + 1
        elif groups > 1 and is_grouping_name(name):
            merits[name] = _rank(name)
        elif groups > 1 and known >= max(2 * groups, len(values) / 2):
            merits[name] = len(_GROUPINGS)
    return min(merits, key=merits.__getitem__, default=None)


def _rank(column: str) -> int:
    name = column.partition(" (")[0].casefold()
    found = (rank for rank, word in enumerate(_GROUPINGS) if name in (word, word + "s"))
    return next(found, len(_GROUPINGS))
