"""One connected surface of quads: modelled coarsely as tubes, and then subdivided."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .vectors import Floats, Ints, cross, floats, unit

Tile = tuple[float, float, float, float]
"""A rectangle of the UV square: left, top, width and height."""
TILE_MARGIN = 0.01
Item = TypeVar("Item", np.int64, np.float64)


def in_tile(tile: Tile, uvs: Floats) -> Floats:
    """Takes coordinates from the unit square into a tile."""
    corner, size = floats(tile).reshape(2, 2)
    return floats(corner + TILE_MARGIN + uvs * (size - 2 * TILE_MARGIN))


@dataclass(frozen=True)
class Quads:
    """A closed surface, whose quads are wound outward."""

    points: Floats
    corners: Ints
    """Indexed [quad, corner]."""
    uvs: Floats
    """Indexed [quad, corner, axis], since a point on a seam has several."""
    regions: NDArray[np.str_]
    """The part of the body that each quad belongs to."""

    def normals(self) -> Floats:
        a, b, c, d = self.points[self.corners.T]
        return unit(_mean_at(self.corners, cross(c - a, d - b)[:, None]))

    def subdivided(self) -> "Quads":
        """One step of Catmull and Clark's scheme, which makes four quads of each."""
        ends = np.sort(np.dstack([self.corners, np.roll(self.corners, -1, axis=1)]))
        edges, sides = np.unique(ends.reshape(-1, 2), axis=0, return_inverse=True)
        sides = sides.reshape(-1, 4)
        centres = self.points[self.corners].mean(axis=1)
        middles = self.points[edges].mean(axis=1)
        on_edges = (middles + _mean_at(sides, centres[:, None])) / 2
        valence = np.bincount(edges.ravel())[:, None]
        around = _mean_at(self.corners, centres[:, None]) + 2 * _mean_at(edges, middles[:, None])
        moved = (around + (valence - 3) * self.points) / valence

        centre_indices = len(moved) + len(edges) + np.arange(len(centres))
        side_uvs = (self.uvs + np.roll(self.uvs, -1, axis=1)) / 2
        return Quads(
            np.concatenate([moved, on_edges, centres]),
            _quarters(self.corners, len(moved) + sides, centre_indices),
            _quarters(self.uvs, side_uvs, self.uvs.mean(axis=1)),
            self.regions.repeat(4),
        )


def _mean_at(indices: Ints, values: Floats) -> Floats:
    """For each index, the mean of the vectors in the rows that hold it."""
    sums = np.zeros((indices.max() + 1, 3))
    np.add.at(sums, indices, values)
    return floats(sums / np.bincount(indices.ravel())[:, None])


def _quarters(
    corners: NDArray[Item], sides: NDArray[Item], centres: NDArray[Item]
) -> NDArray[Item]:
    """A quad at each corner: from it along a side, to the centre, and back along the other side."""
    parts = [corners, sides, centres[:, None].repeat(4, axis=1), np.roll(sides, 1, axis=1)]
    return np.stack(parts, axis=2).reshape(-1, *corners.shape[1:])


class Cage:
    """Collects tubes. They join where they share a loop of points."""

    def __init__(self) -> None:
        self._points: list[Floats] = []
        self._quads: list[tuple[list[int], Floats, str]] = []

    def loop(self, points: Floats) -> list[int]:
        """Adds points, and gives their indices."""
        self._points.extend(points)
        return list(range(len(self._points) - len(points), len(self._points)))

    def tube(
        self, loops: Sequence[list[int]], regions: Sequence[str], tile: Tile, flip: bool = False
    ) -> None:
        """Joins each loop to the next, and closes the last.

        `regions` names each band between two loops. Unless `flip` is set, the loops run
        counter-clockwise as seen from the closed end.
        """
        sides, last = len(loops[0]), len(loops) - 1

        def add(corners: list[int], cells: list[tuple[float, float]], region: str) -> None:
            uvs = in_tile(tile, floats(cells) / (sides, len(loops)))
            step = -1 if flip else 1
            self._quads.append((corners[::step], uvs[::step], region))

        for row, region in enumerate(regions):
            for side in range(sides):
                cells = [(side, row), (side + 1, row), (side + 1, row + 1), (side, row + 1)]
                add([loops[v][u % sides] for u, v in cells], [*cells], region)
        [tip] = self.loop(np.mean([self._points[n] for n in loops[last]], axis=0, keepdims=True))
        for side in range(0, sides, 2):
            rim = [loops[last][(side + n) % sides] for n in range(3)]
            kite = [(0, 0.5), (1, 0.1), (2, 0.5), (1, 1)]
            add([*rim, tip], [(side + u, last + v) for u, v in kite], regions[-1])

    def open_around(self, point: int) -> None:
        """Removes the quads that meet at a point, for another tube to start there."""
        self._quads = [quad for quad in self._quads if point not in quad[0]]

    def quads(self) -> Quads:
        corners, uvs, regions = zip(*self._quads, strict=True)
        used, renumbered = np.unique(corners, return_inverse=True)
        points = np.array(self._points)[used]
        return Quads(points, renumbered.reshape(-1, 4), np.array(uvs), np.array(regions))
