"""The `discovery` section of the config."""

from pydantic import Field

from motifarena.de_novo import MAX_WIDTH, MOTIFS, PVALUE, WIDEST
from motifarena.models.fitting import MIN_WIDTH
from motifarena.settings import Settings

HELD_OUT = 0.3


class DiscoverySettings(Settings):
    """Motifs discovered from each experiment, and set against the collections."""

    held_out: float = Field(default=HELD_OUT, ge=0.05, le=0.9)
    """Another place for the study's `held_out`."""
    motifs: int = Field(default=MOTIFS, ge=1, le=100)
    """The most motifs to find in an experiment."""
    max_width: int = Field(default=MAX_WIDTH, ge=MIN_WIDTH, le=WIDEST)
    """The most columns that a motif may have."""
    pvalue: float = Field(default=PVALUE, gt=0, lt=1)
    """The threshold of significance."""
    agree_with: dict[str, str] = Field(default_factory=dict)
    """Experiments' names, each with a second peak file: only peaks that overlap it are learnt."""
