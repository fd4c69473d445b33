"""Read density beside a plain scan and beside pysam, on a part of GRCh37 with simulated reads.

python -m benchmarks.reads [MEGABASES [MILLIONS_OF_READS...]]
"""

import logging
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import pysam

from benchmarks.timing import SHARED, row, time_call, time_process
from motifarena import read_motifs, scan
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import decode
from motifarena.io.fasta import iter_fasta
from motifarena.models.scanning.best_sites import best_sites, save_sites

MOTIFS = [str(SHARED / f"motifs/{name}.meme.gz") for name in ("jaspar", "hocomoco")]
ITERATE = "import sys, pysam\nfor read in pysam.AlignmentFile(sys.argv[1]): pass"
MEASURE = f"""
import sys, pathlib
from motifarena import read_motifs
from motifarena.assays.evaluate import prepare_experiment
from motifarena.models.pwm import Pwms
bam, folder = sys.argv[1], pathlib.Path(sys.argv[2])
reads = prepare_experiment(bam, "density", genome=folder / "genome.fa")
models = Pwms(read_motifs({MOTIFS})[:1000], threads=1, scanned=[folder])
reads.assay.measure_models(models, [reads.data], reads.settings)
"""


def simulate_bam(path, text, count):
    """Sorted reads of 50 bases from all over the genome, with varied qualities."""
    rng = np.random.default_rng(0)
    starts, sam = np.sort(rng.integers(0, len(text) - 50, count)), path.with_suffix(".sam")
    qualities = pl.Series(["".join(rng.choice(list("FFFFF:,"), 50)) for _ in range(50_000)])
    with sam.open("wb") as stream:
        stream.write(f"@SQ\tSN:20\tLN:{len(text)}\n".encode())
        for part in np.array_split(starts, count // 10**6 + 1):
            fields = {
                "name": pl.Series(rng.integers(0, 10**9, len(part))).cast(pl.String),
                "flag": 16 * rng.integers(0, 2, len(part)),
                "contig": "20",
                "start": part + 1,
                "mapq": 40,
                "cigar": "50M",
                "mate": "*",
                "mate_start": 0,
                "length": 0,
                "bases": [text[start : start + 50] for start in part.tolist()],
                "qualities": qualities.gather(rng.integers(0, len(qualities), len(part))),
            }
            pl.DataFrame(fields).write_csv(stream, separator="\t", include_header=False)
    pysam.view("-1", "-o", str(path), str(sam), catch_stdout=False)
    sam.unlink()


def main(megabases=60, *millions):
    logging.disable()
    motifs = read_motifs(MOTIFS)[:1000]
    _, codes = next(iter_fasta(SHARED / "chipseq/GRCh37_20_X.fa.gz"))
    text = decode(codes[: megabases * 10**6])
    with tempfile.TemporaryDirectory() as scratch:
        fasta, bam, found = Path(scratch, "genome.fa"), Path(scratch, "reads.bam"), []
        fasta.write_text(f">20\n{text}\n")
        genome = Genome(fasta)
        ours = time_call(lambda: found.append(best_sites(motifs, genome, 2000, 1)), 1).cpu
        plain = time_call(lambda: scan(motifs, fasta, threads=1), 1).cpu
        job = f"The best sites of 1,000 motifs in {megabases} Mb"
        row(job, f"{ours:.1f} s", f"{ours / plain:.2f} times `scan`")
        save_sites(found[0], motifs, fasta, Path(scratch))
        for count in millions or (2, 20):
            simulate_bam(bam, text, count * 10**6)
            cost = time_process(sys.executable, "-c", MEASURE, bam, scratch)
            floor = time_process(sys.executable, "-c", ITERATE, bam).cpu
            row(
                f"Density of 1,000 motifs on {count} M simulated reads, from start-up",
                f"{cost.cpu:.1f} s, {cost.megabytes:,.0f} MB",
                f"{cost.cpu / floor:.2f} times pysam's iteration",
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
