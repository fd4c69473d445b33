"""What the names of files of reads say, so that a study is planned without opening any."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from motifarena.io.files import StrPath

_FASTQ = re.compile(r"(?i)\.f(ast)?q(\.(gz|bgz|bz2|xz|zst))?$")
_ALIGNED = re.compile(r"(?i)\.(bam|cram|sam)$")
_NAMED_MATE = re.compile(r"(?i)[._-](?:r|read|pair)([12])(?=[._-])")
_NUMBERED_MATE = re.compile(r"(?i)(?<!rep)(?<!replicate)[._]([12])(?=\.[a-z])")
_LANE = re.compile(r"_L\d{3}(?=[._])|(?<=_R\?)_\d{3}")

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
    libraries = defaultdict(list)
    for name, mates in runs.items():
        libraries[_LANE.sub("", name) if is_fastq(mates[0]) else name].append(mates)
    return list(libraries.values())


def _without_mate(file: str) -> str:
    path = PurePath(file)
    found = [*_NAMED_MATE.finditer(path.name)] or [*_NUMBERED_MATE.finditer(path.name)]
    if not found or not is_fastq(file):
        return file
    digit = found[-1].start(1)
    return f"{path.parent}/{path.name[:digit]}?{path.name[digit + 1 :]}"
