"""A hash table that numbers 64-bit keys, a whole array of them at a time."""

import numpy as np

SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)

_EMPTY = 0
_SLOTS_PER_KEY = 4
_FIRST_SLOTS = 1024


class KeyTable:
    """Gives each new key the next number. Zero is not a key."""

    def __init__(self) -> None:
        self.size = 0
        self._keys = np.zeros(_FIRST_SLOTS, np.uint64)
        self._numbers = np.zeros(_FIRST_SLOTS, np.int32)

    def number(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The number of each key, and one position in `keys` for each new number."""
        numbers, absent = self._find(keys)
        if not len(absent):
            return numbers, absent
        new, firsts, which = np.unique(keys[absent], return_index=True, return_inverse=True)
        numbers[absent] = self.size + which
        self._make_room(self.size + len(new))
        self._insert(new, np.arange(self.size, self.size + len(new)))
        self.size += len(new)
        return numbers, absent[firsts]

    def _home(self, keys: np.ndarray) -> np.ndarray:
        slots = keys * SCRAMBLER
        slots >>= np.uint64(65 - len(self._keys).bit_length())
        return slots.view(np.int64)

    def _next(self, slots: np.ndarray, attempt: int) -> np.ndarray:
        """Steps that grow by one reach every slot, and leave a crowded stretch early."""
        return (slots + attempt) & (len(self._keys) - 1)

    def _find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slots = self._home(keys)
        numbers, held = self._numbers.take(slots), self._keys.take(slots)
        sought = np.flatnonzero(held != keys)
        keys, slots, held = keys[sought], slots[sought], held[sought]
        absent, attempt = [sought[:0]], 0
        while len(sought):
            absent.append(sought[held == _EMPTY])
            further = np.flatnonzero((held != keys) & (held != _EMPTY))
            attempt += 1
            sought, keys = sought[further], keys[further]
            slots = self._next(slots[further], attempt)
            numbers[sought], held = self._numbers[slots], self._keys[slots]
        return numbers, np.concatenate(absent)

    def _insert(self, keys: np.ndarray, numbers: np.ndarray) -> None:
        slots, attempt = self._home(keys), 0
        while len(keys):
            free = self._keys[slots] == _EMPTY
            self._keys[slots[free]] = keys[free]
            placed = self._keys[slots] == keys
            self._numbers[slots[placed]] = numbers[placed]
            left = np.flatnonzero(~placed)
            attempt += 1
            keys, numbers, slots = keys[left], numbers[left], self._next(slots[left], attempt)

    def _make_room(self, size: int) -> None:
        if size * _SLOTS_PER_KEY <= len(self._keys):
            return
        used = np.flatnonzero(self._keys != _EMPTY)
        keys, numbers = self._keys[used], self._numbers[used]
        slots = 2 << (size * _SLOTS_PER_KEY).bit_length()
        self._keys, self._numbers = np.zeros(slots, np.uint64), np.zeros(slots, np.int32)
        self._insert(keys, numbers)
