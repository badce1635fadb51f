"""`signed_distance`, against the reference."""

from typing import Any

import numpy as np
import pytest

import occlide
import reference
from shapes import CORNERS, FACES, bent, cubes_at, torus

RING, RING_FACES = torus()


@pytest.mark.parametrize(
    ("width", "unit", "far"),
    [(np.float32, 1, 0), (np.float64, 1, 1e7), (np.float32, 1e3, 0), (np.float64, 1e-3, 5)],
)
def test_points_around_a_bending_ring(width: type, unit: float, far: float) -> None:
    points: Any = np.random.default_rng(1).uniform(-1.5, 1.5, (19, 200, 3)) * [1, 1, 0.4]
    points = (unit * points + far).astype(width)
    vertices: Any = (unit * bent(RING, 19, 0.08, seed=2) + far).astype(width)
    found = occlide.signed_distance(points, vertices, RING_FACES)
    assert found.distance.shape == found.face.shape == (19, 200) and found.face.dtype == np.int64
    assert 0.1 < (found.distance < 0).mean() < 0.5
    for frame, (distance, face, weights) in enumerate(zip(*found, strict=True)):
        asked, posed = (one[frame].astype(np.float64) - far for one in (points, vertices))
        expected = reference.signed_distances(asked, posed, RING_FACES)
        np.testing.assert_allclose(distance, expected, rtol=0, atol=1e-5 * unit)
        nearest = (weights[..., None] * posed[RING_FACES[face]]).sum(axis=1)
        to_nearest = np.linalg.norm(asked - nearest, axis=1)
        np.testing.assert_allclose(to_nearest, np.abs(expected), rtol=0, atol=1e-5 * unit)
        assert weights.min() >= 0


def test_stray_vertices_and_degenerate_faces_change_nothing() -> None:
    # The first stray vertex lies on a corner in one frame, and the other far away.
    strays = np.broadcast_to([CORNERS[0], [1e7, 0, 0]], (2, 2, 3))
    vertices = np.concatenate([strays, cubes_at([[0, 0, 0], [0.2, 0.1, 0]])], axis=1)
    faces = np.concatenate([[[0, 0, 0], [0, 1, 1]], FACES, FACES[:2]]) + 2
    points = np.random.default_rng(3).uniform(-1, 1, (300, 3))
    found = occlide.signed_distance(points, vertices, faces)
    expected = [reference.signed_distances(points, posed[2:], FACES) for posed in vertices]
    np.testing.assert_allclose(found.distance, expected, atol=1e-6)


def test_a_room_is_solid_unless_it_is_a_surface_only() -> None:
    room, points = (4 * CORNERS, FACES[:, ::-1]), [[0.5, 0, 0], [0.1, 2.25, 0.2]]
    as_solid = occlide.signed_distance(points, *room).distance
    as_room = occlide.signed_distance(points, *room, surface_only=True).distance
    np.testing.assert_allclose([as_solid, as_room], [[-1.5, 0.25], [1.5, -0.25]], atol=1e-6)


def test_a_frame_may_have_more_points_than_a_submission() -> None:
    points = np.zeros((2_000_003, 3), np.float32)
    points[:, 0] = np.linspace(0.6, 9, len(points))
    found = occlide.signed_distance(points, cubes_at([[0, 0, 0], [-1, 0, 0]]), FACES)
    np.testing.assert_allclose(found.distance, points[:, 0] + [[-0.5], [0.5]], atol=1e-5)
