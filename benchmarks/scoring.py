"""Whole pairs (scoring and metric) over R, lightmotif's rate on both strands of 1 Mb.

Rates are in motif·bases per CPU-second, on a random sample of the paper's motifs. The sequences
are simulated: random, with sites of one motif planted in a fifth of the positives.
"""

import os
from dataclasses import replace

import lightmotif
import numpy as np

from benchmarks.motif_sets import paper_motifs, shuffled
from benchmarks.timing import row, time_call
from motifarena import occupancy
from motifarena.assays.contrast import measure_contrast
from motifarena.assays.intensities import measure_arrays
from motifarena.assays.registry import ASSAYS
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import Sequences, decode, encode
from motifarena.kernels.backends import AVAILABLE
from motifarena.models.pwm import Pwms
from motifarena.wording import counted

FLANKS = "ACGCTCTTCCGATCTCGGGG", "GGTATCGTATGCCGTCTTCT"
rng = np.random.default_rng(0)


def random_rows(count, length):
    return rng.integers(4, size=(count, length), dtype=np.uint8)


def contrast(count, length, flanks=("", "")):
    positives, site = random_rows(count, length), encode("CCGGAAGT")
    planted = np.arange(0, count, 5)[:, None]
    positives[planted, rng.integers(length - 8, size=planted.shape) + np.arange(8)] = site
    sides = (Sequences.from_rows(rows) for rows in (positives, random_rows(count, length)))
    return Contrast(*sides, *flanks)


def arrays(count, probes=41_000):
    """Of one design, each without a few of its probes."""
    design = random_rows(probes, 41)
    kept = (rng.permutation(probes)[: probes - 300] for _ in range(count))
    return [
        Intensities(Sequences.from_rows(design[own]), rng.normal(size=len(own))) for own in kept
    ]


def peer_rate(motifs):
    striped = lightmotif.stripe(decode(random_rows(1, 10**6)[0]))
    forward = [
        lightmotif.ScoringMatrix(
            dict(zip("ACGT", np.log2(m.probabilities().T).tolist(), strict=True))
        )
        for m in motifs
    ]
    matrices = forward + [matrix.reverse_complement() for matrix in forward]

    def calculate():
        for matrix in matrices:
            matrix.calculate(striped)

    return len(motifs) * 10**6 / time_call(calculate, 2).cpu


def chipseq(motifs, threads=1):
    peaks = contrast(2000, 250)
    return time_call(lambda: measure_contrast(Pwms(motifs, threads=threads), peaks)), 4000 * 250


def selex(motifs, insert=20, threads=1, each=10**6, flanks=FLANKS):
    reads = contrast(each, insert, flanks)
    cost = time_call(lambda: measure_contrast(Pwms(motifs, threads=threads), reads, (0.1, 0.5)), 1)
    return cost, 2 * each * (insert + len("".join(flanks)))


def pbm(motifs, count=1, threads=1):
    measured = arrays(count)
    cost = time_call(lambda: measure_arrays(Pwms(motifs, threads=threads), measured), 2)
    return cost, sum(len(array.probes.codes) for array in measured)


def further_metrics(name, motifs, data, fractions, metrics, controls, evidence=()):
    """Each alone and all together, over the default. Turns alternate, and the best counts."""
    length = int(data.positives.lengths[0])
    sets = {
        each: Sequences.from_rows(random_rows(len(data.positives), length)) for each in controls
    }

    def seconds(chosen):
        own = replace(data, further_controls={each: sets[each] for each in sets.keys() & chosen})
        pwms = Pwms(motifs, threads=1)
        return time_call(lambda: measure_contrast(pwms, own, fractions, chosen), 1).cpu

    cases = {"the default": ()} | {f"`{each}`": (each,) for each in (*metrics, *controls)}
    cases["all further metrics"] = (*metrics, *controls)
    if evidence:
        cases["a study's evidence"] = evidence
    default, *costs = np.min([list(map(seconds, cases.values())) for _ in range(3)], axis=0)
    for case, cost in zip(list(cases)[1:], costs, strict=True):
        each = f"{1000 * cost / len(motifs):.3g} ms a pair"
        row(f"{name} with {case}", each, f"{cost / default:.2f} × the default")


def all_further_metrics(motifs):
    metrics, controls = ("auprc", "auc_best_hit"), ("auc_gc_matched", "auc_dinucleotide")
    peaks, evidence = contrast(2000, 250), ASSAYS["chipseq"].further_evidence
    further_metrics("ChIP-seq", motifs, peaks, (), (*metrics, "centrality"), controls, evidence)
    reads = contrast(10**6, 20, FLANKS)
    further_metrics("SELEX", motifs[: len(motifs) // 25], reads, (0.1, 0.5), metrics, controls[1:])


def main():
    motifs = shuffled(paper_motifs())
    r = peer_rate(motifs[:600])
    row("R: lightmotif `calculate`, both strands", f"{r / 1e9:.2f} G motif·bases/s")

    def report(job, protocol, count, pairs_each=1, **options):
        cost, bases = protocol(motifs[:count] * -(-count // len(motifs)), **options)
        rate, each = count * bases / cost.cpu, 1000 * cost.cpu / count / pairs_each
        row(f"{job}, {counted(count, 'motif')}", f"{each:.3g} ms a pair", f"{rate / r:.1f} R")
        return cost

    one = {
        chipseq: report("ChIP-seq, 2,000 + 2,000 × 250", chipseq, 4972),
        selex: report("SELEX, 1 M + 1 M inserts of 20", selex, 4972),
        pbm: report("PBM, one array", pbm, 4972),
    }
    report("PBM, 100 arrays of one design", lambda some: pbm(some, 100), 1000, pairs_each=100)
    for insert in (14, 30, 40):
        report(f"SELEX, inserts of {insert}", selex, 400, insert=insert)
    report("SELEX, no flanks", selex, 400, flanks=("", ""))
    for each, count in ((2000, 4972), (10**5, 4972), (10**5, 49_720), (10**7, 100)):
        report(f"SELEX, {each:,} reads a side", selex, count, each=each)
    for name, protocol in (("ChIP-seq", chipseq), ("SELEX", selex), ("PBM", pbm)):
        for count in (1, 10) if protocol is selex else (1, 10, 49_720):
            report(name, protocol, count)
        two, _ = protocol(motifs, threads=2)
        row(f"{name} on two threads", f"{one[protocol].wall / two.wall:.2f} × one thread")
    all_further_metrics(motifs)
    for backend in AVAILABLE:
        os.environ["MOTIFARENA_SIMD"] = backend.name
        report(f"ChIP-seq, {backend.name} path", chipseq, 2000)
        report(f"SELEX, {backend.name} path", selex, 400)
    del os.environ["MOTIFARENA_SIMD"]

    for count, sequences in ((1, 10), (1000, 4000)):
        some, peaks = motifs[:count], Sequences.from_rows(random_rows(sequences, 250))
        cpu = time_call(lambda some=some, peaks=peaks: occupancy(some, peaks, threads=1)).cpu
        job = (
            f"`occupancy` (double precision), {counted(count, 'motif')} × {sequences:,} × 250 bases"
        )
        row(job, f"{1000 * cpu:.3g} ms", f"{count * sequences * 250 / cpu / r:.2g} R")


if __name__ == "__main__":
    main()
