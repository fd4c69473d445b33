"""What the benchmarks share: clocks, and one way to print a figure."""

import os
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


def time_command(*arguments, cwd=None):
    """Wall seconds, CPU seconds and peak memory of one `motifarena` command."""
    command = [sys.executable, "-m", "motifarena", *map(str, arguments)]
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=cwd, **quiet).pid, 0)
    if status:
        raise RuntimeError(f"failed: {' '.join(command)}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def row(job, ours, against=""):
    """Print one row of the performance page: the job, our figure, and the peer's or the floor."""
    print(f"| {job} | {ours} | {against} |", flush=True)
