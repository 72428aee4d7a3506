"""How short is too short: the rule, sampling noise and the verdict on a cut."""

from .rule import Rule

# Learners pickled by 1.0.0 look for this class here.
__all__ = ["Rule"]
