"""Joining finished studies: their tables, and then all that a run derives from those."""

import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import polars as pl

from motifarena.errors import InputError
from motifarena.io.files import StrPath, refuse_used_folder
from motifarena.report.build import write_report
from motifarena.results.differences import DIFFERENCES, stored_differences
from motifarena.results.folder import GAINS, Results
from motifarena.results.merge import merge_tables
from motifarena.results.provenance import HELD_OUT, Provenance, record_name
from motifarena.results.publishing import publishing
from motifarena.results.tables import write_table
from motifarena.selection.stage import write_analyses, write_embedding, write_ranking
from motifarena.study.stages.selection import SelectionSettings


def merge_studies(
    studies: Sequence[StrPath], output: StrPath, *, threads: int | None = None
) -> Results:
    """Write the results of one study of all their experiments into a new folder.

    The libraries are chosen as in the first study. Further stages are left out.
    """
    folder, parts = Path(output), list(map(Results, studies))
    if len(parts) < 2:
        raise InputError("name two or more results folders")
    refuse_used_folder(folder)

    def step(name: str) -> AbstractContextManager[Path]:
        tables = record_name("tables")
        after = {} if name == "tables" else {tables: Provenance.load(folder / tables).content}
        return publishing(folder, name, Provenance("merged", after=after))

    used = parts[0].provenance("library")[1] if parts[0].has("library") else {}
    with step("tables") as staging:
        merge_tables(parts, staging)
        if held_out := [part.held_out for part in parts if part.held_out]:
            merge_tables(held_out, staging / HELD_OUT)
    results = Results(folder)
    with step("ranks") as staging:
        write_ranking(results, staging)
        if results.held_out:
            write_ranking(results.held_out, staging / HELD_OUT)
    with step(DIFFERENCES) as staging:
        _merge_differences(parts, results, staging)
        if results.held_out:
            _merge_differences(held_out, results.held_out, staging / HELD_OUT)
    with step("analyses") as staging:
        write_analyses(results, staging, SelectionSettings.checked(**used.get("selection", {})))
    if len(gains := pl.concat([part.model_gains() for part in parts], how="diagonal")):
        with step("gains") as staging:
            # A gain holds only where the merged library has kept the matrix.
            library = results.table("library").select(
                "gene", matrix_collection="collection", matrix_motif="motif"
            )
            kept = gains.join(library, library.columns, "semi").sort(
                "gene", "experiment", maintain_order=True
            )
            write_table(kept, staging / f"{GAINS}.parquet", results.settings)
    if sequenced := [part for part in parts if part.has("reads/quality")]:
        with step("reads") as staging:
            _merge_reads(sequenced, results, staging / "reads")
    with step("embedding") as staging:
        write_embedding(results, staging, results.settings["seed"], threads)
    with step("report") as staging:
        write_report(folder, staging / "report.html")
    return results


def _merge_reads(parts: Sequence[Results], merged: Results, folder: Path) -> None:
    (folder / "peaks").mkdir(parents=True)
    for part in parts:
        for peaks in part.folder.glob("reads/peaks/*.narrowPeak"):
            shutil.copyfile(peaks, folder / "peaks" / peaks.name)
    for name in ("quality", "profiles"):
        table = pl.concat(part.table(f"reads/{name}") for part in parts)
        table = table.sort("experiment", maintain_order=True)
        write_table(table, folder / f"{name}.parquet", merged.settings)


def _merge_differences(parts: Sequence[Results], merged: Results, folder: Path) -> None:
    """A pair that no part has compared stays without a paired error."""
    stored, order = pl.concat(map(stored_differences, parts)), merged.table("experiments")
    table = order.select("experiment").join(stored, "experiment", maintain_order="left_right")
    write_table(table, folder / f"{DIFFERENCES}.parquet", merged.settings)
