"""The `report` section of the config."""

from pydantic import PositiveInt

from motifarena.settings import Settings


class ReportSettings(Settings):
    """What `report.html` shows. The Parquet tables are always whole."""

    title: str = "Motif benchmark"
    """The name of the study, above the menu."""
    motifs_per_gene: PositiveInt = 25
    """The most motifs that a gene's page lists for each assay."""
    genes_per_motif: PositiveInt = 30
    """The most genes that a motif's page lists for each assay, beside its own and those it wins."""
