"""What a character is made of, and how its parts merge into one mesh."""

from dataclasses import dataclass, field

import numpy as np

from .paint import Paint
from .rig import Rig, Weights, mirrored
from .shapes import Shape
from .vectors import Floats, Ints, Vec3

INFLUENCES = 4


@dataclass(frozen=True, eq=False)
class Part:
    """One closed piece, with a square of the texture that is `texels` wide.

    A `paired` part is modelled on the left, and mirrored on the right.
    """

    shape: Shape
    paint: Paint
    weights: Weights
    texels: int = 32
    paired: bool = False


@dataclass(frozen=True)
class Prop:
    """A rigid mesh on a bone. Its parts and markers are relative to `offset` on that bone."""

    name: str
    bone: str
    offset: Vec3
    parts: list[Part]
    markers: dict[str, Vec3] = field(default_factory=dict)


@dataclass(frozen=True)
class Model:
    name: str
    rig: Rig
    parts: list[Part]
    props: list[Prop] = field(default_factory=list)


@dataclass(frozen=True)
class Mesh:
    positions: Floats
    normals: Floats
    uvs: Floats
    weights: Floats
    """Indexed [vertex, bone]."""
    triangles: Ints

    def influences(self) -> tuple[Ints, Floats]:
        """Each vertex's heaviest bones, and their weights."""
        joints = np.argsort(-self.weights, axis=1, kind="stable")[:, :INFLUENCES]
        weights = np.take_along_axis(self.weights, joints, axis=1).round(4)
        weights[:, 0] = 1 - weights[:, 1:].sum(axis=1)  # takes up the rounding error
        return np.where(weights > 0, joints, 0), weights


@dataclass(frozen=True)
class Material:
    name: str
    colour: str
    double_sided: bool = False


@dataclass(frozen=True)
class DressedModel:
    """Several skinned meshes by name, each with a primitive for each of its plain materials."""

    name: str
    rig: Rig
    meshes: dict[str, dict[Material, Mesh]]


def merge(parts: list[Part], rig: Rig, uvs: dict[Part, Floats]) -> Mesh:
    meshes = []
    for part in parts:
        positions, normals, triangles = part.shape.surface()
        weights = np.zeros((len(positions), len(rig.names)))
        for name, share in part.weights(positions).items():
            weights[:, rig.names.index(name)] = share
        meshes.append(Mesh(positions, normals, uvs[part], weights, triangles))
        if part.paired:
            flip = np.array([-1, 1, 1])
            twins = np.zeros_like(weights)
            for bone, name in enumerate(rig.names):
                twins[:, rig.names.index(mirrored(name))] += weights[:, bone]
            meshes.append(
                Mesh(positions * flip + 0.0, normals * flip, uvs[part], twins, triangles[:, ::-1])
            )
    return join(meshes)


def join(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uvs for mesh in meshes]),
        np.concatenate([mesh.weights for mesh in meshes]),
        np.concatenate([mesh.triangles + n for mesh, n in zip(meshes, starts, strict=True)]),
    )
