"""The second pass: the few motifs that could be best are scored again, for their paired errors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared
from motifarena.metrics.paired import Influences
from motifarena.models.pwm import Pwms
from motifarena.parallel import thread_map
from motifarena.results.differences import DIFFERENCES, SCHEMA, PairedErrors
from motifarena.results.folder import Results, motifs_of
from motifarena.results.identical import first_copies
from motifarena.results.provenance import HELD_OUT, Provenance, record_name
from motifarena.results.tables import write_table
from motifarena.results.values import Values, load_values
from motifarena.selection.best import leaders
from motifarena.selection.offers import own_columns
from motifarena.selection.shortfall import shortfalls
from motifarena.study.job import SETTINGS, Job
from motifarena.study.preparing import prepared_path

Pairs = set[tuple[int, int]]
"""Of columns: one that is compared with many, and another."""

_MOTIF = ["collection", "motif"]
_RIVALS_AT_ONCE = 64


def run(job: Job) -> None:
    results = Results(job.results)
    values = load_values(results)
    wanted = shortlists(values, first_copies(results, values.motifs))
    table = Rescorer(results, values).differences(wanted, job.threads)
    write_table(table, job.output / f"{DIFFERENCES}.parquet", results.settings)


def shortlists(values: Values, firsts: Indices) -> dict[int, Pairs]:
    """For each experiment, the pairs to compare.

    They are its genes' winners against those that unpaired errors cannot rule out, and all pairs of
    the first ten and of the genes' own motifs, which `versus` and merged studies will ask for.
    """
    unpaired = PairedErrors(values, SCHEMA.to_frame(), firsts)
    own = own_columns(values)
    wanted: dict[int, Pairs] = defaultdict(set)
    for group, ranking in values.by_group():
        if (best := ranking.best()) is None:
            continue
        rivals = firsts[shortfalls(ranking, best, unpaired).nearest()].tolist()
        pairs = {(int(firsts[best]), rival) for rival in rivals}
        for columns in (leaders(ranking), own.get(group.gene, [])):
            distinct = firsts[columns].tolist()
            pairs |= {(one, other) for one in distinct for other in distinct if one < other}
        for row in ranking.rows.tolist():
            wanted[row] |= pairs
    return wanted


class Rescorer:
    """Scores columns of `values` again, on those experiments that are still prepared."""

    def __init__(self, results: Results, values: Values) -> None:
        self.results, self.values, self.settings = results, values, results.settings
        labels = values.motifs.select(_MOTIF)
        self._motifs = labels.join(results.table("motifs"), _MOTIF, maintain_order="left")
        self._has_matrix = self._motifs["matrix"].is_not_null().to_numpy()

    def differences(self, wanted: Mapping[int, Pairs], threads: int | None = 1) -> pl.DataFrame:
        """Rows of `differences`, less those that cannot be had."""
        tables = thread_map(lambda row: list(self._rows(row, wanted[row])), sorted(wanted), threads)
        return pl.concat([SCHEMA.to_frame(), *(table for each in tables for table in each)])

    @cached_property
    def _prepared(self) -> dict[str, Path]:
        folder, step = self.results.folder, "tables"
        if folder.name == HELD_OUT and (folder.parent / record_name("held-out-tables")).exists():
            folder, step = folder.parent, "held-out-tables"
        settings = folder / (Provenance.load(folder / record_name(step)).settings + SETTINGS)
        batches = Job.load(settings).settings["batches"] if settings.is_file() else []
        paths = {
            n: prepared_path(folder / batch, n) for _, names, batch, _ in batches for n in names
        }
        return {name: path for name, path in paths.items() if path.exists()}

    def _rows(self, row: int, wanted: Pairs) -> Iterator[pl.DataFrame]:
        name, value = self.values.names[row], self.values.value[np.array([row])][0]
        usable = self._has_matrix & ~np.isnan(value)
        pairs = np.array([(a, b) for a, b in wanted if a != b and usable[a] and usable[b]])
        if not len(pairs) or name not in self._prepared:
            return
        if (se := self._errors(row, *pairs.T)) is None:
            return
        pairs, once = np.unique(np.sort(pairs), axis=0, return_index=True)
        first, second = (self._motifs.select(_MOTIF)[columns] for columns in pairs.T)
        table = first.hstack(second.select(pl.all().name.prefix("other_")))
        difference = value[pairs[:, 0]] - value[pairs[:, 1]]
        table = table.with_columns(experiment=pl.lit(name), difference=difference, se=se[once])
        yield table.select(SCHEMA.names()).fill_nan(None)

    def _errors(self, row: int, firsts: Indices, seconds: Indices) -> Floats | None:
        """Only the influences of the `firsts` are all held at once."""
        assay = ASSAYS[self.values.assays[row]]
        settings = assay.settings.model_validate(self.settings[assay.name])
        data = load_prepared(self._prepared[self.values.names[row]]).data

        def influences(columns: Indices) -> Influences | None:
            models = Pwms(motifs_of(self._motifs[columns]), self.settings["pseudocount"], threads=1)
            return assay.influences(models, data, settings)

        held, rivals = np.unique(firsts), np.setdiff1d(seconds, firsts)
        if (references := influences(held)) is None:
            return None
        blocks = [references.errors_against(references)]
        for start in range(0, len(rivals), _RIVALS_AT_ONCE):
            some = influences(rivals[start : start + _RIVALS_AT_ONCE])
            assert some is not None
            blocks.append(references.errors_against(some))
        places = np.zeros(len(self._motifs), int)
        places[np.append(held, rivals)] = np.arange(len(held) + len(rivals))
        return np.hstack(blocks)[places[firsts], places[seconds]]
