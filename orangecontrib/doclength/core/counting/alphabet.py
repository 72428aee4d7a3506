"""Turns text into symbols: one small integer for each letter as it is counted."""

import numpy as np

from ..errors import LimitError
from ..limits import MAX_DISTINCT_LETTERS
from ..text.letters import BRACKETS, TEXT_BREAK, attaches, is_letter, never_folds
from .characters import CODE_POINTS, distinct_codes, narrow_codes, to_codes, to_text
from .clusters import Clusters
from .keys import positions_of, without
from .options import WORD_MARKER, CountingOptions

_PENDING = 0  # zero, so that the untouched part of the lookup table costs no memory
GAP = 1  # anything that ends a word
DOCUMENT_START = 2
_BRACKET = 3
_HARD_GAP = 4  # stays a gap when n-grams run across words

_UNSEEN, _STANDS_ALONE, _ATTACHES = range(3)


class Alphabet:
    """Learns the letters of a corpus as they come.

    Most characters go through one lookup table. The rest (marks, invisible characters,
    letters that fold to several) form clusters.
    """

    def __init__(self, options: CountingOptions) -> None:
        self.letters = ["", WORD_MARKER, "", "", ""]
        self.has_marks = False
        self._options = options
        self._symbol_of_unit = dict.fromkeys(BRACKETS, _BRACKET)
        self._clusters = Clusters(self._spell)
        self._symbol_of_code = np.zeros(CODE_POINTS, np.uint8)
        self._kind_of_code = np.zeros(CODE_POINTS, np.uint8)
        self._highest_code = -1
        if options.boundaries == "across":
            self._symbol_of_unit[TEXT_BREAK] = _HARD_GAP

        rewrites = options.spelling.rewrites(options.ignore_case)
        self._variants = options.spelling.named_variants()
        # A sign that a rule names (⁊, &) keeps a symbol until the rules have run.
        signs = sorted({u for source, _ in rewrites for u in source if not is_letter(u)})
        unnamed = [chr(self._symbol(sign)) for sign in signs]
        named = [chr(self._add(sign)) for sign in signs]
        self._first_letter = len(self.letters)
        self._replacements = [
            tuple("".join(chr(self._symbol(unit)) for unit in side) for side in rewrite)
            for rewrite in rewrites
        ] + list(zip(named, unnamed, strict=True))
        self._rules_leave_brackets = any(chr(_BRACKET) in new for _, new in self._replacements)
        self.rewrites_sequences = self._rules_leave_brackets or any(len(s) > 1 for s, _ in rewrites)

    def encode(self, text: str, document_starts: np.ndarray) -> np.ndarray:
        """The symbols of `text`, which must not begin with an attaching character."""
        codes = narrow_codes(text)
        if self._highest_code < 0:  # nothing is known yet, so there is no need to search
            self._learn_all(codes)
        symbols = self._look_up(codes)
        symbols[document_starts] = DOCUMENT_START
        if symbols.min() == _PENDING:
            symbols = self._resolve_pending(text, codes, symbols)
        symbols = self._without_brackets(symbols)
        if self._replacements:
            spelled = to_text(symbols)
            for source, target in self._replacements:
                spelled = spelled.replace(source, target)
            symbols = to_codes(spelled).astype(self._symbol_of_code.dtype)
            if self._rules_leave_brackets:
                symbols = self._without_brackets(symbols)
        if self._options.boundaries == "across":
            symbols = without(GAP, symbols)
            symbols[symbols == _HARD_GAP] = GAP
        return symbols

    def _look_up(self, codes: np.ndarray) -> np.ndarray:
        table = self._symbol_of_code
        if codes.itemsize == table.itemsize == 1:
            return np.asarray(bytearray(codes).translate(table[:256].tobytes()))
        return table.take(codes, mode="wrap")

    def _without_brackets(self, symbols: np.ndarray) -> np.ndarray:
        """Brackets vanish between two letters, and are gaps elsewhere."""
        brackets = positions_of(_BRACKET, symbols)
        if not len(brackets):
            return symbols
        before, after = (symbols.take(brackets + step, mode="clip") for step in (-1, 1))
        inside = brackets[np.minimum(before, after) >= self._first_letter]
        symbols[brackets] = GAP
        return np.delete(symbols, inside) if len(inside) else symbols

    def _symbol(self, unit: str) -> int:
        if unit in self._symbol_of_unit:
            return self._symbol_of_unit[unit]
        return self._add(unit) if is_letter(unit) else GAP

    def _add(self, unit: str) -> int:
        symbol = len(self.letters)
        if symbol > MAX_DISTINCT_LETTERS:
            raise LimitError(
                f"The texts hold over {MAX_DISTINCT_LETTERS:,} different letters. "
                "Check that they are text, or ignore diacritics."
            )
        if symbol == 1 << 8 * self._symbol_of_code.itemsize:
            narrow = self._symbol_of_code[: self._highest_code + 1]  # the rest stays untouched
            self._symbol_of_code = np.zeros(CODE_POINTS, np.min_scalar_type(symbol))
            self._symbol_of_code[: len(narrow)] = narrow
        self._symbol_of_unit[unit] = symbol
        self.letters.append(unit)
        return symbol

    def _spell(self, cluster: str) -> list[int]:
        units = self._options.spelling.units(cluster, self._options.ignore_case, self._variants)
        return [self._symbol(unit) for unit in units]

    def _learn_all(self, codes: np.ndarray) -> None:
        self._highest_code = max(self._highest_code, int(codes.max(initial=0)))
        plain = []
        for code in distinct_codes(codes):
            if never_folds(chr(code)):
                plain.append(code)
            else:
                self._learn(code)
        symbols = [self._symbol_of_unit.get(unit) or self._add(unit) for unit in map(chr, plain)]
        self._symbol_of_code[plain] = symbols
        self._kind_of_code[plain] = _STANDS_ALONE

    def _learn(self, code: int) -> None:
        character = chr(code)
        if attaches(character):
            self._kind_of_code[code] = _ATTACHES
            self.has_marks = True
            return
        spelling = self._spell(character)
        self._kind_of_code[code] = _STANDS_ALONE
        if len(spelling) == 1:
            self._symbol_of_code[code] = spelling[0]

    def _resolve_pending(self, text: str, codes: np.ndarray, symbols: np.ndarray) -> np.ndarray:
        pending = positions_of(_PENDING, symbols)
        pending_codes = codes.take(pending).astype(np.intp)
        kinds = self._kind_of_code.take(pending_codes)
        if not kinds.all():
            self._learn_all(pending_codes.compress(kinds == _UNSEEN))
            symbols = symbols.astype(self._symbol_of_code.dtype, copy=False)
            symbols[pending] = self._symbol_of_code.take(pending_codes)
            return self._resolve_pending(text, codes, symbols)
        if not len(pending):
            return symbols

        attached = kinds == _ATTACHES
        clusters = self._clusters.find(text, codes, pending, pending_codes, attached)
        symbols = symbols.astype(self._symbol_of_code.dtype, copy=False)
        # A cluster's symbols go to its last place, and its other places are dropped.
        symbols[pending] = self._clusters.first_symbols(clusters, symbols.dtype)
        symbols[(pending if attached.all() else pending[attached]) - 1] = _PENDING
        further, owners = self._clusters.further_symbols(clusters)
        if len(further):
            places = pending.take(owners)
            last = symbols.take(places) != _PENDING
            symbols = np.insert(symbols, places[last] + 1, further[last])
        return without(_PENDING, symbols) if attached.any() else symbols
