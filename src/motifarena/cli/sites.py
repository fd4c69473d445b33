"""`scan` and `sites`."""

from pathlib import Path
from typing import Annotated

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
    Motifs,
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
    wrote,
)
from motifarena.errors import InputError
from motifarena.sites.defaults import CLUSTER_PVALUE, MAX_GAP, SITE_PVALUE

app = typer.Typer()

Regions = Annotated[
    Path | None, typer.Option(metavar="BED", help="Only these parts of the FASTA: BED or GFF.")
]
Background = Annotated[
    str, typer.Option(help="fimo, uniform, a GC fraction, A,C,G,T, or a MEME background file.")
]


def named_files(metavar: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=f"{help} Repeatable.")
    return option


@app.command()
def scan(
    motifs: Motifs,
    fasta: Fasta,
    output: SiteOutput = None,
    pvalue: Annotated[
        float | None,
        typer.Option(
            help=f"A site's threshold [{SITE_PVALUE}, or a short motif's best word; "
            f"in clusters {CLUSTER_PVALUE}]."
        ),
    ] = None,
    regions: Regions = None,
    pad: Annotated[
        int, typer.Option(min=0, max=10**9, help="Bases added to each side of a region.")
    ] = 0,
    format: Format = None,
    columns: Columns = None,
    first_base: FirstBase = None,
    background: Background = "fimo",
    clusters: Annotated[
        bool, typer.Option("--clusters", help="Report clusters of sites, as MCAST does.")
    ] = False,
    max_gap: Annotated[
        int | None, typer.Option(help=f"The longest gap within a cluster [{MAX_GAP}].")
    ] = None,
    cores: Cores = None,
) -> None:
    """Find every site of some motifs in a genome, with p-values and q-values as FIMO has them."""
    from motifarena.io.sources import files_of, one_file
    from motifarena.sites.clusters import ClusterSearch
    from motifarena.sites.scan import write_scan
    from motifarena.sites.single import SiteSearch

    check_output(output, SITES, [regions, background, *files_of([motifs, fasta])])
    if max_gap is not None and not clusters:
        raise InputError("--max-gap applies only with --clusters")
    if not regions and (format or columns or first_base is not None):
        raise InputError("--format, --columns and --first-base describe the file of --regions")
    within = regions and as_stated(regions, format, columns, first_base)
    search = (
        ClusterSearch(motifs, background=background, **given(pvalue=pvalue, max_gap=max_gap))
        if clusters
        else SiteSearch(motifs, pvalue, background)
    )
    with progress_bar("Scanning") as progress:
        genome = one_file(fasta)
        rows = write_scan(
            search, genome, output, regions=within, pad=pad, threads=cores, progress=progress
        )
    say(f"Background: {search.settings()['background']}")
    if output:
        wrote(rows, "cluster" if clusters else "site", output)


@app.command()
def sites(
    known: Annotated[
        Path, typer.Argument(metavar="KNOWN", help="Known sites, named by factor: BED or GFF.")
    ],
    fasta: Fasta,
    format: Format = None,
    columns: Columns = None,
    first_base: FirstBase = None,
    motifs: Annotated[
        list[str] | None, named_files("[NAME=]MOTIFS", "A collection to scan with.")
    ] = None,
    predictions: Annotated[
        list[str] | None, named_files("[NAME=]FILE", "A tool's BED, GFF or FIMO TSV.")
    ] = None,
    shuffled_predictions: Annotated[
        list[str] | None, named_files("NAME=FILE", "That tool's predictions in shuffled sequence.")
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Cross-validate motifs learnt from the known sites.")
    ] = False,
    factor: Annotated[
        str | None,
        typer.Option(
            "--factor",
            "--gene",
            help="Evaluate only this factor's sites; all, if none has its name.",
        ),
    ] = None,
    pvalue: Annotated[
        list[float] | None, typer.Option(help="A threshold [1e-3 to 1e-6, or more]. Repeatable.")
    ] = None,
    regions: Regions = None,
    background: Background = "fimo",
    output: TableOutput = None,
    report: Report = None,
    write_shuffled: Annotated[
        Path | None, typer.Option(help="Also write the shuffled FASTA, for other tools to search.")
    ] = None,
    seed: Seed = 0,
    cores: Cores = None,
) -> None:
    """Evaluate motifs and other tools' predictions against known sites.

    With neither, motifs are learnt from the known sites and evaluated by cross-validation.
    --format, --columns and --first-base describe KNOWN. For the other files of intervals, put the
    same before the name, as in tool=bed:1-based:score=7:FILE.
    """
    from motifarena.io.files import StrPath
    from motifarena.io.interval_layout import stated_file
    from motifarena.io.sources import files_of, one_file
    from motifarena.results.site_accuracy import rank_tools
    from motifarena.sites import evaluate as evaluation

    collections, stated = by_name(motifs), as_stated(known, format, columns, first_base)
    files, controls = (
        {name: stated_file(source) for name, source in by_name(each).items()}
        for each in (predictions, shuffled_predictions)
    )
    within = regions and stated_file(regions)
    inputs: list[StrPath | None] = [stated, within, background, *files.values()]
    inputs += [*controls.values(), *files_of([fasta, *collections.values()])]
    check_output(output, TABLE, inputs)
    check_output(report, PAGE, inputs)
    check_output(write_shuffled, [".fa", ".fasta", ".fna"], inputs)
    genome = one_file(fasta)
    if write_shuffled:
        evaluation.write_shuffled(genome, write_shuffled, regions=within, seed=seed)
        say(f"Wrote the shuffled sequence to {write_shuffled}")
    with progress_bar("Evaluating") as progress:
        table = evaluation.evaluate_sites(
            stated,
            genome,
            collections,
            files,
            shuffled_predictions=controls,
            learn=learn,
            factor=factor,
            regions=within,
            pvalues=pvalue or None,
            background=background,
            seed=seed,
            threads=cores,
            progress=progress,
        )
    for best in rank_tools(table).iter_rows(named=True):
        at = "" if best["threshold"] is None else f" at {best['cutoff']} {best['threshold']:.12g}"
        if best["open_end"]:
            at += f"; a {best['open_end']} threshold may do better"
        say(f"{best['tool']} ({best['kind']}): mean accuracy {best['accuracy']:.3f}{at}")
    deliver(table, output, {"background": background, "seed": seed})
    if report:
        from motifarena.report.page import write_page
        from motifarena.report.sites import accuracy_section

        write_page(report, "Known sites", [accuracy_section(table)])
        say(f"Wrote the plots to {report}")


def by_name(arguments: list[str] | None) -> dict[str, str]:
    """From `NAME=SOURCE`, or from a bare source, which is then its own name."""
    from motifarena.io.sources import split_name

    named: dict[str, str] = {}
    for name, source in map(split_name, arguments or []):
        name = name or source
        if name in named:
            raise InputError(f"two tools are named {name!r}")
        named[name] = source
    return named
