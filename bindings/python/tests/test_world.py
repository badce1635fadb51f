"""A `World`, on cubes whose answers are known, and on the knight."""

import pickle
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pytest

import occlide
from shapes import CORNERS, FACES
from support import ASSETS


class Couple(NamedTuple):
    world: occlide.World
    still: int
    mover: int

    def collides(self) -> bool:
        return self.world.test().verdict(self.still, self.mover) == "colliding"

    def pair(self) -> occlide.Pair:
        [pair] = self.world.test().pairs
        return pair


@pytest.fixture
def couple() -> Iterator[Couple]:
    cube = occlide.Model.from_arrays(CORNERS, FACES, "cube")
    with occlide.World(frames_in_flight=2) as world:
        yield Couple(world, world.spawn(cube), world.spawn(cube))


def test_reports_come_through_the_ring_in_order(couple: Couple) -> None:
    world, still, mover = couple
    assert world.poll() is None
    for frame, x in enumerate([0.8, 3]):
        world.set_position(mover, (x, 0.1, 0.1))
        assert world.submit() == frame
    assert world.submit() is None
    world.wait(1)
    first, second = iter(world.poll, None)
    assert first.events == [occlide.Event("began", still, mover)] and first.is_complete
    assert second.events == [occlide.Event("ended", still, mover)] and second.frame == 1
    [pair] = first.collisions
    [contact] = pair.contacts
    assert contact.bone_b == "cube" and first.pair(mover, still) == pair
    assert contact.on_b.in_bone == pytest.approx(
        np.subtract(contact.point, (0.8, 0.1, 0.1)), abs=1e-5
    )
    assert pickle.loads(pickle.dumps(pair)) == pair and second.pair(mover, still) is None


def test_depth_distance_and_impact(couple: Couple) -> None:
    world, _, mover = couple
    world.set_measures(mover, within=2, depth=True)
    world.set_position(mover, np.array([0.9, 0.05, 0.05]))
    overlap = couple.pair().penetration
    assert overlap and overlap.depth == pytest.approx(0.1, rel=0.06) and overlap.push[0] > 0.9
    world.set_position(mover, [2.5, 0, 0])
    near = couple.pair().near
    assert near and (near.distance, near.point_a[0], near.point_b[0]) == pytest.approx(
        (1.5, 0.5, 2)
    )
    world.start_motion(mover)
    world.set_position(mover, [-2.5, 0, 0])
    impact = couple.pair().impact
    assert impact and impact.fraction == pytest.approx(0.3, abs=2e-3)
    world.stop_motion(mover)
    assert not couple.collides()


def test_probes(couple: Couple) -> None:
    world, still, mover = couple
    world.set_position(mover, (3, 0, 0))
    world.cast((0, 0, 0), (1, 1, 1))
    world.clear_probes()
    assert world.cast([[9, 0, 0], [9, 5, 0]], [[-9, 0, 0], [-9, 5, 0]], through=True) == 0
    assert world.cast((9, 0, 0), (0, 0, 0), radius=0.25, half_axis=(1, 0, 0)) == 2
    world.cast((9, 0, 0), (0, 0, 0), mask=2)
    hits = [[(hit.actor, round(hit.distance, 3)) for hit in one or []] for one in world.test().hits]
    assert hits == [[(mover, 5.5), (still, 8.5)], [], [(mover, 4.25)], []]


def test_what_keeps_actors_from_colliding(couple: Couple) -> None:
    world, still, mover = couple
    world.set_transform(mover, scale=0.25)
    assert couple.pair().contained == mover
    switches: list[Callable[[bool], None]] = [
        lambda on: world.set_surface_only(still, on),
        lambda on: world.set_hidden(mover, "cube", on),
        lambda on: world.set_ignored(mover, still, on),
        lambda on: world.set_layers(mover, 1, 2 if on else None),
        lambda on: world.attach(mover, still, "cube") if on else world.detach(mover),
        lambda on: world.configure(containment=not on),
        lambda on: world.set_vertices(mover, CORNERS + 9 if on else None),
    ]
    for switch in switches:
        for on in (True, False):
            switch(on)
            assert couple.collides() != on


def test_matrices_are_indexed_by_row_and_column(couple: Couple) -> None:
    world, _, mover = couple
    matrix = np.eye(4)
    matrix[:3, 3] = (1, 2, 3)
    world.set_joints(mover, [matrix])
    world.set_position(mover, (10, 0, 0))
    np.testing.assert_array_equal(world.joints(mover), [matrix])
    np.testing.assert_array_equal(world.node_transforms(mover)[0, :3, 3], (11, 2, 3))
    np.testing.assert_allclose(world.read_vertices(mover), CORNERS + (11, 2, 3))
    bounds = world.bounds(mover)
    assert bounds is not None
    np.testing.assert_allclose(bounds, [[10.5, 1.5, 2.5], [11.5, 2.5, 3.5]], atol=1e-3)


def test_clips(couple: Couple) -> None:
    world, knight = couple.world, occlide.Model.load(ASSETS / "knight.glb")
    actor = world.spawn(knight)
    at_rest = world.joints(actor)
    assert len(at_rest) == len(knight.node_names) and knight.faces.max() < knight.vertex_count
    world.play(actor, "Attack", 0.4)
    posed = world.joints(actor)
    assert not np.allclose(posed, at_rest)
    world.play(actor, list(knight.clips).index("Attack"), knight.clips["Attack"] + 0.4, loop=True)
    np.testing.assert_allclose(world.joints(actor), posed, atol=1e-4)
    world.blend(actor, [("Attack", 0.4, 1), ("Idle", 0, 0)])
    np.testing.assert_allclose(world.joints(actor), posed, atol=1e-4)
    world.rest(actor)
    np.testing.assert_array_equal(world.joints(actor), at_rest)
    assert len(knight.with_clips(ASSETS / "knight.glb").node_names) == len(at_rest)

    with pytest.raises(occlide.InputError, match="still has 1 actors"):
        world.remove_model(knight)
    world.despawn(actor)
    world.remove_model(knight)
    with pytest.raises(occlide.InputError, match="stale actor"):
        world.rest(actor)


def test_mistakes_are_named(couple: Couple) -> None:
    world, _, mover = couple
    mistakes: dict[str, Callable[[], object]] = {
        r"position must have the shape \(3,\)": lambda: world.set_position(mover, (1, 2)),
        r"rotation\[1\] is NaN": lambda: world.set_transform(mover, rotation=(0, np.nan, 0, 1)),
        "scale": lambda: world.set_transform(mover, scale=np.nan),
        "vertices: 7 vertices": lambda: world.set_vertices(mover, CORNERS[1:]),
        "matrices: 2 joint matrices": lambda: world.set_joints(mover, [np.eye(4)] * 2),
        "end must have the shape": lambda: world.cast([[0, 0, 0]], (1, 1, 1)),
        "1 weights for the 0": lambda: world.set_morph_weights(mover, 0, [1]),
        "no clip": lambda: world.play(mover, "Waltz", 0),
        'no mesh "lid"': lambda: world.set_hidden(mover, "lid"),
        r"faces\[0, 0\] is 8": lambda: occlide.Model.from_arrays(CORNERS, FACES + 8),
    }
    for words, mistake in mistakes.items():
        with pytest.raises(occlide.InputError, match=words):
            mistake()
    with pytest.raises(OSError, match=r"no such\.glb"):
        occlide.Model.load("no such.glb")
    assert couple.collides()
    world.close()
    with pytest.raises(occlide.InputError, match="closed"):
        world.test()
