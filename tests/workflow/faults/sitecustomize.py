"""With this folder on PYTHONPATH, the fault named by $FAULT strikes one job as it writes.

FAULT is `KIND:TEXT`, and strikes the first file whose path holds TEXT.
"""

import os
import resource
import signal
import subprocess
import sys
import time

KIND, _, PLACE = os.environ.get("FAULT", "").partition(":")


def kill_job():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_run():
    """The test starts Snakemake as the leader of a session of its own."""
    os.killpg(os.getsid(0), signal.SIGKILL)


def interrupt_run():
    """As Ctrl-C does."""
    os.killpg(os.getsid(0), signal.SIGINT)
    time.sleep(30)


def cancel_job():
    subprocess.run(["scancel", os.environ["SLURM_JOB_ID"]], check=True)
    time.sleep(300)


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def strike(event, arguments):
    moment = "os.mkdir" if KIND == "fill_disk" else "os.rename"
    if event == moment and PLACE in str(arguments[0]):
        try:
            open("struck", "x").close()
        except FileExistsError:
            return
        globals()[KIND]()


# Tests that a script starts with `&` would hand down an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
if "step" in sys.orig_argv:
    sys.addaudithook(strike)
