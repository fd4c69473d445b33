"""The report's pages on reads: how they became peaks, and how they lie around motifs' sites."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from motifarena.report.blocks import side_by_side, table, tabs
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, line, plot
from motifarena.results.folder import read_parquet

_LABELS = {
    "role": "Library",
    "kept": "Reads kept",
    "mapping_rate": "Mapped, %",
    "duplicates": "Duplicates, %",
    "fragment": "Fragment, bp",
    "peaks": "Own peaks",
    "peaks_used": "Peaks used",
    "in_peaks": "In peaks, %",
}
_STRANDS = {
    "same": ("Motif’s strand", PALETTE[0]),
    "opposite": ("Other strand", PALETTE[1]),
    "input": ("Input, scaled", GREY),
}


def section(folder: Path) -> Iterator[Section]:
    if len(quality := read_parquet(folder / "quality.parquet")):
        shares = "mapping_rate", "duplicates", "in_peaks"
        lead = (
            "Reads were trimmed with cutadapt, mapped with BWA unless they came aligned, and "
            "filtered with samtools. MACS3 called the peaks; with replicates, those found in more "
            "than half are used. Under 1% of reads in peaks suggests a weak immunoprecipitation."
        )
        rows = quality.with_columns(pl.col(shares) * 100)
        rows = rows.select(pl.exclude("files", "paired"), "paired", "files")
        cells = dict.fromkeys(shares, "percent")
        listing = table(rows, title="Libraries", labels=_LABELS, cells=cells)
        yield Section("reads", "Reads to peaks", lead, [listing])
    if len(profiles := read_parquet(folder / "profiles.parquet")):
        lead = (
            "The 5′ ends of reads around the best sites of each experiment’s leading motifs. A "
            "bound site has a heap on the motif’s strand before it, and one on the other after it."
        )
        choices = {
            str(name): [_profiles(rows)]
            for (name,), rows in profiles.partition_by("experiment", as_dict=True).items()
        }
        yield Section("profiles", "Read profiles", lead, [tabs(choices, label="Experiment")])


def _profiles(rows: pl.DataFrame) -> Block:
    """On one scale, so that the motifs can be compared."""
    highest = rows["density"].to_numpy().max()
    return side_by_side(
        *(_profile(one, highest) for one in rows.partition_by("collection", "motif"))
    )


def _profile(rows: pl.DataFrame, highest: float) -> Block:
    traces = [
        line(part["offset"].to_list(), part["density"].to_list(), name, line={"color": colour})
        for strand, (name, colour) in _STRANDS.items()
        if len(part := rows.filter(strand=strand))
    ]
    return plot(
        traces,
        title=f"{rows['motif'][0]} {rows['name'][0] or ''}",
        x="Distance from the site’s centre, bp",
        y="Reads per site and kb",
        layout={"showlegend": True, "yaxis": {"range": [0, 1.05 * highest]}},
    )
