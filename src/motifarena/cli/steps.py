"""`step`: the commands that the workflow's rules run."""

import os
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

STEPS = {
    "read-collection": ("study.scoring:read_collection", "", "Read a collection into a table."),
    "annotate": ("study.scoring:annotate", "COLLECTION...", "Give all motifs their genes."),
    "index-genome": ("study.preparing:index", "", "Index a genome."),
    "trim-reads": ("reads.trimming:trim", "", "Cut adapters from a library, with cutadapt."),
    "index-for-bwa": ("reads.mapping:index", "", "Build a genome's BWA index, or take the user's."),
    "map-reads": ("reads.mapping:map_reads", "", "Map a library, with BWA."),
    "filter-reads": ("reads.filtering:filter_reads", "", "Drop ambiguous and duplicate reads."),
    "call-peaks": ("reads.calling:call_peaks", "", "Call an experiment's peaks, with MACS3."),
    "gather-reads": ("reads.stage:run", "", "Write the reads' quality, peaks and profiles."),
    "prepare": ("study.preparing:prepare", "", "Prepare a batch of experiments."),
    "find-best-sites": ("study.best_sites:run", "", "Find a collection's best sites in a genome."),
    "score": ("study.scoring:score", "COLLECTION BATCH", "Measure one collection on one batch."),
    "run-model": (
        "study.contestants:run_program",
        "BATCH",
        "Run a function or command on a batch.",
    ),
    "score-model": ("study.contestants:score", "BATCH", "Measure a model that is no matrix."),
    "hold-out": ("study.held_out:hold_out", "BATCH", "Store the held-out part of a batch."),
    "tables": ("study.assemble:run", "MOTIFS", "Join the shards into the first tables."),
    "rank": ("selection.stage:rank", "", "Rank the motifs, and find the best."),
    "compare-leaders": ("selection.rescoring:run", "", "Find the leaders' paired errors."),
    "analyse": ("selection.stage:analyse", "", "Write the libraries and the analyses."),
    "compare-models": ("selection.gains:run", "", "Set richer models against the library."),
    "embed": ("selection.stage:embed", "", "Map the motifs by what they predict."),
    "cluster": ("clustering.stage:run", "", "Cluster the study's motifs."),
    "scan": ("sites.stage:scan", "MOTIFS", "Scan a genome for sites."),
    "evaluate-sites": ("sites.stage:evaluate", "", "Compare predicted with known sites."),
    "discover": ("discovery.learning:run", "BATCH", "Learn motifs from a batch's training part."),
    "score-held-out": ("discovery.stage:score", "MOTIFS DISCOVERED", "Score the held-out part."),
    "compare-discovered": ("discovery.stage:run", "", "Set new motifs against the collections."),
    "refine": ("refinement.stage:refine", "MOTIFS", "Fit and test one gene's models."),
    "gather-refined": ("refinement.stage:gather", "LIBRARY GENE...", "Join the genes' models."),
    "train-forest": ("forest.stage:train", "", "Train and evaluate one dataset's forests."),
    "gather-forests": ("forest.stage:gather", "FOREST...", "Join the forests' tables."),
    "report": ("report.build:run", "", "Write the report."),
}
"""Each command's function, the files that it takes beside its settings, and its help."""

steps = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app = typer.Typer()
app.add_typer(steps, name="step", help="Run one job of the workflow by hand.")


def _add_step(name: str, function: str, takes: str, purpose: str) -> None:
    @steps.command(
        name,
        help=purpose,
        options_metavar=f"{takes} [OPTIONS]".strip(),
        context_settings={"allow_extra_args": True},
    )
    def run(
        context: typer.Context,
        settings: Annotated[Path, typer.Option(help="The job's file in the results' work folder.")],
        output: Annotated[
            Path | None, typer.Option("--output", "-o", help="Else the study's results.")
        ] = None,
        threads: Annotated[int, typer.Option(min=1, help="Threads to use.")] = 1,
    ) -> None:
        if len(context.args) != len(takes.split()) and not (takes.endswith("...") and context.args):
            context.fail(f"This step takes {takes or 'no files'} beside its options.")
        os.environ["POLARS_MAX_THREADS"] = str(threads)
        from motifarena.study.running import run_job

        module, attribute = function.split(":")
        step = getattr(import_module(f"motifarena.{module}"), attribute)
        run_job(step, settings, list(map(Path, context.args)), output, threads)


for name, definition in STEPS.items():
    _add_step(name, *definition)


@steps.command()
def download(url: str) -> None:
    """Fetch a URL into the folder of downloads."""
    from motifarena.io.sources import expand

    expand([url])


@steps.command()
def choose_forest_motifs(
    results: Path, output: Annotated[Path, typer.Option("--output", "-o", help="A .json file.")]
) -> None:
    """List the motif that aligns each experiment's sites."""
    from motifarena.forest.stage import choose_motifs

    choose_motifs(results, output)


@steps.command()
def choose_refinement_starts(
    results: Path, output: Annotated[Path, typer.Option("--output", "-o", help="A .json file.")]
) -> None:
    """List each gene's starting motif and the experiments to learn from."""
    from motifarena.refinement.stage import write_starts

    write_starts(results, output)


@steps.command()
def summarise(results: Path, logs: Annotated[list[Path] | None, typer.Argument()] = None) -> None:
    """Say who won, repeat the warnings in some logs, and fail if an experiment has."""
    from motifarena.cli.closing import summarise

    summarise(results, logs or [])
