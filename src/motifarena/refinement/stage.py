"""The workflow's jobs: where each gene starts, its models, and the files of all genes."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.assays.experiment import Experiment, Resources
from motifarena.io.files import write_text
from motifarena.io.motifs.read import read_motifs
from motifarena.models.motif import Motif
from motifarena.refinement.gene import Refinement, refine_gene
from motifarena.refinement.parts import can_learn_from, split_experiments
from motifarena.refinement.start import discovered_start
from motifarena.refinement.tables import write_gene, write_study
from motifarena.results.folder import Results, motifs_of, read_parquet
from motifarena.results.known_motifs import KnownMotifs
from motifarena.study.job import Job

log = logging.getLogger(__name__)

MISLEADING = ("no signal", "at odds")
"""The verdicts on experiments that have nothing to teach about the recommended motif."""


def write_starts(results: Path, output: Path) -> None:
    write_text(output, json.dumps(starts_of(Results(results))))


def starts_of(results: Results) -> dict[str, dict[str, Any]]:
    """For each gene with something to learn from, all that its job needs from the tables."""
    library = {
        gene: key for gene, *key in results.table("library")["gene", "collection", "motif"].rows()
    }
    verdicts = dict(results.table("experiment_quality")["experiment", "verdict"].rows())
    scored = results.table("experiments").filter(status="ok")
    names: dict[str, list[str]] = {}
    for name, assay, genes in scored.sort("experiment")["experiment", "assay", "genes"].rows():
        for gene in genes:
            if can_learn_from(assay) and not (gene in library and verdicts[name] in MISLEADING):
                names.setdefault(gene, []).append(name)
    families = results.table("genes").drop_nulls("family")
    family_of: dict[str, str] = dict(families["gene", "family"].rows())
    labelled = families.filter(
        pl.col("gene").is_in(results.matrices()["genes"].explode().implode())
    )

    def family(gene: str) -> dict[str, str]:
        if gene not in family_of:
            return {}
        members = sorted({gene, *labelled.filter(family=family_of[gene])["gene"]})
        return dict.fromkeys(members, family_of[gene])

    return {
        gene: {
            "gene": gene,
            "start": library.get(gene),
            "names": names[gene],
            "family": family(gene),
        }
        for gene in sorted(names)
    }


def refine(job: Job, motifs: Path) -> None:
    found = refine_by_settings(job.settings, job.experiments, read_parquet(motifs), job.resources)
    write_gene(found, job.output)


def refine_by_settings(
    settings: Mapping[str, Any],
    rows: Sequence[Experiment],
    motif_table: pl.DataFrame,
    resources: Callable[[Experiment], Resources],
    start: Motif | None = None,
) -> Refinement:
    """`settings` are those of a gene's job. A `start` replaces the one that they name."""
    gene, table = settings["gene"], motif_table.filter(kind="pwm")
    known = KnownMotifs(motifs_of(table), table["genes"].to_list(), settings["family"])
    experiments = split_experiments(rows, settings["splits"], resources)
    chosen = (motif for motif in known.motifs if [motif.collection, motif.id] == settings["start"])
    start = start or next(chosen, None)
    if not experiments:
        return Refinement(gene, start, message="too little data to both learn and test")
    if not (start := start or discovered_start(gene, experiments, known, settings["seed"])):
        return Refinement(gene, None, message="no motif, known or new, is credibly its own")
    is_credible = partial(known.is_credible, gene=gene)
    return refine_gene(
        gene,
        start,
        experiments,
        # A fit need not be more like the known motifs than its start is.
        is_credible=is_credible if is_credible(start) else lambda _: True,
        own=list(compress(known.motifs, known.credible(gene))),
        collections=known.motifs,
        ensemble_motifs=settings["ensemble_motifs"],
        split={key: settings[key] for key in ("held_out", "seed")},
        pseudocount=settings["pseudocount"],
    )


def gather(job: Job, library: Path, *genes: Path) -> None:
    has_motifs = len(Results(job.results).table("library"))
    folder = job.output / "refinement"
    write_study(genes, read_motifs(library) if has_motifs else [], folder, job.settings)
    done = {gene.upper() for gene in read_parquet(folder / "genes.parquet")["gene"]}
    for gene in job.settings["refinement"]["genes"] or ():
        if gene.upper() not in done:
            log.warning("refinement.genes names %s, which has no experiment to learn from", gene)
