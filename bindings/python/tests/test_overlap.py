"""`overlap`, against the exact volumes of convex solids."""

from typing import Any

import numpy as np
import pytest

import occlide
import reference
from shapes import CORNERS, FACES, cubes_at


def skewed_cubes(seed: int, frames: int) -> Any:
    random = np.random.default_rng(seed)
    skews = np.eye(3) + random.normal(0, 0.2, (frames, 3, 3))
    return CORNERS @ skews + random.uniform(-0.25, 0.25, (frames, 1, 3))


@pytest.mark.parametrize(("unit", "far"), [(1, 0), (1e3, 0), (1e-3, 0), (1, 1e7)])
def test_volumes_and_their_gradients_along_smooth_changes(unit: float, far: float) -> None:
    a, b = skewed_cubes(6, 19), skewed_cubes(7, 19)
    found = occlide.overlap(unit * a + far, FACES, unit * b + far, FACES)
    expected = list(map(reference.convex_overlap, a, b))
    np.testing.assert_allclose(found.volume / unit**3, expected, rtol=0.02)

    change_a, change_b = skewed_cubes(8, 19), 0.5 * skewed_cubes(9, 19)
    after, before = (
        np.array(list(map(reference.convex_overlap, a + step * change_a, b + step * change_b)))
        for step in (1e-5, -1e-5)
    )
    rates = (found.gradient_a * change_a + found.gradient_b * change_b).sum(axis=(1, 2))
    np.testing.assert_allclose(rates / unit**2, (after - before) / 2e-5, rtol=0.05)


def test_a_finer_tolerance_and_no_gradients() -> None:
    a, b = skewed_cubes(10, 8), skewed_cubes(11, 8)
    found = occlide.overlap(a, FACES, b, FACES, gradients=False, tolerance=0.004)
    np.testing.assert_allclose(found.volume, list(map(reference.convex_overlap, a, b)), rtol=0.002)
    assert found.gradient_a is None and found.gradient_b is None


def test_apart_is_zero_and_within_is_whole() -> None:
    small = cubes_at([[0.9, 0.9, 0], [9, 0, 0], [0.1, 0, 0]], 0.5)
    volume, of_large, of_small = occlide.overlap(CORNERS, FACES, small, FACES)
    np.testing.assert_allclose(volume, [0, 0, 0.125], rtol=0.02)
    assert of_large.shape == (3, 8, 3) and not of_large.any() and not of_small[:2].any()
    # Growing by a share adds three times that share of the volume.
    assert (of_small[2] * 0.5 * CORNERS).sum() == pytest.approx(3 * 0.125, rel=0.05)


def test_a_seam_shares_its_gradient_and_a_stray_vertex_has_none() -> None:
    other = skewed_cubes(12, 1)[0] + 0.3
    soup = np.r_[CORNERS[:1], CORNERS[FACES].reshape(-1, 3)]
    faces = np.r_[1 + np.arange(FACES.size).reshape(-1, 3), [[1, 1, 2]]]
    whole = occlide.overlap(CORNERS, FACES, other, FACES)
    split = occlide.overlap(soup, faces, other, FACES)
    assert split.volume.shape == () and split.volume == pytest.approx(whole.volume, rel=0.02)
    assert not split.gradient_a[0].any()
    shares = (whole.gradient_a / np.bincount(FACES.ravel())[:, None])[FACES.ravel()]
    np.testing.assert_allclose(split.gradient_a[1:], shares, atol=0.002)
