"""The `sites` section of the config."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from motifarena.settings import Settings, Text


class SitesSettings(Settings):
    """Scan a genome for sites, and evaluate predictions against known sites."""

    genome: Text | None = None
    """Which of the `genomes` to use; needed only if there are several."""
    regions: Text | None = None
    """A BED or GFF file of the parts to scan and evaluate; else the whole genome."""
    background: Text | float = "fimo"
    """`fimo`, `uniform`, a GC fraction, four frequencies `A,C,G,T`, or a MEME background file."""
    scan: Literal["library", "all", "none"] = "library"
    """Whose sites go into `sites/hits.parquet`: the library's motifs, all motifs, or none."""
    pvalue: float | None = Field(None, gt=0, le=1)
    """The threshold of that scan; else 1e-4, or the best word of a motif too short for that."""
    clusters: bool = False
    """Also write the clusters of those motifs' sites, with MCAST's settings."""
    known: Text | None = None
    """A BED or GFF file of known sites, named by factor. With it, each collection is evaluated."""
    factor: Text | None = None
    """Evaluate only this factor's known sites. If none has its name, all are taken to be its."""
    motifs: dict[Text, Text] = Field(default_factory=dict)
    """Further collections to evaluate, such as a discovery tool's output, by name."""
    predictions: dict[Text, Text] = Field(default_factory=dict)
    """Other tools' predictions to evaluate, by name: BED, GFF or FIMO's TSV."""
    shuffled_predictions: dict[Text, Text] = Field(default_factory=dict)
    """The same tools' predictions in shuffled sequence, for their false-positive rates."""
    learn: bool = False
    """Also evaluate motifs learnt from the known sites, by cross-validation."""

    @model_validator(mode="after")
    def check_known(self) -> Self:
        if not self.known and (self.motifs or self.predictions or self.learn):
            raise ValueError("needs `known` sites to evaluate motifs and predictions against")
        if not self.known and self.scan == "none":
            raise ValueError("has nothing to do without `known` sites or a `scan`")
        return self

    def scan_results(self) -> list[str]:
        return ["hits.parquet", *["clusters.parquet"] * self.clusters]

    def scanned_files(self) -> list[str]:
        """The files that shape any scan, beside the genome and the motifs."""
        background = str(self.background)
        return list(filter(None, [self.regions, background if Path(background).is_file() else ""]))

    def evaluated_files(self) -> list[str]:
        tools = (self.motifs, self.predictions, self.shuffled_predictions)
        return list(filter(None, [self.known, *(file for each in tools for file in each.values())]))
