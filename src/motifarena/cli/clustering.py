"""`compare` and `cluster`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from motifarena.cli.console import (
    TABLE,
    Cores,
    Motifs,
    TableOutput,
    check_output,
    check_writable,
    deliver,
    given,
    progress_bar,
    say,
)
from motifarena.errors import InputError

app = typer.Typer()

METRICS = (
    "ncor, cor, nicor, icor, nlogocor, logocor, logodp, ssd, sw, nsw, deucl, ndeucl, nseucl, mi, "
    "jaccard"
)
OneStrand = Annotated[bool, Option("--one-strand", help="Never reverse a motif, as for RNA.")]
Pvalue = Annotated[
    float | None, Option(help="Jaccard: the share of words that a motif accepts [0.0005].")
]
Boundary = Annotated[
    str | None, Option(help="Jaccard: attain at least (upper) or at most (lower) that [upper].")
]
Discretisation = Annotated[
    float | None, Option(help="Jaccard: the scale of integer weights [10 for one pair, else 1].")
]
Gc = Annotated[float | None, Option(help="Jaccard: the GC content of random words [0.5].")]


@app.command()
def compare(
    motifs: Motifs,
    targets: Annotated[
        str | None,
        Argument(metavar="[TARGETS]", help="Compare with these, and not with each other."),
    ] = None,
    output: TableOutput = None,
    metric: Annotated[
        list[str] | None,
        Option("--metric", "--metrics", "-m", help=f"Any of {METRICS}, or all [ncor,cor]."),
    ] = None,
    top: Annotated[
        int | None, Option(min=1, help="Keep each motif's best matches, by the first metric.")
    ] = None,
    min_overlap: Annotated[
        int, Option(min=1, help="The fewest positions that a placement overlaps.")
    ] = 1,
    one_strand: OneStrand = False,
    pvalue: Pvalue = None,
    boundary: Boundary = None,
    discretisation: Discretisation = None,
    gc: Gc = None,
    cores: Cores = None,
) -> None:
    """Measure how alike motifs are, or find what a new motif resembles."""
    from motifarena.clustering.compare import comparison_batches
    from motifarena.io.motifs.read import read_motifs
    from motifarena.io.sources import files_of
    from motifarena.models.dinucleotide import as_pwms

    check_output(output, TABLE, files_of([motifs, targets or ""]))
    settings = given(
        metrics=metric,
        top=top,
        min_overlap=min_overlap,
        one_strand=one_strand,
        pvalue=pvalue,
        boundary=boundary,
        discretisation=discretisation,
        gc=gc,
    )
    sides = [as_pwms(read_motifs(source)) for source in (motifs, targets) if source is not None]
    # A bar would take over the standard output, where the table goes unless there is a file.
    with progress_bar("Comparing") if output else nullcontext() as progress:
        pairs = comparison_batches(*sides, threads=cores, progress=progress, **settings)
        deliver(pairs, output, settings)


@app.command()
def cluster(
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    motifs: Annotated[
        list[str] | None,
        Argument(metavar="MOTIFS...", help="A collection each, as SOURCE or NAME=SOURCE."),
    ] = None,
    results: Annotated[
        Path | None,
        Option(
            "--results",
            "-r",
            help="A study's results, to choose best performers by. Alone, cluster its motifs.",
        ),
    ] = None,
    families: Annotated[str | None, Option(help="A table of gene and family.")] = None,
    motif_genes: Annotated[str | None, Option(help="A table of motif and gene.")] = None,
    metric: Annotated[
        str | None, Option("--metric", "-m", help=f"Build the tree on one of {METRICS} [ncor].")
    ] = None,
    linkage: Annotated[
        str | None, Option(help="average, weighted, complete or single [average].")
    ] = None,
    rule: Annotated[
        str | None,
        Option(help="Test the pairs between a branch's halves, or all within it [between]."),
    ] = None,
    min_cor: Annotated[
        float | None, Option(help="A cluster's least correlation [0.6 between, 0.75 within].")
    ] = None,
    min_ncor: Annotated[
        float | None, Option(help="A cluster's least Ncor [0.4 between, 0.55 within].")
    ] = None,
    min_overlap: Annotated[
        float | None, Option(help="A cluster's least overlap, in positions [5].")
    ] = None,
    min_jaccard: Annotated[
        float | None, Option(help="With --metric jaccard, a cluster's least [0.05].")
    ] = None,
    merge: Annotated[
        str | None,
        Option(help="Branch matrices: frequencies, or the sum or mean of counts [frequencies]."),
    ] = None,
    trim: Annotated[
        float | None, Option(help="Drop non-redundant motifs' ends below these bits [0.25].")
    ] = None,
    one_strand: OneStrand = False,
    pvalue: Pvalue = None,
    boundary: Boundary = None,
    discretisation: Discretisation = None,
    gc: Gc = None,
    cores: Cores = None,
) -> None:
    """Group similar motifs, align them, and write a non-redundant collection and a page."""
    from motifarena.clustering import inputs
    from motifarena.clustering.cluster import cluster_motifs
    from motifarena.clustering.stage import check_folder, write_clustering
    from motifarena.io.files import refuse_overwrite
    from motifarena.io.sources import files_of
    from motifarena.results.folder import Results
    from motifarena.study.stages.clustering import FILES

    collections = inputs.name_collections(motifs or [])
    files = files_of([*collections.values(), families or "", motif_genes or ""])
    for name in FILES:
        refuse_overwrite(output / name, files)
    check_folder(output)
    check_writable(next(folder for folder in (output, *output.parents) if folder.exists()))
    found = inputs.read_collections(collections)
    if results is not None:
        scored = Results(results).motifs()
        found = found or scored
    if not found:
        raise InputError("give the motifs to cluster, or a study's --results")
    if families or motif_genes:
        found = inputs.with_families(found, families, motif_genes)
    settings = given(
        metric=metric,
        linkage=linkage,
        rule=rule,
        min_cor=min_cor,
        min_ncor=min_ncor,
        min_overlap=min_overlap,
        min_jaccard=min_jaccard,
        merge=merge,
        trim=trim,
        one_strand=one_strand,
        pvalue=pvalue,
        boundary=boundary,
        discretisation=discretisation,
        gc=gc,
    )
    with progress_bar("Comparing") as progress:
        clustering = cluster_motifs(found, threads=cores, progress=progress, **settings)
    write_clustering(clustering, output, results)
    sizes = [len(each.members) for each in clustering.clusters]
    say(f"Motifs: {len(found):,}. Clusters: {len(sizes):,}, the largest of {sizes[0]:,}.")
    say(f"Wrote the clusters to {output}: open {output / 'report.html'}")
