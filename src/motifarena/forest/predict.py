"""Scanning with a model: its motif proposes windows, and its forest scores them."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import polars as pl

from motifarena.arrays import Integers, Mask
from motifarena.errors import InputError
from motifarena.forest.examples import cut
from motifarena.genomics.sequences import Sequences, reverse_complement
from motifarena.io.fasta import SequenceSource, named_batches
from motifarena.io.files import StrPath
from motifarena.io.tracks import (
    BED6,
    GFF_VERSION,
    as_gff,
    bed_name,
    bed_score,
    gff_attributes,
    layout_of,
    open_output,
)
from motifarena.kernels.windows import WindowFinder
from motifarena.models.forest.model import ForestModel, load_forest
from motifarena.models.logodds import log_odds
from motifarena.models.motif import reverse_complement as other_strand
from motifarena.parallel import Progress, thread_map
from motifarena.results.tables import write_table

NEIGHBOURHOOD = 3
"""As in training, a window counts only if the motif fits no better so near, on either strand."""
SCALE = 1000
STRETCH = 1 << 18
WINDOWS_AT_ONCE = 2048
COLUMNS = pl.Schema(
    {"sequence": str, "start": int, "end": int, "gene": str, "score": float, "strand": str}
    | {"pwm_score": float}
)


def predict_sites(
    model: ForestModel | StrPath,
    target: SequenceSource,
    *,
    min_score: float = 0.5,
    prefilter: float = 0.95,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """The sites that score at least `min_score`, in the order of the sequences.

    The forest sees only windows that match the motif as well as the best `prefilter` share of the
    training sites. `progress` counts the bases of each batch of sequences in turn.
    """
    if not (0 <= min_score <= 1 and 0 < prefilter <= 1):
        raise InputError("the least score and the pre-filter's share must lie between 0 and 1")
    forest = model if isinstance(model, ForestModel) else load_forest(model)
    scanner = _Scanner(forest, min_score, prefilter)
    frames = [pl.DataFrame(schema=COLUMNS)]
    for batch in named_batches(target):
        scan = partial(scanner.scan, batch, pl.Series(batch.names, dtype=pl.String))
        frames += thread_map(scan, range(0, len(batch.codes), STRETCH), threads, progress)
    return pl.concat(frames)


class _Scanner:
    def __init__(self, model: ForestModel, min_score: float, prefilter: float) -> None:
        self.model, self.min_score, self.width = model, min_score, len(model.aligner.motif)
        weights = log_odds(model.aligner.motif, model.aligner.background)[:, :4]
        whole = np.rint(weights * SCALE)
        least = np.quantile(model.site_scores, 1 - prefilter, method="lower") * SCALE - self.width
        both = [strand.astype(np.int64) for strand in (whole, other_strand(whole))]
        self.finder = WindowFinder(both, [int(least)] * 2)

    def scan(self, batch: Sequences, names: pl.Series, begin: int) -> pl.DataFrame:
        aligner = self.model.aligner
        starts, reverse = self._candidates(batch, begin)
        record = batch.offsets.searchsorted(starts, "right") - 1
        firsts, ends = batch.offsets[record], batch.offsets[record + 1]
        scores, pwm_scores = np.empty((2, len(starts)))
        for part in _slices(len(starts)):
            lefts, bounds = starts[part] - aligner.flank, (firsts[part], ends[part])
            windows = cut(batch.codes, lefts, self.width + 2 * aligner.flank, bounds)
            windows[reverse[part]] = reverse_complement(windows[reverse[part]])
            aligned = aligner.score(windows)
            scores[part], pwm_scores[part] = self.model.score(aligned), aligned.pwm_scores
        kept = scores >= self.min_score
        return pl.DataFrame(
            {
                "sequence": names.gather(record[kept]),
                "start": (starts - firsts)[kept],
                "end": (starts - firsts)[kept] + self.width,
                "gene": pl.repeat(self.model.factor, int(kept.sum()), eager=True),
                "score": scores[kept].round(6),
                "strand": pl.Series(["+", "-"]).gather(reverse[kept].astype(int)),
                "pwm_score": pwm_scores[kept].round(4),
            },
            COLUMNS,
        )

    def _candidates(self, batch: Sequences, begin: int) -> tuple[Integers, Mask]:
        """Where in the batch each window of a stretch starts, and whether it is reversed."""
        low = max(begin - NEIGHBOURHOOD, 0)
        codes = batch.codes[low : begin + STRETCH + NEIGHBOURHOOD + self.width]
        inner = batch.offsets[slice(*batch.offsets.searchsorted([low + 1, low + len(codes)]))]
        offsets = np.concatenate([[0], inner - low, [len(codes)]])
        hits = self.finder.find(codes, offsets, threads=1)
        starts = low + offsets[hits.sequence] + hits.start
        kept = (starts >= begin) & (starts < begin + STRETCH)
        for step in range(1, 2 * NEIGHBOURHOOD + 2):
            near = starts[step:] - starts[:-step] <= NEIGHBOURHOOD
            later_wins = hits.score[step:] > hits.score[:-step]
            kept[:-step] &= ~(near & later_wins)
            kept[step:] &= ~near | later_wins
        return starts[kept], hits.matrix[kept] == 1


def _slices(count: int) -> Iterator[slice]:
    return (slice(first, first + WINDOWS_AT_ONCE) for first in range(0, count, WINDOWS_AT_ONCE))


def write_sites(sites: pl.DataFrame, path: StrPath, settings: Mapping[str, object]) -> None:
    """As a table, or as the BED or GFF file that `motifarena sites` evaluates."""
    layout, gene = layout_of(path), pl.col("gene")
    if layout == "bed":
        rows = sites.with_columns(bed_name(gene), bed_score(1000 * pl.col("score"))).select(BED6)
    elif layout == "gff":
        rows = as_gff(sites.with_columns(gff_attributes(Name=gene, pwm_score=pl.col("pwm_score"))))
    else:
        write_table(sites, path, settings)
        return
    text = rows.write_csv(separator="\t", include_header=False, quote_style="never")
    with open_output(path) as stream:
        stream.write(GFF_VERSION * (layout == "gff") + text.encode())
