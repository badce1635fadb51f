"""How much the actors of a `World` overlap, the way out, and one actor against itself."""

import pickle
from collections.abc import Iterator

import numpy as np
import pytest

import occlide
import reference
from shapes import CORNERS, FACES
from support import ASSETS

CUBE = occlide.Model.from_arrays(CORNERS, FACES, "cube")


@pytest.fixture
def world() -> Iterator[occlide.World]:
    with occlide.World() as world:
        yield world


def test_volume_gradients_and_buried_faces(world: occlide.World) -> None:
    _, small = world.spawn(CUBE), world.spawn(CUBE)
    world.set_transform(small, (0.6, 0.1, 0.05), scale=0.5)
    assert world.test().pairs[0].overlap is None
    world.configure(tolerance=0.01)
    world.set_measures(small, volume=True)
    overlap = world.test().pairs[0].overlap
    assert overlap and overlap.gradient_a is None
    assert overlap.volume == pytest.approx(0.15 * 0.25, rel=0.005)

    world.set_measures(small, gradients=True, buried_surface=True)
    [pair] = world.test().pairs
    assert pair.overlap and pair.overlap.gradient_b is not None and pair.buried_surface
    np.testing.assert_allclose(pair.overlap.gradient_b.sum(axis=0), [-0.25, 0, 0], atol=0.005)
    assert pair.buried_surface.whole_b.tolist() == [0, 6] and not len(pair.buried_surface.whole_a)
    assert pickle.loads(pickle.dumps(pair)) == pair


def test_signed_distances(world: occlide.World) -> None:
    cube, points = world.spawn(CUBE), np.random.default_rng(1).uniform(-1, 1, (100, 3))
    world.set_position(cube, (0.2, 0, 0))
    indices = [world.ask_signed_distances(cube, some) for some in (points[:0], points)]
    report = world.test()
    none, found = map(report.signed_distances, indices)
    assert none and found and none.barycentric.shape == (0, 3)
    expected = reference.signed_distances(points, CORNERS + [0.2, 0, 0], FACES)
    np.testing.assert_allclose(found.distance, expected, atol=1e-6)
    with pytest.raises(occlide.InputError, match="index is 2"):
        report.signed_distances(2)


def test_separation(world: occlide.World) -> None:
    still, mover = world.spawn(CUBE), world.spawn(CUBE)
    world.set_position(mover, (0.7, 0.9, 0.05))
    assert world.separation(mover, [still]) == pytest.approx((0, 0.1, 0), abs=0.02)
    assert world.separation(mover, [still], plane=(0, 1, 0)) == pytest.approx((0.3, 0, 0), abs=0.04)
    assert world.separation(mover, [still], line=(0, 0, 1)) == pytest.approx((0, 0, 0.95), abs=0.01)
    with pytest.raises(occlide.InputError, match="not both"):
        world.separation(mover, [still], plane=(0, 1, 0), line=(1, 0, 0))


def test_the_parts_of_one_actor(world: occlide.World) -> None:
    def with_small_cube_at(x: float) -> reference.Array:
        return np.concatenate([CORNERS, 0.5 * CORNERS + [x, 0.1, 0.05]])

    model = occlide.Model.from_arrays(with_small_cube_at(1.0), np.r_[FACES, FACES + 8])
    large, small = (occlide.Part.of_faces(model, first + np.arange(12)) for first in (0, 12))
    actor = world.spawn(model)
    world.set_part_pairs(actor, [(large, small)])
    world.set_measures(actor, within=1, depth=True)
    [apart] = world.test().part_pairs(actor)
    assert apart.near and apart.near.distance == pytest.approx(0.25, abs=1e-5)

    world.set_vertices(actor, with_small_cube_at(0.65))
    world.configure(self_collision=True)
    report = world.test()
    [sunk] = report.part_pairs(actor)
    assert sunk.penetration and sunk.penetration.depth == pytest.approx(0.1, rel=0.06)
    assert report.verdict(actor, actor) == "colliding"
    with pytest.raises(occlide.InputError, match="indices holds 24"):
        occlide.Part.of_faces(model, [24])


def test_parts_by_their_bones(world: occlide.World) -> None:
    knight = occlide.Model.load(ASSETS / "knight.glb")
    hands = [occlide.Part.of_bones(knight, [name]) for name in ("hand.L", "hand.R")]
    actor = world.spawn(knight)
    world.set_part_pairs(actor, [(hands[0], hands[1])])
    world.set_measures(actor, within=5)
    [pair] = world.test().part_pairs(actor)
    assert pair.near and pair.near.distance > 0.1
    with pytest.raises(occlide.InputError, match='bones: .* no node "tail"'):
        occlide.Part.of_bones(knight, ["tail"])
