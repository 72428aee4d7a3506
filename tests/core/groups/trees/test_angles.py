import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from orangecontrib.doclength.core.groups.trees import angles
from orangecontrib.doclength.core.groups.trees.angles import distances_of, pick_landmarks

from .made_up import branches


def distances(points, every=1):
    return distances_of(points @ points.T, points[:, :20], np.arange(0, len(points), every))


def in_groups(sizes, strength, seed):
    groups, random = np.repeat(range(len(sizes)), sizes), np.random.default_rng(seed)
    points = strength * random.normal(size=(len(sizes), 600))[groups]
    return points + random.normal(size=points.shape), groups


def agreement(points, groups):
    linkage = hierarchy.linkage(distances(points), "ward")
    return adjusted_rand_score(groups, hierarchy.fcluster(linkage, groups.max() + 1, "maxclust"))


def test_distances_are_angles_with_shares_for_the_company_kept():
    def company(likeness):
        links = cosine_similarity(likeness).clip(0) ** 3 * (1 - np.eye(12))
        links += np.diag(links.max(1))
        step = links / np.sqrt(np.outer(links.sum(1), links.sum(1)))
        return normalize(step @ step @ step @ step)

    points = in_groups([4, 4, 4], 0.7, 0)[0][:, :40]
    units = normalize(normalize(points) - normalize(points).mean(0))
    own, habits = units @ units.T, cosine_similarity(points[:, :20])
    parts = [units, 0.12**0.5 * company(own), 0.12**0.5 * company(own + habits / 2)]
    assert distances(points) == pytest.approx(pdist(np.hstack(parts)) / 1.24**0.5, abs=1e-4)


def test_company_finds_groups_that_single_pairs_hardly_show(monkeypatch):
    draws = [in_groups([30, 14, 8], 0.24, seed) for seed in range(20)]
    monkeypatch.setattr(angles, "_HABITS_SHARE", 0)
    with_company = np.mean([agreement(*draw) for draw in draws])
    monkeypatch.setattr(angles, "_COMPANY", 0)
    assert with_company > np.mean([agreement(*draw) for draw in draws]) + 0.05


@pytest.mark.parametrize("seed", range(3))
def test_landmarks_stand_in_for_all_documents(seed):
    """The group of three has no landmark, and the two copies have one between them."""
    points, groups = in_groups([97, 3, 60, 40], 0.6, seed)
    points[1] = points[0]
    assert np.corrcoef(distances(points, 5), distances(points))[0, 1] > 0.95
    assert squareform(distances(points, 5))[0, 1] == 0
    found = branches(hierarchy.linkage(distances(points, 5), "ward"))
    members = [set(np.flatnonzero(groups == group)) for group in range(4)]
    assert members[1] in found
    assert all(own in [branch - members[1] for branch in found] for own in members[::2])


def test_landmarks_favour_long_documents_without_leaving_out_the_short():
    assert pick_landmarks(np.arange(1, 401)).tolist() == list(range(400))
    kinds = np.repeat([0, 1, 2], [1000, 1000, 1])
    short, long, huge = np.bincount(kinds[pick_landmarks(np.array([500, 1000, 10**7])[kinds])])
    assert (short + long, huge) == (399, 1)
    assert 2.5 < long / short < 4.5
