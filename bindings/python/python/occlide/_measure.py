"""Meshes that are animated by their vertices alone.

Vertices and points have the shape (..., n, 3), and their leading axes broadcast as in NumPy. Faces
have the shape (m, 3), or are a `Topology`. No mesh need be watertight.
"""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answers import SignedDistances
from ._batch import Batch
from ._errors import InputError
from ._native import Topology


class Measurements(NamedTuple):
    """One value for each frame."""

    colliding: NDArray[np.bool_]
    depth: NDArray[np.float64]
    distance: NDArray[np.float64]


class Overlaps(NamedTuple):
    """For each frame: the volume and, if asked for, its gradient at each vertex of each mesh."""

    volume: NDArray[np.float64]
    # They are None if they were not asked for. `Any` spares all other callers a check for that.
    gradient_a: NDArray[np.float64] | Any
    gradient_b: NDArray[np.float64] | Any


def measure(
    vertices_a: ArrayLike,
    faces_a: ArrayLike | Topology,
    vertices_b: ArrayLike,
    faces_b: ArrayLike | Topology,
    *,
    depth: bool = True,
    within: float = math.inf,
    surface_only: Literal["a", "b", "both"] | None = None,
    precision: float | None = None,
    tolerance: float = 0.05,
    device: str | None = None,
) -> Measurements:
    """Whether two meshes collide in each frame, how deep, and how far apart they are.

    Vertices have the shape (..., n, 3), or (n, 3) for a mesh that stands still. Each result has the
    leading axes, or the shape (1,) if there are none. Depth is 0 when they are apart, and distance
    is 0 when they collide.

    With `depth=False` the depth of a collision is NaN. Beyond `within` the distance is infinite.
    Each saves time, and `depth=False, within=0` asks only yes or no. `surface_only` names a mesh
    that has no inside, such as a room: only what has passed behind its faces is buried.

    A depth is right to `precision` or to the share `tolerance`, whichever is more. The default
    precision follows the meshes' size, and is 0.001 for bodies in metres.
    """
    if not within >= 0:
        raise InputError(f"within must be 0 or more, and not {within}")
    if surface_only not in (None, "a", "b", "both"):
        raise InputError(f'surface_only must be "a", "b", "both" or None, and not {surface_only!r}')
    check_precision(precision)
    check_tolerance(tolerance)
    batch = Batch(vertices_a=vertices_a, vertices_b=vertices_b)
    a, b = zip(batch.arrays, (faces_a, faces_b), strict=True)
    surfaces = surface_only in ("a", "both"), surface_only in ("b", "both")
    rows = _native.measure(a, b, within, depth, surfaces, precision or 0.0, tolerance, device)
    colliding, depths, distances = (np.atleast_1d(batch.unflatten(one)) for one in rows.T.copy())
    return Measurements(colliding > 0, depths, distances)


def overlap(
    vertices_a: ArrayLike,
    faces_a: ArrayLike | Topology,
    vertices_b: ArrayLike,
    faces_b: ArrayLike | Topology,
    *,
    gradients: bool = True,
    tolerance: float = 0.05,
    device: str | None = None,
) -> Overlaps:
    """The volume that is inside both of two meshes in each frame, and its gradients.

    Vertices have the shape (..., n, 3). The volume has the leading axes, and each gradient those
    and (n, 3). All are 0 where the meshes are apart. Vertices that coincide, as at a seam, get
    equal shares of one gradient.

    `gradients=False` saves most of the time, and gives None for them. A volume is off by less than
    half of the share `tolerance`.
    """
    check_tolerance(tolerance)
    batch = Batch(vertices_a=vertices_a, vertices_b=vertices_b)
    a, b = zip(batch.arrays, (faces_a, faces_b), strict=True)
    volume, of_a, of_b = _native.overlap(a, b, gradients, tolerance, device)
    return Overlaps(
        batch.unflatten(volume),
        batch.unflatten(of_a, *a[0].shape[-2:]) if gradients else None,
        batch.unflatten(of_b, *b[0].shape[-2:]) if gradients else None,
    )


def signed_distance(
    points: ArrayLike,
    vertices: ArrayLike,
    faces: ArrayLike | Topology,
    *,
    surface_only: bool = False,
    device: str | None = None,
) -> SignedDistances:
    """How far each point lies from a mesh, negative inside, and the nearest point of the mesh.

    Points have the shape (..., p, 3), and vertices (..., n, 3). `distance` and `face` have the
    shape (..., p). `barycentric`, of the shape (..., p, 3), weighs that face's corners.

    With `surface_only` the mesh has no inside, as a room or a floor has none, and a distance is
    negative behind its faces.
    """
    batch = Batch(points=points, vertices=vertices)
    asked, posed = batch.arrays
    distance, face, weights = _native.signed_distance(asked, (posed, faces), surface_only, device)
    count = asked.shape[-2]
    return SignedDistances(
        batch.unflatten(distance, count),
        batch.unflatten(face, count),
        batch.unflatten(weights, count, 3),
    )


def self_intersections(
    vertices: ArrayLike, faces: ArrayLike | Topology, *, device: str | None = None
) -> Any:
    """The pairs of a mesh's faces that cross or touch, and share no vertex.

    Vertices of the shape (n, 3) give one array of the shape (k, 2), with the lower face first and
    the rows sorted. Each leading axis puts a list around that. Vertices in one place count as one,
    so a seam is no intersection.
    """
    batch = Batch(vertices=vertices)
    found = _native.self_intersections((batch.arrays[0], faces), device)
    frames = np.fromiter(found, dtype=object, count=len(found))
    return batch.unflatten(frames).tolist()


def check_precision(precision: float | None) -> None:
    if precision is not None and not 0 < precision < math.inf:
        raise InputError(f"precision must be finite and above 0, and not {precision}")


def check_tolerance(tolerance: float) -> None:
    if not 0.001 <= tolerance <= 0.5:
        raise InputError(f"tolerance must be between 0.001 and 0.5, and not {tolerance}")
