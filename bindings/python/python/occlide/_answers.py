"""What a `Report` holds. Points are in world space, and `a` is the older of two actors."""

from dataclasses import dataclass
from typing import Literal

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
