"""The sequences that sites are told from."""

import logging
from collections.abc import Mapping

import numpy as np
import polars as pl

from motifarena.arrays import Integers, Mask
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences
from motifarena.genomics.shuffle import shuffle_dinucleotides, shuffle_known

PER_SITE = 10
_TRIES_EACH = 10

log = logging.getLogger(__name__)


def genomic_negatives(
    sites: Codes, genome: Genome, avoided: pl.DataFrame, rng: np.random.Generator
) -> Codes:
    """Random stretches that touch no `avoided` interval, nor each other. Row `i` goes with site
    `i % len(sites)`, and is unknown wherever that is: missing flanks must not give a site away.
    """
    count, length = sites.shape
    wanted = PER_SITE * count
    contigs = np.array(list(genome.lengths), object)
    firsts = np.cumsum([0, *(size // length for size in genome.lengths.values())])
    tiles = rng.choice(firsts[-1], min(firsts[-1], _TRIES_EACH * wanted), replace=False)
    tiles = tiles[~_touch(tiles, avoided, dict(zip(contigs, firsts, strict=False)), length)]
    rows = sites[:0]
    for begin in range(0, len(tiles), wanted):
        batch = tiles[begin : begin + wanted]
        contig = firsts.searchsorted(batch, "right") - 1
        drawn = genome.windows(contigs[contig], (batch - firsts[contig]) * length, length)
        rows = np.concatenate([rows, drawn[drawn.max(axis=1) < UNKNOWN]])[:wanted]
        if len(rows) == wanted:
            break
    each = len(rows) // count
    if not each:
        raise InputError("has too little sequence outside the sites to draw negatives", genome.path)
    if each < PER_SITE:
        log.warning("%s has room for only %d negatives a site, not %d", genome.path, each, PER_SITE)
    rows = rows[: each * count]
    rows[np.tile(sites == UNKNOWN, (each, 1))] = UNKNOWN
    return rows


def shuffled_negatives(sites: Codes, rng: np.random.Generator) -> Codes:
    """For want of a genome: each site's known bases, shuffled so as to keep their dinucleotides."""
    copies = Sequences.from_rows(np.tile(sites, (PER_SITE, 1)))
    return shuffle_known(shuffle_dinucleotides, copies, rng).rows


def _touch(
    tiles: Integers, intervals: pl.DataFrame, first_tiles: Mapping[str, int], length: int
) -> Mask:
    first = np.array([first_tiles[name] for name in intervals["sequence"]], np.int64)
    begins = np.sort(first + intervals["start"].to_numpy().clip(0) // length)
    lasts = np.sort(first + (intervals["end"].to_numpy() - 1) // length)
    return begins.searchsorted(tiles, "right") > lasts.searchsorted(tiles, "left")
