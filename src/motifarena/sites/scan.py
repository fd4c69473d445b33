"""Scanning sequences for sites or clusters, into a table or a file."""

import logging
import sys
from pathlib import Path

import polars as pl

from motifarena.io.fasta import SequenceSource
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import MotifSource
from motifarena.io.tracks import layout_of, open_output
from motifarena.models.scanning.background import BackgroundSpec
from motifarena.parallel import Progress
from motifarena.sites.chunks import read_chunks
from motifarena.sites.clusters import ClusterSearch
from motifarena.sites.defaults import CLUSTER_PVALUE, MAX_GAP
from motifarena.sites.output import write_frames
from motifarena.sites.search import Search
from motifarena.sites.single import SiteSearch
from motifarena.wording import first_few

log = logging.getLogger(__name__)


def scan(
    motifs: MotifSource,
    sequences: SequenceSource,
    *,
    pvalue: float | None = None,
    background: BackgroundSpec = "fimo",
    regions: StrPath | None = None,
    pad: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Every site on either strand with at most this p-value, in order of position.

    By default that is 1e-4, and a motif that is too short to reach it finds its best word.
    """
    search = SiteSearch(motifs, pvalue, background)
    return _collect(search, sequences, regions, pad, threads, progress)


def scan_clusters(
    motifs: MotifSource,
    sequences: SequenceSource,
    *,
    pvalue: float = CLUSTER_PVALUE,
    background: BackgroundSpec = "fimo",
    max_gap: int = MAX_GAP,
    regions: StrPath | None = None,
    pad: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Every cluster of sites that are each below this p-value, in order of position."""
    search = ClusterSearch(motifs, pvalue, background, max_gap)
    return _collect(search, sequences, regions, pad, threads, progress)


def write_scan(
    search: Search,
    sequences: SequenceSource,
    path: StrPath | None,
    *,
    regions: StrPath | None = None,
    pad: int = 0,
    cache: StrPath | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> int:
    """Stream a search into a file, or as TSV to standard output. Returns the number of rows."""
    layout = "tsv" if path is None else layout_of(path)
    _warn_of_unreachable(search)
    chunks = read_chunks(sequences, regions, cache, progress, pad, search.scanner.widths)
    if path is None:
        frames = search.frames(chunks, layout, threads, None)
        return write_frames(frames, sys.stdout.buffer, layout, search.settings())
    with open_output(path) as stream:
        frames = search.frames(chunks, layout, threads, Path(path).parent)
        return write_frames(frames, stream, layout, search.settings())


def _collect(
    search: Search,
    sequences: SequenceSource,
    regions: StrPath | None,
    pad: int,
    threads: int | None,
    progress: Progress | None,
) -> pl.DataFrame:
    _warn_of_unreachable(search)
    chunks = read_chunks(sequences, regions, None, progress, pad, search.scanner.widths)
    return pl.concat(search.frames(chunks, "parquet", threads, None), rechunk=False)


def _warn_of_unreachable(search: Search) -> None:
    names = search.settings()["unreachable"]
    if names:
        counts = len(names), len(search.motifs), search.pvalue
        log.warning(
            "%d of %d motifs cannot reach a p-value of %g: %s", *counts, first_few(names, 5)
        )
