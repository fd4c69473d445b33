"""One experiment, as a row of the sheet describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from motifarena.errors import InputError

ASSAY_NAMES = {
    "chipseq": "chipseq",
    "selex": "selex",
    "htselex": "selex",
    "pbm": "pbm",
}


@dataclass(frozen=True)
class Experiment:
    name: str
    assay: str
    paths: tuple[Path, ...]
    """The files, with globs and lists already expanded."""
    genes: tuple[str, ...] = ()
    genome: str = ""
    """The name of one of the config's genomes."""
    controls: tuple[Path, ...] = ()
    flank5: str = ""
    flank3: str = ""
    select: str = ""
    """Picks an experiment, a column or cycles out of a file that holds several."""
    control_select: str = ""
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The sheet's other columns."""


def assay_name(text: str) -> str:
    """Our name for an assay, however it is typed: `ChIP-seq` is `chipseq`."""
    key = "".join(filter(str.isalnum, text)).lower()
    if key not in ASSAY_NAMES:
        known = ", ".join(dict.fromkeys(ASSAY_NAMES.values()))
        raise InputError(
            f"unknown assay {text!r}: use one of {known} "
            "(CUT&RUN, ChIP-exo and DAP-seq go as chipseq, SMiLE-seq as selex)"
        )
    return ASSAY_NAMES[key]
