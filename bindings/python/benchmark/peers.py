"""Times `occlide.measure` beside python-fcl and libigl on frames of the duel, and compares answers.

All start from the same arrays. Each peer has the shortcuts that a careful user would give it: it
skips a frame whose boxes are apart, and looks only at what lies in the other mesh's box.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import fcl
import igl
import numpy as np
from numpy.typing import NDArray

import occlide

Floats = NDArray[np.float64]
T = TypeVar("T")


class Mesh(NamedTuple):
    vertices: Floats
    faces: NDArray[np.int64]


def duellists(assets: Path, frames: int, apart: float) -> list[Mesh]:
    meshes = []
    with occlide.World() as world:
        for name, side in (("knight", -1), ("dragon", 1)):
            actor = world.spawn(model := occlide.Model.load(assets / f"{name}.glb"))
            world.set_transform(actor, (side * apart / 2, 0, 0), (0, -side, 0, 1))
            posed = []
            for seconds in np.linspace(0, model.clips["Duel"], frames, endpoint=False):
                world.play(actor, "Duel", seconds)
                posed.append(world.read_vertices(actor))
            meshes.append(Mesh(np.array(posed), model.faces.astype(np.int64)))
    return meshes


def box_codes(vertices: Floats, other: Floats) -> NDArray[np.uint8]:
    """For each vertex, a bit for each side of the other's box that it lies beyond."""
    beyond = np.hstack([vertices < other.min(axis=0), vertices > other.max(axis=0)])
    return np.packbits(beyond, axis=1)[:, 0]


def fcl_collides(a: Mesh, b: Mesh) -> bool:
    """python-fcl cannot refit a tree, so each frame builds two."""
    bodies = []
    for own, other in ((a, b), (b, a)):
        codes = box_codes(own.vertices, other.vertices)[own.faces]
        faces = own.faces[(codes[:, 0] & codes[:, 1] & codes[:, 2]) == 0]
        if not len(faces):
            return False
        used, faces = np.unique(faces, return_inverse=True)
        faces = faces.reshape(-1, 3)
        tree = fcl.BVHModel()
        tree.beginModel(len(used), len(faces))
        tree.addSubModel(own.vertices[used], faces)
        tree.endModel()
        bodies.append(fcl.CollisionObject(tree))
    return bool(fcl.collide(*bodies))


def igl_depth(a: Mesh, b: Mesh) -> float:
    """The deepest vertex of either, by its fast winding number and then its distance."""
    depth = 0.0
    for own, other in ((a, b), (b, a)):
        points = own.vertices[box_codes(own.vertices, other.vertices) == 0]
        if len(points):
            points = points[igl.fast_winding_number(other.vertices, other.faces, points) > 0.5]
        if len(points):
            squares = igl.point_mesh_squared_distance(points, other.vertices, other.faces)[0]
            depth = max(depth, float(np.sqrt(squares.max())))
    return depth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--frames", type=int, default=1000)
    parser.add_argument("--apart", type=float, default=2.0, help="metres between the two")
    arguments = parser.parse_args()
    a, b = duellists(arguments.assets, arguments.frames, arguments.apart)
    milliseconds: dict[str, float] = {}

    def timed(name: str, work: Callable[[], T]) -> T:
        start = time.perf_counter()
        result = work()
        milliseconds[name] = round(1e3 * (time.perf_counter() - start) / arguments.frames, 3)
        return result

    def each_frame(peer: Callable[[Mesh, Mesh], Any]) -> NDArray[Any]:
        frames = zip(a.vertices, b.vertices, strict=True)
        return np.array([peer(Mesh(one, a.faces), Mesh(other, b.faces)) for one, other in frames])

    # The first call opens the device and makes its pipelines.
    step = max(arguments.frames // 10, 1)
    occlide.measure(a.vertices[::step], a.faces, b.vertices[::step], b.faces)
    verdicts = timed("yes_or_no", lambda: occlide.measure(*a, *b, depth=False, within=0)).colliding
    depths = timed("depth", lambda: occlide.measure(*a, *b, within=0)).depth
    timed("depth_and_distance", lambda: occlide.measure(*a, *b))
    crossings = timed("fcl", lambda: each_frame(fcl_collides))
    vertex_depths = timed("igl", lambda: each_frame(igl_depth))

    # A vertex is one point of a surface, so libigl's depth can only be the smaller.
    too_shallow = int((depths < 0.95 * vertex_depths - 0.001).sum())
    missed = int((crossings & ~verdicts).sum())
    figures = {
        "frames": arguments.frames,
        "colliding": int(verdicts.sum()),
        "ms": milliseconds,
        "times_as_fast_as_fcl": round(milliseconds["fcl"] / milliseconds["yes_or_no"], 2),
        "times_as_fast_as_igl": round(milliseconds["igl"] / milliseconds["depth"], 2),
        "verdicts_unlike_fcl": int((crossings != verdicts).sum()),
        "shallower_than_igl": too_shallow,
        "collisions_with_no_depth_in_igl": int((verdicts & (vertex_depths == 0)).sum()),
    }
    print(json.dumps(figures))
    if missed or too_shallow or not verdicts.any():
        raise SystemExit("the answers disagree, or nothing collided")


if __name__ == "__main__":
    main()
