"""The example: small simulated experiments, in which sites of real JASPAR motifs are planted."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motifarena.genomics.sequences import Codes, Sequences, decode, reverse_complement
from motifarena.io.files import write_text
from motifarena.io.motifs.read import read_motifs
from motifarena.io.motifs.write import write_motifs
from motifarena.models.motif import Motif

IN_VIVO = ("CTCF", "GATA3", "MAX", "SRF")
IN_VITRO = ("GATA3", "MAX")
BYSTANDERS = ("CEBPB", "EGR1", "ELK1", "ETS1", "FOXA1", "GATA2", "MYC", "USF1")
PEAKS, READS, PROBES = 300, 3000, 2000
LOCUS = 1000
"""Each peak has this many bases to itself: enough for its control too."""
SUMMIT = 200


def simulate_example(folder: Path) -> None:
    """Write the example's data into a new folder, which appears whole or not at all."""
    jaspar = {motif.name.upper(): motif for motif in read_motifs("jaspar:2024/CORE/vertebrates")}
    rng = np.random.default_rng(0)
    files = _chipseq(jaspar, rng) | _selex(jaspar, rng) | _pbm(jaspar, rng)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        for name, lines in files.items():
            write_text(draft / name, "".join(f"{line}\n" for line in lines))
        write_motifs([jaspar[gene] for gene in IN_VIVO + BYSTANDERS], draft / "motifs.meme")
        draft.rename(folder)


def plant(
    rows: Codes, starts: NDArray[np.int64], motif: Motif, share: float, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Draw a site into a share of the rows. Gives each row's strand: 1, -1, or 0 for no site."""
    strands = rng.choice([1, -1, 0], len(rows), p=[share / 2, share / 2, 1 - share])
    draws = rng.random((len(rows), len(motif), 1))
    sites = (draws > motif.frequencies.cumsum(axis=1)[:, :3]).sum(axis=2, dtype=np.uint8)
    sites[strands < 0] = reverse_complement(sites[strands < 0])
    bound = np.flatnonzero(strands)
    rows[bound[:, None], starts[bound, None] + np.arange(len(motif))] = sites[bound]
    return strands


def _chipseq(motifs: Mapping[str, Motif], rng: np.random.Generator) -> dict[str, Iterable[str]]:
    loci = rng.integers(0, 4, (PEAKS * len(IN_VIVO), LOCUS), np.uint8)
    half = len(loci) // 2
    places = [(f"chr{1 + locus // half}", locus % half * LOCUS) for locus in range(len(loci))]
    files: dict[str, Iterable[str]] = {}
    sites = {}
    for number, gene in enumerate(IN_VIVO):
        own, width = slice(number, None, len(IN_VIVO)), len(motifs[gene])
        starts = SUMMIT - width // 2 + rng.integers(-20, 21, PEAKS)
        strands = plant(loci[own], starts, motifs[gene], 0.9, rng)
        signals = rng.gamma(2, 20, PEAKS) + 20 * abs(strands)
        files[f"{gene}.narrowPeak"] = [
            f"{contig}\t{start}\t{start + 2 * SUMMIT}\t.\t0\t.\t{signal:.2f}\t-1\t-1\t{SUMMIT}"
            for (contig, start), signal in zip(places[own], signals, strict=True)
        ]
        sites[gene] = [
            f"{contig}\t{locus + start}\t{locus + start + width}\t{gene}\t0\t{'.+-'[strand]}"
            for (contig, locus), start, strand in zip(places[own], starts, strands, strict=True)
            if strand
        ]
    ctcf = loci[IN_VIVO.index("CTCF") :: len(IN_VIVO)]
    return files | {
        "genome.fa": [
            line
            for name, contig in (("chr1", loci[:half]), ("chr2", loci[half:]))
            for line in (f">{name}", *map(decode, contig.reshape(-1, 100)))
        ],
        "sites.bed": [site for gene in IN_VIVO for site in sites[gene]],
        "CTCF_sites.bed": sites["CTCF"],
        "CTCF_peaks.fa": _fasta("peak", ctcf[:, SUMMIT - 124 : SUMMIT + 126]),
        "CTCF_controls.fa": _fasta("control", ctcf[:, SUMMIT + 376 : SUMMIT + 626]),
    }


def _selex(motifs: Mapping[str, Motif], rng: np.random.Generator) -> dict[str, Iterable[str]]:
    files = {"cycle0.fastq": _fastq(rng.integers(0, 4, (READS, 20), np.uint8))}
    for gene in IN_VITRO:
        reads, motif = rng.integers(0, 4, (READS, 20), np.uint8), motifs[gene]
        plant(reads, rng.integers(0, 21 - len(motif), READS), motif, 0.3, rng)
        files[f"{gene}_cycle3.fastq"] = _fastq(reads)
    return files


def _pbm(motifs: Mapping[str, Motif], rng: np.random.Generator) -> dict[str, Iterable[str]]:
    """Two arrays of one design. A probe is brighter, with noise, the likelier its best site."""
    probes = rng.integers(0, 4, (PROBES, 60), np.uint8)
    for gene in IN_VITRO:
        plant(probes, rng.integers(0, 25, PROBES), motifs[gene], 0.2, rng)
    files: dict[str, Iterable[str]] = {}
    for gene in IN_VITRO:
        weights = np.log(motifs[gene].probabilities())
        strands = np.stack([probes[:, :41], reverse_complement(probes[:, :41])])
        windows = np.lib.stride_tricks.sliding_window_view(strands, len(weights), axis=2)
        best = weights[np.arange(len(weights)), windows].sum(axis=3).max(axis=(0, 2))
        intensities = 1000 * np.exp((best - best.mean()) / best.std() + rng.normal(0, 0.8, PROBES))
        files[f"{gene}_array.tsv"] = [
            f"{intensity:.1f}\t{probe}"
            for intensity, probe in zip(intensities, _texts(probes), strict=True)
        ]
    return files


def _texts(rows: Codes) -> list[str]:
    return Sequences.from_rows(rows).strings()


def _fasta(kind: str, rows: Codes) -> Iterable[str]:
    return [f">{kind}{number}\n{text}" for number, text in enumerate(_texts(rows), 1)]


def _fastq(rows: Codes) -> Iterable[str]:
    quality = "I" * rows.shape[1]
    return [f"@read{number}\n{text}\n+\n{quality}" for number, text in enumerate(_texts(rows), 1)]
