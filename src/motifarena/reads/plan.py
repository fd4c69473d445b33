"""The job that gathers the results on reads."""

import re

from motifarena.study.digests import labelled
from motifarena.study.job import Job
from motifarena.study.plan import Study
from motifarena.study.tiles import Tiles


def plan_gathering(study: Study, tiles: Tiles) -> tuple[Job, list[str]]:
    """The job, and the names of its results."""
    batches = [batch for batch in tiles.batches if batch.assay == "density"]
    tiled = (tile for batch in batches for tile in batch.tiles)
    sites = sorted({name for tile in tiled for name in tile.settings["best_sites"]})
    peaks = {name: [job.name, _peaks_file(name)] for name, job in study.peaks.items()}
    used = study.sections("reads", "density")
    settings = {
        "used": used,
        "peaks": peaks,
        "prepared": {name: batch.prepared.name for batch in batches for name in batch.names},
        "best_sites": sites,
        "count": used["density"]["top_sites"],
    }
    names = ["reads/quality.parquet", "reads/profiles.parquet"]
    job = study.step("reads", settings, after=["tables", *study.peaks.values()])
    return job, [*names, *(file for _, file in peaks.values())]


def _peaks_file(experiment: str) -> str:
    is_safe = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}", experiment)
    return f"reads/peaks/{experiment if is_safe else labelled(experiment)}.narrowPeak"
