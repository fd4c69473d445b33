"""The `refinement` section of the config."""

from pydantic import Field

from motifarena.settings import Settings, Text

REFINEMENT_TABLES = ("genes", "gains", "ensemble_motifs")


class RefinementSettings(Settings):
    """Each gene's motif, fitted again to all its experiments and tested on held-out data."""

    genes: tuple[Text, ...] | None = None
    """The genes to refine; else all. The others keep their motif."""
    ensemble_motifs: int = Field(default=20, ge=0, le=200)
    """The most motifs of the collections that an ensemble adds to the gene's own."""
