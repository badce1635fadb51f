"""The package keeps every name that it has promised, and its stubs tell the truth."""

import dataclasses
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import occlide
from support import keep_promise, run


def parameters(name: str, function: Any) -> Iterator[str]:
    """A line for each, so that a function may gain more. A keyword has no place to keep."""
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if one.kind == one.KEYWORD_ONLY else f"argument {place}"
        yield f"{name} {where}: {one.replace(annotation=one.empty)}"


def names() -> Iterator[str]:
    for name in occlide.__all__:
        thing = getattr(occlide, name)
        yield name
        if inspect.isfunction(thing) or thing in (occlide.World, occlide.Topology):
            yield from parameters(name, thing)
        if dataclasses.is_dataclass(thing):
            yield from (f"{name}.{field.name}" for field in dataclasses.fields(thing))
        elif inspect.isclass(thing):
            yield from (f"{name} is a {base.__name__}" for base in thing.__bases__)
            for member in sorted(one for one in vars(thing) if not one.startswith("_")):
                yield f"{name}.{member}"
                if callable(getattr(thing, member)):
                    yield from parameters(f"{name}.{member}", getattr(thing, member))
    for result in occlide.Measurements, occlide.Overlaps, occlide.SignedDistances:
        yield f"{result.__name__} unpacks to {', '.join(result._fields)}"


def test_the_names_keep_their_promise() -> None:
    keep_promise(Path(__file__).parent / "promised.txt", names())


def test_the_stubs_match_the_module(tmp_path: Path) -> None:
    assert "no issues" in run(
        sys.executable, "-m", "mypy.stubtest", "occlide._native", cwd=tmp_path
    )
