"""Tables and models pickled by 1.0.0 look for this class here."""

from .scaling.residuals import ResidualModel

__all__ = ["ResidualModel"]
