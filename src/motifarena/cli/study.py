"""`init`, `check`, `run` and `clean`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motifarena.cli.console import RESULTS, Cores, Results, progress_bar, say
from motifarena.wording import counted, first_few

if TYPE_CHECKING:
    from motifarena.parallel import Progress

app = typer.Typer()

ConfigPath = Annotated[Path, typer.Argument(metavar="CONFIG", help="A study's config.")]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")] = Path(),
    preset: Annotated[
        str, typer.Option(help="example (simulated), encode (real, by URL) or paper (to fill in).")
    ] = "example",
) -> None:
    """Write a config and a sheet: by default an example to run, then to edit."""
    from motifarena.study.presets import init_study

    say(f"Wrote {', '.join(map(str, init_study(folder, preset)))}")
    go_there = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    say(f"Run it with: {go_there}motifarena run config.yaml")


@app.command()
def check(
    config: ConfigPath = Path("config.yaml"),
    quick: Annotated[bool, typer.Option("--quick", help="Open no genome or experiment.")] = False,
    cores: Cores = None,
) -> None:
    """Report every problem of a study, and the genes that no motif stands for."""
    from motifarena.study.check import check_study

    with progress_bar("Reading experiments") as progress:
        checked = check_study(config, quick=quick, threads=cores, progress=progress)
    for reading, experiments in checked.read_as.items():
        print(f"{first_few(experiments, 5)}: read as {reading}")
    for problem in checked.problems:
        print(f"error: {problem}")
    for note in checked.notes:
        print(f"note: {note}")
    for experiment, genes in checked.unmatched.items():
        print(f"note: {experiment}: no motif stands for {', '.join(genes)}")
    if checked.unmatched:
        print("Such experiments are scored all the same; `gene_aliases` joins other symbols.")
    if count := len(checked.problems):
        print(f"Found {counted(count, 'problem')} in {config}")
        raise typer.Exit(1)
    motifs = counted(checked.motifs, "motif")
    print(f"No problems in {motifs} and {counted(checked.experiments, 'experiment')}")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    config: ConfigPath = Path("config.yaml"),
    cores: Cores = None,
    redo: Annotated[
        list[str] | None, typer.Option(help="An experiment to prepare and score again. Repeatable.")
    ] = None,
) -> None:
    """Score every motif against every experiment, doing only what is not done yet.

    Further arguments go to Snakemake: a result to make, --dry-run, --profile slurm and so on.
    """
    from motifarena.study.launch import run_study

    if str(config).startswith("-"):
        raise typer.BadParameter("it must come before Snakemake's options", param_hint="CONFIG")
    try:
        with progress_bar("Jobs") as bar:
            progress = bar or _log_progress()
            outcome = run_study(
                config, cores, context.args, redo=redo or (), progress=progress, tell=say
            )
    except KeyboardInterrupt:
        say("Stopped. Run it again to go on from here.")
        raise
    sys.stdout.write(outcome.output)
    if not outcome.succeeded:
        raise typer.Exit(1)


def _log_progress() -> "Progress":
    """For a log file in place of a bar: a line at each tenth of the jobs."""
    tenths = set()

    def log(done: int, total: int) -> None:
        if 10 * done // total not in tenths:
            tenths.add(10 * done // total)
            say(f"{done:,} of {total:,} jobs done")

    return log


@app.command()
def clean(
    results: Results = RESULTS,
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only list them.")] = False,
) -> None:
    """Remove the shards of earlier runs that the last run did not use."""
    from motifarena.study.clean import clean_results

    sizes = clean_results(results, dry_run=dry_run)
    for path in sizes if dry_run else ():
        print(path)
    verb = "Would remove" if dry_run else "Removed"
    megabytes = sum(sizes.values()) / 1e6
    say(f"{verb} {counted(len(sizes), 'file')} ({megabytes:,.1f} MB) from {results}")
