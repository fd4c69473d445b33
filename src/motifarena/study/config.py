"""The config, defined once: the schema and config/README.md are generated from these models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)
from pydantic.fields import FieldInfo

from motifarena.assays.assay import ProtocolSettings
from motifarena.assays.registry import ASSAYS
from motifarena.models.motif import PSEUDOCOUNT
from motifarena.settings import Settings, Sources, Text
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.stages.clustering import ClusteringSettings
from motifarena.study.stages.discovery import HELD_OUT, DiscoverySettings
from motifarena.study.stages.forest import ForestSettings
from motifarena.study.stages.models import ModelEntry
from motifarena.study.stages.reads import ReadsSettings
from motifarena.study.stages.refinement import RefinementSettings
from motifarena.study.stages.report import ReportSettings
from motifarena.study.stages.selection import SelectionSettings
from motifarena.study.stages.sites import SitesSettings


def _as_entry(entry: Any) -> Any:
    return {"files": entry} if isinstance(entry, str | list) else entry


def _results_folder(text: str) -> str:
    if "{" in text or "}" in text:
        raise ValueError("cannot hold { or }, which Snakemake takes for wildcards")
    return str(Path(text).expanduser())


_BATCH_SIZES: dict[str, Any] = {
    name: (int, Field(assay.batch_size, ge=1, le=10_000, description=f"{assay.title} experiments."))
    for name, assay in ASSAYS.items()
}
_PROTOCOLS: dict[str, Any] = {
    name: (
        assay.settings,
        Field(
            default_factory=assay.settings.model_construct,
            description=f"{assay.title}: how its {assay.examples} are prepared and measured.",
        ),
    )
    for name, assay in ASSAYS.items()
}


class _Inputs(Settings):
    """The keys that come before the assays' sections."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    motifs: dict[Text, Sources] = Field(min_length=1)
    """Each collection's name, with a file, folder, glob, URL or `jaspar:` release, or a list."""
    experiments: Text
    """The sheet of experiments."""
    models: dict[
        Text,
        Annotated[
            ModelEntry, BeforeValidator(_as_entry, json_schema_input_type=Sources | ModelEntry)
        ],
    ] = Field(default_factory=dict)
    """Each further contestant's name, with its files or its keys: see docs/models.md."""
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
    held_out: float = Field(HELD_OUT, ge=0.05, le=0.9)
    """The share of loci, reads and probes that is kept from all that learns, to test it on."""
    pseudocount: float = Field(PSEUDOCOUNT, gt=0, le=1)
    """Added to each probability of a motif before it is scaled again."""


# The registry gives each assay a section and a batch size. A type checker cannot follow that.
if TYPE_CHECKING:
    BatchSizes = Settings
    _WithProtocols = _Inputs
else:
    BatchSizes = create_model(
        "BatchSizes",
        __base__=Settings,
        __doc__="The mean number of experiments in a job. No batch holds more than twice as many.",
        **_BATCH_SIZES,
    )
    _WithProtocols = create_model("_WithProtocols", __base__=_Inputs, **_PROTOCOLS)


class Config(_WithProtocols):
    """A study: every motif against every experiment."""

    batch_sizes: BatchSizes = Field(default_factory=BatchSizes.model_construct)
    """The mean number of experiments in a job. It changes no result."""
    reads: ReadsSettings = Field(default_factory=ReadsSettings.model_construct)
    """How the FASTQ, BAM and CRAM files of `chipseq` rows become peaks."""
    selection: SelectionSettings = Field(default_factory=SelectionSettings.model_construct)
    """How the best motifs and the library are chosen."""
    report: ReportSettings = Field(default_factory=ReportSettings.model_construct)
    """What the report shows."""
    clustering: ClusteringSettings | None = None
    """If present, the motifs are clustered."""
    sites: SitesSettings | None = None
    """If present, site predictions are evaluated against known sites."""
    discovery: DiscoverySettings | None = None
    """If present, motifs are discovered and set against the collections on held-out data."""
    refinement: RefinementSettings | None = None
    """If present, each gene's motif is fitted again to all its experiments."""
    forest: ForestSettings | None = None
    """If present, random-forest site models are trained and set against matrices."""

    @field_validator(
        "models", "genomes", *ASSAYS, "batch_sizes", "reads", "selection", "report", mode="before"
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

    @model_validator(mode="before")
    @classmethod
    def share_one_split(cls, keys: Any) -> Any:
        """`held_out` may stand at the top or under `discovery`, and then holds in both places."""
        section = keys.get("discovery", False) if isinstance(keys, dict) else False
        if not isinstance(section := {} if section is None or section is True else section, dict):
            return keys
        share = keys.get("held_out", section.get("held_out", HELD_OUT))
        if section.get("held_out", share) != share:
            raise ValueError("`held_out` and `discovery.held_out` differ: a study has one split")
        return keys | {"held_out": share, "discovery": section | {"held_out": share}}

    @field_validator("models")
    @classmethod
    def names_differ(cls, models: dict[str, Any], known: ValidationInfo) -> dict[str, Any]:
        for name in models.keys() & known.data.get("motifs", ()):
            raise ValueError(f"{name} is the name of a collection of `motifs` too")
        return models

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
        others = {
            "results",
            "models",
            "held_out",
            "batch_sizes",
            "selection",
            "report",
            *FURTHER_STAGES,
        }
        return self.model_dump(mode="json", exclude=others)


def sections_of(field: FieldInfo) -> list[type[Settings]]:
    """The model of the section under a key, or none for a plain value."""
    kinds = [field.annotation]
    for kind in kinds:
        kinds += get_args(kind)
    return [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Settings)]
