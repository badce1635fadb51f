"""The last release's programs in C, C++ and Python work with today's libraries."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import header
from support import ASSETS, BINDINGS, DUEL_MOMENTS, duel_by_the_command, run, validated

PREFIX = Path(os.environ["OCCLIDE_C_PREFIX"])


@pytest.fixture(scope="module")
def release(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("release")
    run(BINDINGS.parent / "scripts/release/unpack", folder)
    return folder


@pytest.fixture(scope="module")
def upgraded(release: Path) -> Path:
    """Today's C package with the release's header: what a program that was built then now meets."""
    prefix = shutil.copytree(PREFIX, release / "prefix")
    shutil.copy(release / "bindings/c/include/occlide.h", prefix / "include")
    return prefix


def programs(release: Path, pattern: str) -> list[Path]:
    found = sorted(release.glob(pattern))
    assert found, f"the release has no program like {pattern}"
    return found


def test_the_header_declares_all_that_it_did(release: Path) -> None:
    before, today = (
        set(header.declarations((folder / "include/occlide.h").read_text()))
        for folder in (release / "bindings/c", PREFIX)
    )
    assert len(before) > 300
    gone = sorted(before - today)
    assert not gone


def test_the_c_examples_pass_the_release_s_own_tests(release: Path, upgraded: Path) -> None:
    tests = [sys.executable, "-m", "pytest", "c/tests", "-k", "example"]
    run(*tests, env={"OCCLIDE_C_PREFIX": str(upgraded)}, cwd=release / "bindings")


def test_the_manual_s_c_runs_and_prints_no_error(release: Path, upgraded: Path) -> None:
    [library] = upgraded.rglob("libocclide_c.so")
    for source in programs(release, "*.c"):
        program = source.with_suffix("")
        linked = [library, f"-Wl,-rpath,{library.parent}"]
        run("cc", "-Wall", "-Werror", "-I", upgraded / "include", source, *linked, "-o", program)
        assert validated(release, program) == []


@pytest.mark.parametrize("seconds", DUEL_MOMENTS)
def test_the_python_example_agrees_with_check(release: Path, seconds: float) -> None:
    example = release / "bindings/python/examples/duel.py"
    printed = validated(release, sys.executable, example, ASSETS, seconds)
    assert printed == duel_by_the_command(release, seconds)


def test_the_manual_s_python_runs(release: Path) -> None:
    for source in programs(release, "*.py"):
        validated(release, sys.executable, source)
