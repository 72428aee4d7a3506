import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.linear_model import Ridge

from orangecontrib.doclength import count_words
from orangecontrib.doclength.core.groups import classifier
from orangecontrib.doclength.core.groups.calibration import NONE, PLACED, UNSURE, Answers
from orangecontrib.doclength.core.groups.classifier import Classifier, Examples
from orangecontrib.doclength.core.groups.documents import Documents
from orangecontrib.doclength.core.groups.familiarity import Plain, commonness_of
from orangecontrib.doclength.core.groups.placer import Course, Placer
from tests.support.authors import WORDS, learn, learnt, work, works
from tests.support.corpora import load


def examples(texts, groups):
    counts = count_words(texts)
    matrix = sp.csr_matrix(counts.matrix, dtype=float)
    return Examples(matrix, counts.lengths, groups, np.arange(len(texts))), counts


def classifier_of(known):
    return Classifier.fit(known, known.groups.max() + 1, Plain(known.counts.shape[1], 0))


@pytest.mark.parametrize("each", [10, 120])
def test_the_weights_are_those_of_a_ridge_regression_with_equal_groups(each):
    texts, groups = works(range(3), range(each), 200)
    known, _ = examples(texts[each // 2 :], groups[each // 2 :])
    fitted = classifier_of(known)
    values = fitted.measure.score(known.counts, known.lengths).dense()
    # Each passage is a work of its own here.
    values += values - np.array([values[known.groups == g].mean(0) for g in known.groups])
    weights = 1 / np.bincount(known.groups)[known.groups]
    ridge = Ridge(1).fit(values, np.eye(3)[known.groups], weights / weights.mean())
    assert fitted.weights == pytest.approx(ridge.coef_.T, abs=1e-3)
    expected = ridge.predict(fitted.measure.score(known.counts, known.lengths).dense()) - 1 / 3
    assert fitted.read(known.counts, known.lengths).scores == pytest.approx(expected, abs=1e-3)


def test_nearness_is_what_a_group_scores_when_it_is_left_out():
    """Of four groups, two are one author."""
    texts, _ = works([0, 0, 1, 2], range(24), 300, style=0.5)
    texts[24:48] = works([0], range(24, 48), 300, style=0.5)[0]
    known, _ = examples(texts, np.arange(96) // 24)
    fitted = classifier_of(known)
    values, best = fitted.measure.score(known.counts, known.lengths).dense(), []
    values += values - np.array([values[known.groups == g].mean(0) for g in known.groups])
    for group in range(4):
        is_out = known.groups == group
        ridge = Ridge(1).fit(values[~is_out], np.eye(4)[known.groups[~is_out]])
        best.append(ridge.predict(values[is_out]).mean(0).max() - 1 / 3)
    assert fitted.nearness == pytest.approx(np.mean(best), abs=0.03)
    assert classifier_of(known.where(known.groups > 0)).nearness < fitted.nearness - 0.1


def test_groups_that_come_in_close_couples_ask_more_of_a_text(monkeypatch):
    groups = np.arange(40) // 5
    texts = [
        work(group // 2, n, 1800, style=0.5) + " " + work(99 + group, n, 1200, style=0.5)
        for n, group in enumerate(groups)
    ]
    bar = learn(texts, groups)[0].calibration.bar[-1]
    monkeypatch.setattr(classifier, "_nearness", lambda *_: 0)
    assert bar > 1.2 * learn(texts, groups)[0].calibration.bar[-1]


def test_oddity_is_the_hellinger_distance_in_the_commonest_columns(monkeypatch):
    monkeypatch.setattr(classifier, "_COMMONEST", 2)
    known, _ = examples(["a a a b c", "a a b b x"], np.arange(2))
    oddity = classifier_of(known).read(sp.csr_matrix([[1, 0, 3, 0]]), np.array([4])).oddity
    assert oddity == pytest.approx(np.hypot(0.25**0.5 - 0.5**0.5, 0.3**0.5))


def test_a_word_of_one_source_gives_way_to_shared_ones(monkeypatch):
    monkeypatch.setattr(classifier, "MOST_COLUMNS", 2)
    known, counts = examples(["emma " * 50 + "a b", "a b b", "a a b"], np.array([0, 0, 1]))
    assert {counts.features[c] for c in classifier_of(known).columns} == {"a", "b"}


@pytest.mark.parametrize(
    ("sources", "is_turned_down"), [(np.arange(8) // 4, True), (range(8), False)]
)
def test_bursts_count_for_less_where_passages_share_their_works(sources, is_turned_down):
    counts = sp.csr_matrix(np.column_stack([[10] * 8, [40, 0, 0, 0] * 2, [20] * 4 + [0] * 4]))
    known = Examples(counts, np.full(8, 1000), np.arange(8) // 4, np.array(sources))
    even, bursty, telling = classifier.Measure.fit(known).emphasis
    assert bursty < even / 4 if is_turned_down else bursty == even
    assert telling == pytest.approx(even)


def test_a_group_of_many_rare_words_finds_its_own_texts_familiar():
    random = np.random.default_rng(0)

    def texts(number):
        return [
            " ".join(random.choice(w, 50)) for w in (WORDS[:20], WORDS[20:]) for _ in range(number)
        ]

    fitted = classifier_of(examples(known := texts(4), np.arange(8) // 4)[0])
    new = count_words(known).passages(known).recount(texts(100), id)
    assert fitted.read(*new).familiarity.reshape(2, -1).mean(1) == pytest.approx(1, abs=0.2)


def test_usual_commonness_leaves_each_occurrence_out():
    _, usual = commonness_of(sp.csr_matrix([[7.0, 2, 1]]), np.array([10.0]), 0)
    assert usual == pytest.approx(0.7 * np.log(0.6e5) + 0.2 * np.log(0.1e5), abs=0.01)


def test_a_dip_or_an_unsure_stretch_is_no_second_hand():
    best = np.repeat([2, 1, 2, 3, 0], [6, 2, 6, 8, 5])
    probabilities = np.eye(4)[best] * np.where(best == 3, 0.8, 0.99)[:, None]
    assert Course(best, best, Answers(probabilities, best)).hands.tolist() == [2, 0]


def test_a_cut_list_of_rare_words_does_not_make_new_texts_foreign():
    """As with Chinese letter pairs, most of which are too rare to be among the columns."""
    random = np.random.default_rng(0)
    words = np.char.add(WORDS[:, None], WORDS[:30]).ravel()
    shares = 1 / np.arange(20, len(words) + 20) ** 0.5
    texts = [" ".join(random.choice(words, 500, p=shares / shares.sum())) for _ in range(48)]
    counts = count_words(texts[:8], top=500)
    text = counts.passages(texts[:8])
    placer = Placer.fit(Documents.checked(counts.matrix, counts.lengths, text), np.arange(8) % 2, 2)
    paired = placer.pairs.add(Documents(*text.recount(texts[8:]), text._replace(texts=texts[8:])))
    new = placer.classifier.read(paired.counts, paired.lengths).familiarity
    assert new.mean() == pytest.approx(placer.calibration.familiarity[-1], rel=0.25)


@pytest.mark.parametrize("words", [60, 1500])
def test_with_one_work_each_the_probabilities_are_for_new_works(words):
    placer, count = learn(*works(range(10), [0], 6000, topic=0.25))
    texts, authors = works(range(10), range(1, 16), words, topic=0.25)
    answers = placer.place(count(texts))
    assert answers.probability.mean() == pytest.approx((answers.best == authors).mean(), abs=0.07)


def test_many_scraps_are_pooled_within_their_groups(monkeypatch):
    monkeypatch.setattr(classifier, "MOST_PASSAGES", 20)
    texts, groups = works(range(3), range(100), 20)
    mixed = np.random.default_rng(0).permutation(300)
    known = examples(texts, groups)[0].where(mixed)
    counts, lengths, pools, _ = classifier._pooled(known)
    assert len(lengths) <= 24
    for group in range(3):
        assert (counts[pools == group].sum(0) == known.counts[known.groups == group].sum(0)).all()


@pytest.mark.parametrize("words", [40, 150, 600])
def test_probabilities_hold_on_new_works(words):
    placer, count = learnt(8, 5)
    texts, authors = works(range(8), range(10, 70), words)
    answers = placer.place(count(texts))
    right = answers.best == authors
    assert answers.probability.mean() == pytest.approx(right.mean(), abs=0.06)
    assert placer.held_out.right.share_at(words) == pytest.approx(right.mean(), abs=0.06)
    assert (~right & (answers.kinds == PLACED)).mean() < 0.02


def test_two_works_each_foretell_what_both_will_teach():
    how = {"style": 0.4, "topic": 0.4}
    placer, count = learn(works(range(20, 40), range(2), **how)[0], np.arange(40) // 2)
    texts, authors = works(range(20, 40), range(10, 40), 200, **how)
    right = (placer.place(count(texts)).best == authors - 20).mean()
    assert placer.held_out.measured.share_at(200) < right - 0.07
    assert placer.held_out.right.share_at(200) == pytest.approx(right, abs=0.05)


@pytest.mark.parametrize(("authors", "placed"), [(2, 0.3), (8, 0.8)])
def test_members_are_placed_and_strangers_are_not(authors, placed):
    """Over several sets of authors, since one set can happen to resemble the strangers."""
    outsiders, given = works(range(100, 160), [0], 2000)[0], []
    for first in range(0, 4 * authors, authors):
        own = range(first, first + authors)
        texts, groups = works(own, range(5))
        placer, count = learn(texts, groups - first)
        given += [
            placer.place(count(new)) for new in (works(own, range(10, 15), 2000)[0], outsiders)
        ]
    members, strangers = (
        Answers(*map(np.concatenate, zip(*given[side::2], strict=True))) for side in (0, 1)
    )
    assert (members.kinds == PLACED).mean() > placed
    assert (strangers.kinds == PLACED).mean() <= 0.05
    assert (strangers.kinds == NONE).mean() > 0.2
    assert strangers.probability.mean() < members.probability.mean() - 0.15


@pytest.mark.parametrize("closed", [False, True])
def test_another_language_is_like_no_group(closed):
    placer, count = learn(*works(range(2), range(4)), closed=closed)
    foreign = [work(0, 0, words, language=k) for k in range(1, 20) for words in (100, 2000)]
    answers = placer.place(count([*foreign, "совсем другие слова " * 50]))
    assert (answers.kinds == NONE).all()
    assert answers.probability.max() < 0.25


def test_a_closed_set_places_more():
    known, new = works(range(2), range(5)), works(range(2), range(10, 40), 400)[0]
    placed = [
        (placer.place(count(new)).kinds == PLACED).mean()
        for placer, count in (learnt(2, 5), learn(*known, closed=True))
    ]
    assert placed[1] > placed[0] + 0.2


def test_groups_that_do_not_differ_get_no_sure_answer():
    placer, count = learn(*works(range(3), range(8), style=0))
    answers = placer.place(count(works(range(3), range(10, 40), 1000, style=0)[0]))
    assert not (answers.kinds == PLACED).any()
    assert answers.probability.mean() < 0.45


def test_a_few_works_never_give_certainty():
    placer, count = learn(*works(range(2), range(2), style=1), closed=True)
    assert 0.9 < np.median(placer.held_out.probabilities.max(1)) < 0.995
    assert placer.place(count([work(1, 9, style=1)])).best[0] == 1


def test_a_large_group_does_not_lose_its_texts_to_small_ones():
    parts = [works([0], range(60), 1500), works([1, 2, 3], range(4), 1500)]
    placer, count = learn([*parts[0][0], *parts[1][0]], [*parts[0][1], *parts[1][1]])
    texts, authors = works(range(4), range(100, 160), 500)
    right = placer.place(count(texts)).best == authors
    assert right[authors == 0].mean() > right[authors > 0].mean() - 0.1


def test_a_group_with_none_of_the_columns_is_still_learnt():
    counts = np.array([[40, 20], [45, 25], [0, 0], [0, 0]] * 2)
    known = Documents.checked(counts, [100] * 8, None)
    groups = np.array([0, 0, 1, 1] * 2)
    assert Placer.fit(known, groups, 2).held_out.best.tolist() == groups.tolist()


def test_tiny_and_empty_texts_are_unsure():
    placer, count = learnt(2, 5)
    answers = placer.place(count(["", "12", WORDS[0], "unheard of"]))
    assert (answers.kinds == UNSURE).all()
    assert answers.best[:2].tolist() == [-1, -1]
    assert np.isnan(answers.probability[:2]).all()
    assert answers.probability[2:].max() < 0.65


def test_a_stranger_gains_nothing_by_being_longer_than_any_known_text():
    placer, count = learn(*works(range(3), range(30), 150))
    strangers = placer.place(count(works(range(100, 140), [0], 8000)[0]))
    assert (strangers.kinds == PLACED).mean() <= 0.05
    members = placer.place(count(works(range(3), [50], 8000)[0]))
    assert members.best.tolist() == [0, 1, 2]


def test_the_answer_along_a_text_shows_where_the_second_hand_begins():
    placer, count = learnt(8, 5)
    right = []
    for number in range(9, 15):
        course = placer.along(count([work(3, number, 6000) + " " + work(5, number, 4000)]))
        is_pure = (course.ends < 0.6) | (course.starts > 0.6)
        right.extend((course.answers.best == np.where(course.ends < 0.6, 3, 5))[is_pure])
    assert np.mean(right) > 0.9
    assert course.hands.tolist() == [3, 5]
    assert placer.along(count([work(3, 9, 10_000)])).hands.tolist() == [3]
    assert (course.starts[0], course.ends[-1]) == (0, 1)
    assert placer.along(count([work(3, 9, 100)])) is None


def test_the_evidence_names_the_habits():
    texts, groups = works(range(2), range(4), style=0)
    texts = [t.replace("ba", ("upon ", "whilst ")[g]) for t, g in zip(texts, groups, strict=True)]
    known, counts = examples(texts, groups)
    evidence = classifier_of(known).evidence(known.counts[0], known.lengths[0], 0, 1)
    assert [counts.features[columns[0]] for columns in evidence] == ["upon", "whilst"]


def test_counts_alone_work_and_promise_less():
    texts, authors = works(range(8), range(5))
    placer, count = learn(texts, authors, with_text=False)
    new, truth = works(range(8), range(10, 15), 2000)
    assert (placer.place(count(new)).best == truth).mean() > 0.9
    with_text = learnt(8, 5)[0].held_out
    assert placer.held_out.right.share_at(200) < with_text.right.share_at(200) - 0.1


def test_the_federalist(corpora):
    texts, index = load("federalist")
    names = ["Hamilton", "Madison", "Jay"]
    groups = np.array([names.index(r["author"]) if r["author"] in names else -1 for r in index])
    placer, count = learn(texts, groups)
    disputed = [t for t, r in zip(texts, index, strict=True) if r["author"] == "Disputed"]
    assert placer.place(count(disputed)).best.tolist() == [1] * 12
    assert (placer.held_out.best == groups)[groups >= 0].mean() >= 0.97
