"""Where topics go on the map."""

import numpy as np

STRESS_ROUNDS = 100
SPREAD_ROUNDS = 200
COVERAGE = 0.6  # the circles' area over that of the unit disc


def _distances(points: np.ndarray) -> np.ndarray:
    products = points @ points.T
    lengths = products.diagonal()
    return np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * products, 0))


def _pushes(points: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """For each point, the sum of its offsets from the others, each scaled to the length in `strengths`."""
    ratios = strengths / np.maximum(_distances(points), 1e-9)
    np.fill_diagonal(ratios, 0)
    return ratios.sum(axis=1)[:, None] * points - ratios @ points


def scale(distances: np.ndarray) -> np.ndarray:
    """Points in the plane about this far apart: classical scaling, refined by stress majorisation (SMACOF)."""
    k = len(distances)
    centring = np.eye(k) - 1 / k
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = np.zeros((k, 2))
    points[:, :k] = (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
    points *= np.where(points[0] > 0, -1, 1)  # an eigenvector's sign is arbitrary
    for _ in range(STRESS_ROUNDS):
        points = _pushes(points, distances) / k
    return points


def circles(phi: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centres and radii. Topics with like words (by Hellinger distance) are near, and no circle hides another."""
    points = scale(_distances(np.sqrt(phi)))
    points /= max(np.linalg.norm(points, axis=1).max(), 1e-3)
    points += np.random.default_rng(0).normal(0, 1e-3, points.shape)  # identical topics need a way to part
    radii = np.sqrt(COVERAGE * shares)
    room = 1.08 * (radii[:, None] + radii) * (1 - np.eye(len(radii)))
    for _ in range(SPREAD_ROUNDS):
        overlaps = np.maximum(room - _distances(points), 0)
        if (overlaps <= 0.05 * room).all():
            break
        points += _pushes(points, overlaps) / 2
    return points, radii
