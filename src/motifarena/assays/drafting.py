"""What an assay needs to draft rows of the sheet from files."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from motifarena.errors import InputError

if TYPE_CHECKING:
    from motifarena.io.sniff import Sniffed

_HEAD, _MOST_CONTIGS, _SHORTEST_CONTIG = 100_000, 18, 2000
_MATRIX = re.compile(r"\s*>.*\s+([ACGT][ \t|:\[]+)?-?\d")
_EXTENSIONS = re.compile(
    r"(?i)(?<=.)(\.(gz|bgz|bz2|xz|zst|txt|[ct]sv|bed|\w+peak|xlsx?|bb|bigbed|interval|gff3?|f(ast)?[aq]|fna|seq|[bs]am|cram|tagalign))+$"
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

    @cached_property
    def stem(self) -> str:
        return stem_of(self.alias or self.path.name)

    @cached_property
    def sniffed(self) -> "Sniffed":
        from motifarena.io.sniff import sniff

        return sniff(self.path)

    @property
    def content(self) -> str:
        return self.sniffed.content

    def head(self, characters: int) -> str:
        """The start of a text or a table; empty for any other file."""
        from motifarena.io.binary_tables import open_table

        with suppress(InputError), open_table(self.path) as stream:
            return stream.read(characters)
        return ""

    def longest_record(self) -> int:
        """The longest of the first sequences of a FASTA file, which must be no genome."""
        head = self.head(_HEAD)
        if _MATRIX.match(head):
            raise InputError("holds motifs, and no experiment: name it under `motifs`", self.cell)
        lengths = [len(record.partition("\n")[2].strip()) for record in head.split(">")[1:]]
        # Bound regions are many, or short.
        if len(lengths) <= _MOST_CONTIGS and max(lengths, default=0) >= _SHORTEST_CONTIG:
            cause = "looks like a genome, with few and long sequences"
            raise InputError(f"{cause}: name it under `genomes` in the config", self.cell)
        return max(lengths, default=0)


@dataclass
class DraftRow:
    experiment: str
    assay: str
    files: list[DraftFile]
    gene: str = ""
    controls: list[DraftFile] = field(default_factory=list)
    select: str = ""
    control_select: str = ""
    question: str = ""
    """What its files do not tell, with `{}` for the names of the rows that this is asked of."""


def gene_in(convention: re.Pattern[str], name: str) -> str:
    match = convention.fullmatch(name)
    return match[1].upper() if match else ""
