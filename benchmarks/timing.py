"""What the benchmarks share: clocks, and one way to print a figure."""

import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).parents[2] / "shared" / "data"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float = float("nan")


def time_call(function, repeats=3):
    """The least wall and CPU seconds of a few calls."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        function()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return Cost(min(walls), min(cpus))


# A child starts with its parent's peak memory, so a small process stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def time_process(*command, cwd=None):
    """Wall seconds, CPU seconds and the largest process's peak memory."""
    watched = [sys.executable, "-S", "-c", _WATCHER, *map(str, command)]
    done = subprocess.run(watched, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*map(float, done.stdout.split()))


def time_command(*arguments, cwd=None):
    """The cost of one `motifarena` command."""
    return time_process(sys.executable, "-m", "motifarena", *arguments, cwd=cwd)


def row(job, ours, against=""):
    """Print one row of the performance page: the job, our figure, and the peer's or the floor."""
    print(f"| {job} | {ours} | {against} |", flush=True)
