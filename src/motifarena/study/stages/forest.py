"""The `forest` section of the config."""

from typing import Self

from pydantic import Field, model_validator

from motifarena.settings import Settings, Text

MAX_SITES = 20_000
MAX_REACH = 250
FOREST_TABLES = ("summary", "splits", "curves", "features", "profiles", "models")


class ModelSettings(Settings):
    """What the commands and the stage share."""

    width: int | None = Field(None, ge=4, le=50)
    """The width of a motif built from the sites; else their median length, or 16 if over 30."""
    flank: int = Field(20, ge=0, le=100)
    """How many bases the forests see on each side of the motif."""
    slack: int | None = Field(None, ge=0, le=MAX_REACH)
    """How far the motif may lie from where it is given: else 3 bases for a site, 50 for a peak."""
    top_peaks: int = Field(500, ge=10, le=MAX_SITES)
    """How many of a list's strongest peaks are taken as sites."""
    tables: tuple[Text, ...] = ()
    """Files of further characteristics: a column `kmer`, and a column of values for each."""
    trees: int = Field(200, ge=1, le=10_000)
    """The size of each forest."""
    splits: int = Field(10, ge=2, le=1000)
    """How many 80/20 splits an evaluation makes."""
    fpr: float = Field(0.01, gt=0, lt=1)
    """Models are compared at the sensitivity that the full one has at this false-positive rate."""


class ForestSettings(ModelSettings):
    """Random forests on base dependencies and DNA structure, compared with a PWM."""

    experiments: tuple[Text, ...] | None = None
    """The ChIP-seq experiments to model. Without this and `sites`, all of them."""
    sites: Text | None = None
    """A file of known sites to model: BED or GFF named by factor, or FASTA."""
    factors: tuple[Text, ...] = ()
    """Which factors of `sites`; else all that have enough sites."""
    genome: Text | None = None
    """Which of the `genomes` the `sites` lie on; needed only if there are several."""

    @model_validator(mode="after")
    def check_sites(self) -> Self:
        if not self.sites and (self.factors or self.genome):
            raise ValueError("`factors` and `genome` describe `sites`, which is not given")
        return self
