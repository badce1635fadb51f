"""Holds volume, signed distance and self-intersections to their peers, and prints one table.

All start from the same arrays. A time is the median of some runs, after one frame that opens the
device and compiles the kernels. It fails if an answer misses its target, and never for a time.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import igl
import manifold3d
import numpy as np

import occlide
import rivals
from peers import Floats, Mesh, duellists

T = TypeVar("T")


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""
    is_wrong: bool = False


class Clock(NamedTuple):
    frames: int
    runs: int

    def time(self, work: Callable[[slice], T]) -> tuple[T, float]:
        """What `work` makes of all frames, and its milliseconds for each."""
        work(slice(self.frames // 2, self.frames // 2 + 1))
        seconds = []
        for _ in range(self.runs):
            start = time.perf_counter()
            result = work(slice(None))
            seconds.append(time.perf_counter() - start)
        return result, 1e3 * float(np.median(seconds)) / self.frames


def some(mesh: Mesh, frames: slice | int) -> Mesh:
    return Mesh(mesh.vertices[frames], mesh.faces)


def wave(vertices: Floats, random: np.random.Generator) -> Floats:
    """A smooth field of motion."""
    return np.asarray(np.sin(vertices @ random.normal(0, 2, (3, 3)) + random.uniform(0, 7, 3)))


def volumes(cases: int) -> Iterator[Row]:
    """manifold3d refuses the characters, so these are a closed ball and ring, bent at random."""
    random = np.random.default_rng(23)
    ring = manifold3d.CrossSection.circle(0.25, 32).translate((0.7, 0)).revolve(96)
    solids = [one.to_mesh64() for one in (manifold3d.Manifold.sphere(0.6, 96), ring)]
    rests = [Mesh(np.array(one.vert_properties), one.tri_verts.astype(np.int64)) for one in solids]
    volume_errors: list[Any] = []
    gradient_errors: list[Any] = []
    while len(volume_errors) < cases:
        a, b = (
            Mesh(rest + 0.08 * wave(rest, random) + random.normal(0, 0.3, 3), faces)
            for rest, faces in rests
        )
        if (exact := rivals.manifold_volume(a, b)) == 0:
            continue
        volume, of_a, of_b = occlide.overlap(*a, *b)
        alone = occlide.overlap(*a, *b, gradients=False).volume
        volume_errors.append(max(abs(volume / exact - 1), abs(alone / exact - 1)))
        rates = []
        for _ in range(4):
            move_a, move_b = wave(a.vertices, random), wave(b.vertices, random)
            after, before = (
                rivals.manifold_volume(
                    Mesh(a.vertices + step * move_a, a.faces),
                    Mesh(b.vertices + step * move_b, b.faces),
                )
                for step in (1e-5, -1e-5)
            )
            rates.append([(of_a * move_a).sum() + (of_b * move_b).sum(), (after - before) / 2e-5])
        found, expected = np.transpose(rates)
        # One rate alone may be near zero, so the four are compared as a vector.
        gradient_errors.append(np.linalg.norm(found - expected) / np.linalg.norm(expected))
    for name, errors, most in ("Volume", volume_errors, 0.02), ("Gradient", gradient_errors, 0.05):
        worst = float(np.max(errors))
        measure = f"{name} against manifold3d, worst of {cases}"
        yield Row(measure, f"{worst:.2%}", f"within {most:.0%}", not worst <= most)


def signed_distances(a: Mesh, b: Mesh, clock: Clock) -> Iterator[Row]:
    points, cores = a.vertices, os.cpu_count() or 1
    found, own = clock.time(lambda at: occlide.signed_distance(points[at], *some(b, at)).distance)
    exact, by_igl = clock.time(lambda at: rivals.igl_signed_distances(points[at], some(b, at)))
    warped, by_warp = clock.time(
        lambda at: rivals.warp_signed_distances(points[at], some(b, at), cores)
    )
    error, warp_error = (1e3 * np.abs(np.abs(one) - np.abs(exact)).max() for one in (found, warped))
    # The fast winding number is an estimate. Where it and occlide disagree, the exact one judges.
    wrong = 0
    for frame, disputed in enumerate((np.sign(found) != np.sign(exact)) & (np.abs(exact) > 1e-5)):
        if disputed.any():
            winding = np.abs(igl.winding_number(*some(b, frame), points[frame, disputed]))
            wrong += int(np.where(found[frame, disputed] < 0, winding < 0.25, winding > 0.75).sum())
    result = f"{error:.4f} mm (Warp: {warp_error:.4f})"
    yield Row("Signed distance against libigl, worst", result, "within 0.01 mm", not error <= 0.01)
    inside = f"{wrong} ({(exact < 0).sum()} of {exact.size} are inside)"
    yield Row("Wrong signs where the winding number is clear", inside, "0", wrong > 0)
    times = f"{own:.1f} / {by_igl:.1f} / {by_warp:.1f}"
    yield Row("Signed distance, ms: occlide / libigl / Warp", times)
    yield Row("The faster peer / occlide", f"{min(by_igl, by_warp) / own:.2f}", "3 or more")


def self_intersections(mesh: Mesh, clock: Clock) -> Iterator[Row]:
    found, own = clock.time(lambda at: occlide.self_intersections(*some(mesh, at)))
    expected, by_fcl = clock.time(lambda at: rivals.fcl_self_intersections(some(mesh, at)))
    ours, theirs = (
        {(frame, *pair) for frame, pairs in enumerate(frames) for pair in pairs.tolist()}
        for frames in (found, expected)
    )
    missed, more = len(theirs - ours), len(ours - theirs)
    # Faces that only touch count for occlide, and fcl's have been shrunk.
    result = f"{missed} / {more} (of {len(theirs)})"
    yield Row("Pairs from python-fcl alone / occlide alone", result, "", missed > len(theirs) / 1e3)
    yield Row("Self-intersections, ms: occlide / python-fcl", f"{own:.1f} / {by_fcl:.1f}")
    yield Row("python-fcl / occlide", f"{by_fcl / own:.2f}", "5 or more")


def prepared(a: Mesh, b: Mesh, clock: Clock) -> Iterator[Row]:
    faces_a, faces_b = occlide.Topology(a.faces), occlide.Topology(b.faces)
    questions: dict[str, Callable[[Floats, Floats], object]] = {
        "measure": lambda one, other: occlide.measure(one, faces_a, other, faces_b),
        "overlap": lambda one, other: occlide.overlap(one, faces_a, other, faces_b),
        "signed_distance": lambda one, other: occlide.signed_distance(one, other, faces_b),
        "self_intersections": lambda one, _: occlide.self_intersections(one, faces_a),
    }
    for name, ask in questions.items():

        def in_a_batch(at: slice, ask: Any = ask) -> object:
            return ask(a.vertices[at], b.vertices[at])

        def one_by_one(at: slice, ask: Any = ask) -> object:
            return list(map(ask, a.vertices[at], b.vertices[at]))

        batch, alone = clock.time(in_a_batch)[1], clock.time(one_by_one)[1]
        result = f"{alone:.1f} / {batch:.1f} = {alone / batch:.2f}"
        yield Row(f"Prepared {name}, ms: a call / a batch's frame", result, "about 1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--apart", type=float, default=0.6, help="metres between the two")
    arguments = parser.parse_args()
    a, b = duellists(arguments.assets, arguments.frames, arguments.apart)
    clock = Clock(arguments.frames, arguments.runs)
    with occlide.World() as world:
        print(f"{world.device_name}, {os.cpu_count()} cores, {clock.frames} frames of the duel")
    print(f"The knight has {a.vertices.shape[1]} vertices and {len(a.faces)} faces,", end=" ")
    print(f"and the dragon {b.vertices.shape[1]} and {len(b.faces)}.\n")
    sections = (
        iter([Row("Measure", "Result", "Target")]),
        volumes(cases=max(clock.frames // 5, 1)),
        signed_distances(a, b, clock),
        self_intersections(a, clock),
        prepared(a, b, clock),
    )
    wrong = []
    for section in sections:
        for row in section:
            print(f"{row.measure:60}{row.result:36}{row.target}".rstrip(), flush=True)
            wrong += [row.measure] * bool(row.is_wrong)
    if wrong:
        raise SystemExit(f"these miss their targets: {'; '.join(wrong)}")


if __name__ == "__main__":
    main()
