"""Read density: how reads pile up on a motif's best sites in the genome. No peaks are called."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from motifarena.arrays import Floats, Integers
from motifarena.assays.assay import Assay, ProtocolSettings
from motifarena.assays.chipseq_draft import draft_libraries, holds_bed_reads
from motifarena.assays.curves import Axes, Curve
from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.io.read_files import is_sequenced
from motifarena.kernels._alignments import count_before
from motifarena.metrics.enrichment import log2_enrichment
from motifarena.metrics.evidence import Evidence
from motifarena.metrics.measured import Measured, Measures, Scale
from motifarena.metrics.paired import Influences
from motifarena.models.model import Models

if TYPE_CHECKING:
    import polars as pl

    from motifarena.genomics.genome import IndexedFasta

METRIC = "log2_enrichment"
NEAR, FAR = 100, (500, 1000)
"""Distances from a site's centre: where its reads are counted, and where the background is."""
BLOCK, BLOCKS = 20_000, 1024
"""For errors, stretches of this length are dealt in turn into this many blocks."""
_MOTIFS_AT_ONCE = 256
_PROFILE = Axes(
    "Reads around each motif's best sites",
    "The 5′ ends of both strands. They pile up on both sides of a site that is bound.",
    "Distance from the site's centre",
    "Reads per site and kilobase",
)


class DensitySettings(ProtocolSettings):
    landmarks = Scale(chance=0.0, good=1.5, passing=1.5, noun="a log2 enrichment", perfect=np.inf)

    top_sites: int = Field(2000, ge=1, le=20_000)
    """How many of each motif's best sites in the genome are kept."""
    fragment: int = Field(0, ge=0, le=2000)
    """The length of the fragments; with 0 it is estimated from the two strands."""
    min_mapq: int = Field(20, ge=0, le=60)
    """Reads of a BAM or CRAM file with a lower mapping quality are left out."""

    @property
    def all_metrics(self) -> tuple[str, ...]:
        return (METRIC,)


@dataclass(frozen=True)
class AlignedReads:
    """Sorted 5′ ends, by `Genome.origins`. Without an input, its two arrays are empty."""

    genome: "IndexedFasta"
    fragment: int
    plus: Integers
    minus: Integers
    input_plus: Integers
    input_minus: Integers

    def profile(self, sites: Integers, edges: Integers) -> dict[str, Floats]:
        """5′ ends per site and kilobase between `edges`, by their strand relative to the motif."""
        centres, is_reversed = np.divmod(sites[sites >= 0], 2)

        def counts(ends: Integers, reverse: bool) -> Floats:
            offsets = 1 - edges if reverse else edges
            before = ends.searchsorted(centres[is_reversed == reverse, None] + offsets)
            return np.asarray(np.abs(np.diff(before)).sum(axis=0) / np.diff(edges) * 1000)

        def on(same: Integers, other: Integers) -> Floats:
            return (counts(same, False) + counts(other, True)) / max(len(centres), 1)

        found = {"same": on(self.plus, self.minus), "opposite": on(self.minus, self.plus)}
        if inputs := len(self.input_plus) + len(self.input_minus):
            both = on(self.input_plus, self.input_minus) + on(self.input_minus, self.input_plus)
            found["input"] = both / 2 * (len(self.plus) + len(self.minus)) / inputs
        return found


class Density(Assay[DensitySettings]):
    name, title, examples = "density", "Read density", "aligned reads"
    settings, data_type = DensitySettings, AlignedReads
    batch_size, score_mb = 4, 2500
    takes_genome, uses_seed = True, False
    measuring_only = frozenset({"top_sites"})
    row_options = ("fragment", "min_mapq")
    evidence = Evidence(0.0, weak=0.6, strong=1.5, finding="has reads piled up on its best sites")
    why_no_signal = (
        "Check that the reads are not the input, and that those of a BED file are of the genome's "
        "assembly. Otherwise the immunoprecipitation failed, or the protein has no motif among "
        "these."
    )
    why_indirect = "The protein may bind through that factor or beside it."

    def read(
        self, experiment: Experiment, settings: DensitySettings, resources: Resources
    ) -> Prepared:
        from motifarena.genomics.genome import Genome, index_genome
        from motifarena.genomics.read_ends import USUAL_FRAGMENT, ReadEnds, read_ends

        if resources.genome is None:
            raise InputError("holds aligned reads, so it needs a genome", experiment.paths[0])
        indexed = index_genome(resources.genome, resources.cache)
        genome, nothing = Genome(indexed), np.empty(0, np.int64)
        reads = read_ends(experiment.positive_paths, genome, settings.min_mapq)
        inputs = ReadEnds(nothing, nothing, 0)
        if experiment.controls:
            inputs = read_ends(experiment.controls, genome, settings.min_mapq)
        known = settings.fragment or reads.fragment_length()
        fragment = known or USUAL_FRAGMENT
        origin = "as given" if settings.fragment else "by the strands" if known else "assumed"
        summary = Summary(
            "ok",
            n_read=reads.records,
            n_used=reads.kept,
            n_dropped=reads.records - reads.kept,
            n_controls=inputs.kept,
            control_kind="input" if inputs.kept else "",
            read_as=f"aligned reads; fragments of {fragment} bases, {origin}",
        )
        data = AlignedReads(indexed, fragment, reads.plus, reads.minus, inputs.plus, inputs.minus)
        return Prepared(data, summary)

    def recognises(self, file: DraftFile) -> bool:
        return not is_sequenced(file.path) and holds_bed_reads(file)

    def draft(self, file: DraftFile) -> list[DraftRow]:
        return []

    def draft_pooled(self, files: list[DraftFile], left_out: list[InputError]) -> list[DraftRow]:
        question = "are the rows of {} aligned reads? If they are peaks, make the assay `chipseq`"
        rows = draft_libraries(files, self.name, left_out)
        return [replace(row, question=question) for row in rows]

    def sites_wanted(self, settings: DensitySettings) -> int:
        return settings.top_sites

    def measure_models(
        self, models: Models, data: Iterable[AlignedReads], settings: DensitySettings
    ) -> list[Measures]:
        sites, measures = {}, []
        for reads in data:
            if reads.genome not in sites:
                sites[reads.genome] = models.best_sites(reads.genome, settings.top_sites)
            found = _enrichment(sites[reads.genome], reads)
            measures.append(
                {METRIC: Measured(found.value, np.linalg.norm(found.terms, axis=1).astype(float))}
            )
            del reads
        return measures

    def influences(
        self, models: Models, data: AlignedReads, settings: DensitySettings
    ) -> Influences:
        return _enrichment(models.best_sites(data.genome, settings.top_sites), data)

    def curves(self, model: Models, data: AlignedReads, settings: DensitySettings) -> list[Curve]:
        (sites,) = model.best_sites(data.genome, settings.top_sites)
        edges = np.arange(-FAR[1], FAR[1] + 1, 25)
        profile = data.profile(sites, edges)
        density = profile["same"] + profile["opposite"]
        return [Curve(_PROFILE, (edges[:-1] + edges[1:]) / 2, density)]

    def methods(self, settings: Mapping[str, Any], experiments: "pl.DataFrame") -> str:
        return (
            "For read density, each read's 5′ end was moved half a fragment inwards and duplicates "
            f"were dropped. Performance was the log2 ratio of the density within {NEAR} bp of a "
            f"motif's best sites in the genome (at most {settings['top_sites']:,}) to that "
            f"{FAR[0]:,} to {FAR[1]:,} bp away, less the same ratio in the input if there was one."
        )


def _enrichment(sites: Integers, reads: AlignedReads) -> Influences:
    """A model with no site has no value."""
    found = _ratio(sites, reads.plus, reads.minus, reads.fragment)
    if len(reads.input_plus) + len(reads.input_minus):
        inputs = _ratio(sites, reads.input_plus, reads.input_minus, reads.fragment)
        found = Influences(found.value - inputs.value, found.terms - inputs.terms)
    found.value[sites[:, 0] < 0] = found.terms[sites[:, 0] < 0] = np.nan
    return found


def _ratio(sites: Integers, plus: Integers, minus: Integers, fragment: int) -> Influences:
    middles = np.concatenate([plus, minus])
    middles[: len(plus)] += fragment // 2
    middles[len(plus) :] -= fragment // 2
    middles.sort(kind="stable")  # A merge of two sorted runs.
    near, far = np.zeros((2, len(sites), BLOCKS))
    for first in range(0, len(sites), _MOTIFS_AT_ONCE):
        some = slice(first, first + _MOTIFS_AT_ONCE)
        near[some], far[some] = _count(sites[some], middles)
    return log2_enrichment(near, far * (2 * NEAR + 1) / (2 * (FAR[1] - FAR[0])))


def _count(sites: Integers, middles: Integers) -> Floats:
    """(2, models, blocks) reads near the sites and far from them."""
    model, _ = np.nonzero(sites >= 0)
    centres, model = np.divmod(np.sort(sites[sites >= 0] // 2 * len(sites) + model), len(sites))
    edges = -FAR[1], -FAR[0], -NEAR, NEAR + 1, FAR[0] + 1, FAR[1] + 1
    left, near, right = np.diff(count_before(middles, centres, edges), axis=0)[::2]
    cells = model * BLOCKS + centres // BLOCK % BLOCKS
    sums = [np.bincount(cells, each, len(sites) * BLOCKS) for each in (near, left + right)]
    return np.reshape(sums, (2, len(sites), BLOCKS))
