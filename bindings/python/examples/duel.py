"""Plays the duel in a World, and prints what `occlide check --depth --within 1` finds at a moment.

python duel.py ASSETS SECONDS
"""

import sys
from pathlib import Path

import occlide


def main(assets: Path, seconds: float) -> None:
    with occlide.World() as world:
        for name, side in (("knight", -1), ("dragon", 1)):
            actor = world.spawn(occlide.Model.load(assets / f"{name}.glb"))
            world.set_transform(actor, position=(side, 0, 0), rotation=(0, -side, 0, 1))
            world.play(actor, "Duel", seconds)
            world.set_measures(actor, within=1, depth=True)
        report = world.test()

    for pair in report.pairs:
        for contact in pair.contacts:
            print("contact", contact.bone_a, contact.bone_b)
        if pair.penetration:
            print(f"depth {pair.penetration.depth:.4f}")
        if pair.near:
            print(f"distance {pair.near.distance:.4f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
