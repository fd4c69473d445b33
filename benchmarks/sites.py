"""Scanning beside lightmotif, MOODS and memelite, and the cost of `scan` and `sites`.

Every scanner starts from the same plain FASTA file and ends with its hits in memory, at p < 1e-4
on both strands under a uniform background. lightmotif and MOODS are spared the hits' p-values.
"""

import logging
import tempfile
from functools import partial
from pathlib import Path

import lightmotif
import memelite
import MOODS.scan
import MOODS.tools
import numba
import numpy as np

from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena.genomics.sequences import decode
from motifarena.io.fasta import iter_fasta
from motifarena.io.motifs.read import read_motifs
from motifarena.io.motifs.write import write_motifs
from motifarena.sites.evaluate import evaluate_sites
from motifarena.sites.scan import scan, scan_clusters

PVALUE = 1e-4
GENOME = SHARED / "chipseq" / "GRCh37_20_X.fa.gz"
ECOLI, ECOLI_SITES = SHARED / "sites" / "ecoli_K12.fa.gz", SHARED / "sites" / "ecoli_sites.bed"


def text_of(fasta):
    return fasta.read_text().partition("\n")[2].replace("\n", "")


def with_ours(motifs, fasta):
    return len(scan(motifs, fasta, pvalue=PVALUE, background="uniform", threads=1))


def with_lightmotif(motifs, fasta):
    striped, hits = lightmotif.stripe(text_of(fasta)), 0
    for motif in motifs:
        weights = np.log2(4 * motif.probabilities(1e-3)).T.tolist()
        forward = lightmotif.ScoringMatrix(dict(zip("ACGT", weights, strict=True)))
        threshold = forward.score(PVALUE)
        for matrix in (forward, forward.reverse_complement()):
            hits += len(list(lightmotif.scan(matrix, striped, threshold=threshold)))
    return hits


def with_moods(motifs, fasta):
    uniform = MOODS.tools.flat_bg(4)
    forward = [np.log(4 * motif.probabilities(1e-3)).T.tolist() for motif in motifs]
    thresholds = [MOODS.tools.threshold_from_p(matrix, uniform, PVALUE) for matrix in forward]
    scanner = MOODS.scan.Scanner(7)
    scanner.set_motifs(
        [*forward, *map(MOODS.tools.reverse_complement, forward)], uniform, thresholds * 2
    )
    return sum(map(len, scanner.scan(text_of(fasta))))


def with_memelite(motifs, fasta):
    matrices = {motif.id: motif.probabilities(1e-3).T for motif in motifs}
    return sum(map(len, memelite.fimo(matrices, str(fasta), threshold=PVALUE)))


PEERS = {"lightmotif": with_lightmotif, "MOODS": with_moods, "memelite": with_memelite}


def race(job, motifs, fasta, repeats, tenth=None):
    """With a `tenth` of a long job, only the peer that is fastest on it runs the whole."""

    def cost(scanner, file, repeats):
        return time_call(partial(scanner, motifs, file), repeats).cpu

    heats = {name: cost(peer, tenth or fasta, repeats) for name, peer in PEERS.items()}
    order = sorted(heats, key=heats.get)
    fastest = cost(PEERS[order[0]], fasta, repeats) if tenth else heats[order[0]]
    ours = cost(with_ours, fasta, repeats=3)
    figures = ", ".join(f"{name} {heats[name]:.3g}" for name in order)
    if tenth:
        figures = f"{fastest:.3g}; on a tenth: {figures}"
    row(job, f"{ours:.3g} CPU s", f"{fastest / ours:.1f}× as fast as {order[0]} ({figures})")


def command(job, *arguments, against=""):
    cost = time_command(*arguments)
    row(job, f"{cost.wall:.2f} s, {cost.cpu:.2f} CPU s, {cost.megabytes:.0f} MB", against)


def write_fasta(path, codes):
    text = decode(codes)
    path.write_text(">20\n" + "".join(f"{text[at : at + 60]}\n" for at in range(0, len(text), 60)))
    return path


def commands(folder, motifs, small, large):
    few, output = folder / "300.meme", folder / "hits"
    write_motifs(motifs, few)
    at_pvalue = "scan", "--pvalue", PVALUE
    command("`scan`, 300 motifs over 10 kb", *at_pvalue, few, small, "-o", f"{output}.tsv")
    for suffix in ("tsv", "parquet"):
        job = f"`scan`, 300 motifs over 50 Mb, to .{suffix}"
        command(job, *at_pvalue, few, large, "-o", f"{output}.{suffix}")
    job, jaspar = "`scan`, all 2,346 JASPAR motifs over 133 Mb", "jaspar:2024/CORE"
    command(job, *at_pvalue, jaspar, GENOME, "-o", f"{output}.parquet", against="limit: 2,000 MB")
    command("`sites`, 8 factors of *E. coli*, cross-validated", "sites", ECOLI_SITES, ECOLI)


def functions(motifs, large):
    sites = time_call(partial(scan, motifs[:10], large, pvalue=5e-4, threads=1)).cpu
    clusters = time_call(partial(scan_clusters, motifs[:10], large, threads=1)).cpu
    floor = f"floor: {sites:.2f} for the single sites alone"
    row("`scan_clusters`, 10 motifs over 50 Mb", f"{clusters:.2f} CPU s", floor)
    evaluating = time_call(partial(evaluate_sites, ECOLI_SITES, ECOLI, threads=1)).cpu
    row("`evaluate_sites`, 8 factors of *E. coli*, cross-validated", f"{evaluating:.2f} CPU s")


def main():
    logging.disable(logging.WARNING)
    numba.set_num_threads(1)
    jaspar = read_motifs("jaspar:2024/CORE/vertebrates")
    motifs = [jaspar[index] for index in np.linspace(0, len(jaspar) - 1, 300, dtype=int)]
    ctcf = [motif for motif in jaspar if motif.id == "MA0139.2"]
    with tempfile.TemporaryDirectory() as name:
        folder, (_, codes) = Path(name), next(iter_fasta(GENOME))
        small = write_fasta(folder / "small.fa", codes[1_000_000:1_010_000])
        tenth = write_fasta(folder / "tenth.fa", codes[:5_000_000])
        large = write_fasta(folder / "large.fa", codes[:50_000_000])
        commands(folder, motifs, small, large)
        with_memelite(ctcf, small)  # it compiles on first use
        race("`scan`, 300 JASPAR motifs over 50 Mb", motifs, large, repeats=1, tenth=tenth)
        race("`scan`, one motif (CTCF) over 50 Mb", ctcf, large, repeats=2)
        race("`scan`, 300 JASPAR motifs over 10 kb", motifs, small, repeats=2)
        functions(motifs, large)


if __name__ == "__main__":
    main()
