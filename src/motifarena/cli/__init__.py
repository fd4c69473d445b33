"""The command line: arguments, progress and messages only.

Each module holds a Typer `app`, and imports the work inside its commands to keep `--help` quick.
`console` is what they share, and `closing` prints the summary at the end of a run.
"""

import atexit
import gc
import logging
import os
import sys

import typer

from motifarena import __version__
from motifarena.cli import (
    clustering,
    convert,
    discover,
    evaluate,
    export,
    forest,
    merge,
    refine,
    results,
    sheet,
    sites,
    steps,
    study,
)
from motifarena.cli.console import say
from motifarena.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS = study, sheet, evaluate, results, merge, convert, clustering, sites, discover, forest
for module in (*COMMANDS, refine, export, steps):
    app.add_typer(module.app)


def print_version(wanted: bool) -> None:
    if wanted:
        print(f"motifarena {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: bool = typer.Option(
        False, "--version", callback=print_version, is_eager=True, help="Show the version and exit."
    ),
) -> None:
    """Which motif should I use for this transcription factor, and how good is it?"""


class Warnings(logging.Handler):
    """The library's warnings, worded as the workflow's are and shown above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        say(f"warning: {record.getMessage()}")


def main() -> None:
    # Imports make many objects and no garbage: looking for it so often slows every start and exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Commands share out their work themselves. Snakemake would set more, and they would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    logging.getLogger("motifarena").addHandler(Warnings())
    try:
        app(prog_name="motifarena")
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {InputError(error.strerror or str(error), error.filename)}")
