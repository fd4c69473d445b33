"""Writing a clustering's folder, for the command and for the workflow."""

from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from motifarena.clustering.cluster import Clustering, cluster_motifs
from motifarena.clustering.tables import PERFORMANCE_SCHEMA, Performers, cluster_tables
from motifarena.errors import InputError
from motifarena.io.files import StrPath, write_text
from motifarena.io.motifs.write import format_motifs
from motifarena.report.clustering import section
from motifarena.report.page import write_page
from motifarena.results.folder import Results
from motifarena.results.tables import write_table
from motifarena.study.stages.clustering import FILES, TABLES

if TYPE_CHECKING:
    from motifarena.study.job import Job


def run(job: "Job") -> None:
    motifs = Results(job.results).motifs()
    clustering = cluster_motifs(motifs, threads=job.threads, **job.settings["clustering"])
    write_files(clustering, job.output / "clustering", job.results)


def write_clustering(
    clustering: Clustering, folder: StrPath, results: StrPath | None = None
) -> list[Path]:
    """Write the tables, motifs, trees and page, and return their paths.

    Given a study's `results` folder, each cluster's representative is its best performer there.
    """
    check_folder(Path(folder))
    return write_files(clustering, Path(folder), results)


def check_folder(folder: Path) -> None:
    """An earlier clustering may be replaced, but not other files that have its files' names."""
    taken = [name for name in FILES if (folder / name).exists()]
    if taken and not {"clusters.parquet", "heatmap.parquet"} & set(taken):
        raise InputError(f"already holds a {taken[0]} that is not a clustering's", folder)
    if folder.is_file():
        raise InputError("is a file, and a clustering needs a folder", folder)


def write_files(clustering: Clustering, folder: Path, results: StrPath | None) -> list[Path]:
    performers = Performers({}, PERFORMANCE_SCHEMA.to_frame())
    if results is not None:
        from motifarena.clustering.performers import find_performers

        performers = find_performers(clustering, Results(results))
    tree, labels, clusters = clustering.tree, clustering.labels, clustering.clusters
    branches = [clustering.branch_motif(c, node) for c in clusters for node in c.branches]
    settings = {"clustering": clustering.settings.model_dump()}
    for name, table in cluster_tables(clustering, performers, branches).items():
        write_table(table, folder / f"{name}.parquet", settings)
        if name in TABLES:
            write_table(table.select(pl.exclude("matrix")), folder / f"{name}.tsv")

    representatives = [
        replace(clustering.motifs[index], id=labels[index])
        for index in performers.representatives(clustering)
    ]
    inner = [node >= tree.count or node == c.root for c in clusters for node in c.branches]
    texts = {
        "nonredundant.meme": format_motifs(clustering.nonredundant()),
        "representatives.meme": format_motifs(representatives),
        "branches.transfac": format_motifs(list(compress(branches, inner)), "transfac"),
        "tree.nwk": tree.newick(len(tree.sizes) - 1, labels),
        "clusters.nwk": "".join(tree.newick(cluster.root, labels) for cluster in clusters),
    }
    for name, text in texts.items():
        write_text(folder / name, text)
    write_page(folder / "report.html", "Motif clusters", section(folder))
    return [folder / name for name in FILES]
