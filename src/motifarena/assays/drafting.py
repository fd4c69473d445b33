"""What an assay needs to draft rows of the sheet from files."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.files import open_text

_LONGEST_RECORD = 100_000
_MATRIX = re.compile(r"\s*>.*\s+([ACGT][ \t|:\[]+)?-?\d")
_EXTENSIONS = re.compile(
    r"(?i)(?<=.)(\.(gz|bgz|bz2|xz|zst|txt|[ct]sv|bed|\w+peak|xlsx?|bb|bigbed|interval|gff3?|f(ast)?[aq]|fna|seq))+$"
)


def stem_of(name: str) -> str:
    return _EXTENSIONS.sub("", name)


@dataclass(frozen=True)
class DraftFile:
    cell: str
    """As the sheet names it."""
    path: Path
    alias: str = ""
    """What a file that is named by its accession was submitted as."""

    @property
    def stem(self) -> str:
        return stem_of(self.alias or self.path.name)

    @cached_property
    def content(self) -> str:
        from motifarena.io.sniff import content_of

        return content_of(self.path)

    def longest_record(self) -> int:
        """The longest of the first sequences of a FASTA file, which must be no genome."""
        with open_text(self.path) as stream:
            head = stream.read(_LONGEST_RECORD)
        if _MATRIX.match(head):
            raise InputError("holds motifs, and no experiment: name it under `motifs`", self.cell)
        records = head.split(">")[1:]
        if len(records) == 1 and len(head) == _LONGEST_RECORD:
            raise InputError("is a genome: name it under `genomes` in the config", self.cell)
        return max(len(record.partition("\n")[2].strip()) for record in records)


@dataclass
class DraftRow:
    experiment: str
    assay: str
    files: list[DraftFile]
    gene: str = ""
    controls: list[DraftFile] = field(default_factory=list)
    select: str = ""
    control_select: str = ""


def gene_in(convention: re.Pattern[str], name: str) -> str:
    match = convention.fullmatch(name)
    return match[1].upper() if match else ""
