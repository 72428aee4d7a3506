"""What comes and goes within a text, such as names and subject matter, and its discounting."""

import numpy as np

from ...progress import Progress, no_progress
from .stretches import STRETCHES, noise_of

_TOPICS = 60
_BLOCK_ROWS = 500


def shrink_topics(
    vectors: np.ndarray, pulls: np.ndarray, say: np.ndarray, progress: Progress = no_progress
) -> None:
    """In place: shrinks the directions in which the stretches of one document differ most."""
    rows = pulls.reshape(-1, pulls.shape[2])
    # Far fewer directions than stretches, or the doubt that resampling shows would shrink too.
    topics = min(_TOPICS, len(vectors), rows.shape[1] // 4)
    norms = noise_of(pulls)
    if not topics or not norms.any():
        return
    by_document = say.astype(np.float32) / np.where(norms > 0, norms, np.inf)
    weights = np.repeat(by_document, STRETCHES)[:, None]
    random = np.random.default_rng(0)
    basis = random.standard_normal((rows.shape[1], 2 * topics), np.float32)
    for step in range(4):
        progress(step / 5)
        basis = np.linalg.qr(rows.T @ (weights * (rows @ basis)))[0]
    along = rows @ basis
    variances, turns = np.linalg.eigh(along.T @ (weights * along))
    directions = basis @ turns[:, -topics:]
    usual = float(say[norms > 0].sum()) / min(rows.shape)
    losses = 1 - np.sqrt(usual / (usual + np.maximum(variances[-topics:], 0)))
    vectors -= (vectors @ directions * losses) @ directions.T
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = rows[start : start + _BLOCK_ROWS]
        block -= (block @ directions * losses) @ directions.T
