"""Random access to a genome, through an index of our own."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import pysam
from pysam.utils import SamtoolsError

from motifarena.arrays import Integers, Mask
from motifarena.errors import InputError
from motifarena.genomics.contigs import ACCESSION, ContigNames, chromosomes_in
from motifarena.genomics.sequences import UNKNOWN, Codes, decode, encode
from motifarena.io.cache import cached
from motifarena.io.fasta import iter_fasta, iter_headers
from motifarena.io.files import StrPath, atomic, write_text

_GAP = 2000


@dataclass(frozen=True)
class IndexedFasta:
    """A user's FASTA file with an index of ours. As a path, it is the user's file."""

    source: Path
    index: Path

    def __fspath__(self) -> str:
        return str(self.source)

    __str__ = __fspath__

    @property
    def plain(self) -> Path:
        """The uncompressed FASTA file that the index is of."""
        copy = self.index.with_suffix("")
        return copy if copy.exists() else self.source.absolute()

    def open(self) -> pysam.FastaFile:
        return pysam.FastaFile(str(self.plain), filepath_index=str(self.index))

    def chromosomes(self) -> dict[str, str]:
        """The contig that each chromosome is, where contigs are named by accession."""
        path = self.index.with_suffix(".json")
        return json.loads(path.read_text()) if path.exists() else {}


class Genome:
    """A FASTA or 2bit file, whose contigs may be asked for by any of their usual names."""

    def __init__(self, path: StrPath, cache: StrPath | None = None) -> None:
        self.path = path
        indexed = index_genome(path, cache)
        self._fasta = indexed.open()
        self.lengths = dict(zip(self._fasta.references, self._fasta.lengths, strict=True))
        starts = accumulate((length + _GAP for length in self.lengths.values()), initial=_GAP)
        self.origins = dict(zip(self.lengths, starts, strict=False))
        """Where each contig begins, if all are laid along one axis with gaps between them."""
        self._names = ContigNames(self.lengths, indexed.chromosomes())

    def resolve(self, name: str) -> str | None:
        """The genome's own name for a contig, if it has that contig."""
        return self._names.resolve(name)

    def holds(self, names: Iterable[str], starts: Integers, ends: Integers) -> Mask:
        """Whether each interval lies wholly on a contig of the genome."""
        listed = list(names)
        lengths = {name: self.lengths.get(self.resolve(name) or "", -1) for name in set(listed)}
        return (starts >= 0) & (ends <= np.array([lengths[name] for name in listed]))

    def fetch(self, name: str, start: int, end: int) -> Codes:
        return encode(self._fasta.fetch(self.resolve(name), start, end))

    def padded(self, name: str, start: int, length: int) -> Codes:
        """A stretch that may pass the contig's ends, beyond which its bases are unknown."""
        found = self.fetch(name, max(start, 0), start + length)
        codes = np.full(length, UNKNOWN, np.uint8)
        codes[max(-start, 0) :][: len(found)] = found
        return codes

    def windows(self, names: Iterable[str], starts: Integers, width: int) -> Codes:
        """(windows, width) codes of windows that the genome `holds`."""
        texts = [
            self._fasta.fetch(self.resolve(name), start, start + width)
            for name, start in zip(names, starts.tolist(), strict=True)
        ]
        return encode("".join(texts)).reshape(len(texts), width)


def index_genome(path: StrPath, cache: StrPath | None = None) -> IndexedFasta:
    """Any index beside the user's file is ignored: nothing tells a stale one from a good one."""
    if isinstance(path, IndexedFasta):
        return path
    return IndexedFasta(Path(path), cached(path, cache, ".fa.fai", partial(write_index, path)))


def write_index(path: StrPath, index: Path) -> None:
    """Write `NAME.fai`, and a plain copy as `NAME` unless the file can be read where it is."""
    with atomic(index) as new_index:
        if not _index_in_place(path, str(new_index)):
            with atomic(index.with_suffix("")) as copy:
                _copy(path, copy, str(new_index))
        with new_index.open() as entries:
            if ACCESSION.match(entries.readline()):
                chromosomes = chromosomes_in(iter_headers(path))
                write_text(index.with_suffix(".json"), json.dumps(chromosomes))


def _index_in_place(path: StrPath, index: str) -> bool:
    """Whether the file is plain, has lines of one length and repeats no name."""
    with open(path, "rb") as raw:
        if raw.read(1) != b">":
            return False
        records = 1 + sum(block.count(b">") for block in iter(lambda: raw.read(1 << 20), b""))
    verbosity = pysam.set_verbosity(0)
    try:
        pysam.faidx(str(Path(path).resolve()), "--fai-idx", index)
    except SamtoolsError:
        return False
    finally:
        pysam.set_verbosity(verbosity)
    return Path(index).read_bytes().count(b"\n") == records


def _copy(path: StrPath, copy: Path, index: str) -> None:
    """Write each contig on one line, and so know the index without reading the copy."""
    entries: dict[str, str] = {}
    with copy.open("wb") as stream:
        for name, codes in iter_fasta(path):
            if name in entries:
                raise InputError(f"has two sequences named {name!r}", path)
            stream.write(f">{name}\n".encode())
            length = len(codes)
            entries[name] = f"{name}\t{length}\t{stream.tell()}\t{length}\t{length + 1}\n"
            for start in range(0, length, 1 << 20):
                stream.write(decode(codes[start : start + (1 << 20)]).encode())
            stream.write(b"\n")
    Path(index).write_text("".join(entries.values()), encoding="utf-8")
