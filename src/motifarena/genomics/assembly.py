"""Whether positions belong to a genome's assembly, as far as the contigs' names and sizes show."""

import logging
from collections.abc import Iterable

import polars as pl

from motifarena.arrays import Mask
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.io.files import StrPath
from motifarena.wording import first_few

MAX_OUTSIDE = 0.1
"""The share of a file's rows that may lie off the genome, as on scaffolds that it leaves out."""

log = logging.getLogger(__name__)


def check_assembly(
    genome: Genome,
    contigs: Iterable[str],
    held: Mask,
    path: StrPath,
    what: str = "rows",
    max_outside: float = MAX_OUTSIDE,
) -> None:
    """Refuse a file if the genome holds too few of its rows. `held` is from `Genome.holds`."""
    outside = [name for name, is_held in zip(contigs, held, strict=True) if not is_held]
    if not outside or (held.any() and len(outside) / len(held) <= max_outside):
        return
    lacking = [name for name in dict.fromkeys(outside) if genome.resolve(name) is None]
    own = first_few(genome.lengths, 3)
    example = f", which has no {', '.join(lacking[:3])} (it has {own})" if lacking else ""
    cause = f"{len(outside):,} of the {len(held):,} {what} lie outside {genome.path}{example}"
    raise InputError(f"{cause}: they probably belong to another assembly", path)


def on_genome(rows: pl.DataFrame, genome: Genome, path: StrPath) -> pl.DataFrame:
    """The rows that lie wholly on the genome, as most must, under its own names for the contigs."""
    contigs, starts, ends = (rows[name].to_numpy() for name in ("sequence", "start", "end"))
    held = genome.holds(contigs, starts, ends)
    check_assembly(genome, contigs, held, path)
    if outside := int((~held).sum()):
        log.warning("%s: %d rows lie outside %s, and are left out", path, outside, genome.path)
    return rows.filter(held).with_columns(_own_names(rows, genome))


def on_contigs(rows: pl.DataFrame, genome: Genome, path: StrPath) -> pl.DataFrame:
    """The rows on a genome that may be only a few contigs of its assembly, cut at their ends.

    Adds `contig`, the genome's own name. Only a row that starts past the end shows a mismatch.
    """
    held = rows.with_columns(contig=_own_names(rows, genome)).drop_nulls("contig")
    if len(rows) and held.is_empty():
        own = first_few(genome.lengths, 3)
        raise InputError(f"no row lies on a sequence of {genome.path}, which has {own}", path)
    if absent := len(rows) - len(held):
        log.warning("%s: left out %d rows on sequences that %s lacks", path, absent, genome.path)
    length = pl.col("contig").replace_strict(genome.lengths, return_dtype=pl.Int64)
    for name, line in held.filter(pl.col("start") >= length)["sequence", "line"].head(1).rows():
        raise InputError(f"starts beyond the end of {name}: is it of another assembly?", path, line)
    return held.with_columns(end=pl.min_horizontal("end", length))


def _own_names(rows: pl.DataFrame, genome: Genome) -> pl.Expr:
    """Null for a contig that the genome lacks."""
    names = {name: genome.resolve(name) for name in rows["sequence"].unique()}
    return pl.col("sequence").replace_strict(names, return_dtype=pl.String)
