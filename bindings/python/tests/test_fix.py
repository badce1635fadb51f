"""`fix` writes and gives what the command of that name does."""

import shutil
from pathlib import Path

import pytest

import occlide
from support import ASSETS, command


@pytest.fixture
def knight(tmp_path: Path) -> Path:
    return Path(shutil.copy(ASSETS / "knight.glb", tmp_path))


def test_it_mends_as_the_command_does(knight: Path) -> None:
    out = knight.with_name("fixed.glb")
    fixed = occlide.fix(knight, out=out, clips="Clumsy", lock="head", clearance="0.5%")
    assert {change["outcome"] for change in fixed["changes"]} == {"mended"}
    assert occlide.scan(out, clips="Clumsy", rank=False)[0]["clashes"] == []
    written = out.read_bytes()
    flags = ["--clips", "Clumsy", "--lock", "head", "--clearance", "0.5%", "--out", out]
    assert command("fix", knight, *flags) == [fixed]
    assert out.read_bytes() == written


def test_bad_input_raises_and_writes_nothing(knight: Path) -> None:
    out, before = knight.with_name("fixed.glb"), knight.read_bytes()
    with pytest.raises(occlide.InputError, match="which this call reads"):
        occlide.fix(knight, out=knight)
    with pytest.raises(occlide.InputError, match="at most 90"):
        occlide.fix(knight, out=out, max_turn=120)
    with pytest.raises(occlide.FileError, match="folder does not exist"):
        occlide.fix(knight, out=out / "fixed.glb")
    assert list(knight.parent.iterdir()) == [knight]
    assert knight.read_bytes() == before
