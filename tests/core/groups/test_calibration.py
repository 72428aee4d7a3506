import numpy as np
import pytest
from scipy.stats import norm

from orangecontrib.doclength.core.groups import holdout
from orangecontrib.doclength.core.groups.calibration import (
    NONE,
    PLACED,
    UNSURE,
    Calibration,
    stranger_bars,
)
from orangecontrib.doclength.core.groups.classifier import Readings
from orangecontrib.doclength.core.groups.holdout import Known, Samples, hold_out
from orangecontrib.doclength.core.groups.leaning import measure_offsets
from tests.support.authors import learn, work, works

OWN, NOISE, GROUPS, ODDITY = 0.3, 0.1, 4, 0.2


def fitted():
    """On scores that are normal, around OWN for a passage's own group and 0 for the others."""
    random, size = np.random.default_rng(0), 20_000
    groups = np.arange(size) % GROUPS
    scores = OWN * np.eye(GROUPS)[groups] + random.normal(0, NOISE, (size, GROUPS))
    readings = Readings(
        scores, random.normal(1, 0.15, size), np.full(size, ODDITY), np.full(size, 100)
    )
    samples = Samples(100, readings, groups, np.arange(size), np.full(size, 1 / size))
    return Calibration.fit([samples], [0.35])


def answer(scores, familiarity=1.0, closed=False, oddity=ODDITY):
    return fitted().answer(
        Readings(np.array([scores]), *np.array([[familiarity], [oddity], [100]])), closed
    )


@pytest.mark.parametrize("scores", [[0.18, 0.1, 0, 0], [0.11, 0, -0.05, 0], [0.3, 0.25, 0, 0.1]])
def test_probabilities_are_those_of_bayes(scores):
    means = np.vstack([OWN * np.eye(GROUPS), np.zeros(GROUPS)])
    joint = norm.pdf(scores, means, NOISE).prod(1) * [*[0.99 / GROUPS] * GROUPS, 0.01]
    assert answer(scores).probabilities[0] == pytest.approx(joint[:-1] / joint.sum(), abs=0.03)
    closed = answer(scores, closed=True).probabilities[0]
    assert closed == pytest.approx(joint[:-1] / joint[:-1].sum(), abs=0.03)


@pytest.mark.parametrize(("familiarity", "kind"), [(0.9, PLACED), (0.77, UNSURE), (0.4, NONE)])
def test_unfamiliar_words_withhold_the_answer(familiarity, kind):
    assert answer([0.6, 0, 0, 0], familiarity).kinds[0] == kind


def test_a_few_familiar_words_do_not_show_the_language():
    short = fitted()._replace(sizes=np.array([10]))
    readings = Readings(
        np.array([[0.6, 0, 0, 0]] * 2), np.ones(2), np.full(2, ODDITY), np.array([15, 100])
    )
    assert short.answer(readings).kinds.tolist() == [UNSURE, PLACED]


@pytest.mark.parametrize(
    ("best", "kind", "low", "high"),
    [(0.05, NONE, 0, 0.5), (0.3, UNSURE, 0.9, 0.945), (0.5, PLACED, 0.99, 1)],
)
def test_the_probability_allows_for_strangers_as_the_answer_does(best, kind, low, high):
    """No other group comes near, so only a stranger could be the rival."""
    found = answer([best, -0.2, -0.2, -0.2])
    assert found.kinds[0] == kind
    assert low <= found.probability[0] <= high
    assert answer([best, -0.2, -0.2, -0.2], closed=True).kinds[0] == PLACED


def test_a_text_far_from_the_corpus_must_score_higher():
    kinds = [answer([0.42, 0, 0, 0], oddity=ODDITY * times).kinds[0] for times in (1, 1.4)]
    assert kinds == [PLACED, UNSURE]
    assert answer([0.2, -0.2, -0.2, -0.2], oddity=0).kinds[0] == UNSURE


def test_groups_that_come_near_each_other_raise_the_bar():
    texts, groups = works(range(6), range(3))
    documents = learn(texts, groups)[1](texts)
    known = Known(documents, groups, np.arange(18), 6, documents.counts.shape[1])
    trial = hold_out(known, known.examples(id), 1, 0, id)
    usual = trial.samples[-1].usual_score
    apart, near = (stranger_bars(trial, n * usual, trial.samples[-1].size)[-1] for n in (0, 0.8))
    assert near == pytest.approx(2.1 * 0.8 * usual)
    assert apart < 0.8 * near


def test_a_source_has_no_say_in_its_own_offsets():
    leads = np.array([0.2, 0.4, -0.1, -0.1])
    groups, sources = np.array([0, 0, 1, 1]), np.arange(4)
    overall, own = measure_offsets(np.column_stack([leads, -leads]), groups, sources, np.ones(4))
    assert overall == pytest.approx([0.1, -0.1])
    assert own[:, 0] == pytest.approx([0.15, 0.05, 0.1, 0.1])


def test_held_out_samples_get_the_offsets_measured_without_them(monkeypatch):
    def marked(scores, *_):
        return np.full(2, 7.0), np.full(scores.shape, -100.0)

    texts, groups = works(range(2), range(2))
    documents = learn(texts, groups)[1](texts)
    known = Known(documents, groups, np.arange(4), 2, documents.counts.shape[1])
    monkeypatch.setattr(holdout, "measure_offsets", marked)
    trial = hold_out(known, known.examples(id), 1, 0, id)
    assert trial.samples[0].readings.scores == pytest.approx(100, abs=1)
    assert (trial.leaning.offsets == 7).all()


def test_a_text_longer_than_any_tested_scores_as_its_passages_do():
    placer, count = learn(*works(range(3), range(30), 150))
    whole = work(0, 50, 6000)
    words = whole.split()
    parts = placer.pairs.add(count([" ".join(words[at : at + 150]) for at in range(0, 6000, 150)]))
    expected = placer.classifier.read(parts.counts, parts.lengths).scores.mean(0)
    scores = placer.classifier.read_documents(placer.pairs.add(count([whole])), 150).scores[0]
    assert scores == pytest.approx(expected, abs=0.005)
