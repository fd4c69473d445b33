"""The config, defined once: the schema and config/README.md are generated from these models."""

from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, field_validator
from pydantic.fields import FieldInfo

from motifarena.assays.assay import ProtocolSettings
from motifarena.assays.chipseq import ChipseqSettings
from motifarena.assays.pbm import PbmSettings
from motifarena.assays.selex import SelexSettings
from motifarena.models.motif import PSEUDOCOUNT
from motifarena.settings import Settings, Text
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.stages.clustering import ClusteringSettings
from motifarena.study.stages.discovery import DiscoverySettings
from motifarena.study.stages.forest import ForestSettings
from motifarena.study.stages.report import ReportSettings
from motifarena.study.stages.selection import SelectionSettings
from motifarena.study.stages.sites import SitesSettings


def _listed(source: Any) -> Any:
    return source if isinstance(source, list | tuple) else [source]


def _results_folder(text: str) -> str:
    if "{" in text or "}" in text:
        raise ValueError("cannot hold { or }, which Snakemake takes for wildcards")
    return str(Path(text).expanduser())


Sources = Annotated[
    list[Text],
    Field(min_length=1),
    BeforeValidator(_listed, json_schema_input_type=Text | list[Text]),
]


class BatchSizes(Settings):
    """The mean number of experiments in a job. No batch holds more than twice as many."""

    chipseq: int = Field(96, ge=1, le=10_000)
    """ChIP-seq experiments."""
    selex: int = Field(16, ge=1, le=10_000)
    """SELEX experiments."""
    pbm: int = Field(64, ge=1, le=10_000)
    """Arrays. Those of one design in a batch share their scoring."""


class Config(Settings):
    """A study: every motif against every experiment."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    motifs: dict[Text, Sources] = Field(min_length=1)
    """Each collection's name, with a file, folder, glob, URL or `jaspar:` release, or a list."""
    experiments: Text
    """The sheet of experiments."""
    motif_genes: Sources | None = None
    """A table of `motif`, `gene` and optionally `collection`; else motifs' names give genes."""
    families: Sources | None = None
    """A table of `gene` and `family`; else what the motifs' source gives."""
    gene_aliases: Sources | None = None
    """A table of `alias` and `gene`: orthologues and old symbols, such as Trp53 for TP53."""
    genomes: dict[Text, Text] = Field(default_factory=dict)
    """Each genome's name, with its FASTA file or URL: plain, gzip or bgzip."""
    results: Annotated[Text, AfterValidator(_results_folder)] = "results"
    """The folder of the results."""
    seed: int = Field(0, ge=0)
    """The seed of every random choice."""
    pseudocount: float = Field(PSEUDOCOUNT, gt=0, le=1)
    """Added to each probability of a motif before it is scaled again."""
    chipseq: ChipseqSettings = Field(default_factory=ChipseqSettings.model_construct)
    """How peaks are prepared and measured."""
    selex: SelexSettings = Field(default_factory=SelexSettings.model_construct)
    """How HT-SELEX reads are prepared and measured."""
    pbm: PbmSettings = Field(default_factory=PbmSettings.model_construct)
    """How protein-binding microarrays are prepared and measured."""
    batch_sizes: BatchSizes = Field(default_factory=BatchSizes.model_construct)
    """The mean number of experiments in a job. It changes no result."""
    selection: SelectionSettings = Field(default_factory=SelectionSettings.model_construct)
    """How the best motifs and the library are chosen."""
    report: ReportSettings = Field(default_factory=ReportSettings.model_construct)
    """What the report shows."""
    clustering: ClusteringSettings | None = None
    """If present, the motifs are clustered."""
    sites: SitesSettings | None = None
    """If present, site predictions are judged against known sites."""
    discovery: DiscoverySettings | None = None
    """If present, motifs are discovered and set against the collections on held-out data."""
    forest: ForestSettings | None = None
    """If present, random-forest site models are trained and set against matrices."""

    @field_validator(
        "genomes", "chipseq", "selex", "pbm", "batch_sizes", "selection", "report", mode="before"
    )
    @classmethod
    def allow_empty_section(cls, section: Any) -> Any:
        return {} if section is None else section

    @field_validator(*FURTHER_STAGES, mode="before")
    @classmethod
    def switch_stage(cls, section: Any) -> Any:
        """A bare `clustering:` or `true` turns the stage on, and `false` turns it off."""
        if section is None or section is True:
            return {}
        return None if section is False else section

    def protocol(self, assay: str) -> ProtocolSettings:
        settings: ProtocolSettings = getattr(self, assay)
        return settings

    def batch_size(self, assay: str) -> int:
        size: int = getattr(self.batch_sizes, assay)
        return size

    def as_dict(self) -> dict[str, Any]:
        """Plain values that validate to this config again."""
        absent = {stage for stage in FURTHER_STAGES if getattr(self, stage) is None}
        return self.model_dump(mode="json", exclude=absent)

    def benchmark_settings(self) -> dict[str, Any]:
        """The keys that determine the tables of motifs, experiments and pairs."""
        others = {"results", "batch_sizes", "selection", "report", *FURTHER_STAGES}
        return self.model_dump(mode="json", exclude=others)


def sections_of(field: FieldInfo) -> list[type[Settings]]:
    """The model of the section under a key, or none for a plain value."""
    kinds = [field.annotation]
    for kind in kinds:
        kinds += get_args(kind)
    return [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Settings)]
