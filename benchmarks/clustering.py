"""Motif comparison and clustering, beside memelite's Tomtom."""

import tempfile
from pathlib import Path

from benchmarks.motif_sets import COLLECTIONS, paper_motifs, resampled
from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena.clustering.cluster import cluster_motifs
from motifarena.clustering.compare import compare_motifs
from motifarena.io.motifs.read import read_motifs
from motifarena.io.motifs.write import write_motifs

OCT4 = SHARED / "expected" / "clustering" / "oct4" / "motifs.transfac"


def tomtom_seconds(queries, targets):
    from memelite import tomtom

    sides = [[motif.frequencies.T.copy() for motif in side] for side in (queries, targets)]
    return time_call(lambda: tomtom(*sides, n_jobs=1), repeats=1).cpu


def beside_tomtom(job, motifs, targets=None, peer=None, **options):
    ours = time_call(lambda: compare_motifs(motifs, targets, threads=1, **options), repeats=2).cpu
    peer = peer or tomtom_seconds(motifs, targets or motifs)
    row(job, f"{ours:.2f} s CPU", f"memelite tomtom {peer:.2f} s: {peer / ours:.1f} times ours")


def command(job, *arguments, against=""):
    cost = time_command(*arguments)
    row(job, f"{cost.wall:.1f} s ({cost.cpu:.1f} s CPU), {cost.megabytes:,.0f} MB", against)


def time_commands(folder, motifs, tomtom):
    everything = ",".join(COLLECTIONS.values())
    pairs, clusters, simulated = folder / "pairs.tsv", folder / "clusters", folder / "many.meme"
    command("`compare`, 66 motifs", "compare", OCT4, "-o", pairs)
    command("`compare`, 4,972 motifs, 12 million rows of TSV", "compare", everything, "-o", pairs)
    cost = time_command("compare", everything, "-o", pairs.with_suffix(".parquet"))
    against = f"memelite tomtom {tomtom:.1f} s: {tomtom / cost.cpu:.1f} times ours"
    row("`compare`, 4,972 motifs, to Parquet", f"{cost.cpu:.1f} s CPU", against)
    published = "RSAT's web service: 7 minutes, as published"
    command(
        "`cluster`, 66 motifs, with the page", "cluster", OCT4, "-o", clusters, against=published
    )
    command(
        "`cluster`, 4,972 motifs, with the page", "cluster", *COLLECTIONS.values(), "-o", clusters
    )
    write_motifs(resampled(motifs, 20_000), simulated)
    command(
        "`cluster`, 20,000 simulated motifs, with the page", "cluster", simulated, "-o", clusters
    )


def main():
    motifs = paper_motifs()
    counts = read_motifs(SHARED / "motifs" / "*_counts.jaspar.gz")
    tomtom_seconds(counts[:30], counts[:30])  # Numba compiles on the first call.
    all_pairs = tomtom_seconds(motifs, motifs)
    with tempfile.TemporaryDirectory() as folder:
        time_commands(Path(folder), motifs, all_pairs)
    beside_tomtom("`compare_motifs`, Ncor, all pairs of 4,972", motifs, peer=all_pairs)
    beside_tomtom(
        "`compare_motifs`, Jaccard at d = 1, all pairs of 1,346", counts, metrics="jaccard"
    )
    beside_tomtom(
        "`compare_motifs`, top 5 of 4,972 for 66 motifs", read_motifs(OCT4), motifs, top=5
    )
    for some in (read_motifs(OCT4), motifs):
        cost = time_call(lambda some=some: cluster_motifs(some, threads=1), repeats=2)
        row(f"`cluster_motifs`, {len(some):,} motifs", f"{cost.cpu:.2f} s CPU")


if __name__ == "__main__":
    main()
