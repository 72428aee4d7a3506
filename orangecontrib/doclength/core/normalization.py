"""Tables and models pickled by 1.0.0 look for this class here."""

from .scaling.normalization import Normalization

__all__ = ["Normalization"]
