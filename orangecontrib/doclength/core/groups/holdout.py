"""Places known texts as if they were new: each source by a classifier that never saw it."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..progress import Progress, stage
from .classifier import MOST_PASSAGES, Classifier, Examples, Readings
from .documents import Documents
from .familiarity import Plain
from .leaning import Leaning, measure_offsets

_PASSAGE_SIZES = 500, 5_000
_SIZES = np.outer(10 ** np.arange(6), [1, 2, 5]).ravel()[3:-1]
_SAMPLES_PER_SIZE = 1_500
_FEWEST_SAMPLES_PER_GROUP = 2
_ENOUGH_DOCUMENTS = 12
# What topics add to the variance of a passage's scores, over that of a random draw.
_BURSTINESS = 1.5
# Ten folds cost little up to this many passages.
_FEW_PASSAGES = 600


class Known(NamedTuple):
    """Documents that hold some text, each with the code of its group and of its source.

    Columns past `width` count pairs of words.
    """

    documents: Documents
    groups: np.ndarray
    sources: np.ndarray
    group_count: int
    width: int

    def examples(self, progress: Progress) -> Examples:
        lengths = self.documents.lengths
        size = np.clip(lengths.sum() / MOST_PASSAGES, *_PASSAGE_SIZES)
        most = max(4 * MOST_PASSAGES // len(lengths), 20)
        cut = self.documents.cut(size, most, progress)
        owners = cut.documents
        examples = Examples(cut.counts, cut.lengths, self.groups[owners], self.sources[owners])
        return examples.where(cut.lengths > 0)


class Samples(NamedTuple):
    """Held-out passages of one size. `weights` add up to one, equally for each group."""

    size: int
    readings: Readings
    groups: np.ndarray
    sources: np.ndarray
    weights: np.ndarray

    @property
    def is_own(self) -> np.ndarray:
        """Marks each passage's score for its own group."""
        return self.groups[:, None] == np.arange(self.readings.scores.shape[1])

    @property
    def usual_score(self) -> float:
        return max(self.weights @ self.readings.scores[self.is_own], 0)


class Trial(NamedTuple):
    """`wholes` reads the held-out documents, whose rows among the known are `rows`.

    `growth` is, for each group, all its sources over those left when some were held out.
    `within_works` says that too few groups had a second source, so that excerpts or halves
    of a work stood in for sources.
    """

    leaning: Leaning
    samples: list[Samples]
    wholes: Readings
    rows: np.ndarray
    growth: np.ndarray
    within_works: bool


def hold_out(
    known: Known, examples: Examples, longest_share: float, seed: int, progress: Progress
) -> Trial:
    """Samples come from the `longest_share` of each group's documents."""
    random = np.random.default_rng(seed)
    origins = np.arange(len(known.groups))
    within_works = not _has_spare_sources(known)
    if within_works:
        known, origins = _in_pieces(known, stage(progress, 0, 0.05))
        examples = known.examples(stage(progress, 0.05, 0.1))
    source_folds = _folds(known, 10 if len(examples.lengths) <= _FEW_PASSAGES else 5, random)
    folds = source_folds[known.sources]

    plain = Plain.of(examples.counts, known.width)
    classifiers, growths = [], np.zeros((2, known.group_count))
    members = np.unique([known.groups, known.sources], axis=1)
    for fold in range(folds.max() + 1):
        progress(0.1 + 0.4 * fold / (folds.max() + 1))
        is_out = source_folds[members[1]] == fold
        out, left = (np.bincount(members[0], w, known.group_count) for w in (is_out, ~is_out))
        growths += [out * (out + left) / np.maximum(left, 1), out]
        # A group whose every source is in this fold cannot be found by it.
        folds[(folds == fold) & (left[known.groups] == 0)] = -1
        kept = examples.where(source_folds[examples.sources] != fold)
        classifiers.append(Classifier.fit(kept, known.group_count, plain))
    rows = np.flatnonzero(folds >= 0)
    if len(np.unique(known.groups[rows])) < 2:
        raise InputError(
            "The documents are copies or overlapping pieces of too few texts, so none can be "
            "set aside for a test. Add texts, or cut excerpts that do not overlap."
        )

    sampled = rows[_is_among_longest(known, longest_share)[rows]]
    sizes = _sizes(known.documents.lengths[sampled], known.groups[sampled])
    samples, offsets = [], []
    for done, size in enumerate(sizes):
        report = stage(progress, *(0.5 + 0.35 * np.array([done, done + 1]) / len(sizes)))
        drawn, weights = _draws(known, sampled, size, random)
        passages = Documents(*known.documents.sample(drawn, size, random, report))
        readings = _read_apart(classifiers, folds[drawn], passages, np.inf, stage(report, 1, 1))
        if known.documents.text is None:
            readings = _roughened(readings, drawn, random)
        owners = known.groups[drawn], known.sources[drawn], weights
        overall, own = measure_offsets(readings.scores, *owners)
        offsets.append(overall)
        samples.append(Samples(size, readings._replace(scores=readings.scores - own), *owners))
    tested = known.documents.where(rows)
    wholes = _read_apart(classifiers, folds[rows], tested, sizes[-1], stage(progress, 0.85, 1))
    leaning = Leaning(np.array(sizes), np.array(offsets))
    growth = np.maximum(growths[0] / np.maximum(growths[1], 1), 1)
    return Trial(
        leaning,
        samples,
        leaning.removed(wholes),
        origins[rows],
        growth ** (not within_works),
        within_works,
    )


def _can_be_spared(known: Known) -> np.ndarray:
    """The documents whose source is not all that some group has."""
    groups, sources = np.unique([known.groups, known.sources], axis=1)
    return ~np.isin(known.sources, sources[np.bincount(groups)[groups] == 1])


def _has_spare_sources(known: Known) -> bool:
    return len(np.unique(known.groups[_can_be_spared(known)])) >= 2


def _in_pieces(known: Known, progress: Progress) -> tuple[Known, np.ndarray]:
    """With excerpts for sources, or else halves; and the row that each piece comes from."""
    excerpts = known._replace(sources=known.documents.sources().codes)
    if _has_spare_sources(excerpts):
        return excerpts, np.arange(len(known.groups))
    halves, origins = known.documents.halves(progress)
    filled = np.flatnonzero(halves.lengths)
    halves, origins = halves.where(filled), origins[filled]
    groups, sources = known.groups[origins], halves.sources().codes
    return known._replace(documents=halves, groups=groups, sources=sources), origins


def _folds(known: Known, most: int, random: np.random.Generator) -> np.ndarray:
    """Each source's fold, dealt group by group so that all lose alike; -1 if never held out."""
    spared = _can_be_spared(known)
    sources, firsts = np.unique(known.sources[spared], return_index=True)
    groups = known.groups[spared][firsts]
    folds = np.full(known.sources.max() + 1, -1)
    if len(sources) > 1:
        sizes = np.unique(groups, return_counts=True)[1]
        number = np.clip(np.quantile(sizes, 0.5, method="higher"), 2, most)
        order = np.lexsort((random.random(len(sources)), groups))
        folds[sources[order]] = np.arange(len(sources)) % number
    return folds


def _is_among_longest(known: Known, share: float) -> np.ndarray:
    order = np.lexsort((-known.documents.lengths, known.groups))
    sizes = np.bincount(known.groups)
    places = np.argsort(order) - (np.cumsum(sizes) - sizes)[known.groups]
    return places < share * sizes[known.groups]


def _sizes(lengths: np.ndarray, groups: np.ndarray) -> list[int]:
    """As far as enough documents go, in half of the groups and at least two."""
    longest = np.zeros(groups.max() + 1)
    np.maximum.at(longest, groups, lengths)
    longest = np.sort(longest[longest > 0])[::-1]
    reach = longest[min(max(1, (len(longest) - 1) // 2), len(longest) - 1)]
    enough = max(len(lengths) // 10, min(len(lengths) // 2, _ENOUGH_DOCUMENTS), 1)
    top = int(min(reach, np.sort(lengths)[-enough], _SIZES[-1]))
    if top < _SIZES[0]:
        raise InputError("The documents are too short to draw samples from.")
    return [*_SIZES[top > 1.2 * _SIZES].tolist(), top]


def _draws(
    known: Known, rows: np.ndarray, size: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A row for each sample, and its weight. Every document that is long enough has a say."""
    rows = rows[known.documents.lengths[rows] >= size]
    _, groups, members = np.unique(known.groups[rows], return_inverse=True, return_counts=True)
    quota = max(_SAMPLES_PER_SIZE / len(members), _FEWEST_SAMPLES_PER_GROUP)
    wanted = np.minimum(quota / members[groups], 2 * known.documents.lengths[rows] / size - 1)
    # Rounded along a running total, so that no group is left out by chance.
    order = np.lexsort((random.random(len(rows)), groups))
    numbers = np.diff(np.floor(np.cumsum(wanted[order]) + 0.5), prepend=0).astype(np.intp)
    drawn = np.repeat(order, numbers)
    weights = 1 / np.repeat(numbers, numbers)
    return rows[drawn], weights / np.bincount(groups[drawn], weights)[groups[drawn]] / len(members)


def _roughened(readings: Readings, rows: np.ndarray, random: np.random.Generator) -> Readings:
    """Random draws from a document agree better than its passages would, so noise is added."""
    scores = np.where(np.isinf(readings.scores), 0, readings.scores)
    gaps = np.diff(scores, axis=0)[np.diff(rows) == 0]
    variance = np.square(gaps).sum(0) / max(2 * len(gaps), 1)
    noise = random.standard_normal(scores.shape, np.float32) * np.sqrt(_BURSTINESS * variance)
    return readings._replace(scores=readings.scores + noise)


def _read_apart(
    classifiers: list[Classifier],
    folds: np.ndarray,
    documents: Documents,
    longest: float,
    progress: Progress,
) -> Readings:
    """Each document by the classifier of its fold."""
    parts = []
    for fold, classifier in enumerate(classifiers):
        report = stage(progress, fold / len(classifiers), (fold + 1) / len(classifiers))
        own = documents.where(np.flatnonzero(folds == fold))
        parts.append(classifier.read_documents(own, longest, report))
    order = np.argsort(np.argsort(folds, kind="stable"))
    return Readings(*(np.concatenate(values)[order] for values in zip(*parts, strict=True)))
