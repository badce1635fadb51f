"""What the tests of both bindings share. `scripts/bindings` runs them."""

import json
import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pytest

BINDINGS = Path(__file__).parent
ASSETS = BINDINGS.parent / "assets"
# In the duel the two are near at the first, and collide at the second.
DUEL_MOMENTS = [0.9, 1.3]


def run(*words: object, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    """What a program prints. It must succeed."""
    done = subprocess.run(
        [str(word) for word in words],
        env={**os.environ, **(env or {})},
        cwd=cwd,
        capture_output=True,
        check=False,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def validated(folder: Path, *words: object) -> list[str]:
    """What a program prints. The layer must be there, check synchronisation, and find nothing."""
    log, settings = folder / "validation.log", folder / "vk_layer_settings.txt"
    log.write_text("")
    settings.write_text(
        "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
        "khronos_validation.report_flags = error,warn,perf,info\n"
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
        f"khronos_validation.log_filename = {log}\n"
    )
    layer = {
        "VK_LAYER_SETTINGS_PATH": str(settings),
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    }
    printed = run(*words, env=layer, cwd=folder)
    assert re.search("synchroni", log.read_text(), re.IGNORECASE)
    assert not re.findall(r"Validation (?:Error|Warning|Performance).*", log.read_text())
    return printed.splitlines()


def command(*words: object) -> list[Any]:
    """The JSON that the `occlide` program prints, whatever its exit status."""
    line = [os.environ["OCCLIDE_PROGRAM"], *map(str, words), "--json"]
    done = subprocess.run(line, capture_output=True, check=False, text=True)
    assert done.stdout, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def duel(seconds: float) -> dict[str, Any]:
    """The scene of the examples, at one moment."""
    actors = [
        {
            "model": str(ASSETS / f"{name}.glb"),
            "clip": "Duel",
            "time": seconds,
            "position": [side, 0, 0],
            "rotation": [0, -side, 0, 1],
        }
        for name, side in (("knight", -1), ("dragon", 1))
    ]
    return {"actors": actors}


def write_scenes(folder: Path, *scenes: object) -> Path:
    path = folder / "scenes.json"
    path.write_text("".join(json.dumps(scene) + "\n" for scene in scenes))
    return path


def duel_by_the_command(folder: Path, seconds: float) -> list[str]:
    """The lines that each binding's `duel` example must print."""
    [answer] = command("check", write_scenes(folder, duel(seconds)), "--depth", "--within", 1)
    lines = [f"distance {near['distance']:.4f}" for near in answer["near"]]
    for collision in answer["collisions"]:
        lines += [f"contact {one['bone_a']} {one['bone_b']}" for one in collision["contacts"]]
        lines.append(f"depth {collision['depth']:.4f}")
    assert lines
    return lines


def keep_promise(record: Path, present: Iterable[str]) -> None:
    """Fails unless the API is exactly as recorded. `OCCLIDE_PROMISE=1` adds lines, and drops none."""
    lines, promised = list(present), record.read_text().splitlines()
    broken = [line for line in promised if line not in lines]
    assert not broken, f"these were promised in {record.name}, and are gone or changed: {broken}"
    new = [line for line in lines if line not in promised]
    if os.environ.get("OCCLIDE_PROMISE") == "1":
        record.write_text("".join(line + "\n" for line in lines))
    elif new:
        pytest.fail(f"run again with OCCLIDE_PROMISE=1 to promise these too: {new}")
