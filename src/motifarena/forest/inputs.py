"""From users' files to examples: known sites on a genome, peaks, or FASTA."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Integers
from motifarena.errors import InputError
from motifarena.forest.examples import Examples, cut
from motifarena.genomics.assembly import on_genome
from motifarena.genomics.controls import genomic_negatives, shuffled_negatives
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences, concatenate, reverse_complement
from motifarena.genomics.splits import FOLDS, HeldOutRegions, SplitPart, group_sites
from motifarena.io.fasta import read_fasta
from motifarena.io.files import StrPath
from motifarena.io.intervals import read_intervals
from motifarena.io.peaks import experiments_in, read_peaks
from motifarena.io.records import record_marker
from motifarena.models.motif import Motif
from motifarena.study.stages.forest import MAX_REACH, MAX_SITES, ModelSettings
from motifarena.wording import first_few

MIN_SITES = 10
SITE_LENGTHS = range(4, 51)
"""Intervals whose median length is shorter are summits, and those that are longer are peaks."""
SITE_SLACK, PEAK_SLACK = 3, 50
LONGEST_WIDTH, USUAL_WIDTH = 30, 16
MAX_MASKED = 0.1
_NO_INTERVALS = pl.DataFrame(schema={"sequence": pl.String, "start": pl.Int64, "end": pl.Int64})


log = logging.getLogger(__name__)


class TooFewSitesError(InputError):
    """The stage leaves such a factor out; a command stops."""


class TrainingPart(NamedTuple):
    """All of an experiment that a study's split lets a forest learn from."""

    part: SplitPart
    block: int
    split_by: str
    positives: Sequences
    """Stand for the records of a FASTA file. Peaks have other windows here than in the study."""
    held_out: HeldOutRegions

    @property
    def split(self) -> dict[str, Any]:
        return {"held_out": self.part.share, "seed": self.part.seed, "by": self.split_by}


class Source(NamedTuple):
    """Where one factor's sites are, and what aligns them."""

    paths: Sequence[StrPath]
    genome: Genome | None
    factor: str = ""
    motif: Motif | None = None
    select: str = ""
    """Picks an experiment out of a catalogue of peaks; else the factor does."""
    cache: StrPath | None = None
    training: TrainingPart | None = None


class _Sites(NamedTuple):
    kind: str
    rows: Codes
    reaches: Integers
    width: int
    flank: int
    places: pl.DataFrame | None = None
    """Of the rows."""
    avoided: pl.DataFrame = _NO_INTERVALS


def kind_of(path: StrPath) -> str:
    """`sequences`, `sites` or `peaks`."""
    if record_marker(path) == ">":
        return "sequences"
    return "sites" if int(np.median(_lengths(read_intervals(path)))) in SITE_LENGTHS else "peaks"


def factors_in(intervals: pl.DataFrame) -> list[str]:
    """The names of the rows, whatever their case; none if they are rather each site's own ID."""
    names = intervals["name"].filter(intervals["name"].str.to_uppercase().is_first_distinct())
    return [] if len(names) > max(len(intervals) / 2, 1) else sorted(filter(None, names))


def read_examples(source: Source, kind: str, settings: ModelSettings, seed: int) -> Examples:
    if kind == "sequences":
        sites = _sequences(source, settings)
    elif kind == "peaks":
        sites = _peaks(source, settings, seed)
    else:
        source, intervals = _of_one_factor(source)
        sites = _known(source, intervals, settings)
    _check_legible(sites.rows, source)
    groups = group_sites(sites.rows, sites.places)
    if (separate := groups.max() + 1) < FOLDS:
        cause = f"the {len(groups)} sites overlap or repeat, and make only {separate} separate loci"
        raise TooFewSitesError(f"{cause}: a forest needs at least {FOLDS}", source.paths[0])
    rng = np.random.default_rng([seed, 0])
    if source.genome is None:
        others, negatives = "shuffled negatives", shuffled_negatives(sites.rows, rng)
    else:
        others, held_out = "random genomic negatives", source.training and source.training.held_out
        negatives = genomic_negatives(sites.rows, source.genome, sites.avoided, rng, held_out)
    rows = np.concatenate([sites.rows, negatives])
    by = source.motif.id if source.motif else "a motif built from them"
    return Examples(
        source.factor or Path(source.paths[0]).name.split(".")[0],
        f"{len(groups):,} {sites.kind} and {len(negatives):,} {others}, aligned by {by}",
        rows,
        np.resize(sites.reaches, len(rows)),
        np.arange(len(rows)) < len(groups),
        np.resize(groups, len(rows)),
        sites.width,
        sites.flank,
        source.motif,
    )


def _of_one_factor(source: Source) -> tuple[Source, pl.DataFrame]:
    intervals = read_intervals(source.paths[0])
    factors = factors_in(intervals)
    named = intervals.filter(pl.col("name").str.to_uppercase() == source.factor.upper())
    if source.factor and len(named):
        return source._replace(factor=named["name"][0]), named
    if len(factors) > 1:
        wish = f"has no site of {source.factor}" if source.factor else "holds several factors"
        cause = f"{wish}: set the factor to one of {first_few(factors, 20)}"
        raise InputError(cause, source.paths[0])
    if source.factor and factors:
        log.warning("the sites are all named %s, and are taken for %s", *factors, source.factor)
    return source._replace(factor=source.factor or "".join(factors)), intervals


def _known(source: Source, intervals: pl.DataFrame, settings: ModelSettings) -> _Sites:
    place = ["sequence", "start", "end"]
    intervals = _on_genome(intervals, source).sort(*place, "strand")
    intervals = intervals.unique(place, keep="first", maintain_order=True)
    _check_count(len(intervals), "distinct sites", source)
    lengths = _lengths(intervals)
    width = _width(lengths, source, settings)
    slack = SITE_SLACK if settings.slack is None else settings.slack
    reaches = np.minimum(slack + abs(lengths - width) // 2, MAX_REACH)
    return _fetch("sites", intervals, reaches, width, settings.flank, source)


def _peaks(source: Source, settings: ModelSettings, seed: int) -> _Sites:
    is_catalogue = experiments_in(source.paths[0], source.cache)
    select = source.select or (source.factor if is_catalogue else "")
    peaks = _on_genome(read_peaks(source.paths, select, source.cache, seed).table, source)
    best = peaks.unique(["sequence", "centre"], keep="first", maintain_order=True)
    best = best.head(settings.top_peaks)
    slack = PEAK_SLACK if settings.slack is None else settings.slack
    width = _width(np.ones(1, int), source, settings)

    def fetch(chosen: pl.DataFrame) -> _Sites:
        _check_count(len(chosen), "peaks", source)
        summits = chosen.select(
            "sequence", start="centre", end=pl.col("centre") + 1, strand=pl.lit(".")
        )
        return _fetch("peaks", summits, np.full(len(chosen), slack), width, settings.flank, source)

    if training := source.training:
        best = training.part.peaks(best, width // 2 + 1 + settings.flank + slack, training.block)
        best = best.filter(~training.held_out.found_in(Sequences.from_rows(fetch(best).rows)))
    sites = fetch(best)
    return sites._replace(avoided=pl.concat([sites.avoided, peaks.select(sites.avoided.columns)]))


def _sequences(source: Source, settings: ModelSettings) -> _Sites:
    if source.training:
        records = source.training.positives
    else:
        records = concatenate([read_fasta(path) for path in source.paths])
    records = records.take(np.flatnonzero(records.lengths))
    _check_count(len(records), "sequences", source)
    width = _width(records.lengths, source, settings)
    spare = int(np.median(records.lengths)) - width
    if spare < 0:
        cause = f"most sequences are shorter than the motif's {width} bases: add their flanks"
        raise InputError(cause, source.paths[0])
    # The flanks must lie within the record, and leave the search some room.
    room = spare // 2 - settings.slack if settings.slack is not None else spare // 4
    flank = int(np.clip(room, 0, settings.flank))
    furthest = MAX_REACH if settings.slack is None else settings.slack
    reaches = ((records.lengths - width + 1) // 2 - flank).clip(0, furthest)
    length = width + 2 * (flank + int(reaches.max()))
    begins, ends = records.offsets[:-1], records.offsets[1:]
    rows = cut(records.codes, (begins + ends - length) // 2, length, (begins, ends))
    return _Sites("sequences", rows, reaches, width, flank)


def _fetch(
    kind: str, intervals: pl.DataFrame, reaches: Integers, width: int, flank: int, source: Source
) -> _Sites:
    assert source.genome
    length = width + 2 * (flank + int(reaches.max()))
    starts = (intervals["start"] + intervals["end"] - length).to_numpy() // 2
    spans = zip(intervals["sequence"], starts.tolist(), strict=True)
    rows = np.array([source.genome.padded(contig, start, length) for contig, start in spans])
    reverse = (intervals["strand"] == "-").to_numpy()
    rows[reverse] = reverse_complement(rows[reverse])
    # One long site makes every row long. What no window can reach must not link two sites.
    unseen = reaches.max() - reaches
    rows[abs(np.arange(length) - (length - 1) / 2) > length / 2 - unseen[:, None]] = UNKNOWN
    places = intervals.select("sequence", start=starts + unseen, end=starts + length - unseen)
    return _Sites(kind, rows, reaches, width, flank, places, places)


def _check_legible(rows: Codes, source: Source) -> None:
    if (blank := (rows == UNKNOWN).all(axis=1).sum()) > MAX_MASKED * len(rows):
        cause = f"{blank:,} of the {len(rows):,} sites have no A, C, G or T: are they masked?"
        raise InputError(cause, source.paths[0])


def _on_genome(intervals: pl.DataFrame, source: Source) -> pl.DataFrame:
    if source.genome is None:
        raise InputError("holds positions, so it needs a genome", source.paths[0])
    return on_genome(intervals, source.genome, source.paths[0])


def _check_count(count: int, what: str, source: Source) -> None:
    has = f"{source.factor} has" if source.factor else "has"
    if count < MIN_SITES:
        cause = f"{has} only {count} {what}: a forest needs at least {MIN_SITES}, and 40 to do well"
        raise TooFewSitesError(cause, source.paths[0])
    if count > MAX_SITES:
        cause = f"{has} {count:,} {what}: keep the best {MAX_SITES:,} at most"
        raise InputError(cause, source.paths[0])


def _lengths(intervals: pl.DataFrame) -> Integers:
    return (intervals["end"] - intervals["start"]).to_numpy()


def _width(lengths: Integers, source: Source, settings: ModelSettings) -> int:
    if source.motif is not None:
        return len(source.motif)
    median = int(np.median(lengths))
    return settings.width or (median if SITE_LENGTHS[0] <= median <= LONGEST_WIDTH else USUAL_WIDTH)
