"""Each motif's best sites in a genome, from one scan."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from motifarena.arrays import Integers
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import Sequences
from motifarena.io.files import StrPath
from motifarena.models.motif import Motif
from motifarena.models.scanning.background import read_background
from motifarena.models.scanning.scanner import Scanner
from motifarena.models.scanning.weights import fimo_weights
from motifarena.parallel import Progress

PVALUE = 1e-4
"""No site is worse, unless it is the best word of a motif that cannot reach this."""
MARGIN = 1000
"""No site is nearer to the end of its contig."""
BIN = 200
"""A motif has one site at most in each bin of the genome, so that a repeat counts once."""

_CHUNK = 1 << 21
_MIXER = 0x9E3779B1  # Equal scores are ordered by a hash of the position, to favour no contig.

Sites = Integers
"""(motifs, count) twice a site's centre by `Genome.origins`, plus 1 if reversed; -1 for none."""


def best_sites(
    motifs: Sequence[Motif],
    genome: Genome,
    count: int,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Sites:
    """Best first. The threshold rises as better sites are found, so the scan speeds up."""
    background = read_background("uniform")
    scanner = Scanner(fimo_weights(motifs, background), background, PVALUE, best_word_pvalue=np.inf)
    # A site's key is its level, its hash and its strand: it sorts by motif, best first.
    cutoffs = scanner.bounds[1:] << 32
    found, held = [np.empty((2, 0), np.int64)], 0
    for chunk, origin in _chunks(genome, int(scanner.widths.max()), progress):
        for hits in scanner.search(chunk, threads):
            centres = origin + hits.start + scanner.widths[hits.motif] // 2
            hashes = (centres & 2**31 - 1) * _MIXER & 2**31 - 1
            keys = hits.level << 32 | hashes << 1 | hits.reverse
            kept = keys < cutoffs[hits.motif]
            found.append(np.array([keys[kept], 2 * centres[kept] + hits.reverse[kept]]))
            held += found[-1].shape[1]
        if held > 3 * count * len(motifs):
            best, motif, rank = _keep_best(found, scanner, count)
            found, held = [best], best.shape[1]
            cutoffs[motif[rank == count - 1]] = best[0, rank == count - 1]
            scanner.keep_levels(np.minimum((cutoffs >> 32) + 1, scanner.bounds[1:]))
    best, motif, rank = _keep_best(found, scanner, count)
    sites = np.full((len(motifs), count), -1)
    sites[motif, rank] = best[1]
    return sites


def save_sites(sites: Sites, motifs: Sequence[Motif], genome: StrPath, folder: Path) -> None:
    np.save(folder / "sites.npy", sites)
    np.save(folder / "keys.npy", _keys(motifs, genome))


def load_sites(motifs: Sequence[Motif], genome: StrPath, folders: Sequence[Path]) -> Sites | None:
    """None unless the folders hold the sites of all these motifs in this genome."""
    places = {
        key: (folder, row)
        for folder in folders
        for row, key in enumerate(np.load(folder / "keys.npy").tolist())
    }
    keys = _keys(motifs, genome)
    if not places.keys() >= set(keys):
        return None
    stored = {folder: np.load(folder / "sites.npy", mmap_mode="r") for folder in folders}
    return np.array([stored[folder][row] for folder, row in map(places.__getitem__, keys)])


def _keys(motifs: Sequence[Motif], genome: StrPath) -> list[str]:
    names = (repr((str(genome), motif.collection, motif.id)) for motif in motifs)
    return [hashlib.sha256(name.encode()).hexdigest()[:20] for name in names]


def _keep_best(
    found: list[Integers], scanner: Scanner, count: int
) -> tuple[Integers, Integers, Integers]:
    """The keys and sites of each motif's best, with their motifs and their ranks from 0."""
    keys, sites = np.concatenate(found, axis=1)
    found.clear()
    bins = scanner.motifs_of(keys >> 32) << 40 | sites // (2 * BIN)
    order = bins.argsort()
    keys, sites, bins = keys[order], sites[order], bins[order]
    opens = np.diff(bins, prepend=-1) > 0
    is_best = keys == np.minimum.reduceat(keys, np.flatnonzero(opens))[opens.cumsum() - 1]
    winners = np.flatnonzero(is_best)
    winners = winners[np.diff(bins[winners], prepend=-1) > 0]
    winners = winners[keys[winners].argsort()]
    motif = bins[winners] >> 40
    rank = np.arange(len(motif)) - motif.searchsorted(np.arange(len(scanner.widths)))[motif]
    winners, is_kept = winners[rank < count], rank < count
    return np.array([keys[winners], sites[winners]]), motif[is_kept], rank[is_kept]


def _chunks(
    genome: Genome, overlap: int, progress: Progress | None
) -> Iterator[tuple[Sequences, int]]:
    """Stretches of the genome, with their origins. A site that two of them hold has one bin."""
    starts = [
        (name, start, min(start + _CHUNK + overlap, length - MARGIN))
        for name, length in genome.lengths.items()
        for start in range(MARGIN, length - MARGIN, _CHUNK)
    ]
    for done, (name, start, end) in enumerate(starts, 1):
        yield (
            Sequences.from_rows(genome.fetch(name, start, end)[None]),
            genome.origins[name] + start,
        )
        if progress:
            progress(done, len(starts))
