"""The paper's study, rehearsed to its end on simulated experiments, and its cost projected.

    python -m benchmarks.rehearsal [--scale 0.02] [--cores N] [--folder DIR]

The motifs are the paper's. ChIP-seq and PBM experiments have their full size, and SELEX libraries
are cut down; one SELEX experiment of full size is timed apart, for the projection.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl

from benchmarks.motif_sets import COLLECTIONS, paper_motifs
from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.parallel import usable_cores
from motifarena.results.folder import Results
from motifarena.study.annotations import read_annotations
from motifarena.study.example import plant

EXPERIMENTS = {"chipseq": 2017, "selex": 547, "pbm": 597}
MOTIF_GENES = str(SHARED / "motifs/motif_genes.tsv")
GENES, LOCI, PEAKS, PROBES, READS = 500, 100_000, 5000, 41_000, 2000
LIGAND = "TGTCGT20NGA"
LETTERS = np.frombuffer(b"ACGT", np.uint8)


def write_study(folder, rows):
    """A config and a sheet for `rows` of experiment, assay, gene and path."""
    columns = ["experiment", "assay", "gene", "path"]
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "experiments.tsv", separator="\t")
    config = {
        "motifs": COLLECTIONS,
        "motif_genes": MOTIF_GENES,
        "families": str(SHARED / "motifs/families_tfclass.tsv"),
        "experiments": "experiments.tsv",
        "genomes": {"simulated": "genome.fa"},
    }
    (folder / "config.yaml").write_text(json.dumps(config))


def lines(*columns):
    """Text from columns of characters, each (rows, width) or a constant."""
    count = max(len(column) for column in columns if not isinstance(column, bytes))
    return np.hstack(
        [
            np.tile(np.frombuffer(each, np.uint8), (count, 1)) if isinstance(each, bytes) else each
            for each in (*columns, b"\n")
        ]
    ).tobytes()


def selected_reads(count, motif, rng):
    reads = rng.integers(0, 4, (count, 20), np.uint8)
    plant(reads, rng.integers(0, 21 - len(motif), count), motif, 0.3, rng)
    return lines(b"@read\n", LETTERS[reads], b"\n+\n" + b"I" * 20)


def simulate(folder, motifs, scale):
    rng = np.random.default_rng(0)
    annotations = read_annotations(MOTIF_GENES)
    short = [motif for motif in motifs if 8 <= len(motif) <= 16]
    own = {gene: motif for motif in short for gene in annotations.genes_of(motif)}
    genes = rng.choice(sorted(own), max(2, round(GENES * min(scale, 1))), replace=False).tolist()
    loci = rng.integers(0, 4, (LOCI, 1000), np.uint8)
    bound = {gene: rng.choice(LOCI, PEAKS, replace=False) for gene in genes}
    for gene, chosen in bound.items():
        windows = loci[chosen, :400]
        plant(windows, rng.integers(76, 310, PEAKS), own[gene], 0.9, rng)
        loci[chosen, :400] = windows
    (folder / "genome.fa").write_bytes(b">chr1\n" + lines(LETTERS[loci.reshape(-1, 100)]))
    designs = rng.integers(0, 4, (2, PROBES, 60), np.uint8)

    def chipseq(path, gene):
        start = pl.lit(pl.Series(bound[gene] * 1000))
        fields = [start, start + 400, pl.lit("."), 0, pl.lit("."), rng.gamma(2, 20, PEAKS)]
        peaks = pl.select(
            **{str(n): f for n, f in enumerate([pl.lit("chr1"), *fields, -1, -1, 200])}
        )
        peaks.write_csv(path, separator="\t", include_header=False, float_precision=3)

    def selex(path, gene):
        path.write_bytes(selected_reads(READS, own[gene], rng))

    def pbm(path, gene):
        probes = designs[rng.integers(2)][rng.random(PROBES) > 0.01]
        word = own[gene].matrix.argmax(axis=1)[2:6]
        hits = np.all([probes[:, at : at + 37] == base for at, base in enumerate(word)], axis=0)
        intensities = 500 * np.exp(hits.any(axis=1) + rng.normal(0, 0.5, len(probes)))
        digits = intensities.astype(int)[:, None] // 10 ** np.arange(4, -1, -1) % 10
        path.write_bytes(lines((digits + ord("0")).astype(np.uint8), b"\t", LETTERS[probes]))

    rows = []
    (folder / "data").mkdir()
    for write in (chipseq, selex, pbm):
        assay = write.__name__
        for number in range(max(1, round(EXPERIMENTS[assay] * scale))):
            gene = genes[rng.integers(len(genes))]
            name = f"{gene}_{LIGAND if assay == 'selex' else assay}_{number}"
            write(folder / "data" / name, gene)
            rows.append((name, assay, gene, f"data/{name}"))
    write_study(folder, rows)
    return Counter(assay for _, assay, *_ in rows)


def run_timed(folder, cores):
    """Snakemake looks at a long job's CPU time only twice a minute, so each job's shell tells."""
    (folder / "on_exit").write_text(
        """trap '[[ $BASH_EXECUTION_STRING =~ 2\\>.(.*)\\.log$ ]] &&"""
        """ times > "${BASH_REMATCH[1]}.times"' EXIT"""
    )
    with mock.patch.dict(os.environ, BASH_ENV=str(folder / "on_exit")):
        return time_command("run", "config.yaml", "--cores", cores, cwd=folder)


def job_costs(results):
    """A row for each job of the finished study. The quickest shows what starting one takes."""
    rows = []
    for path in sorted((results / "benchmarks").rglob("*.tsv")):
        job = path.relative_to(results / "benchmarks").with_suffix("")
        step, *rest = job.parts
        assay = rest[0] if step in {"prepared", "shards"} else None
        times = re.findall(r"(\d+)m([\d.]+)s", (results / f"logs/{job}.times").read_text())
        cpu = sum(60 * int(minutes) + float(seconds) for minutes, seconds in times)
        megabytes = pl.read_csv(path, separator="\t", null_values="NA")["max_rss"].item()
        rows.append((step, assay, cpu, megabytes or 0.0))
    jobs = pl.DataFrame(rows, ["step", "assay", "cpu", "megabytes"], orient="row")
    return jobs.with_columns(working=pl.col("cpu") - pl.min("cpu"))


def full_selex_seconds(folder, motifs):
    """To prepare four cycles of 500,000 reads, and to score a sample of the motifs, scaled up."""
    rng = np.random.default_rng(1)
    path = folder / f"full_{LIGAND}.fastq"
    path.write_bytes(selected_reads(2_000_000, next(m for m in motifs if len(m) == 10), rng))
    protocol, experiment = ASSAYS["selex"], Experiment(path.stem, "selex", (path,))
    settings, prepared = protocol.settings(), []
    preparing = time_call(
        lambda: prepared.append(protocol.prepare(experiment, settings, Resources()).data), 1
    )
    sample = motifs[::8]
    scoring = time_call(lambda: protocol.measure(sample, prepared, settings, threads=1), 1)
    return preparing.cpu + scoring.cpu * len(motifs) / len(sample)


def rehearse(folder, scale, cores):
    motifs = paper_motifs()
    counts = simulate(folder, motifs, scale)
    plan = time_command("run", "config.yaml", "--dry-run", cwd=folder)
    whole = run_timed(folder, cores)
    jobs = job_costs(folder / "results")
    values = Results(folder / "results").pairs().select(pl.len()).collect().item()
    core = dict(jobs.drop_nulls("assay").group_by("assay").agg(pl.sum("working")).rows())
    outside = whole.cpu - sum(core.values())
    snakemake = whole.cpu - jobs["cpu"].sum()
    ranking = jobs.filter(step="ranks").row(0, named=True)

    name = f"Rehearsal, {len(motifs):,} motifs × {counts.total():,} simulated experiments"
    row(name, f"{whole.cpu / 60:.1f} CPU-min")
    row("Rehearsal: plan", f"{plan.wall:.1f} s", "target 10 s")
    row("Rehearsal: jobs", f"{len(jobs):,}", "target 2,000")
    share = f"{outside / whole.cpu:.1%}, counting every job's start-up"
    row("Rehearsal: CPU outside preparing and scoring", share, "target 15%")
    row("Rehearsal: of that, Snakemake's own", f"{snakemake / whole.cpu:.1%}")
    ranked = f"{ranking['cpu']:.1f} CPU-s, {ranking['megabytes']:,.0f} MB"
    row(f"Rehearsal: rank {values / 1e6:.1f} M values", ranked, "target 30 s, 4 GB")
    steps = jobs.group_by("step", "assay", maintain_order=True)
    for step, assay, count, cpu, longest, megabytes in steps.agg(
        pl.len(), pl.sum("cpu"), pl.max("cpu").alias("longest"), pl.max("megabytes")
    ).rows():
        costs = f"{cpu:,.1f} CPU-s; at most {longest:,.1f} s and {megabytes:,.0f} MB a job"
        row(f"Rehearsal: {count} × {step} {assay or ''}".rstrip(), costs)

    each = {assay: core[assay] / counts[assay] for assay in counts}
    each["selex"] = full_selex_seconds(folder, motifs)
    hours = {assay: each[assay] * EXPERIMENTS[assay] / 3600 for assay in each}
    hours["the rest"] = outside / 3600
    parts = ", ".join(f"{part} {cost:.2f}" for part, cost in hours.items())
    projected = f"{sum(hours.values()):.1f} CPU-hours ({parts})"
    row("The paper's study, projected", projected, "about 3,000 with its authors' scorer")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the number of experiments")
    parser.add_argument("--cores", type=int, default=usable_cores())
    parser.add_argument("--folder", type=Path, help="a new folder to keep; needs 4 GB at scale 1")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch, "study")
        folder.mkdir(parents=True)
        rehearse(folder, options.scale, options.cores)


if __name__ == "__main__":
    main()
