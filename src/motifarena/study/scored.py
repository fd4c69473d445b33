"""The data and the models behind a study's tables, from its work files."""

from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.assays.experiment import Experiment
from motifarena.assays.store import load_prepared
from motifarena.errors import InputError
from motifarena.models.contestants import Contestant
from motifarena.models.function import Functions
from motifarena.models.model import Models
from motifarena.models.pwm import Pwms
from motifarena.results.folder import motifs_of
from motifarena.results.provenance import HELD_OUT, Provenance, record_name
from motifarena.study.contestants import Entry
from motifarena.study.job import SETTINGS, Job
from motifarena.study.preparing import prepared_path


class Scored:
    """What the tables of all the data were made from, or else those of the held-out part."""

    def __init__(self, results: Path, *, held_out: bool = False) -> None:
        self.results = results
        record = record_name(f"{HELD_OUT}_tables" if held_out else "tables")
        tables = self._job(Provenance.load(results / record).settings).settings
        batches = zip(tables["batches"], tables["model_tiles"], strict=True)
        self._batches = {
            name: (prepared, tiles) for (_, names, prepared, _), tiles in batches for name in names
        }
        self._tiles = {name: tiles for _, names, _, tiles in tables["batches"] for name in names}
        self._entry = cache(lambda tile: Entry(self._job(tile)))
        self.job = cache(self._job)

    def preparing(self, experiment: str) -> Job:
        return self.job(self._batches[experiment][0])

    def experiment(self, name: str) -> Experiment:
        """As it was prepared: one that starts from reads has its called peaks."""
        return next(each for each in self.preparing(name).experiments if each.name == name)

    def data(self, experiment: str) -> Any:
        return load_prepared(prepared_path(Path(self.preparing(experiment).path), experiment)).data

    def sites(self, experiment: str) -> list[Path]:
        """The folders of motifs' best sites, if its assay has needed them."""
        return [folder for tile in self._tiles[experiment] for folder in self.job(tile).sites]

    def models(self, rows: pl.DataFrame, experiment: str, pseudocount: float) -> Models:
        """Of rows of the motifs table that all have a matrix, or all have none."""
        if rows["matrix"].null_count() == 0:
            return Pwms(motifs_of(rows), pseudocount, 1, scanned=self.sites(experiment))
        named = rows["collection", "motif"].rows()
        found = (self.contestant(collection, motif, experiment) for collection, motif in named)
        return Functions([contestant.function for contestant in found])

    def contestant(self, collection: str, motif: str, experiment: str) -> Contestant:
        entries = map(self._entry, self._batches[experiment][1])
        entry = next(each for each in entries if each.name == collection)
        return next(each for each in entry.contestants(experiment) if each.id == motif)

    def _job(self, name: str) -> Job:
        if not (path := self.results / (name + SETTINGS)).is_file():
            raise InputError("lacks the work files of its study: run the study again", self.results)
        return Job.load(path)
