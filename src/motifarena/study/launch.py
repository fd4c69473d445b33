"""Running the workflow from anywhere, and telling its messages from Snakemake's."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.parallel import Progress, usable_cores
from motifarena.study.home import WORKFLOW_HOME

_MESSAGE = re.compile(r"(error|warning|note): ")
_MISUSE = re.compile(r"(?:snakemake|__main__\.py|python\S* -m snakemake): error: (.*)")
"""The line that follows Snakemake's pages of usage."""
_UNWRITABLE = re.compile(r"\w+Error: \[Errno (?:13|28|30|122)\] ([^:\n]+)(?:: '(.*)')?")
"""The end of Snakemake's traceback when it lacks the space or the right to write its own files."""
_STEPS = re.compile(r"(\d+) of (\d+) steps \(")
_ELSEWHERE = re.compile(r"--(profile|workflow-profile|executor|cores|jobs)(=|$)|-[ecj](\d*|all)$")
_PROFILE = re.compile(r"--(workflow-)?profile(=|$)")
_SELDOM_POLL = "--max-jobs-per-timespan=360000/1h"
"""Snakemake's usual rate, over a longer span. While jobs wait, it looks at them all once a span
for each job that has ended: with a span of a second, that keeps a core busy in a large study."""
SNAKEMAKE = """
import atexit, gc, runpy, threading
gc.set_threshold(200_000)
atexit.register(gc.freeze)
try:
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
finally:
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
"""
"""As `-m snakemake`, but it seldom looks for garbage, which would slow planning by a fifth, and
does not wait at the end for the scheduler's next poll."""


class Terminated(KeyboardInterrupt):
    """SIGTERM, which ends a run as Ctrl-C does."""


class Outcome(NamedTuple):
    succeeded: bool
    output: str
    """The closing summary, or whatever Snakemake was asked to print."""


def run_study(
    config: StrPath,
    cores: int | None = None,
    options: Sequence[str] = (),
    *,
    redo: Sequence[str] = (),
    progress: Progress | None = None,
    tell: Callable[[str], None] = print,
) -> Outcome:
    """Run the workflow with further `options` for Snakemake. `tell` gets each message once.

    The experiments named in `redo` are prepared and scored again, with the rest of their batches.
    """
    if redo:
        options = _with_config(options, f"redo={json.dumps(list(redo))}")
    _check_syntax(config)
    with (
        _stoppable(),
        tempfile.TemporaryFile("w+", errors="replace") as output,
        subprocess.Popen(
            snakemake_command(config, cores, options),
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as snakemake,
    ):
        try:
            explained, others = _relay(snakemake.stderr or (), progress, tell)
        except BaseException as reason:
            # Ctrl-C has reached Snakemake too, and a second one would cut its tidying short.
            if type(reason) is KeyboardInterrupt:
                snakemake.terminate()
            else:
                _interrupt(snakemake.pid)
            snakemake.communicate()
            raise
        succeeded = snakemake.wait() == 0
        output.seek(0)
        if not succeeded and not explained:
            # A dry run logs to standard output.
            if refusals := list(filter(_UNWRITABLE.match, output)):
                _, others = _relay(refusals, None, tell)
            else:
                output.seek(0)
            tell("".join(others).rstrip())
        return Outcome(succeeded, output.read())


@contextmanager
def _stoppable() -> Iterator[None]:
    """Raise on SIGTERM, and on SIGINT: a script's `&` would make Snakemake ignore that too."""

    def terminated(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise Terminated

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            handlers: dict[int, Callable[..., object]] = {
                signal.SIGTERM: terminated,
                signal.SIGINT: signal.default_int_handler,
            }
            for number, handler in handlers.items():
                restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


def _interrupt(pid: int) -> None:
    """Do as Ctrl-C does. On SIGTERM, Snakemake would wait for its jobs and cancel none."""
    import psutil

    snakemake = psutil.Process(pid)
    for process in [snakemake, *snakemake.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGINT)


def snakemake_command(config: StrPath, cores: int | None, options: Sequence[str]) -> list[str]:
    if cores is None and not any(map(_ELSEWHERE.match, options)):
        cores = usable_cores()
    # A profile may have a limit of its own, which an option would override.
    has_profile = "SNAKEMAKE_PROFILE" in os.environ or any(map(_PROFILE.match, options))
    return [
        *(sys.executable, "-P", "-c", SNAKEMAKE),
        *([] if has_profile else [_SELDOM_POLL]),
        *_with_our_profiles(options),
        *(["--cores", str(cores)] if cores else []),
        f"--snakefile={WORKFLOW_HOME / 'Snakefile'}",
        f"--configfile={config}",
    ]


def _with_config(options: Sequence[str], setting: str) -> list[str]:
    """A second `--config` would replace the first."""
    places = [place for place, option in enumerate(options) if option in ("--config", "-C")]
    if not places:
        return [*options, "--config", setting]
    return [*options[: places[-1] + 1], setting, *options[places[-1] + 1 :]]


def _with_our_profiles(options: Sequence[str]) -> Iterable[str]:
    """`--profile slurm` and `--profile generic` name ours, unless the user has such a folder."""
    previous = ""
    for option in options:
        flag, _, name = option.rpartition("=")
        ours = (flag or previous) == "--profile" and name in {"slurm", "generic"}
        if ours and not os.path.exists(name):
            yield option.removesuffix(name) + str(WORKFLOW_HOME / "profiles" / name)
        else:
            yield option
        previous = option


def _check_syntax(config: StrPath) -> None:
    """Snakemake reads the config before we do, and its message for bad YAML has no line."""
    from motifarena.study.yaml_file import read_yaml

    if not os.path.exists(config):
        raise InputError("no such file: `motifarena init` writes a config to start from", config)
    read_yaml(config)


def _relay(
    lines: Iterable[str], progress: Progress | None, tell: Callable[[str], None]
) -> tuple[bool, Iterable[str]]:
    """Gives whether an error of ours was told, and the last of Snakemake's own lines."""
    told: set[str] = set()
    others: deque[str] = deque(maxlen=80)
    for line in lines:
        if steps := _STEPS.match(line):
            if progress:
                progress(int(steps[1]), int(steps[2]))
        elif line.startswith("Nothing to be done"):
            tell("note: the results are up to date")
        elif misuse := _MISUSE.match(line):
            others.clear()
            others.append(f"error: Snakemake: {misuse[1]}")
        elif refused := _UNWRITABLE.match(line):
            others.clear()
            cause = f"{refused[1]}: Snakemake writes to .snakemake and to ~/.cache (XDG_CACHE_HOME)"
            others.append(f"error: {InputError(cause, refused[2] or os.getcwd())}\n")
        elif not _MESSAGE.match(line):
            others.append(line)
        elif line not in told:
            told.add(line)
            tell(line.rstrip())
    return any(line.startswith("error") for line in told), others
