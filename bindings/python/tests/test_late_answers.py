"""Shots in the past, pushes, and a model's skin."""

from collections.abc import Iterator

import numpy as np
import pytest

import occlide
from shapes import CORNERS, FACES
from support import ASSETS

CUBE = occlide.Model.from_arrays(CORNERS, FACES, "cube")


@pytest.fixture
def world() -> Iterator[occlide.World]:
    with occlide.World(frames_in_flight=1) as opened:
        yield opened


def test_a_shot_is_judged_in_the_past_while_the_ring_is_full(world: occlide.World) -> None:
    shooter, runner = world.spawn(CUBE), world.spawn(CUBE)
    world.set_position(shooter, (18, 0, -5))
    world.set_history(runner, 0.25)
    for tick in range(21):
        world.set_position(runner, (tick, 0, 0))
        world.remember(tick / 20)
    frame = world.submit()
    assert frame is not None
    start, end = [(18, 0, -9)] * 3, [(18, 0, 9)] * 3
    world.cast(start, end, sparing=[shooter], at=[0.9, 1, 0.1], user_data=[2**64 - 1, 1, 2])
    assert world.submit() is None

    world.set_position(runner, (50, 0, 0))
    world.break_history(runner)
    world.remember(2)
    [[held]] = world.cast_now((20, 0, -9), (20, 0, 9), at=1.9).hits  # type: ignore[misc]
    assert held.actor == runner

    late = world.poll()
    assert late is not None
    assert late.transform(runner) == occlide.Transform((20, 0, 0), (0, 0, 0, 1), (1, 1, 1))
    report = world.test()
    struck, missed, untested = report.hits
    assert [hit.actor for hit in struck or []] == [runner]
    assert missed == [] and untested is None
    assert report.probe_user_data == [2**64 - 1, 1, 2]

    with pytest.raises(occlide.InputError, match="at has 2 values, for 3 probes"):
        world.cast(start, end, at=[0.9, 1])
    world.despawn(shooter)
    with pytest.raises(occlide.InputError, match="stale"):
        world.cast(start, end, sparing=[shooter])


def test_a_pusher_rests_a_mover_against_a_wall(world: occlide.World) -> None:
    _, mover = world.spawn(CUBE), world.spawn(CUBE)
    world.set_measures(mover, within=0.2, depth=True)
    world.set_position(mover, (1.5, 0, 0))
    pusher = occlide.Pusher(plane=(0, 1, 0))
    reports: list[occlide.Report | None] = [None] * 3
    for _ in range(40):
        wanted = np.add(world.transform(mover).position, (-0.025, 0, 0))
        world.set_position(mover, wanted)
        world.set_position(mover, wanted + pusher.moves(world, reports.pop(0), [mover])[0])
        reports.append(world.test())
    assert world.transform(mover).position == pytest.approx((1.001, 0, 0), abs=1e-4)
    with occlide.World() as other, pytest.raises(occlide.InputError, match="another world"):
        pusher.moves(world, other.test(), [mover])


def test_the_skin_gives_the_vertices_that_the_gpu_has(world: occlide.World) -> None:
    model = occlide.Model.load(ASSETS / "knight.glb")
    knight, skin = world.spawn(model), model.skin
    world.play(knight, "Attack", 0.4)
    palette = world.node_transforms(knight)[skin.nodes] @ skin.inverse_binds
    bind = np.c_[model.bind_positions, np.ones(model.vertex_count)]
    posed = np.einsum("vk,vkij,vj->vi", skin.weights, palette[skin.joints], bind)
    assert posed[:, :3] == pytest.approx(world.read_vertices(knight), abs=1e-5)

    with pytest.raises(occlide.InputError, match="every node takes one"):
        world.set_joints(knight, world.joints(knight)[1:])
