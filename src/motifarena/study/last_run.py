"""What the latest run set out to do, and the lock that it holds meanwhile."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from motifarena.errors import InputError
from motifarena.io.files import locked, write_text

_PATH = "work/last_run.json"


@contextmanager
def lock(results: Path) -> Iterator[None]:
    """Unlike Snakemake's lock, a kill frees it."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(results / "work/lock", wait=False))
        except BlockingIOError:
            raise InputError("another run is writing these results", results) from None
        yield


def write_last_run(results: Path, survey: dict[str, Any], jobs: list[str]) -> None:
    write_text(results / _PATH, json.dumps({"survey": survey, "jobs": jobs}))


def read_last_run(results: Path) -> dict[str, Any]:
    """Empty if there was none, or it was part of another workflow."""
    path = results / _PATH
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
