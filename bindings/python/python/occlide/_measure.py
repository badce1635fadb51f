"""Two meshes that are animated by their vertices alone."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError


class Measurements(NamedTuple):
    """One value for each frame."""

    colliding: NDArray[np.bool_]
    depth: NDArray[np.float64]
    distance: NDArray[np.float64]


def measure(
    vertices_a: ArrayLike,
    faces_a: ArrayLike,
    vertices_b: ArrayLike,
    faces_b: ArrayLike,
    *,
    depth: bool = True,
    within: float = math.inf,
    precision: float | None = None,
    device: str | None = None,
) -> Measurements:
    """Whether two meshes collide in each frame, how deep, and how far apart they are.

    Vertices have the shape (frames, n, 3), or (n, 3) for a mesh that stands still. Faces have the
    shape (m, 3). Neither mesh need be watertight. Depth is 0 when they are apart, and distance is 0
    when they collide.

    With `depth=False` the depth of a collision is NaN. Beyond `within` the distance is infinite.
    Each saves time, and `depth=False, within=0` asks only yes or no. A depth is right to
    `precision` or to 5%. The default follows the meshes' size, and is 0.001 for bodies in metres.
    """
    if not within >= 0:
        raise InputError(f"within must be 0 or more, and not {within}")
    check_precision(precision)
    meshes = (vertices_a, faces_a), (vertices_b, faces_b)
    rows = _native.measure(*meshes, within, depth, precision or 0.0, device)
    return Measurements(rows[:, 0] > 0, rows[:, 1].copy(), rows[:, 2].copy())


def check_precision(precision: float | None) -> None:
    if precision is not None and not 0 < precision < math.inf:
        raise InputError(f"precision must be finite and above 0, and not {precision}")
