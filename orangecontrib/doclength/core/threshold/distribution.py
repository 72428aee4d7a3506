"""The histogram of a variable, beside the normal curve that the formula assumes."""

from typing import NamedTuple

import numpy as np


class Distribution(NamedTuple):
    edges: np.ndarray
    heights: np.ndarray
    normal_x: np.ndarray
    normal_y: np.ndarray
    skewness: float | None  # None: the values are all the same


def describe_distribution(values: np.ndarray) -> Distribution:
    mean, deviation = values.mean(), values.std(ddof=1)
    if deviation <= 1e-9 * mean or not deviation:
        edges = mean + np.array([-0.005, 0.005])
        return Distribution(edges, np.array([len(values)]), edges, 0 * edges, None)
    bins = int(np.clip(1.5 * np.sqrt(len(values)), 5, 40))
    heights, edges = np.histogram(values, bins)
    scores = np.linspace(-3.5, 3.5, 100)
    area = len(values) * (edges[1] - edges[0])
    normal = area * np.exp(-(scores**2) / 2) / (deviation * np.sqrt(2 * np.pi))
    skewness = float(((values - mean) ** 3).mean() / values.std() ** 3)
    return Distribution(edges, heights, mean + scores * deviation, normal, skewness)
