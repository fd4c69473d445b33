"""What each rule on reads costs at two sizes, and so on a human genome. The reads are simulated.

python -m benchmarks.read_rules
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import yaml

from benchmarks.reads import simulate_bam
from benchmarks.timing import SHARED, time_command
from motifarena.genomics.sequences import decode, reverse_complement
from motifarena.io.fasta import iter_fasta
from motifarena.study.entry import open_study
from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.tiles import plan_tiles

# Megabases, and millions of reads. From 25 Mb on, BWA indexes as it does a human genome.
SIZES = np.array([(30, 0.2), (60, 0.8)])
HUMAN = 3100, 60
GENOME, READS = 0, 1
STEPS = {
    # A job's folder: its step, and what its time and its memory grow with, if not bounded.
    "reads/bwa": ("index-for-bwa", GENOME, GENOME),
    "reads/trimmed": ("trim-reads", READS, READS),
    "reads/mapped": ("map-reads", READS, GENOME),
    "reads/filtered": ("filter-reads", READS, None),
    "reads/peaks": ("call-peaks", READS, READS),
    "best_sites": ("find-best-sites", GENOME, None),
}
LENGTH, FRAGMENT = 75, 250


def simulate_pairs(codes, count):
    """A tenth lie on 2,000 sites, and 0.5% of the bases are wrong."""
    rng = np.random.default_rng(0)
    starts = rng.integers(0, len(codes) - 1000, count)
    starts[::10] = rng.choice(starts[:2000], len(starts[::10]))
    starts += rng.integers(0, 200, count)
    places = starts[:, None] + np.arange(LENGTH)
    mates = codes[places], reverse_complement(codes[places + FRAGMENT - LENGTH])
    for mate, reads in enumerate(mates, 1):
        reads = np.where(rng.random(reads.shape) < 0.005, np.uint8(0), reads)
        records = (f"@{n}\n{decode(read)}\n+\n{'F' * LENGTH}\n" for n, read in enumerate(reads))
        Path(f"chip_R{mate}.fq").write_text("".join(records))


def measure(codes, millions):
    """Each step's cost on one thread, in the working directory."""
    Path("genome.fa").write_text(f">20\n{(text := decode(codes))}\n")
    simulate_pairs(codes, int(millions * 10**6) // 2)
    simulate_bam(Path("few.bam"), text, 1000)
    rows = "experiment assay gene path", "peaks chipseq X chip_R?.fq", "density density X few.bam"
    Path("sheet.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    config = {
        "motifs": {"jaspar": str(SHARED / "motifs/jaspar.meme.gz")},
        "experiments": "sheet.tsv",
        "genomes": {"part": "genome.fa"},
    }
    Path("config.yaml").write_text(yaml.safe_dump(config))
    study = open_study(config, ["config.yaml"], WORKFLOW_HOME)
    plan_tiles(study)
    study.finish_planning()
    steps = {"collections": "read-collection", "genomes": "index-genome"}
    steps |= {folder: step for folder, (step, *_) in STEPS.items()}
    costs = {}
    for job in study.jobs.values():
        if (folder := os.path.dirname(job.name).removeprefix("work/")) in steps:
            output = job.path + ".parquet" * (folder == "collections")
            options = "--settings", job.settings_file, "--output", output
            costs[folder] = time_command("step", steps[folder], *options)
    return costs


def extrapolate(costs, grows_with):
    sizes = SIZES[:, grows_with]
    slope = max(costs[1] - costs[0], 0) / (sizes[1] - sizes[0])
    return costs[1] + slope * (HUMAN[grows_with] - sizes[1])


def main():
    _, codes = next(iter_fasta(SHARED / "chipseq/GRCh37_20_X.fa.gz"))
    found, home = [], Path.cwd()
    for megabases, millions in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            found.append(measure(codes[: int(megabases) * 10**6], millions))
            os.chdir(home)
    for folder, (step, time_by, memory_by) in STEPS.items():
        costs = [each[folder] for each in found]
        minutes = extrapolate([cost.cpu for cost in costs], time_by) / 60
        memory = "bounded"
        if memory_by is not None:
            memory = f"{extrapolate([cost.megabytes for cost in costs], memory_by) / 1000:.1f} GB"
        cells = [f"{cost.cpu:.1f} s, {cost.megabytes:,.0f} MB" for cost in costs]
        cells += [f"{minutes:,.0f} min, {memory}"]
        print(f"| `{step.replace('-', '_')}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
