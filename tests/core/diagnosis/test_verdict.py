import pytest

from orangecontrib.doclength.core.diagnosis.effects import Effect
from orangecontrib.doclength.core.diagnosis.verdict import Evidence, conclude


def verdict(position, scatter, noise):
    evidence = Evidence(
        documents=50,
        position=Effect(position, 0.002),
        scatter=Effect(scatter, 0.002),
        size=None,
        lengths_differ=True,
        known_counts=False,
        noise=noise,
        filtering="helps",
        within_genres=None,
        clusters=None,
    )
    return conclude(evidence)


@pytest.mark.parametrize(
    ("position", "scatter", "noise", "finding", "score"),
    [
        (0.4, 0.2, 0.1, "apart", 0.4),
        (0.4, 0.2, 0.5, "outliers", 0.4),
        (0.2, 0.4, 0.1, "outliers", 0.4),
        (0.2, 0.4, 0.01, "apart", 0.2),
        (0.05, 0.4, 0.01, "not noise", 0.01),
        (0.05, 0.02, 0.3, "nothing", 0.05),
    ],
)
def test_the_stronger_effect_decides_and_noise_says_what_it_is(
    position, scatter, noise, finding, score
):
    result = verdict(position, scatter, noise)
    assert (result.finding, result.effect.score) == (finding, score)


def test_a_share_just_too_small_is_not_shown_as_large_enough():
    assert "with 9% of" in verdict(0.099, 0, 0).figures
