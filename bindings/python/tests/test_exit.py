"""A program ends cleanly, whatever its other threads are doing in occlide."""

import subprocess
import sys
from pathlib import Path

import pytest

PRELUDE = """
import atexit, ctypes, sys, threading, time
import numpy as np
{before_import}
import occlide
from shapes import *

def gap():
    return occlide.measure(CORNERS, FACES, CORNERS + [3, 0, 0], FACES).distance
"""

# The program ends while the first call is still opening its device or making its pipelines.
DAEMON = """
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(3)

frames = cubes_at(np.full((20_000, 3), 0.3)).astype("f4")
def work():
    {work}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
{ending}
"""
WORK = {
    "one long call": "occlide.measure(CORNERS, FACES, frames, FACES, precision=1e-6)",
    "opening devices": "while True: occlide.World().close()",
}
# A large program takes its time, in Python's destructors and then in those of its libraries.
ENDINGS = {
    "quick": "",
    "slow in Python": "sys.slow = Slow()",
    "slow in C": "c = ctypes.CDLL(None); c.__cxa_atexit(c.sleep, ctypes.c_void_p(3), None)",
}


def assert_prints(expected: str, script: str, before_import: str = "") -> None:
    command = [sys.executable, "-c", PRELUDE.format(before_import=before_import) + script]
    done = subprocess.run(
        command, cwd=Path(__file__).parent, capture_output=True, text=True, check=False, timeout=300
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, expected, "")


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", WORK)
def test_a_daemon_thread_at_work_does_not_spoil_the_exit(name: str, ending: str) -> None:
    assert_prints("", DAEMON.format(work=WORK[name], ending=ENDINGS[ending]))


def test_the_last_exit_handler_can_still_measure() -> None:
    assert_prints("[2.]\n", "", before_import="atexit.register(lambda: print(gap()))")


def test_the_last_exit_handler_can_wait_for_a_thread_that_measures() -> None:
    script = """
ending = threading.Event()
worker = threading.Thread(target=lambda: ending.wait() and print(gap()), daemon=True)
worker.start()
"""
    assert_prints("[2.]\n", script, "atexit.register(lambda: (ending.set(), worker.join()))")


def test_a_destructor_can_close_a_world_while_the_interpreter_ends() -> None:
    script = """
class Owner:
    def __del__(self):
        self.world.close()
        print("closed")
owner = Owner()
thread = threading.Thread(target=lambda: setattr(owner, "world", occlide.World()))
thread.start()
thread.join()
"""
    assert_prints("closed\n", script)
