"""What all four questions about vertices share: leading axes, prepared faces, and errors."""

import pickle
import sys
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import occlide
import reference
from shapes import CORNERS, FACES, bent, cubes_at, torus
from support import ASSETS, run

HERE = Path(__file__).parent
SOUP, SOUP_FACES = CORNERS[FACES].reshape(-1, 3), np.arange(FACES.size).reshape(-1, 3)
POINTS = np.random.default_rng(13).uniform(-1, 1, (200, 3))


def test_leading_axes_broadcast() -> None:
    lefts, rights = np.array([0, 0.1, 0.2]), np.array([0.5, 0.7, 1.5, 2.0])
    a = cubes_at(lefts[:, None] * [1, 0, 0])[:, None]
    b = np.broadcast_to(cubes_at(rights[:, None] * [1, 0, 0], 0.8), (2, 1, 4, 8, 3))
    gaps = np.broadcast_to(rights - lefts[:, None] - 0.9, (2, 3, 4))
    distances = occlide.measure(a, FACES, b, FACES).distance
    np.testing.assert_allclose(distances, np.maximum(gaps, 0), atol=1e-6, strict=True)
    found = occlide.overlap(a, FACES, b, FACES)
    np.testing.assert_allclose(found.volume, 0.64 * np.maximum(-gaps, 0), rtol=0.025, strict=True)
    assert found.gradient_a.shape == (2, 3, 4, 8, 3)
    signed = occlide.signed_distance(b[..., :1, :] * [1, 0, 0], a, FACES).distance
    np.testing.assert_allclose(signed[0, :, 1:, 0], gaps[0, :, 1:], atol=1e-6)

    two_cubes = np.concatenate(np.broadcast_arrays(a, b + [0, 0.03, 0.07]), axis=-2)
    pairs = occlide.self_intersections(two_cubes, np.r_[FACES, FACES + 8])
    crosses = [[[len(one) > 0 for one in row] for row in rows] for rows in pairs]
    np.testing.assert_array_equal(crosses, gaps < 0, strict=True)


def test_a_mesh_that_repeats_is_not_copied_for_each_frame() -> None:
    ring, faces = torus()
    repeated = np.broadcast_to(ring, (100_000, *ring.shape))
    tracemalloc.start()
    found = occlide.signed_distance([[0, 0, 0]], repeated, faces)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.distance.shape == (100_000, 1) and peak < repeated.nbytes / 20
    assert found.distance.flags.writeable and np.ptp(found.distance) == 0


def test_no_frames_and_no_points() -> None:
    nothing = np.zeros((2, 0, 8, 3))
    assert occlide.measure(nothing, FACES, CORNERS, FACES).depth.shape == (2, 0)
    of_b = occlide.overlap(nothing, FACES, SOUP, SOUP_FACES).gradient_b
    assert of_b.shape == (2, 0, 36, 3)
    assert occlide.self_intersections(nothing, FACES) == [[], []]
    assert occlide.signed_distance(POINTS, nothing, FACES).face.shape == (2, 0, 200)
    assert occlide.signed_distance(POINTS[:0], CORNERS, FACES).barycentric.shape == (0, 3)
    assert occlide.signed_distance(POINTS[:0], [CORNERS] * 3, FACES).distance.shape == (3, 0)


EXPLODED = SOUP + np.repeat(np.random.default_rng(14).normal(0, 0.05, (12, 3)), 3, axis=0)
POSES = {
    "closed": SOUP,
    "moved": SOUP * [1, 0.7, 1.2] + 0.2,
    "mirrored": SOUP * [-1, 1, 1],
    "exploded": EXPLODED,
    "flat": SOUP * [1.3, 1.3, 0],
    "a point": SOUP * 0,
    "huge": SOUP * 1e4,
    "with a stray": np.r_[SOUP, [[7, 7, 7]]],
}


@pytest.mark.parametrize("first", POSES)
def test_prepared_faces_answer_rightly_whatever_came_first(first: str) -> None:
    other = 0.6 * CORNERS + [0.5, 0.02, 0.01]
    for later, vertices in POSES.items():
        faces = occlide.Topology(SOUP_FACES)
        occlide.signed_distance(POINTS, POSES[first], faces)
        found = occlide.signed_distance(POINTS, vertices, faces).distance
        expected = reference.signed_distances(POINTS, vertices, SOUP_FACES)
        if later == "exploded":
            found, expected = np.abs(found), np.abs(expected)
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-5, err_msg=later)
        if later in ("closed", "moved", "mirrored"):
            volume = occlide.overlap(vertices, faces, other, FACES, gradients=False).volume
            assert volume == pytest.approx(reference.convex_overlap(vertices, other), rel=0.025)


def test_prepared_faces_that_are_mirrored_later_keep_their_gradients() -> None:
    faces, other = occlide.Topology(FACES), 0.6 * CORNERS + [0.5, 0.02, 0.01]
    for mirror in (1, -1):
        found = occlide.overlap(CORNERS * [mirror, 1, 1], faces, other, FACES)
        pushes = found.gradient_a.sum(axis=0), -found.gradient_b.sum(axis=0)
        np.testing.assert_allclose(pushes, [[0.36, 0, 0]] * 2, atol=0.01)


def test_seams_that_rounding_opens_in_some_frames_still_close_a_fine_mesh() -> None:
    ring, faces = torus(96, 32)
    frames = bent(ring, 3, 0.01, seed=15)[:, faces].reshape(3, -1, 3)
    frames[1] = 0.9 * frames[1] + np.random.default_rng(16).normal(0, 1e-8, frames[1].shape)
    soup_faces = np.arange(faces.size).reshape(-1, 3)
    assert (occlide.signed_distance([[1, 0, 0]], frames, soup_faces).distance < -0.2).all()


def test_prepared_faces_serve_wherever_faces_do() -> None:
    faces = pickle.loads(pickle.dumps(occlide.Topology(FACES)))
    np.testing.assert_array_equal(occlide.Model.from_arrays(CORNERS, faces).faces, FACES)
    for gap in (1, 2):
        found = occlide.measure(CORNERS, faces, 0.1 * CORNERS + [gap + 0.55, 0, 0], faces)
        assert found.distance == pytest.approx([gap])
    assert occlide.self_intersections(CORNERS, faces).shape == (0, 2)
    with pytest.raises(occlide.InputError, match=r"faces_b\[\d+, \d\] is 7, .* for 7 vertices"):
        occlide.overlap(CORNERS, faces, CORNERS[:7], faces)
    with pytest.raises(occlide.InputError, match=r"faces\[0, 1\] is -1"):
        occlide.Topology([[0, -1, 2]])


TORN = np.tile(CORNERS, (2, 3, 1, 1))
TORN[1, 2, 5, 0] = np.nan
MISTAKES: dict[str, Callable[[], object]] = {
    r"vertices_b: vertex 5 of frame \[1, 2\] is \[NaN": lambda: occlide.overlap(
        CORNERS, FACES, TORN, FACES
    ),
    "points: point 5 of frame 2 is": lambda: occlide.signed_distance(TORN[1], CORNERS, FACES),
    "vertices: vertex 5 is": lambda: occlide.self_intersections(TORN[1, 2], FACES),
    r"points must have the shape .* \(3,\)": lambda: occlide.signed_distance(
        [0, 0, 0], CORNERS, FACES
    ),
    "points has 2 by 3 frames and vertices has 2 frames": lambda: occlide.signed_distance(
        TORN, TORN[:, 0], FACES
    ),
    r"faces\[\d+, \d\] is 8": lambda: occlide.self_intersections(CORNERS, FACES + 1),
    "tolerance must be": lambda: occlide.overlap(CORNERS, FACES, CORNERS, FACES, tolerance=0),
    "the precision": lambda: occlide.measure(CORNERS, FACES, CORNERS, FACES, precision=1e-12),
}


def driver_threads() -> set[str]:
    """A device that is opened again has new ones."""
    return {task.name for task in Path("/proc/self/task").iterdir()}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_is_named_and_does_not_cost_the_device(words: str) -> None:
    occlide.measure(CORNERS, FACES, CORNERS, FACES)
    threads = driver_threads()
    with pytest.raises(occlide.InputError, match=words):
        MISTAKES[words]()
    assert threads <= driver_threads()


def test_a_scene_that_fails_does_not_cost_the_device() -> None:
    duel = ASSETS / "duel.json"
    answers, threads = occlide.check(duel), driver_threads()
    for command in occlide.check, occlide.scan:
        assert "precision" in command(duel, precision=1e-12)[0]["error"]
        assert threads <= driver_threads()
    assert occlide.check(duel) == answers


def test_without_a_driver_the_error_says_what_to_install() -> None:
    script = """
import occlide, sys
from shapes import *
assert "torch" not in sys.modules
try:
    occlide.signed_distance(CORNERS, CORNERS, FACES)
except occlide.DeviceError as error:
    print(error)
"""
    hidden = dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], str(HERE / "no driver.json"))
    assert "mesa-vulkan-drivers" in run(sys.executable, "-c", script, env=hidden, cwd=HERE)
