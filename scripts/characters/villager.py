"""The villager: a whole body, with clothes and hair over it as meshes of their own.

His fault is deliberate. The skin has painted weights and the clothes have plain ones, so his
elbows and knees come through the cloth when they bend far.
"""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import LinearNDInterpolator

from .cage import Quads, Tile, in_tile
from .model import DressedModel, Material, Mesh, join
from .shapes import Shape, ball, tube
from .vectors import Floats, Vec3, Y, Z, floats, smoothstep
from .villager_body import ARM_HEIGHT, RIG, painted_weights, plain_weights, surface

SKIN = Material("Skin", "#f0bf9b")
SHIRT = Material("Shirt", "#3f9b6e", double_sided=True)
TROUSERS = Material("Trousers", "#3d4f8f", double_sided=True)
LEATHER = Material("Leather", "#5b4238", double_sided=True)
HAIR = Material("Hair", "#7a4526", double_sided=True)
EYE = Material("Eye", "#ffffff")
PUPIL = Material("Pupil", "#232a45")
LIPS = Material("Lips", "#a5504c")

MIRROR: Vec3 = (-1, 1, 1)
WHOLE_SQUARE: Tile = (0, 0, 1, 1)


def model() -> DressedModel:
    body = surface()
    face = _Face(body)
    return DressedModel(
        "villager",
        RIG,
        {
            "Body": {SKIN: _skin(body, face)},
            "Shirt": {SHIRT: _shirt(body)},
            "Trousers": {TROUSERS: _trousers(body)},
            "Shoes": {LEATHER: _layer(body, ["foot"], 0.005)},
            "Hair": {HAIR: _hair(body, face)},
            "Eyes": _eyes(face),
            "Mouth": {LIPS: _mouth(face)},
        },
    )


class _Face:
    """Finds the places for the features."""

    def __init__(self, body: Quads) -> None:
        points = body.points[np.unique(body.corners[body.regions == "face"])]
        front = points[points[:, 2] > 0.02]
        self._depth = LinearNDInterpolator(front[:, :2], front[:, 2])

    def at(self, x: float, y: float, lift: float = 0) -> Vec3:
        return x, y, float(self._depth([x], [y])[0]) + lift


def _layer(
    body: Quads,
    regions: list[str],
    gap: float | Floats,
    weights: Callable[[Floats], Floats] = plain_weights,
) -> Mesh:
    """A copy of some regions that lies `gap` over the skin. That may differ from point to point."""
    chosen = np.isin(body.regions, regions)
    corners, uvs = body.corners[chosen].ravel(), body.uvs[chosen].reshape(-1, 2)
    # A point becomes one vertex for each of its UVs.
    keys = np.column_stack([corners, uvs.round(6)])
    _, firsts, vertices = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    triangles = vertices.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    kept, normals = corners[firsts], body.normals()
    positions = body.points + normals * np.reshape(gap, (-1, 1))
    return Mesh(positions[kept], normals[kept], uvs[firsts], weights(body.points)[kept], triangles)


def _solid(shape: Shape, tile: Tile = WHOLE_SQUARE) -> Mesh:
    positions, normals, triangles = shape.surface()
    rings, sides, _ = shape.grid.shape
    cells = np.dstack(np.meshgrid(np.linspace(0, 1, sides), np.linspace(0, 1, rings)))
    uvs = in_tile(tile, cells.reshape(-1, 2))
    return Mesh(positions, normals, uvs, plain_weights(positions), triangles)


def _pair(shape: Shape) -> list[Shape]:
    return [shape, shape.scaled(MIRROR)]


def _skin(body: Quads, face: _Face) -> Mesh:
    nose = ball((0.015, 0.017, 0.018), 10).placed(face.at(0, 1.597))
    ear = ball((0.012, 0.024, 0.016), 8).placed((0.097, 1.598, 0.008), (0, -20, 0))
    thumb = [(0.735, ARM_HEIGHT, 0.025, 0.015), (0.775, ARM_HEIGHT - 0.006, 0.07, 0.011)]
    shapes = [nose, *_pair(ear), *_pair(tube(thumb, 3, 8, across=Y))]
    small = [_solid(shape, (n / 8, 0.875, 0.125, 0.125)) for n, shape in enumerate(shapes)]
    return join([_layer(body, list(body.regions), 0, painted_weights), *small])


def _shirt(body: Quads) -> Mesh:
    x, y, _ = np.abs(body.points.T)
    hem, cuffs = smoothstep(1.14, 1.06, y), smoothstep(0.62, 0.64, x)
    gap = 0.007 + 0.003 * hem + 0.003 * cuffs
    return _layer(body, ["waist", "torso", "collar", "sleeve", "cuff"], gap)


def _trousers(body: Quads) -> Mesh:
    """They are tight at the waist, under the shirt's hem, and wider at the ankles."""
    y = body.points[:, 1]
    gap = 0.005 + 0.003 * smoothstep(0.8, 0.65, y) + 0.002 * smoothstep(0.34, 0.18, y)
    return _layer(body, ["waist", "pelvis", "leg"], gap)


def _hair(body: Quads, face: _Face) -> Mesh:
    gap = np.full(len(body.points), 0.02)
    gap[body.corners[body.regions == "face"]] = 0.003  # the hairline
    brow = [(0.02, 1.655, 0.004), (0.04, 1.661, 0.005), (0.06, 1.655, 0.003)]
    shape = tube([(*face.at(x, y), radius) for x, y, radius in brow], 4, 6, across=Z)
    return join([_layer(body, ["scalp"], gap), *map(_solid, _pair(shape))])


def _eyes(face: _Face) -> dict[Material, Mesh]:
    white = ball((0.018, 0.016, 0.008), 10).placed(face.at(0.039, 1.628), (0, 22, 0))
    pupil = ball((0.01, 0.012, 0.005), 10).placed(face.at(0.039, 1.628, 0.006), (0, 18, 0))
    shapes = {EYE: white, PUPIL: pupil}
    return {material: join([*map(_solid, _pair(shape))]) for material, shape in shapes.items()}


def _mouth(face: _Face) -> Mesh:
    smile = [(-0.028, 1.569), (-0.015, 1.56), (0, 1.557), (0.015, 1.56), (0.028, 1.569)]
    return _solid(tube(floats([(*face.at(x, y), 0.0035) for x, y in smile]), 7, 6, across=Z))
