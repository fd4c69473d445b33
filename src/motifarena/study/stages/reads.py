"""The `reads` section of the config."""

from typing import Annotated

from pydantic import Field

from motifarena.settings import Settings

Adapter = Annotated[str, Field(pattern="^[ACGTNacgtn]{8,}$")]


class ReadsSettings(Settings):
    """How the FASTQ, BAM and CRAM files of `chipseq` rows become peaks."""

    adapters: tuple[Adapter, ...] = ("AGATCGGAAGAGC", "CTGTCTCTTATACACATCT")
    """Cut from the reads' 3′ ends. The defaults are Illumina's TruSeq and Nextera."""
    min_mapped: float = Field(0.1, ge=0, le=1)
    """If a smaller share of the reads maps, they are taken for another organism's."""
    min_mapq: int = Field(20, ge=0, le=60)
    """Reads with a lower mapping quality are left out."""
    qvalue: float = Field(0.05, gt=0, le=1)
    """MACS3's threshold for a peak."""
