"""Text as an array of code points."""

import numpy as np

CODE_POINTS = 0x110000


def to_codes(text: str) -> np.ndarray:
    return np.array([text]).view(np.uint32)[: len(text)]


def narrow_codes(text: str) -> np.ndarray:
    """A byte for each character, if that is enough."""
    try:
        return np.frombuffer(text.encode("latin-1"), np.uint8)
    except UnicodeEncodeError:
        return to_codes(text)


def to_text(codes: np.ndarray) -> str:
    return str(np.ascontiguousarray(codes, "<u4").data, "utf-32-le", "surrogatepass")


def distinct_codes(codes: np.ndarray) -> list[int]:
    present = np.zeros(int(codes.max(initial=0)) + 1, bool)
    present[codes] = True
    return np.flatnonzero(present).tolist()
