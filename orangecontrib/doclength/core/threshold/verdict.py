"""What a cut does to a corpus, and whether it helps, in plain words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..phrases import counted, shown_threshold
from .noise import Noise
from .rule import DEFAULT_VARIABLES, CountedCorpus, Rule, Threshold, is_short

# Noise falls in step with length. A cut is worth its cost when the median document
# kept is this many times as long as the median one removed.
_GAIN_FOR_A_MINORITY = 1.5
_GAIN_FOR_A_MAJORITY = 3.0
_FEWEST_TO_CLUSTER = 3


class Verdict(NamedTuple):
    """What a cut removes (`headline`) and what to do (`advice`), a sentence each."""

    kind: Literal["none", "minority", "most", "futile"]
    headline: str
    advice: str
    obstacle: str = ""  # if futile, why
    noise: str = ""  # what the cut does to sampling noise


def judge(threshold: Threshold, unit: str = "counts") -> Verdict:
    """Whether filtering helps.

    threshold: the result of `estimate_threshold`.
    unit: what the lengths are measured in, in the plural, for the wording.
    """
    if threshold.length is None:
        return _futile(threshold.reason, "too alike")
    corpus = threshold.corpus
    return judge_cut(threshold.length, corpus.lengths, unit, corpus, threshold.rule.variables)


def judge_cut(
    cut: float,
    lengths: np.ndarray,
    unit: str,
    corpus: CountedCorpus | None,
    variables: int = DEFAULT_VARIABLES,
) -> Verdict:
    short = is_short(lengths, cut)
    removed, total = int(short.sum()), len(lengths)
    bound = f"{shown_threshold(cut, lengths)} {unit}"
    if not removed:
        headline = f"No document is too short (under {bound})."
        return Verdict("none", headline, "There is nothing to filter.")

    subject = f"{removed:,} of {counted(total, 'document')}"
    headline = f"{subject} {'is' if removed == 1 else 'are'} too short (under {bound})."
    is_most = removed > total / 2
    if corpus is not None:
        obstacle = _obstacle(lengths, cut)
        # A cut typed far too high is no fault of the corpus.
        if obstacle and (not is_most or _resists_filtering(corpus)):
            return _futile(headline, obstacle)
    if removed == total:
        return Verdict("most", headline, "Nothing would remain. Lower the threshold.")

    kept = counted(total - removed, "document")
    noise = _noise_sentence(Noise(corpus, variables), cut) if corpus else ""
    if not is_most:
        return Verdict("minority", headline, f"Filtering keeps {kept}.", noise=noise)
    text_share = lengths[~short].sum() / lengths.sum()
    advice = f"Filtering keeps only {kept}, but they hold {text_share:.0%} of the text."
    return Verdict("most", headline, advice, noise=noise)


def _futile(headline: str, obstacle: str) -> Verdict:
    advice = f"Filtering will not help: the documents are {obstacle}. Keep them all."
    return Verdict("futile", headline, advice, obstacle)


def _obstacle(lengths: np.ndarray, cut: float) -> str:
    short = is_short(lengths, cut)
    if not short.any():
        return ""
    is_most = short.mean() > 0.5
    if np.count_nonzero(~short) < _FEWEST_TO_CLUSTER:
        return "too alike for their length" if is_most else "too few to spare any"
    needed = _GAIN_FOR_A_MAJORITY if is_most else _GAIN_FOR_A_MINORITY
    if np.median(lengths[~short]) < needed * np.median(lengths[short]):
        return "too alike and too even in length" if is_most else "too even in length"
    return ""


def _resists_filtering(corpus: CountedCorpus) -> bool:
    thresholds = [Threshold(corpus, Rule(spread=name)) for name in corpus.spreads]
    return any(t.length is None or _obstacle(corpus.lengths, t.length) for t in thresholds)


def _noise_sentence(noise: Noise, cut: float) -> str:
    before, after = f"{noise.share(0):.0%}", f"{noise.share(cut):.0%}"
    if before == after:
        return f"Sampling noise is at least {after} of the variation, with the cut or without."
    return f"Sampling noise is at least {before} of the variation, and {after} after the cut."


def depleted_classes(classes: np.ndarray, names: Sequence[str], short: np.ndarray) -> list[str]:
    """The classes that lose most of their documents, as “name (7 of 9)”."""
    known = ~np.isnan(classes)
    index = classes[known].astype(int)
    sizes = np.bincount(index, minlength=len(names))
    lost = np.bincount(index[short[known]], minlength=len(names))
    depleted = np.flatnonzero(2 * lost > sizes)
    return [
        f"{names[i]} ({lost[i]:,} of {sizes[i]:,})"
        for i in depleted[np.argsort(-lost[depleted], kind="stable")]
    ]
