"""Collision, depth and distance between skinned, animated meshes, on any Vulkan device.

`measure`, `overlap`, `signed_distance` and `self_intersections` take vertices and faces, and
`occlide.torch` has gradients for PyTorch. `check`, `scan` and `fix` take files, as the commands of
those names do. A `World` holds actors from one frame to the next. Warnings go to the logger
"occlide".
"""

from ._answers import (
    BuriedSurface,
    Contact,
    Event,
    Hit,
    Impact,
    Near,
    Overlap,
    Pair,
    Penetration,
    SignedDistances,
    Skin,
    Spot,
    Transform,
)
from ._commands import check, fix, scan
from ._errors import DeviceError, Error, FileError, InputError
from ._measure import Measurements, Overlaps, measure, overlap, self_intersections, signed_distance
from ._native import Model, Part, Pusher, Report, Topology, World, __version__

__all__ = [
    "BuriedSurface",
    "Contact",
    "DeviceError",
    "Error",
    "Event",
    "FileError",
    "Hit",
    "Impact",
    "InputError",
    "Measurements",
    "Model",
    "Near",
    "Overlap",
    "Overlaps",
    "Pair",
    "Part",
    "Penetration",
    "Pusher",
    "Report",
    "SignedDistances",
    "Skin",
    "Spot",
    "Topology",
    "Transform",
    "World",
    "__version__",
    "check",
    "fix",
    "measure",
    "overlap",
    "scan",
    "self_intersections",
    "signed_distance",
]
