"""Which files of reads belong together, by their names or else by their first reads."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from motifarena.errors import InputError
from motifarena.io.files import StrPath, first_bytes

_FASTQ = re.compile(r"(?i)\.f(ast)?q(\.(gz|bgz|bz2|xz|zst))?$")
_ALIGNED = re.compile(r"(?i)\.(bam|cram|sam)$")
_NAMED_MATE = re.compile(r"(?i)[._-](?:r|read|pair)([12])(?=[._-])")
_NUMBERED_MATE = re.compile(r"(?i)(?<!rep)(?<!replicate)[._]([12])(?=\.[a-z])")
_LANE = re.compile(r"_L\d{3}(?=[._])|(?<=_R\?)_\d{3}")
_UNIQUE_READ = re.compile(rb"@(\S+:\d+:\d+(?:#[^\s/]*)?|[SED]RR\d+\.\d+)(?:[/.][12])?\s")
"""A read's place on a flow cell, or in the SRA. A bare count could be any library's."""

Mates = list[str]
"""One file of reads, or the two of paired reads."""


def is_fastq(path: StrPath) -> bool:
    return bool(_FASTQ.search(os.fspath(path)))


def is_aligned(path: StrPath) -> bool:
    return bool(_ALIGNED.search(os.fspath(path)))


def is_sequenced(path: StrPath) -> bool:
    return is_fastq(path) or is_aligned(path)


def libraries_of(files: Iterable[str]) -> list[list[Mates]]:
    """Files go together as mates (`_R1` and `_R2`, `_1` and `_2`), and then as lanes (`_L001`)."""
    runs = defaultdict(list)
    for file in sorted(set(files)):
        runs[_without_mate(file)].append(file)
    lone = {mates[0]: name for name, mates in runs.items() if not mates[1:] and is_fastq(mates[0])}
    for first, second in _mates_by_reads(lone) if len(lone) > 1 else ():
        runs[lone[first]] = [first, second]
        del runs[lone[second]]
    libraries = defaultdict(list)
    for name, mates in runs.items():
        libraries[_LANE.sub("", name) if is_fastq(mates[0]) else name].append(mates)
    return list(libraries.values())


def _mates_by_reads(files: Iterable[str]) -> list[Mates]:
    """Files with unrelated names, as ENCODE's have, that start with the two ends of one read."""
    by_read: dict[bytes, dict[bytes, str]] = defaultdict(dict)
    for file in files:
        with suppress(InputError):  # It is yet to be made, or its job will say what is wrong.
            if read := _UNIQUE_READ.match(start := first_bytes(file, 1000)):
                by_read[read[1]].setdefault(start, file)  # A file's copy is not its mate.
    return [[ends[end] for end in sorted(ends)] for ends in by_read.values() if len(ends) == 2]


def _without_mate(file: str) -> str:
    path = PurePath(file)
    found = [*_NAMED_MATE.finditer(path.name)] or [*_NUMBERED_MATE.finditer(path.name)]
    if not found or not is_fastq(file):
        return file
    digit = found[-1].start(1)
    return f"{path.parent}/{path.name[:digit]}?{path.name[digit + 1 :]}"
