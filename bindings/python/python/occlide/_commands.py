"""The commands `occlide check`, `occlide scan` and `occlide fix`, as functions."""

import json
import math
import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from . import _native
from ._errors import InputError
from ._measure import check_precision

Path: TypeAlias = str | os.PathLike[str]
Method: TypeAlias = Literal["basic", "fitted", "exact"]
Views: TypeAlias = Literal["camera", "z", "xyz"]


def check(
    path: Path,
    *more: Path,
    within: float | None = None,
    depth: bool = False,
    volume: bool = False,
    self: bool = False,
    separate: bool = False,
    separate_along: str | None = None,
    method: Method | None = None,
    views: Views | None = None,
    resolution: int | None = None,
    contacts: bool = True,
    containment: bool = True,
    precision: float | None = None,
    animations: Path | Iterable[Path] = (),
    bone_map: Path | None = None,
    hide: str | Iterable[str] = (),
    device: str | None = None,
) -> list[dict[str, Any]]:
    """Tests each scene of a scene file once, or the one scene that some model files make.

    It gives what `occlide check --json` prints, and the keywords are that command's flags. A scene
    that fails gives a dict with only `extras` and `error`, and the rest still run.
    """
    if within is not None and not 0 <= within < math.inf:
        raise InputError(f"within must be finite and 0 or more, and not {within}")
    separate = separate or separate_along is not None
    flags = {"depth": depth, "volume": volume, "self": self, "separate": separate}
    given = ["within"] * (within is not None) + [name for name, is_on in flags.items() if is_on]
    if method in ("basic", "fitted") and given:
        raise InputError(f'{given[0]} needs method="exact", and not "{method}"')
    asked = {"within": within, **flags, **_axes(separate_along)}
    loading = _loading([path, *more], animations, bone_map, hide, device)
    choices = _choices(method, views, resolution, contacts, containment, precision)
    return [json.loads(line) for line in _native.check(loading, choices, asked, bool(given))]


def scan(
    path: Path,
    *more: Path,
    start: float = 0.0,
    end: float | None = None,
    fps: float = 30.0,
    self: bool = False,
    swept: bool = False,
    floor: float | None = None,
    all_clips: bool = False,
    clips: str | Iterable[str] = (),
    between: Iterable[tuple[str, str]] = (),
    ignore: str | Iterable[str] = (),
    ignore_pairs: Iterable[tuple[str, str]] = (),
    near: float | str | None = None,
    min_size: float | None = None,
    min_severity: float | None = None,
    camera: str | None = None,
    rank: bool = True,
    baseline: Path | None = None,
    method: Method | None = None,
    views: Views | None = None,
    resolution: int | None = None,
    contacts: bool = True,
    containment: bool = True,
    precision: float | None = None,
    animations: Path | Iterable[Path] = (),
    bone_map: Path | None = None,
    hide: str | Iterable[str] = (),
    device: str | None = None,
) -> list[dict[str, Any]]:
    """Tests each frame of each scene's animation, and finds the runs in which something clips.

    It gives what `occlide scan --json` prints. The keywords are that command's flags, with `start`
    and `end` for `--from` and `--to`. A scene that fails gives a dict as in `check`.
    """
    numbers = {"start": start, "end": end, "fps": fps, "floor": floor}
    numbers |= {"min_size": min_size, "min_severity": min_severity}
    job = _job(
        numbers,
        {"clips": clips, "ignore": ignore},
        {"between": between, "ignore_pairs": ignore_pairs},
        {"self": self, "swept": swept, "all_clips": all_clips, "camera": camera, "rank": rank},
        near,
        baseline,
    )
    loading = _loading([path, *more], animations, bone_map, hide, device)
    choices = _choices(method, views, resolution, contacts, containment, precision)
    return [json.loads(line) for line in _native.scan(loading, choices, job)]


def fix(
    path: Path,
    *more: Path,
    out: Path,
    actor: str | None = None,
    lock: str | Iterable[str] = (),
    pin_ends: bool = False,
    clearance: float | str | None = None,
    max_turn: float = 35.0,
    start: float = 0.0,
    end: float | None = None,
    fps: float = 30.0,
    self: bool = False,
    swept: bool = False,
    floor: float | None = None,
    all_clips: bool = False,
    clips: str | Iterable[str] = (),
    between: Iterable[tuple[str, str]] = (),
    ignore: str | Iterable[str] = (),
    ignore_pairs: Iterable[tuple[str, str]] = (),
    near: float | str | None = None,
    min_size: float | None = None,
    min_severity: float | None = None,
    camera: str | None = None,
    baseline: Path | None = None,
    animations: Path | Iterable[Path] = (),
    bone_map: Path | None = None,
    hide: str | Iterable[str] = (),
    device: str | None = None,
) -> dict[str, Any]:
    """Mends what a scan of one scene would find, and writes the mended clips to `out`.

    It gives what `occlide fix --json` prints, and the keywords are that command's flags. A clash
    that could not be mended is no error: its entry in `changes` has the outcome "left".
    """
    numbers = {"start": start, "end": end, "fps": fps, "floor": floor}
    numbers |= {"min_size": min_size, "min_severity": min_severity}
    job = _job(
        numbers,
        {"clips": clips, "ignore": ignore},
        {"between": between, "ignore_pairs": ignore_pairs},
        {"self": self, "swept": swept, "all_clips": all_clips, "camera": camera},
        near,
        baseline,
    )
    limits = {"actor": actor, "lock": _listed(lock), "pin_ends": pin_ends, "max_turn": max_turn}
    limits["clearance"] = None if clearance is None else str(clearance)
    loading = _loading([path, *more], animations, bone_map, hide, device)
    fixed: dict[str, Any] = json.loads(_native.fix(loading, job, limits, os.fspath(out)))
    return fixed


def _job(
    numbers: dict[str, float | None],
    globs: dict[str, str | Iterable[str]],
    pairs: dict[str, Iterable[tuple[str, str]]],
    others: dict[str, Any],
    near: float | str | None,
    baseline: Path | None,
) -> str:
    """A scan's keywords, as the JSON of one in a project file."""
    for name, number in numbers.items():
        if number is not None and not math.isfinite(number):
            raise InputError(f"{name} must be finite, and not {number}")
    job: dict[str, Any] = {
        **{{"start": "from", "end": "to"}.get(name, name): one for name, one in numbers.items()},
        **{name: _listed(one) for name, one in globs.items()},
        **{name: list(one) for name, one in pairs.items()},
        **others,
        "near": None if near is None else str(near),
        "baseline": None if baseline is None else os.fspath(baseline),
    }
    # NumPy's scalars are not JSON until they are taken out.
    return json.dumps(job, default=lambda scalar: scalar.item())


def _listed(values: Path | Iterable[Path]) -> list[Path]:
    """One name stands for a list of one, and never for its letters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)


def _axes(letters: str | None) -> dict[str, Any]:
    """The normal of the plane that two of x, y and z span, or the direction of one."""
    named = [letter in ("xyz" if letters is None else letters) for letter in "xyz"]
    if letters is not None and not 0 < sum(named) == len(letters):
        raise InputError(
            f'separate_along must be some of x, y and z, such as "xz": not {letters!r}'
        )
    return {
        "plane": [float(not one) for one in named] if sum(named) == 2 else None,
        "line": [float(one) for one in named] if sum(named) == 1 else None,
    }


def _loading(
    inputs: list[Path],
    animations: Path | Iterable[Path],
    bone_map: Path | None,
    hide: str | Iterable[str],
    device: str | None,
) -> dict[str, Any]:
    return {
        "inputs": [os.fspath(path) for path in inputs],
        "animations": _listed(animations),
        "bone_map": bone_map,
        "hide": _listed(hide),
        "device": device,
    }


def _choices(
    method: Method | None,
    views: Views | None,
    resolution: int | None,
    contacts: bool,
    containment: bool,
    precision: float | None,
) -> dict[str, Any]:
    check_precision(precision)
    if resolution is not None and resolution < 1:
        raise InputError(f"resolution must be above 0, and not {resolution}")
    return {
        "method": method,
        "views": views,
        "resolution": resolution,
        "contacts": contacts,
        "containment": containment,
        "precision": precision or 0.0,
    }
