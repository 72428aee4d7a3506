"""A signal type that fits the Text add-on's Corpus inputs, and no input for a plain Table."""

from abc import ABC


class AnyCorpus(ABC):  # noqa: B024
    """Counts Corpus as its subclass by name, so that the add-on need not be imported."""

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        names = ((base.__module__, base.__name__) for base in other.__mro__)
        return other is cls or ("orangecontrib.text.corpus", "Corpus") in names
