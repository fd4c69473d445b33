"""Known sites by factor, and which factor a motif or a prediction stands for."""

import logging
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from motifarena.errors import InputError
from motifarena.genomics.intervals import Spans
from motifarena.io.files import StrPath
from motifarena.io.intervals import read_intervals
from motifarena.io.motifs.names import named_genes
from motifarena.sites.regions import Regions
from motifarena.wording import first_few

Label = tuple[str, str]
"""A motif's ID and its name."""

UNNAMED = "unnamed"
MAX_FACTORS = 10_000

log = logging.getLogger(__name__)


def read_known(path: StrPath, regions: Regions, factor: str | None = None) -> dict[str, Spans]:
    """Each factor's distinct sites, sorted on the axis. Names match whatever their case.

    `factor` picks the sites of that name. If there are none, all the sites are taken to be its.
    """
    rows = read_intervals(path)
    if factor and len(own := rows.filter(pl.col("name").str.to_uppercase() == factor.upper())):
        rows = own
    for line in rows.filter(pl.col("start") == pl.col("end"))["line"].head(1):
        raise InputError(
            "the site has no length: BED's end lies one past its last base", path, line
        )
    rows = regions.place(rows, path).sort("start", "end", maintain_order=True)
    if rows.is_empty():
        raise InputError("no site lies within the regions", path)
    name = pl.lit(factor) if factor else pl.col("name").replace("", UNNAMED)
    rows = rows.with_columns(name=name, key=name.str.to_uppercase())
    rows = rows.unique(["key", "start", "end"], keep="first", maintain_order=True)
    if rows["key"].n_unique() > MAX_FACTORS:
        raise InputError(f"names over {MAX_FACTORS:,} factors: if all are one, give `factor`", path)
    return {
        sites["name"][0]: Spans(sites["start"].to_numpy(), sites["end"].to_numpy())
        for sites in rows.sort("key", maintain_order=True).partition_by("key")
    }


def names_in(label: Label) -> set[str]:
    """In upper case."""
    motif, name = label
    return {motif.upper(), name.upper(), *named_genes(name, motif), *named_genes(motif)}


def assign(labels: Sequence[Label], known: Mapping[str, Spans], tool: str) -> dict[str, list[int]]:
    """For each factor, the labels that name it. With one factor that none names, all are its."""
    factors = {factor.upper(): factor for factor in known}
    assigned: dict[str, list[int]] = {factor: [] for factor in known}
    for index, label in enumerate(labels):
        for key in names_in(label) & factors.keys():
            assigned[factors[key]].append(index)
    missing = [factor for factor, found in assigned.items() if not found]
    if labels and len(missing) == len(known) == 1:
        log.warning("%s: nothing is named %s, so everything is taken to be for it", tool, *missing)
        return {missing[0]: list(range(len(labels)))}
    if labels and len(missing) == len(known):
        raise InputError(
            f"{tool} has {_some(name or motif for motif, name in labels)}, but the known sites are "
            f"of {_some(known)}: name them alike, or give `factor` if all the sites are of one"
        )
    if missing:
        log.warning("%s: has nothing for %s, where it scores 0", tool, _some(missing))
    return assigned


def _some(names: Iterable[str]) -> str:
    return first_few((name or UNNAMED for name in dict.fromkeys(names)), 8)
