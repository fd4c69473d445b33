"""What a model gains over the starting motif on the held-out parts, with its paired error."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Floats
from motifarena.assays.registry import scale_of
from motifarena.genomics.contigs import bare_name
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import Sequences, as_bytes, concatenate
from motifarena.genomics.splits import BLOCK
from motifarena.metrics.correlation import pearson_influences
from motifarena.metrics.paired import CRITICAL_Z, Influences
from motifarena.metrics.roc import auc_influences
from motifarena.models.ensemble import Ensemble
from motifarena.models.function import with_flanks
from motifarena.models.motif import Motif
from motifarena.models.pwm import occupancy
from motifarena.refinement.parts import GC_MATCHED, SplitExperiment, residuals_of

SIGNAL_Z = 3
"""How far a winner must itself be from chance. Without it, one gene in forty wins on noise."""

_PLACE = re.compile(r"(.+):(\d+)-\d+")

_SCHEMA = (
    dict.fromkeys(("model", "assay", "metric"), pl.String())
    | {"experiments": pl.Int32()}
    | dict.fromkeys(("before", "after", "after_se", "gain", "se"), pl.Float64())
)


Model = Callable[[Sequences], Floats]


class _Measured(NamedTuple):
    """One metric on one held-out part."""

    influences: Influences
    loci: list[Hashable]
    """Of the examples."""


def held_out_gains(
    start: Motif,
    matrices: Mapping[str, Motif],
    ensembles: Mapping[str, Ensemble],
    experiments: Sequence[SplitExperiment],
    pseudocount: float,
) -> pl.DataFrame:
    """A row for each model, assay and metric, with the means over the assay's experiments."""
    pwms = [partial(_log_occupancy, motif, pseudocount) for motif in (start, *matrices.values())]
    measured = defaultdict(list)
    for experiment in experiments:
        further = ensembles if experiment.has_peaks else {}
        for metric, found in _measure([*pwms, *further.values()], experiment):
            measured[experiment.assay, metric, (*matrices, *further)].append(found)
    rows: list[tuple[object, ...]] = []
    for (assay, metric, models), each in measured.items():
        (before, *values), (base, *terms) = _mean(each)
        for model, after, own in zip(models, values, terms, strict=True):
            errors = np.linalg.norm(own), after - before, np.linalg.norm(own - base)
            rows.append((model, assay, metric, len(each), before, after, *errors))
    return gain_table(rows)


def gain_table(rows: Sequence[tuple[object, ...]] = ()) -> pl.DataFrame:
    table = pl.DataFrame(rows, _SCHEMA, orient="row").fill_nan(None)
    gain, reach = pl.col("gain"), CRITICAL_Z * pl.col("se")
    return table.with_columns(low=gain - reach, high=gain + reach)


def wins(gains: pl.DataFrame, model: str) -> bool:
    """Significantly better over all assays (Stouffer's method), and significantly worse in none."""
    rows = gains.filter(pl.col("metric") != GC_MATCHED, pl.col("se") > 0, model=model)
    if rows.is_empty():
        return False
    gain, se, after, after_se = rows["gain", "se", "after", "after_se"].to_numpy().T
    chance = [0 if name == "partial_r" else scale_of(name).chance for name in rows["metric"]]
    has_signal = (after - chance > SIGNAL_Z * after_se).any()
    z = gain / se
    return bool(has_signal and z.sum() > CRITICAL_Z * np.sqrt(len(z)) and z.min() > -CRITICAL_Z)


def _measure(
    models: Sequence[Model], experiment: SplitExperiment
) -> Iterator[tuple[str, _Measured]]:
    data: Contrast | Intensities = experiment.held_out
    if isinstance(data, Intensities):
        residuals = residuals_of(data)
        brightness = residuals(data.log_intensities)
        found = pearson_influences(
            np.array([residuals(model(data.probes)) for model in models]), brightness
        )
        yield "partial_r", _Measured(found, _loci(data.probes))
        return
    ranking = experiment.settings.all_metrics[0]
    for metric, controls in {ranking: data.controls, **data.further_controls}.items():
        both = with_flanks(concatenate([data.positives, controls]), data.flank5, data.flank3)
        split = len(data.positives), experiment.settings.top_fraction
        found = auc_influences(np.array([model(both) for model in models]), *split)
        yield metric, _Measured(found, _loci(data.positives) + _loci(controls))


def _log_occupancy(motif: Motif, pseudocount: float, sequences: Sequences) -> Floats:
    """As in fitting, a sequence with no window ties with the worst."""
    [sums] = occupancy([motif], sequences, pseudocount=pseudocount, threads=1)
    return np.asarray(np.log(np.fmax(sums, sums.min(where=sums > 0, initial=1))))


def _loci(sequences: Sequences) -> list[Hashable]:
    """The block of the genome that each is from; or, if it has no place, the sequence itself."""
    places = map(_PLACE.fullmatch, sequences.names or [""] * len(sequences))
    return [
        (bare_name(place[1]), int(place[2]) // BLOCK) if place else codes
        for place, codes in zip(places, as_bytes(sequences), strict=True)
    ]


def _mean(experiments: Sequence[_Measured]) -> tuple[Floats, Floats]:
    """Each model's value, and each locus's influence on it.

    Cell lines share peaks, and arrays probes. So a locus is one example, however often it is seen.
    """
    numbers: dict[Hashable, int] = {}
    owners = [numbers.setdefault(at, len(numbers)) for each in experiments for at in each.loci]
    values = np.mean([each.influences.value for each in experiments], axis=0)
    terms = np.hstack([each.influences.terms for each in experiments])
    return values, np.array([np.bincount(owners, row) for row in terms / len(experiments)])
