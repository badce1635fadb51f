"""`check` and `scan` give what the commands of those names print."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import occlide
from support import (
    ASSETS,
    BINDINGS,
    DUEL_MOMENTS,
    command,
    duel,
    duel_by_the_command,
    run,
    write_scenes,
)


@pytest.fixture
def scenes(tmp_path: Path) -> Path:
    """One collides and has a probe, one cannot load, one moves, and one is near."""
    probed = duel(1.3) | {
        "probes": [{"from": [5, 1, 0], "to": [-5, 1, 0]}],
        "extras": {"n": 10**30},
    }
    swept = duel(0.9)
    swept["actors"][0]["until"] = {"time": 1.2}
    broken = {"actors": [{"model": "no such.glb"}], "extras": ['"é"']}
    return write_scenes(tmp_path, probed, broken, swept, duel(0.9))


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"self": True, "volume": True, "depth": True}, "--self --volume --depth"),
        ({"separate": True}, "--separate"),
        ({"separate_along": "xz"}, "--separate-along xz"),
        ({"depth": True, "within": 1, "precision": 0.01}, "--depth --within 1 --precision 0.01"),
        ({"contacts": False, "hide": "Sword"}, "--no-contacts --hide Sword"),
    ],
)
def test_check(scenes: Path, keywords: dict[str, Any], flags: str) -> None:
    found = occlide.check(scenes, **keywords)
    assert found == command("check", scenes, *flags.split())
    assert ["error" in one for one in found] == [False, True, False, False]


def test_check_takes_model_files_and_other_methods() -> None:
    models = [ASSETS / "knight.glb", ASSETS / "dragon.glb"]
    [found] = occlide.check(*models, method="basic", views="z", resolution=64)
    assert [found] == command(
        "check", *models, "--method", "basic", "--views", "z", "--resolution", 64
    )
    assert found["collisions"]


def test_a_scene_that_fails_on_the_device_leaves_nothing_behind(scenes: Path) -> None:
    found = occlide.check(scenes, method="fitted", resolution=64)
    assert "exact" in found[2]["error"]
    assert found[3] == command("check", scenes, "--method", "fitted", "--resolution", 64)[3]


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"start": 1, "end": np.float32(2), "fps": 5}, "--from 1 --to 2 --fps 5"),
        ({"end": 1.5, "fps": 2, "self": True, "floor": 0.1}, "--to 1.5 --fps 2 --self --floor 0.1"),
    ],
)
def test_scan(tmp_path: Path, keywords: dict[str, Any], flags: str) -> None:
    scenes = write_scenes(tmp_path, {"actors": [{"model": "no such.glb"}]}, duel(0))
    failed, found = occlide.scan(scenes, **keywords)
    assert [failed, found] == command("scan", scenes, *flags.split())
    assert "no such.glb" in failed["error"] and found["clashes"]


def test_a_plain_scan_finds_the_knights_fault() -> None:
    [found] = occlide.scan(ASSETS / "knight.glb", fps=10)
    assert {clash["clip"] for clash in found["clashes"]} == {"Clumsy"}


def test_scan_goes_by_a_baseline(tmp_path: Path) -> None:
    scenes, baseline = write_scenes(tmp_path, duel(0)), tmp_path / "known.jsonl"
    flags = ["--to", 2, "--fps", 3]
    command("scan", scenes, *flags, "--baseline", baseline, "--update-baseline")
    found = occlide.scan(scenes, end=2, fps=3, baseline=baseline)
    assert found == command("scan", scenes, *flags, "--baseline", baseline)
    assert found != occlide.scan(scenes, end=2, fps=3)


def test_a_warning_goes_to_logging(caplog: pytest.LogCaptureFixture) -> None:
    occlide.check(ASSETS / "duel.json", hide="100% wool")
    assert [one.name for one in caplog.records if "100% wool" in one.getMessage()] == ["occlide"]


@pytest.mark.parametrize(
    ("function", "keywords", "words"),
    [
        (occlide.check, {"method": "quick"}, "method: .*quick"),
        (occlide.check, {"method": "basic", "depth": True}, "depth"),
        (occlide.check, {"within": -1}, "within"),
        (occlide.check, {"hide": "["}, "hide"),
        (occlide.scan, {"fps": 0}, "fps"),
        (occlide.scan, {"end": np.nan}, "end"),
        (occlide.scan, {"hide": "Cape"}, "Cape"),
        (occlide.scan, {"ignore": "Cape"}, "Cape"),
    ],
)
def test_a_bad_keyword_is_named(function: Any, keywords: dict[str, Any], words: str) -> None:
    with pytest.raises(occlide.InputError, match=words):
        function(ASSETS / "duel.json", **keywords)


def test_a_missing_device_raises() -> None:
    with pytest.raises(occlide.DeviceError, match="an abacus"):
        occlide.check(ASSETS / "duel.json", device="an abacus")


@pytest.mark.parametrize("seconds", DUEL_MOMENTS)
def test_the_example_agrees_with_check(tmp_path: Path, seconds: float) -> None:
    printed = run(
        sys.executable, BINDINGS / "python/examples/duel.py", ASSETS, seconds, cwd=tmp_path
    )
    assert printed.splitlines() == duel_by_the_command(tmp_path, seconds)
