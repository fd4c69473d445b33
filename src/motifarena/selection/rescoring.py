"""The second pass: the few motifs that could be best are scored again, for their paired errors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.assays.registry import ASSAYS
from motifarena.metrics.paired import Influences
from motifarena.models.model import Models
from motifarena.parallel import thread_map
from motifarena.results.differences import DIFFERENCES, SCHEMA, PairedErrors
from motifarena.results.folder import IS_MATRIX, Results
from motifarena.results.identical import first_copies
from motifarena.results.tables import write_table
from motifarena.results.values import Values, load_values
from motifarena.selection.best import leaders
from motifarena.selection.cross_validation import own_columns
from motifarena.selection.shortfall import shortfalls
from motifarena.study.job import Job
from motifarena.study.scored import Scored

Pairs = set[tuple[int, int]]
"""Of columns: one that is compared with many, and another."""

_MOTIF = ["collection", "motif"]
_RIVALS_AT_ONCE = 64


def run(job: Job) -> None:
    folder = job.settings.get("folder", "")
    results, scored = Results(job.results / folder), Scored(job.results, held_out=bool(folder))
    values = load_values(results)
    wanted = shortlists(values, first_copies(results, values.motifs))
    tables = [Rescorer(results, values, scored).differences(wanted, job.threads)]
    if len(values.motifs) < len(results.table("motifs")):
        values = load_values(results, every_kind=True)
        rescorer = Rescorer(results, values, scored, runs_programs=True)
        tables.append(rescorer.differences(_other_kinds(values)))
    write_table(pl.concat(tables), job.output / folder / f"{DIFFERENCES}.parquet", results.settings)


def _other_kinds(values: Values) -> dict[int, Pairs]:
    """Each model that is no PWM, against the other models and motifs of its gene."""
    is_matrix = values.motifs.select(IS_MATRIX).to_series().to_numpy()
    wanted: dict[int, Pairs] = defaultdict(set)
    for gene, own in own_columns(values).items():
        for row in values.gene_rows.get(gene, ()):
            wanted[int(row)] |= {(one, other) for one in own if not is_matrix[one] for other in own}
    return wanted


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
    """Scores columns of `values` again. Only the study's own run may start the user's programs."""

    def __init__(
        self, results: Results, values: Values, scored: Scored, *, runs_programs: bool = False
    ) -> None:
        self.values, self.scored, self.settings = values, scored, results.settings
        labels = values.motifs.select(_MOTIF)
        self._motifs = labels.join(results.table("motifs"), _MOTIF, maintain_order="left")
        self._has_matrix = self._motifs["matrix"].is_not_null().to_numpy()
        self._allowed = self._has_matrix | runs_programs

    def differences(self, wanted: Mapping[int, Pairs], threads: int | None = 1) -> pl.DataFrame:
        """Rows of `differences`, less those that cannot be had."""
        tables = thread_map(lambda row: list(self._rows(row, wanted[row])), sorted(wanted), threads)
        return pl.concat([SCHEMA.to_frame(), *(table for each in tables for table in each)])

    def _rows(self, row: int, wanted: Pairs) -> Iterator[pl.DataFrame]:
        name, value = self.values.names[row], self.values.value[np.array([row])][0]
        usable = self._allowed & ~np.isnan(value)
        pairs = np.array([(a, b) for a, b in wanted if a != b and usable[a] and usable[b]])
        if not len(pairs):
            return
        if (se := self.errors(row, *pairs.T)) is None:
            return
        pairs, once = np.unique(np.sort(pairs), axis=0, return_index=True)
        first, second = (self._motifs.select(_MOTIF)[columns] for columns in pairs.T)
        table = first.hstack(second.select(pl.all().name.prefix("other_")))
        difference = value[pairs[:, 0]] - value[pairs[:, 1]]
        table = table.with_columns(experiment=pl.lit(name), difference=difference, se=se[once])
        yield table.select(SCHEMA.names()).fill_nan(None)

    def errors(self, row: int, firsts: Indices, seconds: Indices) -> Floats | None:
        """Of each pair's difference. Only the influences of the `firsts` are all held at once."""
        assay = ASSAYS[self.values.assays[row]]
        settings = assay.settings.model_validate(self.settings[assay.name])
        name = self.values.names[row]
        data = self.scored.data(name)

        def influences(columns: Indices) -> Influences | None:
            found = [assay.influences(each, data, settings) for each in self._models(columns, name)]
            return Influences.concatenate(known) if (known := list(filter(None, found))) else None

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

    def _models(self, columns: Indices, experiment: str) -> Iterator[Models]:
        """In the same order, as runs of one kind."""
        for _, run in groupby(columns.tolist(), self._has_matrix.__getitem__):
            rows = self._motifs[list(run)]
            yield self.scored.models(rows, experiment, self.settings["pseudocount"])
