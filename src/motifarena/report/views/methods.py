"""The last view: a paragraph of methods to cite, and the settings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.metrics.evidence import ALPHA
from motifarena.report.blocks import table, text
from motifarena.report.page import Section
from motifarena.report.privacy import without_paths
from motifarena.report.views.tables import ReportTables, by_assay
from motifarena.results.known_motifs import MIN_BITS
from motifarena.wording import counted

REFERENCE = (
    "Ambrosini G, Vorontsov I, Penzar D, et al. (2020) Insights gained from a comprehensive "
    "all-against-all transcription factor binding motif benchmarking study. Genome Biology 21, "
    "114. doi:10.1186/s13059-020-01996-3"
)
LIBRARY_SENTENCES = {
    "evidence": "",
    "paper": "",
    "family": "Where that motif was of an unrelated family, the best of the gene’s own family "
    "was put in the library instead, if there was one.",
}


def methods(found: ReportTables, stages: Sequence[str]) -> Section:
    folder = found.results.folder
    version, settings = found.results.provenance("library")
    paragraph = " ".join(filter(None, _sentences(found, version, settings)))
    for stage in stages:
        for path in sorted((folder / stage).glob("*.parquet"))[:1]:
            own = found.results.provenance(f"{stage}/{path.stem}")[1]
            settings[stage] = own.get(stage, own)
    for unused in ASSAYS.keys() - set(found.table("experiments")["assay"]):
        settings.pop(unused, None)
    rows = pl.DataFrame(
        _flatten(without_paths(settings)), {"setting": pl.String, "value": pl.String}, orient="row"
    )
    note = "Files outside the study’s folder are given by name alone."
    blocks = [
        text(paragraph, title="Methods"),
        text(REFERENCE, title="Reference"),
        table(rows, title="Settings", note=note, empty="None were stored.") | {"page": len(rows)},
    ]
    lead = "A paragraph for your paper, written from the settings that made these results."
    return Section("methods", "Methods and settings", lead, blocks)


def _sentences(found: ReportTables, version: str, settings: Mapping[str, Any]) -> Iterator[str]:
    scored = found.table("experiments").filter(status="ok")
    sizes = found.motifs.group_by("collection", maintain_order=True).len().rows()
    collections = ", ".join(f"{name}: {size:,}" for name, size in sizes)
    assays = ", ".join(f"{title}: {len(rows):,}" for title, rows in by_assay(scored)) or "none"
    yield (
        f"We benchmarked {counted(len(found.motifs), 'motif')} ({collections}) against "
        f"{counted(len(scored), 'experiment')} ({assays}) with motifarena {version}, following "
        "Ambrosini et al. (2020)."
    )
    if "pseudocount" in settings:
        yield (
            "Sequences were scored by their sum occupancy over both strands, after adding "
            f"{settings['pseudocount']:g} to each base’s frequency."
        )
    for name, assay in ASSAYS.items():
        if name in scored["assay"] and name in settings:
            rows = scored.filter(assay=name)
            yield assay.methods(settings[name], rows)
            yield from _own_options(assay.row_options, rows)
    scales = (assay.settings.landmarks for name, assay in ASSAYS.items() if name in scored["assay"])
    thresholds = dict.fromkeys(f"{scale.noun} of {scale.passing}" for scale in scales)
    yield (
        f"An experiment passed if any motif exceeded {' or '.join(thresholds) or 'its threshold'}; "
        f"{scored['passing'].sum():,} did. Motifs were ranked within each experiment, and each "
        "gene’s winner was the motif with the lowest geometric mean rank over its passing ones."
    )
    if found.table("genes")["family"].count() and "selection" in settings:
        yield LIBRARY_SENTENCES[settings["selection"]["library_rule"]]
    if found.results.has("recommendations"):
        yield (
            "The recommended motif was the best-ranked among those that resembled the gene’s known "
            f"motifs, held at least {MIN_BITS} bits, and showed evidence of direct binding "
            f"(Bonferroni-corrected p < {ALPHA:g}), over the experiments with such evidence: "
            "central sites in peaks, partial correlation given dinucleotide counts on arrays, and "
            "otherwise the ranking metric itself."
        )


def _own_options(names: Sequence[str], experiments: pl.DataFrame) -> Iterator[str]:
    """The sheet's further columns are carried into the table of experiments."""
    for name in names:
        cells = experiments.get_column(name, default=pl.Series([], dtype=pl.String))
        if number := (~cells.is_in(["", "NA"])).sum():
            yield f"The sheet gave its own {name} for {counted(int(number), 'experiment')}."


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value not in (None, [], ""):
            items = value if isinstance(value, list) else [value]
            yield prefix + key, ", ".join(map(str, items))
