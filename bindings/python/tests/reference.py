"""Slow, plain answers in float64, which share nothing with the library."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, HalfspaceIntersection

Array = NDArray[Any]


def dot(one: Array, other: Array) -> Array:
    return np.asarray((one * other).sum(axis=-1))


def winding_numbers(points: Array, triangles: Array) -> Array:
    """Van Oosterom and Strackee's solid angle, summed over the triangles."""
    a, b, c = np.moveaxis(triangles - points[:, None, None], 2, 0)
    la, lb, lc = (np.linalg.norm(one, axis=-1) for one in (a, b, c))
    below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
    return np.asarray(np.arctan2(dot(a, np.cross(b, c)), below).sum(axis=1) / (2 * np.pi))


def distances(points: Array, triangles: Array) -> Array:
    """The least of the distances to each edge, and to each plane where its face lies below."""
    edges = np.roll(triangles, -1, axis=1) - triangles
    offsets = points[:, None, None] - triangles
    along = np.clip(dot(offsets, edges) / np.maximum(dot(edges, edges), 1e-300), 0, 1)
    to_edges = np.linalg.norm(offsets - along[..., None] * edges, axis=-1).min(axis=-1)
    normals = np.cross(edges[:, 0], edges[:, 1])
    is_over = (dot(np.cross(edges, offsets), normals[:, None]) > 0).all(axis=-1)
    heights = dot(offsets[:, :, 0], normals) / np.maximum(np.linalg.norm(normals, axis=-1), 1e-300)
    return np.asarray(np.where(is_over, np.abs(heights), to_edges).min(axis=1))


def signed_distances(points: Array, vertices: Array, faces: Array) -> Array:
    triangles = vertices[faces]
    is_inside = np.abs(winding_numbers(points, triangles)) > 0.5
    return np.asarray(np.where(is_inside, -1, 1) * distances(points, triangles))


def self_intersections(vertices: Array, faces: Array) -> Array:
    """The pairs that share no position, and in which an edge of one passes through the other."""
    triangles = vertices[faces]
    pairs = np.stack(np.triu_indices(len(faces), 1), axis=1)
    one, other = triangles[pairs[:, 0]], triangles[pairs[:, 1]]
    are_neighbours = (one[:, :, None] == other[:, None]).all(axis=-1).any(axis=(1, 2))
    return np.asarray(pairs[~are_neighbours & (pierces(one, other) | pierces(other, one))])


def pierces(one: Array, other: Array) -> Array:
    def side(a: Array, b: Array, c: Array, d: Array) -> Array:
        return np.asarray(np.sign(dot(np.cross(b - a, c - a), d - a)))

    starts, ends = one, np.roll(one, -1, axis=1)
    a, b, c = (other[:, None, corner] for corner in range(3))
    turns = side(starts, ends, a, b) + side(starts, ends, b, c) + side(starts, ends, c, a)
    spans = side(a, b, c, starts) * side(a, b, c, ends) < 0
    return np.asarray((spans & (np.abs(turns) == 3)).any(axis=1))


def convex_overlap(a: Array, b: Array) -> float:
    """The volume that the convex hulls of two sets of points share."""
    planes = np.concatenate([ConvexHull(one).equations for one in (a, b)])
    # The centre of the largest ball that fits.
    limits = np.c_[planes[:, :3], np.ones(len(planes))]
    ball = np.asarray(linprog([0, 0, 0, -1], limits, -planes[:, 3], bounds=(None, None)).x)
    if ball[3] <= 0:
        return 0.0
    return float(ConvexHull(HalfspaceIntersection(planes, ball[:3]).intersections).volume)
