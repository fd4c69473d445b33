"""`forest train`, `forest evaluate` and `forest predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from motifarena.cli.console import (
    PAGE,
    SITES,
    TABLE,
    Columns,
    Cores,
    Fasta,
    FirstBase,
    Format,
    Report,
    Seed,
    SiteOutput,
    TableOutput,
    as_stated,
    check_output,
    deliver,
    given,
    progress_bar,
    say,
    show_table,
    wrote,
)

if TYPE_CHECKING:
    from motifarena.models.forest.model import ForestModel

app = typer.Typer()
forest = typer.Typer(
    no_args_is_help=True, help="Model sites with random forests: what does a PWM miss?"
)
app.add_typer(forest, name="forest")

Sites = Annotated[
    Path, typer.Argument(metavar="SITES", help="Known sites (BED, GFF), peaks, or FASTA.")
]
Genome = Annotated[
    str | None,
    typer.Option("--genome", "-g", help="Gives flanks and negatives; optional for FASTA sites."),
]
Factor = Annotated[
    str, typer.Option("--factor", "--gene", help="Whose sites and motif to take; names the model.")
]
AligningMotif = Annotated[
    str | None,
    typer.Option(
        help="Align by this motif; else by the study's best, or one built from the sites."
    ),
]
Study = Annotated[
    Path | None,
    typer.Option(
        "--results", "-r", help="Align by the factor's best motif here; for peaks, ./results."
    ),
]
Width = Annotated[
    int | None, typer.Option(help="Of a motif built from the sites; else their median length.")
]
Flank = Annotated[int | None, typer.Option(help="Bases seen on each side of the motif [20].")]
Slack = Annotated[
    int | None, typer.Option(help="How far to search for the motif [3 bases, 50 in a peak].")
]
TopPeaks = Annotated[int | None, typer.Option(help="How many of the best peaks to take [500].")]
Tables = Annotated[
    list[str] | None,
    typer.Option("--table", metavar="FILE", help="A further k-mer table, as DNAshape. Repeatable."),
]
Trees = Annotated[int | None, typer.Option(help="The size of a forest [200].")]

TOP_FEATURES = 5


@forest.command()
def train(
    sites: Sites,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model: a .npz file.")],
    genome: Genome = None,
    factor: Factor = "",
    motif: AligningMotif = None,
    results: Study = None,
    kind: Annotated[
        Literal["dependencies", "structure", "both", "full"],
        typer.Option(help="What the forest sees; full is both and the PWM."),
    ] = "full",
    width: Width = None,
    flank: Flank = None,
    slack: Slack = None,
    top_peaks: TopPeaks = None,
    tables: Tables = None,
    trees: Trees = None,
    format: Format = None,
    columns: Columns = None,
    first_base: FirstBase = None,
    seed: Seed = 0,
    cores: Cores = None,
) -> None:
    """Train a model on all of a factor's sites."""
    from motifarena.io.sources import files_of

    check_output(output, [".npz"], files_of([sites, genome or "", motif or "", *(tables or [])]))
    from motifarena.forest.api import train_forest

    options = given(width=width, flank=flank, slack=slack, top_peaks=top_peaks, trees=trees)
    options |= given(factor=factor, motif=motif, results=results, tables=tables, seed=seed)
    with progress_bar("Training"):
        stated = as_stated(sites, format, columns, first_base)
        model = train_forest(stated, genome, kind=kind, threads=cores, **options)
    model.save(output)
    describe(model)
    say(f"Wrote the model to {output}")


@forest.command()
def evaluate(
    sites: Sites,
    genome: Genome = None,
    output: TableOutput = None,
    report: Report = None,
    factor: Factor = "",
    motif: AligningMotif = None,
    results: Study = None,
    splits: Annotated[int | None, typer.Option(help="How many 80/20 splits to make [10].")] = None,
    fpr: Annotated[
        float | None,
        typer.Option(help="Match the sensitivity that the full model has at this rate [0.01]."),
    ] = None,
    width: Width = None,
    flank: Flank = None,
    slack: Slack = None,
    top_peaks: TopPeaks = None,
    tables: Tables = None,
    trees: Trees = None,
    format: Format = None,
    columns: Columns = None,
    first_base: FirstBase = None,
    seed: Seed = 0,
    cores: Cores = None,
) -> None:
    """Compare a PWM with four forests on held-out sites."""
    from motifarena.io.sources import files_of

    files = files_of([sites, genome or "", motif or "", *(tables or [])])
    check_output(output, TABLE, files)
    check_output(report, PAGE, files)
    from motifarena.forest.api import evaluate_forest

    options = given(width=width, flank=flank, slack=slack, top_peaks=top_peaks, trees=trees)
    options |= given(factor=factor, splits=splits, fpr=fpr, seed=seed)
    inputs = given(motif=motif, results=results, tables=tables)
    with progress_bar("Evaluating") as progress:
        stated = as_stated(sites, format, columns, first_base)
        found = evaluate_forest(
            stated, genome, threads=cores, progress=progress, **options, **inputs
        )
    describe(found.model)
    deliver(found.summary, output, options)
    if report:
        from motifarena.report.forest import forest_section
        from motifarena.report.page import write_page

        write_page(report, f"Forest models of {found.model.factor}", [forest_section(found.tables)])
        say(f"Wrote the plots to {report}")


@forest.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="From `forest train`.")],
    fasta: Fasta,
    output: SiteOutput = None,
    min_score: Annotated[float, typer.Option(help="The least score of a site, 0 to 1.")] = 0.5,
    prefilter: Annotated[
        float, typer.Option(help="The share of the training sites that the PWM pre-filter passes.")
    ] = 0.95,
    cores: Cores = None,
) -> None:
    """Find a model's sites in a genome."""
    from motifarena.forest.predict import predict_sites, write_sites
    from motifarena.io.sources import files_of, one_file

    check_output(output, SITES, files_of([model, fasta]))
    options = {"min_score": min_score, "prefilter": prefilter}
    with progress_bar("Scanning") as progress:
        genome = one_file(fasta)
        sites = predict_sites(model, genome, threads=cores, progress=progress, **options)
    if output is None:
        show_table(sites)
        return
    write_sites(sites, output, options)
    wrote(len(sites), "site", output)


def describe(model: "ForestModel") -> None:
    say(f"{model.factor}: {model.origin}")
    best = "; ".join(model.feature_table()["feature"].head(TOP_FEATURES))
    say(f"Chosen features: {len(model.features)}. The most important: {best}")
