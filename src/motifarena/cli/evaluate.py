"""`evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from motifarena.cli.console import (
    PAGE,
    TABLE,
    Columns,
    Control,
    ControlColumns,
    ControlFirstBase,
    ControlFormat,
    ControlSelect,
    Cores,
    FirstBase,
    Format,
    Genome,
    Motifs,
    Seed,
    Select,
    TableOutput,
    check_output,
    deliver,
    given,
    items,
    progress_bar,
    say,
)
from motifarena.errors import InputError
from motifarena.wording import first_few

if TYPE_CHECKING:
    import polars as pl

    from motifarena.assays.evaluate import PreparedExperiment
    from motifarena.metrics.measured import Measures

app = typer.Typer()

FEW_SEQUENCES = 100
MOTIF_SUFFIXES = {".meme", ".jaspar", ".transfac", ".homer", ".motif", ".pfm", ".pcm", ".pwm"}
MOTIF_SUFFIXES |= {".dpwm", ".dpcm", ".npz"}
FOR_PEAKS = {"top_peaks", "width", "shifts", "max_dropped"}


@app.command()
def evaluate(
    motifs: Motifs,
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="The peaks, FASTA, reads or probes, pooled."),
    ],
    assay: Annotated[str, Option("--assay", "-a", help="Such as chipseq, selex or pbm.")],
    genome: Genome = None,
    control: Control = None,
    select: Select = None,
    control_select: ControlSelect = None,
    format: Format = None,
    columns: Columns = None,
    first_base: FirstBase = None,
    control_format: ControlFormat = None,
    control_columns: ControlColumns = None,
    control_first_base: ControlFirstBase = None,
    gene: Annotated[str, Option("--gene", help="The experiment's target, for the verdict.")] = "",
    motif_genes: Annotated[
        str | None, Option(help="A table of each motif's genes, if not in its name.")
    ] = None,
    families: Annotated[str | None, Option(help="A table of each gene's family.")] = None,
    model: Annotated[
        list[str] | None,
        Option(help="A further model: X.npz, X.py:FUNCTION, 'command:LINE' or scores:TABLE."),
    ] = None,
    held_out: Annotated[
        float | None, Option(help="Score only the part that a study holds out, such as 0.3.")
    ] = None,
    metric: Annotated[
        list[str] | None,
        Option("--metric", "--metrics", "-m", help="Further measures, such as auprc,centrality."),
    ] = None,
    report: Annotated[
        Path | None,
        Option("--report", help="Also write plots and the ranking to this .html file."),
    ] = None,
    output: TableOutput = None,
    top_peaks: Annotated[int | None, Option(help="ChIP-seq: peaks kept [2000].")] = None,
    width: Annotated[int | None, Option(help="ChIP-seq: bases a window [250].")] = None,
    shift: Annotated[
        list[str] | None,
        Option(
            "--shift", "--shifts", help="ChIP-seq: distances to controls, such as 500,-500 [500]."
        ),
    ] = None,
    min_peaks: Annotated[int | None, Option(help="ChIP-seq: refuse a shorter list.")] = None,
    max_dropped: Annotated[
        float | None, Option(help="ChIP-seq: share of peaks allowed off the genome [0.1].")
    ] = None,
    name: Annotated[
        str, Option(help="As a table of scores names it; a SELEX ligand gives flanks.")
    ] = "",
    flank5: Annotated[str, Option(help="SELEX: the constant bases before the insert.")] = "",
    flank3: Annotated[str, Option(help="SELEX: the constant bases after it.")] = "",
    flank: Annotated[int | None, Option(help="SELEX: flank bases scored [20].")] = None,
    trim5: Annotated[int | None, Option(help="SELEX: bases before the insert [found].")] = None,
    trim3: Annotated[int | None, Option(help="SELEX: bases after it [found].")] = None,
    top_fraction: Annotated[
        list[str] | None,
        Option(
            "--top-fraction",
            "--top-fractions",
            help="SELEX: shares of best reads compared [0.1,0.5].",
        ),
    ] = None,
    max_reads: Annotated[int | None, Option(help="SELEX: reads sampled [1000000].")] = None,
    probe_length: Annotated[int | None, Option(help="PBM: bases of a probe scored [41].")] = None,
    scale: Annotated[str | None, Option(help="PBM: linear or log intensities [auto].")] = None,
    pseudocount: Annotated[float, Option(help="Added to each probability of a motif.")] = 1e-4,
    seed: Seed = 0,
    cores: Cores = None,
) -> None:
    """Measure motifs on one experiment, best first, and give a verdict, with no workflow.

    MOTIFS may also be anything that --model takes.
    """
    from motifarena.assays.evaluate import prepare_experiment
    from motifarena.io.sources import files_of
    from motifarena.models.contestants import files_in, read_contestants
    from motifarena.selection.single import verdict_in_words
    from motifarena.study.annotations import read_annotations

    for path in paths:
        if Path(path).suffix.lower() in MOTIF_SUFFIXES:
            raise InputError("is a motif file: put a glob in quotes, or join files by commas", path)
    models = [motifs, *(model or [])]
    inputs = files_in(models) + files_of([*paths, *(control or []), genome or ""])
    inputs += files_of([motif_genes or "", families or ""])
    check_output(output, TABLE, inputs)
    check_output(report, PAGE, inputs)
    experiment = given(genome=genome, control=control, select=select, control_select=control_select)
    keys = given(
        metrics=items(metric),
        top_peaks=top_peaks,
        width=width,
        shifts=items(shift),
        min_peaks=min_peaks,
        max_dropped=max_dropped,
        flank=flank,
        trim5=trim5,
        trim3=trim3,
        top_fractions=items(top_fraction),
        max_reads=max_reads,
        probe_length=probe_length,
        scale=scale,
        format=format,
        columns=columns,
        first_base=first_base,
        control_format=control_format,
        control_columns=control_columns,
        control_first_base=control_first_base,
        held_out=held_out,
    )
    annotations = read_annotations(motif_genes, families)
    evidence: Measures = {}
    read_as: dict[str, list[str]] = {}
    listed = read_contestants(models, name, cores, read_as)
    with progress_bar("Reading the experiment"):
        prepared = prepare_experiment(
            paths, assay, flank5=flank5, flank3=flank3, name=name, seed=seed, **experiment, **keys
        )
    has_peaks = prepared.summary.ranked_by or (genome and control)
    if not has_peaks and (idle := sorted(FOR_PEAKS & keys.keys())):
        say(f"warning: FASTA sequences are all used, so {', '.join(idle)} changed nothing")
    with progress_bar("Scoring") as progress:
        table = prepared.measure(listed, pseudocount, cores, progress, evidence)
    for reading, files in read_as.items():
        say(f"{first_few(files, 3)}: read as {reading}")
    say(describe(prepared, table))
    verdict = verdict_in_words(prepared, listed, evidence, gene, annotations) if evidence else ""
    if verdict:
        say(verdict)
    used = {prepared.experiment.assay: prepared.settings.model_dump()}
    deliver(table, output, used | {"seed": seed, "pseudocount": pseudocount})
    if report:
        from motifarena.report.evaluation import evaluation_section
        from motifarena.report.page import write_page

        section = evaluation_section(prepared, listed, table, pseudocount, verdict)
        write_page(report, "Evaluation", [section])
        say(f"Wrote the plots to {report}")
    # As in a study, it is no error that an assay measures only matrices.
    if "message" in table.columns and prepared.assay.sequences(prepared.data) is not None:
        failed = table.drop_nulls("message")["motif"].unique(maintain_order=True)
        raise InputError(f"{first_few(failed, 5)} failed")


def describe(prepared: "PreparedExperiment", table: "pl.DataFrame") -> str:
    """What was measured."""
    summary = prepared.summary
    text = f"{prepared.assay.title}: used {summary.n_used:,} of {summary.n_read:,}"
    if summary.n_dropped:
        text += f", dropped {summary.n_dropped:,}"
    if summary.ranked_by:
        text += f", chosen by {summary.ranked_by}"
    if summary.n_controls:
        text += f"; {summary.n_controls:,} controls ({summary.control_kind})"
    if "auprc" in prepared.settings.all_metrics:
        chance = summary.n_used / (summary.n_used + summary.n_controls)
        text += f"; by chance, auprc is {chance:.2g}"
    if summary.read_as:
        text += f"\nRead as {summary.read_as}"
    if summary.n_used < FEW_SEQUENCES:
        text += "\nwarning: with so few sequences, one of many motifs can score well by chance."
    ranking = table.filter(metric=table["metric"][0])
    ranking = ranking.filter(ranking["message"].is_null()) if "message" in table else ranking
    if unscored := ranking.filter(ranking["value"].is_null())["motif"].to_list():
        text += (
            f"\nwarning: no value for {len(unscored):,} of {len(ranking):,} motifs, which are "
            f"longer than the sequences or score them all alike: {first_few(unscored, 5)}"
        )
    return text
