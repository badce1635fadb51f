"""Times crowds of growing size beside parry3d, and draws docs/images/crowds.svg."""

import json
import subprocess
from pathlib import Path

from matplotlib import pyplot
from matplotlib.ticker import StrMethodFormatter

PROJECT = Path(__file__).resolve().parents[1]
ACTORS = (64, 256, 1024, 4096)
CONTENDERS = {
    "fitted": "#c98a1b",
    "parry": "#777777",
    "exact_default": "#2b6fd6",
    "exact": "#8fb4ee",
}


def measure(actors: int) -> tuple[str, dict[str, float]]:
    """The device, and each contender's milliseconds a frame."""
    command = ["cargo", "bench", "--quiet", "--locked", "--bench", "peers", "--"]
    command += ["assets/crowd.json", f"--actors={actors}", "--frames=10"]
    command += ["--only", ",".join(CONTENDERS)]
    run = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE, text=True)
    lines = run.stdout.splitlines()
    print(actors, lines[-1])
    return lines[0].removeprefix("device: "), json.loads(lines[-1])


def main() -> None:
    runs = [measure(actors) for actors in ACTORS]
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "occlide"})
    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    for name, colour in CONTENDERS.items():
        axes.loglog(ACTORS, [times[name] for _, times in runs], "o-", color=colour, label=name)
    axes.set_title(runs[0][0], fontsize="medium")
    axes.set(xlabel="actors", ylabel="milliseconds a frame")
    axes.set_xticks(ACTORS)
    axes.set_xticks([], minor=True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(PROJECT / "docs/images/crowds.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
