"""The assays that we know. A new one is a file beside this, and an entry here."""

from typing import Any

from motifarena.assays import chipseq, pbm, selex
from motifarena.assays.assay import Assay
from motifarena.errors import InputError

_ALL: list[Assay[Any]] = [
    chipseq.ChipSeq(),
    selex.Selex(),
    pbm.Pbm(),
]
ASSAYS = {assay.name: assay for assay in _ALL}


def assay_name(text: str) -> str:
    """Our name for an assay, however it is typed: `ChIP-seq` is `chipseq`."""
    for assay, protocol in ASSAYS.items():
        if _letters(text) in {assay, _letters(protocol.title)}:
            return assay
    raise InputError(
        f"unknown assay {text!r}: use one of {', '.join(ASSAYS)} "
        "(CUT&RUN, ChIP-exo and DAP-seq go as chipseq, SMiLE-seq as selex)"
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
