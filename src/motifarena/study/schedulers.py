"""The settings of the cluster profiles that depend on the cluster or on the command line."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache

from motifarena.study.home import WORKFLOW_HOME

_USUAL_PAUSE, _LONGEST_PAUSE = 10, 180
"""Seconds. The Slurm plugin waits longer and longer between its polls while no job ends."""
_MARGIN = 60


def submits_to_grid_engine() -> bool:
    """Whether the generic profile's own submit command is in force."""
    return not any(word.startswith("--cluster-generic-submit") for word in sys.argv)


@cache
def set_up_slurm_polls() -> int:
    """See to it that the plugin learns of every job's end. Gives the seconds between its polls.

    Slurm forgets a job `MinJobAge` seconds after its end, and the plugin would wait for it forever.
    Where that can happen between two polls, it gets a `squeue` that remembers.
    """
    age, squeue = _min_job_age(), shutil.which("squeue")
    if not squeue or not age or age > _LONGEST_PAUSE + _MARGIN:
        return _USUAL_PAUSE
    # With a longer pause the plugin turns to sacct.
    pause = max(1, min(_USUAL_PAUSE, age // 3))
    os.environ.setdefault("MOTIFARENA_SQUEUE", squeue)
    os.environ["MOTIFARENA_SQUEUE_PAUSE"] = str(pause)
    os.environ["PATH"] = f"{WORKFLOW_HOME / 'profiles/slurm/bin'}{os.pathsep}{os.environ['PATH']}"
    return pause


def _min_job_age() -> int | None:
    if not shutil.which("scontrol"):
        return None
    settings = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True)
    found = re.search(r"(?m)^MinJobAge\s*=\s*(\d+)", settings.stdout)
    return int(found[1]) if found else None
