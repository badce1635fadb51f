"""What reports and models give. Points are in world space, and `a` is the older of two actors."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Verdict = Literal["colliding", "separate", "untested"]


@dataclass(frozen=True, slots=True)
class Spot:
    """A point of an actor's surface, by indices into its model's `mesh_names` and `faces`."""

    mesh: int
    triangle: int
    barycentric: Vector
    in_bone: Vector


@dataclass(frozen=True, slots=True)
class Contact:
    """Where the triangles of one pair of bones cross. The normal is that of `b`'s triangle."""

    point: Vector
    normal: Vector
    bone_a: str
    bone_b: str
    on_a: Spot
    on_b: Spot


@dataclass(frozen=True, slots=True)
class Impact:
    """The first touch during a motion. It has no spots if one actor started inside the other."""

    fraction: float
    point: Vector
    normal: Vector
    bone_a: str
    bone_b: str
    on_a: Spot | None
    on_b: Spot | None


@dataclass(frozen=True, slots=True)
class Near:
    """The shortest way between two actors that do not collide."""

    distance: float
    point_a: Vector
    point_b: Vector
    bone_a: str
    bone_b: str
    on_a: Spot
    on_b: Spot


@dataclass(frozen=True, slots=True)
class Penetration:
    """The deepest buried point, and the direction in which moving `b` shrinks the overlap."""

    depth: float
    deepest: Vector
    push: Vector


class _HoldsArrays:
    """Compares a data class by the contents of its arrays, so that a `Pair` still compares."""

    __slots__: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(getattr(self, name), getattr(other, name)) for name in self.__slots__
        )


@dataclass(frozen=True, slots=True, eq=False)
class Overlap(_HoldsArrays):
    """The volume inside both actors and, if asked for, its gradient at each vertex of each."""

    volume: float
    gradient_a: NDArray[np.float64] | None
    gradient_b: NDArray[np.float64] | None


@dataclass(frozen=True, slots=True, eq=False)
class BuriedSurface(_HoldsArrays):
    """The faces of each actor that lie wholly inside the other, and those that the other cuts."""

    whole_a: NDArray[np.int64]
    whole_b: NDArray[np.int64]
    cut_a: NDArray[np.int64]
    cut_b: NDArray[np.int64]


class SignedDistances(NamedTuple):
    """For each point: its distance, negative inside, and the nearest face with its three weights."""

    distance: NDArray[np.float64]
    face: NDArray[np.int64]
    barycentric: NDArray[np.float64]


@dataclass(frozen=True, slots=True, eq=False)
class Skin(_HoldsArrays):
    """A row of `joints` and `weights` for each vertex, padded with weights of 0.

    A joint is an index into `nodes` and `inverse_binds`. It takes a bind position through its
    inverse bind, and then through its node's transform.
    """

    joints: NDArray[np.int64]
    weights: NDArray[np.float32]
    nodes: NDArray[np.int64]
    inverse_binds: NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Transform:
    """Where an actor stands, as on a glTF node. The rotation is (x, y, z, w)."""

    position: Vector
    rotation: tuple[float, float, float, float]
    scale: Vector


@dataclass(frozen=True, slots=True)
class Pair:
    """Two actors whose boxes overlapped. `contained` is the inner one, where no triangles cross."""

    a: int
    b: int
    verdict: Verdict
    contained: int | None
    contacts: list[Contact]
    impact: Impact | None
    near: Near | None
    penetration: Penetration | None
    overlap: Overlap | None = None
    buried_surface: BuriedSurface | None = None


@dataclass(frozen=True, slots=True)
class Event:
    """Two actors have begun to collide, or have parted."""

    kind: Literal["began", "ended"]
    a: int
    b: int


@dataclass(frozen=True, slots=True)
class Hit:
    """A probe's first touch of one actor. The normal faces the probe."""

    actor: int
    bone: str
    distance: float
    point: Vector
    normal: Vector
    spot: Spot
