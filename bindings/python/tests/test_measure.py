"""`measure`, against what geometry says of cubes, and against the command on the duel."""

import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import occlide
from shapes import CORNERS, FACES, cubes_at
from support import ASSETS, command, duel, run, write_scenes


@pytest.mark.parametrize(("width", "far"), [(np.float32, 0.0), (np.float64, 1e7)])
def test_a_small_cube_around_a_large_one(width: type, far: float) -> None:
    centres = np.random.default_rng(17).uniform(-0.8, 0.8, (150, 3))
    small: Any = (cubes_at(centres, 0.2) + far).astype(width)
    colliding, depth, distance = occlide.measure((CORNERS + far).astype(width), FACES, small, FACES)

    gaps = np.linalg.norm(np.maximum(np.abs(centres) - 0.6, 0), axis=1)
    # The point of the small cube's surface that is nearest the centre is the deepest.
    buried = np.maximum(0.5 - np.abs(np.abs(centres).max(axis=1) - 0.1), 0)
    assert 30 < colliding.sum() < 120 and colliding.dtype == np.bool_
    np.testing.assert_array_equal(colliding, gaps == 0)
    np.testing.assert_allclose(distance, gaps, atol=1e-5)
    np.testing.assert_allclose(depth, buried, rtol=0.05, atol=1e-3)
    assert not depth[~colliding].any() and not distance[colliding].any()


def test_a_mesh_with_a_hole_still_has_an_inside() -> None:
    found = occlide.measure(CORNERS, FACES[1:], 0.2 * CORNERS, FACES)
    assert found.colliding.tolist() == [True]
    assert found.depth[0] == pytest.approx(0.4, rel=0.1)


def test_a_person_in_a_room_is_as_deep_as_they_have_sunk() -> None:
    room, person = (4 * CORNERS, FACES[:, ::-1]), (cubes_at([[0, 0, 0], [0, -1.8, 0]]), FACES)
    assert occlide.measure(*room, *person).depth[0] == pytest.approx(1.5, rel=0.05)
    for found in (
        occlide.measure(*room, *person, surface_only="a"),
        occlide.measure(*person, *room, surface_only="b"),
    ):
        assert found.colliding.tolist() == [False, True]
        np.testing.assert_allclose([found.depth, found.distance], [[0, 0.3], [1.5, 0]], rtol=0.05)


def test_a_finer_tolerance_finds_the_middle_of_a_face() -> None:
    # A thin plate cuts through the cube, and no vertex lies near its deepest point.
    heights = np.linspace(0.1, 0.4, 7)
    plates = CORNERS * [3.1, 3.7, 1e-3] + heights[:, None, None] * [1, 0.5, 1]
    found = occlide.measure(CORNERS, FACES, plates, FACES, tolerance=0.002, precision=1e-4)
    np.testing.assert_allclose(found.depth, 0.5005 - heights, rtol=0.002)


def test_what_is_not_asked_for_is_not_passed_off_as_zero() -> None:
    moving = cubes_at([[0.5, 0, 0], [1.2, 0, 0], [3.0, 0, 0]])
    found = occlide.measure(CORNERS, FACES, moving, FACES, depth=False, within=0.5)
    np.testing.assert_array_equal(found.depth, [np.nan, 0, 0])
    np.testing.assert_allclose(found.distance, [0, 0.2, np.inf], atol=1e-6)


def test_any_layout_of_array_reads_alike() -> None:
    frames = cubes_at([[2, 0, 0], [3, 0, 0]])
    layouts: list[Any] = [
        frames.tolist(),
        np.asfortranarray(frames),
        frames.astype(">f4"),
        frames.astype(np.float16),
        np.repeat(frames, 2, axis=1)[:, ::2],
    ]
    for vertices in layouts:
        found = occlide.measure(CORNERS, FACES.astype(np.uint8), vertices, FACES.tolist())
        np.testing.assert_allclose(found.distance, [1, 2], atol=1e-6)
    assert occlide.measure(frames[:0], FACES, CORNERS, FACES).depth.shape == (0,)


def changed(array: NDArray[Any], index: tuple[int, ...], value: float) -> NDArray[Any]:
    copy = array.copy()
    copy[index] = value
    return copy


FRAMES = cubes_at(np.zeros((4, 3)))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("vertices_a", CORNERS[:, :2], r"shape .* not \(8, 2\)"),
        ("vertices_a", CORNERS[:0], "shape"),
        ("vertices_a", changed(CORNERS, (3, 0), np.inf), "vertex 3 is"),
        ("vertices_a", [[0, 0, 0], [1, 1]], "not an array"),
        ("vertices_b", None, "real numbers"),
        ("vertices_b", FRAMES[0, 0], "shape"),
        ("vertices_b", FRAMES[:3], "has 3"),
        ("vertices_b", changed(FRAMES, (2, 5, 1), np.nan), "vertex 5 of frame 2"),
        ("faces_a", changed(FACES, (4, 1), 8), r"\[4, 1\] is 8"),
        ("faces_a", FACES[:0], "shape"),
        ("faces_b", changed(FACES, (0, 0), -1), "is -1"),
        ("faces_b", changed(FACES, (0, 0), 2**32), "out of range"),
        ("faces_b", FACES.astype(float), "integers"),
        ("faces_b", FACES.ravel(), "shape"),
        ("within", np.nan, "0 or more"),
        ("precision", 0, "above 0"),
        ("tolerance", np.nan, "between"),
        ("surface_only", True, '"a", "b"'),
    ],
)
def test_a_bad_argument_is_named(name: str, value: Any, words: str) -> None:
    arguments: dict[str, Any] = {
        "vertices_a": FRAMES,
        "faces_a": FACES,
        "vertices_b": FRAMES,
        "faces_b": FACES,
    }
    with pytest.raises(ValueError, match=f"{name}.*{words}") as raised:
        occlide.measure(**(arguments | {name: value}))
    assert isinstance(raised.value, occlide.Error)


def test_the_duel_s_vertices_measure_as_the_command_checks_its_scenes(tmp_path: Path) -> None:
    moments = [0.0, 0.9, 1.1, 1.3, 1.5, 2.0]
    meshes: list[Any] = []
    with occlide.World() as world:
        for spec in duel(0)["actors"]:
            actor = world.spawn(model := occlide.Model.load(spec["model"]))
            world.set_transform(actor, spec["position"], spec["rotation"])
            frames = []
            for seconds in moments:
                world.play(actor, "Duel", seconds)
                frames.append(world.read_vertices(actor))
            meshes += [frames, model.faces]
    found = occlide.measure(*meshes)
    answers = command(
        "check", write_scenes(tmp_path, *map(duel, moments)), "--depth", "--within", 9
    )
    depths = [sum(one["depth"] for one in answer["collisions"]) for answer in answers]
    distances = [sum(one["distance"] for one in answer["near"]) for answer in answers]
    assert found.colliding.tolist() == [False, False, True, True, True, False]
    np.testing.assert_allclose(found.depth, depths, rtol=0.06, atol=1e-3)
    np.testing.assert_allclose(found.distance, distances, atol=1e-4)


def test_threads_measure_at_once() -> None:
    distances = {}

    def work(gap: int) -> None:
        distances[gap] = occlide.measure(CORNERS, FACES, cubes_at([[gap + 1, 0, 0]] * 50), FACES)[2]

    threads = [threading.Thread(target=work, args=(gap,)) for gap in (1, 2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    np.testing.assert_allclose([distances[1], distances[2]], [[1] * 50, [2] * 50], atol=1e-6)


# Each would run for many minutes. The timer's thread can only send the signal if the GIL is free.
ENDLESS = {
    "measure": "occlide.measure(CORNERS, FACES, frames, FACES, precision=1e-6)",
    "scan": f"occlide.scan({str(ASSETS / 'crowd.json')!r}, end=30_000)",
}
INTERRUPTED = """
import numpy as np, occlide, signal, threading
from shapes import *
signal.signal(signal.SIGINT, signal.default_int_handler)
frames = cubes_at(np.full((500_000, 3), 0.3)).astype("f4")
threading.Timer(2, signal.raise_signal, [signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(occlide.measure(CORNERS, FACES, CORNERS + [3, 0, 0], FACES).distance)
"""


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_it_and_the_next_call_works(name: str) -> None:
    script = [sys.executable, "-c", INTERRUPTED.format(call=ENDLESS[name])]
    done = subprocess.run(
        script, cwd=Path(__file__).parent, capture_output=True, check=False, timeout=120
    )
    assert (done.stdout, done.stderr) == (b"[2.]\n", b"")


def test_a_fork_is_refused_and_does_not_hang() -> None:
    script = """
import occlide, os
from shapes import *
world = occlide.World()
if os.fork() == 0:
    del world
    try:
        occlide.measure(CORNERS, FACES, CORNERS, FACES)
    except occlide.DeviceError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
"""
    assert "spawn" in run("timeout", 120, sys.executable, "-c", script, cwd=Path(__file__).parent)
