"""Turns text into symbols: one small integer for each letter as it is counted."""

from collections.abc import Iterator

import numpy as np

from ..errors import LimitError
from ..limits import MAX_DISTINCT_LETTERS, MAX_MARKS_IN_A_ROW
from ..text.letters import attaches, is_letter
from .characters import CODE_POINTS, distinct_codes, to_codes, to_text
from .keys import examples, rank_sequences, run_starts
from .options import WORD_MARKER, CountingOptions

_PENDING = 0  # zero, so that the untouched part of the lookup table costs no memory
GAP = 1  # anything that ends a word
DOCUMENT_START = CODE_POINTS - 1

_UNSEEN, _STANDS_ALONE, _ATTACHES = range(3)
_COMMON_CLUSTER_SIZE = 4


class Alphabet:
    """Learns the letters of a corpus as they come.

    Most characters go through one lookup table. The rest (marks, invisible characters,
    letters that fold to several) form clusters, each distinct one spelled out once.
    """

    def __init__(self, options: CountingOptions) -> None:
        self.letters = ["", WORD_MARKER]
        self._options = options
        self._symbol_of_unit: dict[str, int] = {}
        self._spellings: dict[str, list[int]] = {}
        self._symbol_of_code = np.zeros(CODE_POINTS, np.uint32)
        self._kind_of_code = np.zeros(CODE_POINTS, np.uint8)

        rewrites = options.spelling.rewrites(options.ignore_case)
        self.rewrites_sequences = any(len(source) > 1 for source, _ in rewrites)
        # A sign that a rule names (⁊, &) keeps a symbol until the rules have run.
        self._signs = {u for source, _ in rewrites for u in source if not is_letter(u)}
        rewrites += [((sign,), (" ",)) for sign in sorted(self._signs)]
        self._replacements = [
            ["".join(chr(self._symbol(unit)) for unit in side) for side in rewrite]
            for rewrite in rewrites
        ]

    def encode(self, text: str, document_starts: np.ndarray) -> np.ndarray:
        """The symbols of `text`, which must not begin with an attaching character."""
        codes = to_codes(text)
        symbols = self._symbol_of_code.take(codes, mode="wrap")
        symbols[document_starts] = DOCUMENT_START
        if symbols.min() == _PENDING:
            symbols = self._resolve_pending(text, codes, symbols)
        if self._replacements:
            spelled = to_text(symbols)
            for source, target in self._replacements:
                spelled = spelled.replace(source, target)
            symbols = to_codes(spelled).copy()
        return symbols

    def _symbol(self, unit: str) -> int:
        if not is_letter(unit) and unit not in self._signs:
            return GAP
        if unit not in self._symbol_of_unit:
            if len(self.letters) > MAX_DISTINCT_LETTERS:
                raise LimitError(
                    f"The texts hold over {MAX_DISTINCT_LETTERS:,} different letters. "
                    "Check that they are text, or ignore diacritics."
                )
            self._symbol_of_unit[unit] = len(self.letters)
            self.letters.append(unit)
        return self._symbol_of_unit[unit]

    def _spell(self, cluster: str) -> list[int]:
        if cluster not in self._spellings:
            units = self._options.spelling.units(cluster, self._options.ignore_case)
            self._spellings[cluster] = [self._symbol(unit) for unit in units]
        return self._spellings[cluster]

    def _learn(self, code: int) -> None:
        if attaches(chr(code)):
            self._kind_of_code[code] = _ATTACHES
            return
        self._kind_of_code[code] = _STANDS_ALONE
        spelling = self._spell(chr(code))
        if len(spelling) == 1:
            self._symbol_of_code[code] = spelling[0]

    def _resolve_pending(self, text: str, codes: np.ndarray, symbols: np.ndarray) -> np.ndarray:
        pending = np.flatnonzero(symbols == _PENDING)
        pending_codes = codes[pending].astype(np.intp)
        unseen = pending_codes[self._kind_of_code[pending_codes] == _UNSEEN]
        if len(unseen):
            for code in distinct_codes(unseen):
                self._learn(code)
            symbols[pending] = self._symbol_of_code[pending_codes]
            return self._resolve_pending(text, codes, symbols)
        if not len(pending):
            return symbols

        attached = self._kind_of_code[pending_codes] == _ATTACHES
        extra_positions, extra_symbols = [], []
        for starts, which, clusters in _clusters(text, codes, pending, attached):
            spellings = [self._spell(cluster) for cluster in clusters]
            for place in range(max(map(len, spellings))):
                at_place = [s[place] if place < len(s) else _PENDING for s in spellings]
                spelled = np.array(at_place, np.uint32).take(which)
                if place == 0:
                    symbols[starts] = spelled
                else:
                    needed = np.flatnonzero(spelled)
                    extra_positions.append(starts[needed] + 1)
                    extra_symbols.append(spelled[needed])
        if extra_positions:
            symbols = np.insert(
                symbols, np.concatenate(extra_positions), np.concatenate(extra_symbols)
            )
        return symbols.compress(symbols != _PENDING) if attached.any() else symbols


def _clusters(
    text: str, codes: np.ndarray, pending: np.ndarray, attached: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, list[str]]]:
    """Batches of: where clusters start, which distinct one each is, and their texts."""
    # Within a cluster, position minus the attached characters so far is constant.
    firsts = np.flatnonzero(run_starts(pending - np.cumsum(attached)))
    starts = pending[firsts] - attached[firsts]
    sizes = np.diff(firsts, append=len(pending)) + attached[firsts]
    if sizes.max() > MAX_MARKS_IN_A_ROW + 1:
        start = starts[sizes.argmax()]
        raise LimitError(
            f"A text has over {MAX_MARKS_IN_A_ROW:,} accents or invisible characters "
            f"in a row, after “{text[max(0, start - 30) : start + 1].strip()}”. "
            "Remove them."
        )
    for size in range(1, _COMMON_CLUSTER_SIZE + 1):
        of_size = starts.compress(sizes == size)
        if len(of_size):
            which, count = rank_sequences([codes[of_size + k] for k in range(size)])
            firsts = of_size[examples(which, count)].tolist()
            yield of_size, which, [text[start : start + size] for start in firsts]
    long = np.flatnonzero(sizes > _COMMON_CLUSTER_SIZE)
    if len(long):
        texts = [text[starts[i] : starts[i] + sizes[i]] for i in long]
        yield starts[long], np.arange(len(long)), texts
