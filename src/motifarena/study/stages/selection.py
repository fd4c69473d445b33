"""The `selection` section of the config."""

from typing import Annotated, Literal

from pydantic import Field

from motifarena.settings import Settings


class SelectionSettings(Settings):
    """How the motif libraries are chosen."""

    library_rule: Literal["evidence", "family", "paper"] = "evidence"
    """`evidence` takes each gene's recommended motif. `paper` takes the winner of its passing
    experiments, and `family` replaces one from an unrelated family by the best of its own."""
    margins: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        default=(0.01, 0.02, 0.05), min_length=1
    )
    """How much AUC or r a gene may lose in the smallest library. One library is found for each
    margin, and the first is written as `smallest_library.meme`."""
