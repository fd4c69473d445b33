"""What the names of SELEX files say: the ligand, the gene, the cycle and the mate."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from motifarena.assays.drafting import stem_of
from motifarena.io.motifs.names import named_genes

LIGAND = re.compile(r"(?<![A-Za-z0-9])([ACGT]+)([1-9]\d{1,2})N([ACGT]*)(?![A-Za-z0-9])")
"""The bases before the insert, the number of random bases, and the bases after them."""

_JOLMA_PRIMERS = (
    "TCCATCACGAATGATACGGCGACCACCGAACACTCTTTCCCTACACGACGCTCTTCCGATC",
    "ATCGTATGCCGTCTTCTGCTTGCCGACTCCG",
)
_CODEBOOK_PRIMERS = ("ACACTCTTTCCCTACACGACGCTCTTCCGATCT", "AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC")
_CODEBOOK = re.compile(r"_(IVT|Lysate|Batch[A-Z]+)(_|\b)|@HTS")
_SPELT_FLANKS = re.compile(r"\.5([ACGT]+)\.3([ACGT]+)(?![A-Za-z0-9])")

_CYCLES = [
    re.compile(pattern)
    for pattern in (
        r"(?i)(?P<cut>[_.-]?(?<![a-z\d])(?:cycle|round)[_-]?(?P<cycle>\d\d?))(?![a-z\d])",
        r"(?P<cut>\.C(?P<cycle>\d))\.5[ACGT]+\.3",  # Codebook's processed reads
        rf"(?P<cut>_(?P<cycle>\d)(?:b\d|u)?)_[A-Za-z]+\d*_{LIGAND.pattern}(?:_R?[12])?$",  # Yin
        rf"{LIGAND.pattern}(?:_[A-Za-z]+)?(?P<cut>_(?P<cycle>\d))_R?[12]$",  # Jolma, with a mate
    )
]
NUMBERED = re.compile(r"(?i)(.*?)[_.-]?(?<![a-z\d])(cycle|round|r|c|)[_-]?(\d\d?)")
_MATE = re.compile(r"(?i)[_.](?:R|read)?([12])$")
_SEQUENCER_MATE = re.compile(r"(.+?)(?:_S\d+)?(?:_L\d{3})?_R([12])_001|([DES]RR\d+)_([12])")
_CLONE = re.compile(r"(?i)FL|e?DBD|full")


class Ligand(NamedTuple):
    flank5: str = ""
    length: int | None = None
    flank3: str = ""
    design: str = ""
    """Whose primers the flanks hold."""


def named_ligand(name: str) -> Ligand | None:
    """Jolma's ligands have the barcode before the insert, and Codebook's have it after."""
    match = LIGAND.search(name)
    if spelt := _SPELT_FLANKS.search(name):
        return Ligand(spelt[1], int(match[2]) if match else None, spelt[2], "as spelt in the name")
    if not match:
        return None
    before, length, after = match[1], int(match[2]), match[3]
    if _CODEBOOK.search(name) or (len(before) <= 2 and len(after) >= 6):
        primers, design = _CODEBOOK_PRIMERS, "by the name, with Codebook's primers"
    elif len(after) <= max(4, len(before) - 1):
        primers, design = _JOLMA_PRIMERS, "by the name, with the primers of Jolma et al."
    else:
        primers, design = ("", ""), "by the name, whose primers are unknown"
    return Ligand(primers[0] + before, length, after + primers[1], design)


class RunName(NamedTuple):
    series: str
    """What the files of all of an experiment's cycles have in common."""
    cycle: int | None = None
    mate: int = 1


def parse_run(stem: str) -> RunName:
    """A last `_R1` or `_2` is a mate only if the cycle stands elsewhere, or by a convention."""
    mate = 0
    if match := _SEQUENCER_MATE.fullmatch(stem):
        stem, mate = match[1] or match[3], int(match[2] or match[4])
    for pattern in _CYCLES:
        if found := pattern.search(stem):
            rest = stem[found.end("cut") :].partition("@")[0]
            if not mate and (match := _MATE.search(rest)):
                mate, rest = int(match[1]), rest[: match.start()]
            series = (stem[: found.start("cut")] + rest).strip("_.-")
            return RunName(series, int(found["cycle"]), mate or 1)
    return RunName(stem, None, mate or 1)


def named_gene(name: str) -> str:
    """The first word of a name that has a ligand; in CAP-SELEX, the first two."""
    if not (ligand := LIGAND.search(name)):
        return ""
    name = re.sub(r"^countTable\.[^._]+\.", "", name[: ligand.start()])
    words = name.partition(".")[0].split("_") if "@" in name else name.split("_")
    is_pair = len(words) == 5 and re.fullmatch(r"\d(b\d|u)?", words[2])
    factors = words[:2] if is_pair and not _CLONE.fullmatch(words[1]) else words[:1]
    return ",".join(gene for factor in factors for gene in named_genes(factor))


def second_mates(files: Iterable[Path]) -> set[Path]:
    """Those whose first mate is there too, and so holds the same molecules."""
    from motifarena.io.reads import are_mates

    runs = {file: parse_run(stem_of(file.name)) for file in files}
    by_run = {(file.parent, run): file for file, run in runs.items()}
    found = set()
    for file, run in runs.items():
        if run.mate == 2 and (file.parent, run._replace(mate=1)) in by_run:
            found.add(file)
        elif run.series.endswith("2") and _MATE.search(run.series):
            # A bare _1 and _2 may be cycles or replicates: the reads' own names tell.
            first = by_run.get((file.parent, run._replace(series=run.series[:-1] + "1")))
            if first and are_mates(first, file):
                found.add(file)
    return found
