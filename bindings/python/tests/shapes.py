"""Meshes for the tests. The cube is one unit across and around the origin."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
QUADS = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
FACES = np.concatenate([QUADS[:, [0, 1, 2]], QUADS[:, [0, 2, 3]]])


def cubes_at(centres: Any, size: float = 1.0) -> NDArray[np.float64]:
    """One frame for each centre."""
    return np.asarray(np.asarray(centres)[:, None] + size * CORNERS, dtype=np.float64)


def torus(around: int = 16, across: int = 8) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """A ring of radius 1 and thickness 0.8. Its seams are split, as a texture splits them."""
    row, column = np.divmod(np.arange((around + 1) * (across + 1)), across + 1)
    turn, twist = 2 * np.pi * (row % around) / around, 2 * np.pi * (column % across) / across
    radius = 1 + 0.4 * np.cos(twist)
    vertices = np.stack([radius * np.cos(turn), radius * np.sin(turn), 0.4 * np.sin(twist)], 1)
    first = np.flatnonzero((row < around) & (column < across))[:, None]
    halves = [[0, across + 1, across + 2], [0, across + 2, 1]]
    return vertices, np.concatenate([first + half for half in halves])


def bent(vertices: NDArray[np.float64], frames: int, by: float, seed: int) -> NDArray[np.float64]:
    """Frames of a smooth and random deformation, which keeps seams closed."""
    random = np.random.default_rng(seed)
    waves, phases = random.normal(0, 1.5, (frames, 1, 3, 3)), random.uniform(0, 7, (frames, 1, 3))
    return np.asarray(vertices + by * np.sin((waves * vertices[:, None]).sum(-1) + phases))
