import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from motifarena.kernels.backends import AVAILABLE

ROOT = Path(__file__).parents[1]
_SLOW = re.compile(r"^tests/(workflow/|test_)|/test_(stage|real_study|new_assay|released)\.py")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def give_up(reason):
    """Skip a test that lacks what it needs; in CI, nothing may be lacking."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and expected values, which is not part of the repository."""
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        give_up("needs the real data in ../shared/data")
    return data


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "firefox_program"} & set(item.fixturenames):
            item.add_marker("browser")
    # The slowest files start first, or one worker would be left running them at the end.
    items.sort(key=lambda item: not _SLOW.search(item.nodeid))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests' downloads and indexes out of the user's own cache."""
    os.environ["MOTIFARENA_CACHE"] = str(tmp_path_factory.mktemp("cache"))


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


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        give_up("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def firefox_program():
    return shutil.which("firefox-esr") or shutil.which("firefox") or give_up("needs firefox")


@pytest.fixture
def browse(chromium):
    """Opens a page with no network. A console error, dialog or request fails the test."""
    context = chromium.new_context(offline=True, viewport={"width": 1360, "height": 900})
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))

    def open_page(path, address=""):
        page = context.new_page()
        page.goto(Path(path).resolve().as_uri() + address)
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives a folder that `make` has filled. Parallel workers share it, and the first makes it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def folder_of(name, make):
        folder, done = shared / name, shared / f"{name}.done"
        with open(shared / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                folder.mkdir()
                make(folder)
                done.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def example(made_once):
    """A folder where `init` and `run` have finished. Copy it to change anything."""

    def run(folder):
        for arguments in (["init"], ["run", "config.yaml", "--cores", "2"]):
            subprocess.run([sys.executable, "-m", "motifarena", *arguments], cwd=folder, check=True)

    return made_once("example", run)
