"""Writes the characters and their scenes. Run `python3 -m characters` in scripts/."""

import argparse
import json
from pathlib import Path

from . import crowd, dragon, dragon_clips, duel, glb, knight, knight_clips, villager, villager_clips
from .posing import animate


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m characters", description=__doc__)
    assets = Path(__file__).resolve().parents[2] / "assets"
    parser.add_argument("--out", type=Path, default=assets, help="default: the assets folder")
    out: Path = parser.parse_args().out
    out.mkdir(parents=True, exist_ok=True)

    files = {
        "duel.json": (json.dumps(duel.SCENE, indent=2) + "\n").encode(),
        "crowd.json": crowd.scene().encode(),
    }
    for model, clips in (
        (knight.model(), [duel.KNIGHT, *knight_clips.CLIPS]),
        (dragon.model(), [duel.DRAGON, *dragon_clips.CLIPS]),
    ):
        files[f"{model.name}.glb"] = glb.encode(model, [animate(model.rig, c) for c in clips])
    dressed = villager.model()
    animations = [animate(dressed.rig, clip) for clip in villager_clips.CLIPS]
    files[f"{dressed.name}.glb"] = glb.encode_dressed(dressed, animations)
    for name, data in files.items():
        (out / name).write_bytes(data)
        print(f"{out / name}: {len(data):,} bytes")


if __name__ == "__main__":
    main()
