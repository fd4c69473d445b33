"""Dinucleotide PWMs: whole pairs beside PWMs of the same length, and scanning beside MOODS.

The PWMs hold the base frequencies of the same HOCOMOCO matrices. Both scanners start from one plain
FASTA file and end with their hits in memory, at p < 1e-4 on both strands. MOODS finds thresholds
but scans at ours, so that the hits can be compared, and it is spared their p-values.
"""

import tempfile
from functools import partial
from pathlib import Path

import MOODS.scan
import MOODS.tools
import numpy as np

from benchmarks.scoring import FLANKS, contrast
from benchmarks.sites import GENOME, PVALUE, text_of, with_ours, write_fasta
from benchmarks.timing import SHARED, row, time_call
from motifarena import DinucleotidePwm, Motif, read_motifs
from motifarena.assays.contrast import measure_contrast
from motifarena.io.fasta import iter_fasta
from motifarena.models.motif import reverse_complement
from motifarena.models.pwm import Pwms
from motifarena.models.scanning.weights import fimo_weights
from motifarena.wording import counted


def cut(motif, length):
    """Its middle, or the whole between further columns that weigh nothing."""
    padded, start = np.pad(motif.weights, [(length, length), (0, 0)]), (len(motif) + length) // 2
    return DinucleotidePwm.of(motif.id, padded[start : start + length - 1])


def pairs(job, motifs, data, fractions=()):
    """In turns, so that both kinds meet the same load on the machine."""
    kinds = Pwms(motifs, threads=1), Pwms([Motif(m.id, m.matrix) for m in motifs], threads=1)
    calls = [partial(measure_contrast, kind, data, fractions) for kind in kinds]
    costs = np.min([[time_call(call, 1).cpu for call in calls] for _ in range(3)], axis=0)
    ours, pwm = 1000 * costs / len(motifs)
    row(job, f"{ours:.3g} ms a pair", f"{ours / pwm:.2f} × a PWM's {pwm:.3g}")


def with_moods(matrices, thresholds, fasta):
    uniform, scanner = MOODS.tools.flat_bg(4), MOODS.scan.Scanner(7)
    for matrix in matrices[::2]:
        MOODS.tools.threshold_from_p(matrix, uniform, PVALUE, 4)
    scanner.set_motifs(matrices, uniform, thresholds)
    return sum(map(len, scanner.scan(text_of(fasta))))


def race(job, motifs, fasta):
    matrices, thresholds, uniform = [], [], np.full(4, 0.25)
    for weights in fimo_weights(motifs, uniform):
        least = weights.best_score - (weights.tail(uniform) <= PVALUE).sum() + 0.5
        for matrix in (weights.matrix, reverse_complement(weights.matrix)):
            matrices.append((matrix.T / weights.scale).tolist())
            thresholds.append(least / weights.scale)
    hits = set()
    ours = time_call(lambda: hits.add(with_ours(motifs, fasta))).cpu
    theirs = time_call(lambda: hits.add(with_moods(matrices, thresholds, fasta)), 1).cpu
    assert len(hits) == 1, f"the scanners disagree: {hits}"
    job = f"`scan`, {counted(len(motifs), 'motif')} over {job}"
    row(job, f"{ours:.3g} CPU s", f"{theirs / ours:.1f}× as fast as MOODS ({theirs:.3g})")


def main():
    motifs = read_motifs(f"{SHARED}/models/*.dpwm")
    peaks, reads = contrast(2000, 250), contrast(10**6, 20, FLANKS)
    for length in (8, 12, 16, 32, None):
        some = [cut(motif, length) for motif in motifs] if length else motifs
        lengths = f"length {length}" if length else "whole lengths, 15 to 27"
        pairs(f"ChIP-seq, 2,000 + 2,000 × 250, {lengths}", some * 16, peaks)
        pairs(f"SELEX, 1 M + 1 M inserts of 20, {lengths}", some * 4, reads, (0.1, 0.5))
    with tempfile.TemporaryDirectory() as folder:
        _, codes = next(iter_fasta(GENOME))
        for job, bases in {"20 Mb": 20_000_000, "10 kb": 10_000}.items():
            fasta = write_fasta(Path(folder) / "genome.fa", codes[1_000_000:][:bases])
            race(job, motifs, fasta)
            race(job, [motif for motif in motifs if motif.name == "CTCF"], fasta)


if __name__ == "__main__":
    main()
