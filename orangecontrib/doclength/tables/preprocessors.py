"""Learners and models pickled by 1.0.0 look for these classes here."""

from .counting import NgramCounter
from .filtering import ShortDocumentFilter
from .normalizing import LengthNormalizer
from .thresholds import SampleSizeThreshold

__all__ = ["LengthNormalizer", "NgramCounter", "SampleSizeThreshold", "ShortDocumentFilter"]
