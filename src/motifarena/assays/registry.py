"""The assays that we know. A new one is a file beside this, and an entry here."""

from typing import Any

from motifarena.assays import alleles, chipseq, density, pbm, selex
from motifarena.assays.assay import Assay
from motifarena.errors import InputError
from motifarena.metrics.measured import AUC_SCALE, CORRELATION_SCALE, Scale

_ALL: list[Assay[Any]] = [
    chipseq.ChipSeq(),
    selex.Selex(),
    pbm.Pbm(),
    density.Density(),
    alleles.Alleles(),
]
ASSAYS = {assay.name: assay for assay in _ALL}


def assay_name(text: str) -> str:
    """Our name for an assay, however it is typed: `ChIP-seq` is `chipseq`."""
    for name, assay in ASSAYS.items():
        if _letters(text) in {_letters(name), _letters(assay.title)}:
            return name
    related = "; ".join(f"for {a.related}, {a.name}" for a in ASSAYS.values() if a.related)
    raise InputError(f"unknown assay {text!r}: use one of {', '.join(ASSAYS)} ({related})")


def assay_holding(content: str) -> str:
    """The first assay whose files `io.sniff` calls `content`."""
    return next(name for name, assay in ASSAYS.items() if content in assay.contents)


def scale_of(metric: str) -> Scale:
    """The landmarks of the assay that ranks by a metric, or else of its kind of metric."""
    scale: Scale = CORRELATION_SCALE if metric.startswith(("pearson", "spearman")) else AUC_SCALE
    return next((a.settings.landmarks for a in ASSAYS.values() if a.usual_metric == metric), scale)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
