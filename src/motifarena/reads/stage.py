"""The step that gathers what the report shows of reads: their quality, peaks and profiles."""

import shutil
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from motifarena.assays.density import FAR, METRIC
from motifarena.assays.store import load_prepared
from motifarena.models.pwm import Pwms
from motifarena.reads.steps import counts_in
from motifarena.results.folder import Results, motifs_of
from motifarena.results.tables import write_table
from motifarena.study.job import PEAKS, REFUSED, Job
from motifarena.study.preparing import prepared_path

MOTIFS_PROFILED = 3
_EDGES = np.arange(-FAR[1], FAR[1] + 1, 20)
_QUALITY: dict[str, Any] = {
    **dict.fromkeys(["experiment", "role", "files"], pl.String),
    "paired": pl.Boolean,
    **dict.fromkeys(["reads", "kept"], pl.Int64),
    **dict.fromkeys(["mapping_rate", "duplicates"], pl.Float64),
    **dict.fromkeys(["fragment", "peaks", "peaks_used"], pl.Int64),
    "in_peaks": pl.Float64,
}
_PROFILES: dict[str, Any] = {
    **dict.fromkeys(["experiment", "collection", "motif", "name", "strand"], pl.String),
    "offset": pl.Int64,
    "density": pl.Float64,
}


def run(job: Job) -> None:
    folder, rows = job.output / "reads", []
    (folder / "peaks").mkdir(parents=True, exist_ok=True)
    for name, (called, file) in job.settings["peaks"].items():
        if (job.results / called / REFUSED).exists():
            (job.output / file).touch()
            continue
        shutil.copyfile(job.results / called / PEAKS, job.output / file)
        counts = counts_in(job.results / called)
        shared = {"experiment": name, "peaks_used": counts["peaks_used"]}
        rows += [each | shared for each in counts["libraries"]]
    write_table(pl.DataFrame(rows, _QUALITY), folder / "quality.parquet", job.settings["used"])
    profiles = pl.concat([pl.DataFrame(schema=_PROFILES), *_profiles(job)], how="vertical_relaxed")
    write_table(profiles, folder / "profiles.parquet", job.settings["used"])


def _profiles(job: Job) -> Iterator[pl.DataFrame]:
    results, keys = Results(job.results), ["collection", "motif"]
    values = results.pairs().filter(metric=METRIC).drop_nulls("value").collect()
    matrices = results.table("motifs").drop_nulls("matrix")
    for name, batch in job.settings["prepared"].items():
        best = values.filter(experiment=name).sort("value", *keys, descending=True)
        best = best.select(keys).join(matrices, keys, maintain_order="left")
        if not (motifs := motifs_of(best.head(MOTIFS_PROFILED))):
            continue
        reads: Any = load_prepared(prepared_path(job.results / batch, name)).data
        found = Pwms(motifs, scanned=job.sites).best_sites(reads.genome, job.settings["count"])
        for motif, sites in zip(motifs, found, strict=True):
            for strand, density in reads.profile(sites, _EDGES).items():
                labels = name, motif.collection, motif.id, motif.name, strand
                columns = *labels, (_EDGES[:-1] + _EDGES[1:]) // 2, density
                yield pl.DataFrame(dict(zip(_PROFILES, columns, strict=True)))
