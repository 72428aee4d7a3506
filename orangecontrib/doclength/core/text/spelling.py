"""Rules that make the habits of different editions count alike."""

import re
from dataclasses import dataclass
from functools import partial
from graphlib import CycleError, TopologicalSorter

from ..errors import InputError
from .letters import (
    APOSTROPHES,
    attaches,
    fold,
    is_invisible,
    is_mark,
    never_folds,
    plain_form,
    split_units,
)

Equivalence = tuple[str, str]
Rewrite = tuple[tuple[str, ...], tuple[str, ...]]

PRESETS: dict[str, tuple[Equivalence, ...]] = {
    "Old and Middle English": (("ð", "þ"), ("ƿ", "w"), ("⁊", "and")),
    "Early print and Latin": (("v", "u"), ("j", "i")),
}

HYPHENS = "\\-\u00ad\u2010\u2011\u00ac\u2e17"
LINE_END_HYPHEN = re.compile(f"[{HYPHENS}][^\\S\r\n]*+(?:\r\n?|\n)[^\\S\r\n]*+")
# A space before which no word, spelling rule or rejoined hyphen is split.
SAFE_CUT = re.compile(rf"(?<=[^\s{HYPHENS}])\s")


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """Spelling rules.

    Args:
        ignore_diacritics: Count é as e, and leave out the pointing of Hebrew and Arabic.
        join_hyphenated: Rejoin words that are split at the end of a line.
        equivalences: Pairs of a spelling as written and as counted, such as ("ð", "þ").
    """

    ignore_diacritics: bool = False
    join_hyphenated: bool = False
    equivalences: tuple[Equivalence, ...] = ()

    def __post_init__(self) -> None:
        pairs = tuple(map(tuple, self.equivalences))
        if any(isinstance(pair, str) or len(pair) != 2 for pair in self.equivalences):
            raise InputError("Give equivalences as pairs, such as [('ð', 'þ')].")
        object.__setattr__(self, "equivalences", pairs)

    def units(self, text: str, ignore_case: bool, keep: str = "") -> tuple[str, ...]:
        """The letters and signs of `text` before any equivalence has run.

        The letter variants in `keep` stay apart from their plain letters, unless marked.
        """
        folded = partial(
            fold,
            ignore_case=ignore_case,
            ignore_diacritics=self.ignore_diacritics,
            marks=sorted(pair for pair in self.equivalences if _is_lone_mark(pair[0])),
        )
        units = split_units(folded(text, keep=keep))
        return tuple(folded(unit) if unit[1:] and unit[0] in keep else unit for unit in units)

    def named_variants(self) -> str:
        """The letter variants that rules name: `yᵉ → the` is not about every `ye`."""
        written = "".join(written for written, _ in self.equivalences)
        named = set(written + written.lower() + written.upper())
        return "".join(sorted(c for c in named if plain_form(c) != c and not attaches(c)))

    def rewrites(self, ignore_case: bool) -> list[Rewrite]:
        """The equivalences in the order that they apply, whatever their own order.

        Longer spellings go first, so `vv → w` works beside `v → u`. Single letters
        follow chains, so `ð → þ` and `þ → th` count ð as th.
        """
        targets = self._targets(ignore_case)
        longer = sorted((s for s in targets if len(s) > 1), key=lambda s: (-len(s), s))
        leads_to = {
            source: [(u,) for u in target if (u,) in targets and (u,) != source]
            for source, target in sorted(targets.items())
            if len(source) == 1
        }
        try:
            singles = list(TopologicalSorter(leads_to).static_order())[::-1]
        except CycleError as error:
            circle = " → ".join(source[0] for source in error.args[1][::-1])
            raise InputError(
                f"The spelling rules go in a circle ({circle}). Remove one of them."
            ) from None
        return [(source, targets[source]) for source in longer + singles]

    def _targets(self, ignore_case: bool) -> dict[tuple[str, ...], tuple[str, ...]]:
        targets: dict[tuple[str, ...], tuple[str, ...]] = {}
        unchanged: dict[tuple[str, ...], tuple[str, ...]] = {}
        variants = self.named_variants()
        for written, counted in self.equivalences:
            source = self.units(written, ignore_case, variants)
            target = self.units(counted, ignore_case)
            if _is_lone_mark(written):
                if any(other == written and to != counted for other, to in self.equivalences):
                    raise _contradiction(written)
                continue  # `units` applies it
            if written and source == target:
                unchanged[source] = source  # such as ’ → ', which contradicts no other rule
                continue
            if not source or any(unit.isspace() for unit in source):
                raise InputError(
                    f"The spelling rule “{written} → {counted}” needs one or more "
                    "letters or signs on the left, with no space."
                )
            if targets.setdefault(source, target) != target:
                raise _contradiction(written)
        # Where case is kept, V → V exempts the capital from v → u.
        targets = unchanged | targets
        if not ignore_case:
            for written, counted in self.equivalences:
                if _is_lone_mark(written):
                    continue
                for recase in (str.capitalize, str.upper):
                    targets.setdefault(
                        self.units(recase(written), False, variants),
                        self.units(recase(counted), False),
                    )
        for variant in variants:
            source = self.units(variant, ignore_case, variants)
            targets.setdefault(source, self.units(variant, ignore_case))
        return {s: target for s, target in targets.items() if s and s != target}


AS_WRITTEN = Spelling()


def can_have_rule(character: str) -> bool:
    """Spaces cannot, and invisible characters need none."""
    if never_folds(character) or _is_lone_mark(character):
        return True
    units = AS_WRITTEN.units(character, ignore_case=False)
    return bool(units) and not any(unit.isspace() for unit in units)


def _is_lone_mark(written: str) -> bool:
    return len(written) == 1 and is_mark(written) and not is_invisible(written)


def _contradiction(written: str) -> InputError:
    why = " (a rule on one apostrophe covers them all)" if set(written) & set(APOSTROPHES) else ""
    return InputError(
        f"Two spelling rules count “{written}” in different ways{why}. Remove one of them."
    )
