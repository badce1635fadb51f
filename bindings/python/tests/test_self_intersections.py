"""`self_intersections`, against the reference."""

import numpy as np
import pytest

import occlide
import reference
from shapes import CORNERS, FACES, bent, torus

RING, RING_FACES = torus(12, 6)


@pytest.mark.parametrize(("unit", "far"), [(1, 0), (1e3, 0), (1e-3, 1e4)])
def test_a_crumpled_ring(unit: float, far: float) -> None:
    frames = bent(RING, 19, 0.6, seed=4)
    found = occlide.self_intersections(unit * frames + far, RING_FACES)
    assert sum(len(pairs) for pairs in found) > 300
    for pairs, vertices in zip(found, frames, strict=True):
        np.testing.assert_array_equal(pairs, reference.self_intersections(vertices, RING_FACES))


def test_a_seam_is_no_intersection_and_one_frame_gives_one_array() -> None:
    soup = CORNERS[FACES].reshape(-1, 3), np.arange(FACES.size).reshape(-1, 3)
    untidy = np.r_[CORNERS, [[0, 0, 0]]], np.r_[FACES, [[0, 0, 0], [0, 1, 1]]]
    for vertices, faces in (RING, RING_FACES), soup, untidy:
        pairs = occlide.self_intersections(vertices, faces)
        assert pairs.shape == (0, 2) and pairs.dtype == np.int64


def test_more_pairs_than_the_first_lists_hold() -> None:
    vertices = np.random.default_rng(5).uniform(-1, 1, (1800, 3))
    faces = np.arange(1800).reshape(-1, 3)
    found = {tuple(pair) for pair in occlide.self_intersections(vertices, faces)}
    expected = {tuple(pair) for pair in reference.self_intersections(vertices, faces)}
    # Of so many, one or two may touch within rounding.
    assert len(expected) > 30_000 and len(found ^ expected) <= 2
