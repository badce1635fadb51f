"""Builds C and C++ against the installed package, and runs it under the sanitizers and validation."""

import os
import re
import shutil
from pathlib import Path

import pytest

import header
from support import (
    ASSETS,
    BINDINGS,
    DUEL_MOMENTS,
    command,
    duel,
    duel_by_the_command,
    run,
    validated,
    write_scenes,
)

HERE = Path(__file__).parent
PREFIX = Path(os.environ["OCCLIDE_C_PREFIX"])
HEADER = (PREFIX / "include/occlide.h").read_text()
[SHARED] = PREFIX.rglob("libocclide_c.so")
FLAGS = "-g -Wall -Wextra -Wpedantic -Werror -fsanitize=address,undefined -fno-sanitize-recover=all"
os.environ["LSAN_OPTIONS"] = f"suppressions='{HERE / 'leaks.supp'}':print_suppressions=0"


def keep_loaded(folder: Path) -> str:
    """What to link for the leak sanitizer's sake."""
    run("cc", "-c", HERE / "keep_loaded.c", "-o", folder / "keep_loaded.o")
    return str(folder / "keep_loaded.o")


def compiled(folder: Path, compiler: str, source: Path) -> Path:
    """A program that finds the library through pkg-config."""
    path = {"PKG_CONFIG_PATH": str(SHARED.parent / "pkgconfig")}
    found = run("pkg-config", "--cflags", "--libs", "occlide", "vulkan", env=path).split()
    program = folder / source.stem
    own = ["-I", folder, "-o", program, f"-Wl,-rpath,{SHARED.parent}"]
    run(*compiler.split(), *FLAGS.split(), source, keep_loaded(folder), *own, *found, "-lm")
    return program


@pytest.fixture(scope="module")
def examples(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A copy of the examples finds the library through CMake."""
    folder = shutil.copytree(BINDINGS / "c/examples", tmp_path_factory.mktemp("c") / "examples")
    flags = [f"-DCMAKE_C_FLAGS={FLAGS}", f"-DCMAKE_CXX_FLAGS={FLAGS}"]
    flags.append(f"-DCMAKE_EXE_LINKER_FLAGS={keep_loaded(folder)}")
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={PREFIX}", *flags, cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    return folder / "build"


@pytest.mark.parametrize("seconds", DUEL_MOMENTS)
def test_the_c_example_agrees_with_check(examples: Path, tmp_path: Path, seconds: float) -> None:
    assert validated(tmp_path, examples / "duel", ASSETS, seconds) == duel_by_the_command(
        tmp_path, seconds
    )


def test_the_cpp_example_agrees_with_scan(examples: Path, tmp_path: Path) -> None:
    [found] = command("scan", write_scenes(tmp_path, duel(0)), "--to", 59 / 30)
    [clash] = found["clashes"]
    assert validated(tmp_path, examples / "engine", ASSETS) == [
        f"frame {clash['first_frame']}: they touch",
        f"frame {clash['last_frame'] + 1}: they part",
    ]


@pytest.mark.parametrize(
    ("compiler", "source"),
    [
        ("cc -std=c99", "world.c"),
        ("cc -std=c99", "overlap.c"),
        ("cc -std=c99", "late.c"),
        ("cc -std=c99", "mistakes.c"),
        ("c++ -std=c++17", "detector.cpp"),
    ],
)
def test_program(tmp_path: Path, compiler: str, source: str) -> None:
    (tmp_path / "every_function.h").write_text(header.every_function(HEADER))
    assert validated(tmp_path, compiled(tmp_path, compiler, HERE / source)) == ["passed"]


def test_the_log_callback_hears_the_validation_layer(tmp_path: Path) -> None:
    fussy = {"VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT"}
    assert "BestPractices" in run(compiled(tmp_path, "cc -std=c99", HERE / "log.c"), env=fussy)


def test_the_library_exports_what_the_header_declares() -> None:
    exported = re.findall(r" T (occlide_\w+)", run("nm", "--dynamic", SHARED))
    assert sorted(exported) == sorted(name for _, name, _ in header.functions(HEADER))
