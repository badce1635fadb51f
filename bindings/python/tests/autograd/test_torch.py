"""`occlide.torch`, against differences of the reference. `.ci/full torch` runs these."""

import sys
from typing import Any

import numpy as np
import pytest
import torch

import occlide
import occlide.torch
import reference
from shapes import CORNERS, FACES, bent, cubes_at, torus
from support import BINDINGS, run

RING, RING_FACES = torus()


def leaf(array: Any, dtype: Any = torch.float64) -> Any:
    return torch.tensor(array, dtype=dtype, requires_grad=True)


@pytest.mark.parametrize("far", [0, 1e6])
def test_signed_distance_has_gradients_to_points_and_vertices(far: float) -> None:
    random = np.random.default_rng(1)
    # Each is broadcast along the other's axis.
    points, vertices = random.uniform(-1.2, 1.2, (2, 1, 40, 3)), bent(RING, 3, 0.05, seed=2)
    weights = random.normal(size=(2, 3, 40))

    def loss(points: Any, vertices: Any) -> float:
        found = [
            [reference.signed_distances(asked[0], posed, RING_FACES) for posed in vertices]
            for asked in points
        ]
        return float((weights * found).sum())

    leaves = leaf(points + far), leaf(vertices + far)
    distances = occlide.torch.signed_distance(*leaves, torch.tensor(RING_FACES))
    total = (torch.tensor(weights) * distances).sum()
    total.backward()
    assert total.item() == pytest.approx(loss(points, vertices), abs=1e-4)
    for seed in range(3):
        of_points, of_vertices = random.normal(size=points.shape), bent(RING, 3, 1, seed) - RING
        for side, change in enumerate([of_points, of_vertices]):
            after, before = (
                loss(points + (1 - side) * step * of_points, vertices + side * step * of_vertices)
                for step in (1e-7, -1e-7)
            )
            rate = (leaves[side].grad.numpy() * change).sum()
            assert rate == pytest.approx((after - before) / 2e-7, abs=0.01)


def test_a_point_on_the_surface_has_the_normal_for_its_gradient() -> None:
    points = leaf([[0.5, 0.1, 0.2], [0.1, -0.5 + 1e-7, 0.2]])
    occlide.torch.signed_distance(points, CORNERS, occlide.Topology(FACES)).sum().backward()
    np.testing.assert_allclose(points.grad, [[1, 0, 0], [0, -1, 0]], atol=1e-6)


def test_volume_has_gradients_to_both_meshes() -> None:
    still, moving = leaf(CORNERS), leaf(cubes_at([[0.6, 0, 0], [0, 0.5, 0.1], [3, 0, 0]], 0.5))
    volumes = occlide.torch.overlap_volume(still, FACES, moving, FACES)
    (volumes * torch.tensor([1, 2, 3])).sum().backward()
    np.testing.assert_allclose(volumes.detach(), [0.0375, 0.0625, 0], rtol=0.02)
    pushes = np.diag([-0.25, -0.5, 0])
    np.testing.assert_allclose(moving.grad.sum(dim=1), pushes, atol=0.01)
    np.testing.assert_allclose(still.grad.sum(dim=0), [0.25, 0.5, 0], atol=0.01)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_results_and_gradients_keep_the_type(dtype: Any) -> None:
    cube, faces = leaf(CORNERS, dtype), torch.tensor(FACES, dtype=torch.int32)
    other = (0.5 * cube.detach() + 0.5).expand(2, 8, 3)
    volumes = occlide.torch.overlap_volume(cube, faces, other, faces)
    distances = occlide.torch.signed_distance(other, cube.expand(2, 8, 3), faces)
    (volumes.sum() + distances.sum()).backward()
    assert volumes.dtype == distances.dtype == cube.grad.dtype == dtype
    assert volumes.tolist() == pytest.approx([1 / 64] * 2, rel=0.03) and cube.grad.any()


def test_no_points_and_no_gradients() -> None:
    points, cube = leaf(np.zeros((0, 3))), leaf(CORNERS)
    occlide.torch.signed_distance(points, cube, FACES).sum().backward()
    assert points.grad.shape == (0, 3) and not cube.grad.any()
    with torch.no_grad():
        volume = occlide.torch.overlap_volume(cube, FACES, 0.5 * cube, FACES)
    assert volume.shape == () and volume.item() == pytest.approx(0.125, rel=0.02)
    whole_numbers = occlide.torch.signed_distance(torch.tensor([[2, 0, 0]]), cube.float(), FACES)
    assert whole_numbers.dtype == torch.float32 and whole_numbers.item() == pytest.approx(1.5)


def test_occlide_alone_does_not_import_torch() -> None:
    printed = run(sys.executable, "-c", "import occlide, sys; print('torch' in sys.modules)")
    assert printed == "False\n"


def test_the_example_parts_two_bodies() -> None:
    example = BINDINGS / "python/examples/push_apart.py"
    first, *_, last = run(sys.executable, example, BINDINGS.parent / "assets").splitlines()
    assert float(first.split()[2]) > 1 and last.startswith("apart")
