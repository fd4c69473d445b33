"""Streaming the records of FASTA, FASTQ and bare-read files in batches.

dnaio would make a Python object of every read, which alone takes longer than parsing and encoding
them here. `benchmarks/experiments.py` measures against it.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import repeat
from operator import itemgetter

import numpy as np

from motifarena.errors import InputError
from motifarena.genomics.sequences import Codes, Sequences, encode
from motifarena.io.files import StrPath, not_text, open_bytes, refuse_pipe
from motifarena.kernels._records import Parser

BLOCK_BYTES = 1 << 19
"""Small enough to be parsed while still in the processor's cache."""

MAX_GENOME_LINE = 400_000_000
"""A longer chromosome must be wrapped."""

DNA = "[ACGTUNacgtun]{8,}"
"""The pattern of a read or probe among other fields."""

IUPAC = "ACGTUNRYSWKMBDHVX"
_BLANK, _ILLEGAL = 8, 16
_LEGAL = list(f"{IUPAC}{IUPAC.lower()}.-*".encode())
_TABLE = np.full(256, _ILLEGAL, np.uint8)
_TABLE[_LEGAL] = encode(bytes(_LEGAL))
_TABLE[list(b" \t\r")] = _BLANK

is_dna = re.compile(DNA).fullmatch

_NAME = re.compile(rb">?[ \t]*(\S*)")


def iter_records(
    path: StrPath, marker: str, named: bool = False, longest: int | None = None
) -> Iterator[Sequences]:
    """Batches of whole records. `marker` starts one: `>`, `@`, `+`, or nothing for one a line.

    A line or record far over `longest` is refused before it can fill the memory.
    """
    parser = Parser(marker, _TABLE)
    # The last record of a block may go on in the next, so it is held back.
    held: list[Codes] = []
    names: list[str] = []
    for block in _blocks(path, longest or MAX_GENOME_LINE):
        try:
            codes, starts, headers = parser.parse(block)
        except ValueError as error:
            raise InputError(str(error), path, parser.line) from None
        if named:
            names += _names(block, headers.tolist())
        if not len(starts):
            held += [codes.copy()] if held else []
            if longest and sum(map(len, held)) > longest:
                raise _too_long(path, longest)
            continue
        if held:
            offsets = np.concatenate([[0], starts + sum(map(len, held))])
            yield Sequences(np.concatenate([*held, codes[: starts[-1]]]), offsets, names[:-1])
        elif len(starts) > 1:
            yield Sequences(codes[: starts[-1]].copy(), starts.copy(), names[:-1])
        held, names = [codes[starts[-1] :].copy()], names[-1:]
    if parser.within_record:
        raise InputError("ends within a FASTQ record: the file is truncated", path, parser.line)
    if not held:
        raise InputError("is empty", path)
    last = np.concatenate(held)
    yield Sequences(last, np.array([0, len(last)]), names)


def _blocks(path: StrPath, longest: int) -> Iterator[bytes]:
    """Whole lines, which end in a line feed however they were saved."""
    begun = b""
    with open_bytes(path) as stream:
        while block := begun + stream.read(BLOCK_BYTES):
            rest, begun = stream.readline(longest), b""
            if len(rest) == longest and b"\r" not in rest and b"\0" not in block[:1024]:
                raise _too_long(path, longest)
            block = (block + rest).removeprefix(codecs.BOM_UTF8)
            if b"\0" in block[:1024]:
                raise not_text(path)
            if len(rest) == longest:
                block, _, begun = block.rpartition(b"\r")
            yield block if b"\n" in block else block.replace(b"\r", b"\n")


def _too_long(path: StrPath, longest: int) -> InputError:
    return InputError(f"has a line or sequence of over {longest:,} letters: is it a genome?", path)


def _names(block: bytes, headers: list[int]) -> list[str]:
    words = map(itemgetter(1), filter(None, map(_NAME.match, repeat(block), headers)))
    return b"\n".join(words).decode(errors="replace").split("\n") if headers else []


def record_marker(path: StrPath) -> str | None:
    """What starts a record, going by the first line; None for a file of any other kind."""
    refuse_pipe(path)
    with open_bytes(path) as stream:
        while text := stream.readline(1 << 16):
            for line in map(bytes.strip, text.removeprefix(codecs.BOM_UTF8).splitlines()):
                if line[:1] in {b">", b"@"} or line == b"+":
                    return line[:1].decode()
                if line and line[:1] not in b"#;":
                    return "" if is_dna(line.decode("latin-1")) else None
    return None
