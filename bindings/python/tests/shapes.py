"""A cube, one unit across and around the origin, whose answers are known."""

import itertools

import numpy as np
from numpy.typing import ArrayLike, NDArray

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
QUADS = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
FACES = np.concatenate([QUADS[:, [0, 1, 2]], QUADS[:, [0, 2, 3]]])


def cubes_at(centres: ArrayLike, size: float = 1.0) -> NDArray[np.float64]:
    """One frame for each centre."""
    return np.asarray(np.asarray(centres)[:, None] + size * CORNERS, dtype=np.float64)
