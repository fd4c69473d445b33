"""Reading a results folder, and motifs as the rows of a table."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.motif import Motif
from motifarena.results.provenance import HELD_OUT, outdated_error, outdated_results
from motifarena.results.versions import FORMAT_VERSION

PAIR_SCHEMA = dict.fromkeys(("experiment", "collection", "motif", "metric"), pl.String()) | {
    "value": pl.Float64(),
    "se": pl.Float64(),
}
NOT_SCORED = "not scored: "
"""Starts the message of a model that an experiment cannot test, which is no fault."""
FAILURE_SCHEMA = dict.fromkeys(("collection", "motif", "experiment", "message"), pl.String())
GAINS = "model_gains"
_GAIN_LABELS = (
    "gene experiment assay metric part collection motif kind matrix_collection matrix_motif"
)
_GAIN_SCHEMA = dict.fromkeys(_GAIN_LABELS.split(), pl.String()) | dict.fromkeys(
    ("value", "matrix_value", "gain", "se"), pl.Float64()
)
EVIDENCE = "evidence"
"""The table of evidence of binding, which is laid out as `pairs` is."""
_IS_PWM = pl.col("kind") == "pwm"
IS_MATRIX = _IS_PWM | (pl.col("length").is_not_null() & ~_IS_PWM.any())
"""Of all a study's contestants, its PWMs. Only where it has none do other matrices stand in."""


class Results:
    """The tables that a study has written, each named by its path without `.parquet`."""

    def __init__(self, folder: StrPath = "results") -> None:
        self.folder = Path(folder)
        if not self.folder.is_dir():
            raise InputError("no such folder of results: name yours with --results", folder)

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def is_outdated(self, name: str) -> bool:
        """Whether an unfinished run has renewed what the table was made from."""
        return f"{name}.parquet" in self._outdated

    def table(self, name: str) -> pl.DataFrame:
        return self.scan(name).collect()

    def scan(self, name: str) -> pl.LazyFrame:
        table = self._scan(self._path(name))
        if name == "motifs" and "kind" not in table.collect_schema():
            return table.with_columns(kind=pl.lit("pwm"))
        return table

    def pairs(self) -> pl.LazyFrame:
        """Every value, with its `assay`."""
        return self._by_assay("pairs")

    def evidence(self) -> pl.LazyFrame:
        """As `pairs`, for the metrics that show direct binding. Early results have no rows."""
        return self._by_assay(EVIDENCE)

    def _by_assay(self, table: str) -> pl.LazyFrame:
        scans = [
            self._scan(path).with_columns(assay=pl.lit(path.parent.name.removeprefix("assay=")))
            for path in sorted(self.folder.glob(f"{table}/assay=*/*.parquet"))
        ]
        return pl.concat(scans or [pl.LazyFrame(schema=PAIR_SCHEMA | {"assay": pl.String()})])

    def motifs(self) -> list[Motif]:
        return motifs_of(self.matrices())

    @cached_property
    def held_out(self) -> "Results | None":
        """If the study has trained models: the same tables, on the part that they have not seen."""
        name = f"{HELD_OUT}/experiments"
        return (
            Results(self.folder / HELD_OUT)
            if self.has(name) and not self.is_outdated(name)
            else None
        )

    def model_gains(self) -> pl.DataFrame:
        """Each gene's models that are no PWMs, against its matrix; empty if there are none."""
        return self.table(GAINS) if self.has(GAINS) else pl.DataFrame(schema=_GAIN_SCHEMA)

    def model_failures(self) -> pl.DataFrame:
        """Each model that has no values on an experiment or its held-out part, and why."""
        names = filter(self.has, ("model_failures", f"{HELD_OUT}/model_failures"))
        table = pl.concat([pl.DataFrame(schema=FAILURE_SCHEMA), *map(self.table, names)])
        return table.unique(
            ["collection", "motif", "experiment"], keep="first", maintain_order=True
        )

    def matrices(self) -> pl.DataFrame:
        """The rows of `motifs` that the libraries and the analyses choose from."""
        return self.table("motifs").filter(IS_MATRIX)

    @property
    def settings(self) -> dict[str, Any]:
        """The config's keys that made the tables of motifs, experiments and pairs."""
        return self.provenance("experiments")[1]

    def provenance(self, name: str) -> tuple[str, dict[str, Any]]:
        """The release and the settings that made a table."""
        metadata = _metadata(self._path(name))
        return metadata["motifarena.version"], json.loads(metadata["motifarena.settings"])

    def check_finished(self) -> None:
        """Refuse results of which a run has renewed only some."""
        for name in sorted(name for name in self._outdated if name.endswith(".parquet")):
            raise outdated_error(self.folder / name)

    @cached_property
    def _outdated(self) -> set[str]:
        return outdated_results(self.folder)

    def _scan(self, path: Path) -> pl.LazyFrame:
        if path.relative_to(self.folder).as_posix() in self._outdated:
            raise outdated_error(path)
        return scan_parquet(path)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"


def scan_parquet(path: Path) -> pl.LazyFrame:
    """A table of ours, if this release knows its format."""
    _metadata(path)
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


def read_parquet(path: Path) -> pl.DataFrame:
    return scan_parquet(path).collect()


def _metadata(path: Path) -> dict[str, str]:
    if not path.exists():
        raise InputError("is missing: has the study run to its end?", path)
    try:
        with path.open("rb") as stream:
            metadata = pl.read_parquet_metadata(stream)
    except pl.exceptions.PolarsError:
        raise InputError("is not a Parquet file, or is cut short", path) from None
    if int(metadata.get("motifarena.format_version", 0)) > FORMAT_VERSION:
        raise InputError("was written by a later release of motifarena: upgrade to read it", path)
    return metadata


def motif_table(motifs: Sequence[Motif]) -> pl.DataFrame:
    """A row for each motif, from which `motifs_of` gives it back exactly."""
    owners = np.repeat(np.arange(len(motifs)), [len(motif) for motif in motifs])
    positions = pl.DataFrame({"owner": owners}).with_columns(
        pl.Series("matrix", np.concatenate([motif.matrix for motif in motifs]), pl.Array(float, 4))
    )
    return pl.DataFrame(
        {
            "collection": [motif.collection for motif in motifs],
            "motif": [motif.id for motif in motifs],
            "name": [motif.name for motif in motifs],
            "family": pl.Series([motif.family or None for motif in motifs], dtype=pl.String),
            "length": pl.Series([len(motif) for motif in motifs], dtype=pl.Int32),
            "nsites": pl.Series([motif.nsites for motif in motifs], dtype=pl.Float64),
            "has_counts": [motif.has_counts for motif in motifs],
            "matrix": positions.group_by("owner", maintain_order=True).agg("matrix")["matrix"],
            "dinucleotides": pl.Series(
                [
                    m.dinucleotides.tolist() if isinstance(m, DinucleotidePwm) else None
                    for m in motifs
                ],
                dtype=pl.List(pl.Array(pl.Float64, 16)),
            ),
        }
    )


def motifs_of(table: pl.DataFrame) -> list[Motif]:
    positions = table["matrix"].explode().to_numpy(writable=True)
    ends = table["matrix"].list.len().cum_sum().to_list()
    rows = table.select("motif", "name", "nsites", "has_counts", "collection", "family").rows()
    motifs = [
        Motif(motif, positions[start:end], name, nsites, has_counts, collection, family or "")
        for (motif, name, nsites, has_counts, collection, family), start, end in zip(
            rows, [0, *ends], ends, strict=False
        )
    ]
    if "dinucleotides" in table.columns:
        for row in table["dinucleotides"].is_not_null().arg_true():
            values = table["dinucleotides"][row].to_numpy()
            motifs[row] = DinucleotidePwm(**vars(motifs[row]), dinucleotides=values)
    return motifs
