"""The `work` folder of the results: the plan, the jobs' own files, and their receipts.

Snakemake deletes a job's outputs before it starts, and again if it fails. So the only output
that it knows of is a receipt, which lists the files that the job has written.
"""

import fcntl
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from motifarena.errors import InputError
from motifarena.io.files import StrPath, write_text

FORMAT_VERSION = 1

_PARTIAL = re.compile(r"\..+\.\d+\.partial")


class Call(NamedTuple):
    """One job of the plan."""

    step: str
    function: str
    """As `module:name`."""
    argument: Any
    after: list[str]
    """The digests of the jobs whose files it reads."""
    publishes: bool
    """Whether it writes results under fixed names, and not files named by its digest."""


class Work:
    def __init__(self, results: StrPath) -> None:
        self.results = Path(results)
        self.folder = self.results / "work"
        self.cache = self.folder / "indexes"
        self.plan = self.folder / "plan.json"

    def receipt(self, step: str, digest: str, publishes: bool) -> str:
        # Text, since Path objects would be most of the time spent in planning.
        name = f"published/{step}.{digest}" if publishes else f"{step}/{digest}"
        return f"{self.folder}/{name}.receipt"

    def log(self, step: str, digest: str) -> str:
        return str(self.results / "logs" / step / f"{digest}.log")

    def scratch(self, step: str, digest: str, suffix: str) -> Path:
        return self.folder / step / f"{digest}{suffix}"

    def lock(self) -> BinaryIO:
        """Hold the results until the file is closed. Unlike Snakemake's lock, a kill frees it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stream = (self.folder / "lock").open("ab")
        try:
            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            stream.close()
            raise InputError("another run is writing these results", self.results) from None
        return stream

    def write_plan(self, survey: Mapping[str, Any], calls: Mapping[str, Call]) -> None:
        plan = {"version": FORMAT_VERSION, "survey": survey, "calls": calls}
        write_text(self.plan, json.dumps(plan))

    def read_plan(self) -> tuple[dict[str, Any], dict[str, Call]]:
        if not self.plan.exists():
            raise InputError("holds no study: run one first", self.results)
        plan = json.loads(self.plan.read_bytes())
        return plan["survey"], {digest: Call(*call) for digest, call in plan["calls"].items()}

    def write_receipt(self, receipt: str, paths: Iterable[Path], **costs: float) -> None:
        files = {self._name(path): _state(path) for path in paths}
        write_text(receipt, json.dumps({"version": FORMAT_VERSION, "files": files, **costs}))

    def files(self, receipt: StrPath) -> list[Path]:
        return [self.results / name for name in _listing(receipt) or {}]

    def revoke_if_broken(self, receipt: str, publishes: bool) -> None:
        """A job must run again if a file of its is gone, cut short, or replaced by another job."""
        if not os.path.exists(receipt):
            return
        compared = slice(2 if publishes else 1)
        listing = _listing(receipt)
        if listing is None or any(
            _state(os.path.join(self.results, name))[compared] != state[compared]
            for name, state in listing.items()
        ):
            os.remove(receipt)

    def retire(self, calls: Mapping[str, Call]) -> None:
        """Remove the results of steps that have left the plan, or been redone without them."""
        current = {call.step: digest for digest, call in calls.items() if call.publishes}
        for receipt in self.folder.glob("published/*.*.receipt"):
            step, digest, _ = receipt.name.rsplit(".", 2)
            if step in current and (
                digest == current[step]
                or not os.path.exists(self.receipt(step, current[step], publishes=True))
            ):
                continue
            for name, state in (_listing(receipt) or {}).items():
                if not os.path.isabs(name) and _state(self.results / name) == state:
                    _remove_with_empty_folder(self.results / name)
            receipt.unlink(missing_ok=True)

    def outdated(self, calls: Mapping[str, Call]) -> list[Path]:
        """The files that our jobs wrote and that `calls` have no use for."""
        needed, old = set(), []
        for receipt in self.folder.glob("*/*.receipt"):
            if receipt.stem in calls or receipt.parent.name == "published":
                needed.update(self.files(receipt))
            elif (listing := _listing(receipt)) is not None:
                ours = [name for name in listing if Path(name).is_relative_to("work")]
                log = Path(self.log(receipt.parent.name, receipt.stem))
                old += [*(self.results / name for name in ours), receipt, log]
        for pattern in (".*", "*/.*", "*/*/.*"):
            old += [path for path in self.results.glob(pattern) if _PARTIAL.fullmatch(path.name)]
        return sorted(path for path in set(old) - needed if os.path.lexists(path))

    def _name(self, path: Path) -> str:
        """Relative to the results where it can be, so that they may be moved."""
        whole, results = path.absolute(), self.results.absolute()
        return str(whole.relative_to(results) if whole.is_relative_to(results) else whole)


def clean_results(results: StrPath = "results", *, dry_run: bool = False) -> dict[Path, int]:
    """Remove the shards and other work of earlier runs that the last run did not use.

    Gives each file with its size. Only files that a job's receipt lists are touched.
    """
    work = Work(results)
    _, calls = work.read_plan()
    with work.lock():
        sizes = {path: path.lstat().st_size for path in work.outdated(calls)}
        if not dry_run:
            for path in sizes:
                path.unlink()
    return sizes


def _listing(receipt: StrPath) -> dict[str, list[int]] | None:
    try:
        with open(receipt, "rb") as stream:
            return dict(json.load(stream)["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _state(path: StrPath) -> list[int]:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [status.st_size, status.st_mtime_ns]


def _remove_with_empty_folder(path: Path) -> None:
    path.unlink(missing_ok=True)
    with suppress(OSError):
        path.parent.rmdir()
