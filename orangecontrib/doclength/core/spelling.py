"""Tables and models pickled by 1.0.0 look for this class here."""

from .text.spelling import Spelling

__all__ = ["Spelling"]
