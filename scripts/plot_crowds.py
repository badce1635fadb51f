"""Draws docs/images/crowds.svg from the table of crowds in docs/performance.md."""

import re
from pathlib import Path
from typing import NamedTuple

from matplotlib import pyplot

DOCS = Path(__file__).resolve().parents[1] / "docs"
COLOURS = {"Default / peer": "#2b6fd6", "Yes or no / peer": "#8fb4ee"}
BAR_HEIGHT = 0.38


class Ratio(NamedTuple):
    median: float
    least: float
    most: float


def read_table() -> list[dict[str, str]]:
    """Each row's cells, by their headings."""
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    lines = text[text.index("| Crowd |") :].split("\n\n")[0].splitlines()
    headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def ratio_in(cell: str) -> Ratio:
    """A cell reads `0.9 (0.8 to 1.1)`, or `0.9` if all runs agree."""
    numbers = [float(number) for number in re.findall(r"[\d.]+", cell)]
    return Ratio(numbers[0], min(numbers), max(numbers))


def main() -> None:
    rows = read_table()
    pyplot.rcParams["svg.fonttype"] = "none"
    pyplot.rcParams["svg.hashsalt"] = "occlide"
    figure, axes = pyplot.subplots(figsize=(6.4, 3.4), layout="constrained")
    for series, (heading, colour) in enumerate(COLOURS.items()):
        ratios = [ratio_in(row[heading]) for row in rows]
        axes.barh(
            [place + (series - 0.5) * BAR_HEIGHT for place in range(len(rows))],
            [ratio.median for ratio in ratios],
            BAR_HEIGHT,
            xerr=[
                [ratio.median - ratio.least for ratio in ratios],
                [ratio.most - ratio.median for ratio in ratios],
            ],
            color=colour,
            label=heading.removesuffix(" / peer"),
        )
    axes.axvline(1.0, color="#777777", linestyle="--")
    axes.set_yticks(range(len(rows)), [row["Crowd"] for row in rows])
    axes.invert_yaxis()
    axes.set_xlabel("time on lavapipe / time of the faster CPU library")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(DOCS / "images" / "crowds.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
