import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from motifarena.kernels.backends import AVAILABLE

ROOT = Path(__file__).parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and expected values, which is not part of the repository."""
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs the real data in ../shared/data")
    return data


@pytest.fixture(params=AVAILABLE, ids=lambda backend: backend.name)
def backend(request, monkeypatch):
    """Runs a test once on each vector back end that this CPU has."""
    monkeypatch.setenv("MOTIFARENA_SIMD", request.param.name)
    return request.param


@pytest.fixture
def cli(tmp_path):
    """Runs `motifarena` in the test's folder, and checks that it ends as expected."""

    def run(*arguments, fails=False, cwd=tmp_path):
        command = [sys.executable, "-m", "motifarena", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run
