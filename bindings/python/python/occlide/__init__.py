"""Collision, depth and distance between skinned, animated meshes, on any Vulkan device.

`measure` takes vertices and faces. `check` and `scan` take files, as the commands of those names
do. A `World` holds actors from one frame to the next. Warnings go to the logger "occlide".
"""

from ._answers import Contact, Event, Hit, Impact, Near, Pair, Penetration, Spot
from ._commands import check, scan
from ._errors import DeviceError, Error, FileError, InputError
from ._measure import Measurements, measure
from ._native import Model, Report, World, __version__

__all__ = [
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
    "Pair",
    "Penetration",
    "Report",
    "Spot",
    "World",
    "__version__",
    "check",
    "measure",
    "scan",
]
