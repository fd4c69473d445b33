"""The options of a comparison, apart from the code so that a config loads no kernel."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from motifarena.settings import Settings

AnyCase = BeforeValidator(lambda name: name.lower() if isinstance(name, str) else name)


class SimilaritySettings(Settings):
    """How two motifs are compared."""

    one_strand: bool = False
    """Never reverse a motif, as for RNA."""
    pvalue: float = Field(0.0005, gt=0, lt=1)
    """Jaccard: the share of random words that a motif accepts."""
    boundary: Annotated[Literal["upper", "lower"], AnyCase] = "upper"
    """Jaccard: whether the share attained is at least (`upper`) or at most (`lower`) `pvalue`."""
    discretisation: float | None = Field(None, gt=0, le=1000)
    """Jaccard: weights are multiplied by this and rounded up. 10 for one pair, else 1."""
    gc: float = Field(0.5, gt=0, lt=1)
    """Jaccard: the GC content of random words."""
