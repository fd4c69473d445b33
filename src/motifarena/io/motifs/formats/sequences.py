"""Motifs given as letters: IUPAC words, each a motif, or aligned sites, which together make one."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import BASES, Record
from motifarena.models.motif import MAX_LENGTH, Matrix

_MEANINGS = dict(
    zip(
        "ACGTURYSWKMBDHVN-.",
        "A C G T T AG CT CG AT GT AC CGT AGT ACT ACG ACGT ACGT ACGT".split(),  # noqa: SIM905
        strict=True,
    )
)
_SHARES = np.zeros((128, 4))
for _letter, _bases in _MEANINGS.items():
    _SHARES[ord(_letter), [BASES.index(base) for base in _bases]] = 1 / len(_bases)

_LETTERS = r"(?i:[ACGTURYSWKMBDHVN.-]+)"
_ROW = re.compile(rf'"?(?:([^\s,;"]+)"?[\s,;]+"?)?({_LETTERS})[\s,;"]*')
_HEADER = r"(?i:\W*(?:\w+\W+)?(?:word|consensus|iupac|motif|site|seq|sequence)s?[^\w\n]*)"
_START = re.compile(
    rf"\s*+(?:#.*\n\s*+)*+(?:(?:[>@].*+|{_HEADER})\n\s*)?"
    rf'(?:[^\s,;]++[ \t,;]++)?"?(?=[A-Za-z.-]{{4}}){_LETTERS}[ \t,;"]*(\n|$)'
)
_MATRIX_ROW = re.compile(r"\n.*\d\W+\d.*\d\W+\d")
_UPPER = re.compile(r"[a-z]*([A-Z]+)[a-z]*")
_FEWEST_SITES, _LONGEST_WORD, _LONGEST_PLAIN_WORD = 3, 40, 19
_CONSERVED = 2
"""By how many bases two sites must agree beyond chance: about three fixed positions' worth."""


class _Entry(NamedTuple):
    line: int
    name: str
    letters: str


def recognises(text: str) -> bool:
    """A name such as `GATA` over a matrix also starts so."""
    if not _START.match(text):
        return False
    lines = (line for line in text.split("\n", 20)[:20] if not line.startswith((">", "#")))
    return text.lstrip().startswith("@") or not _MATRIX_ROW.search("\n".join(["", *lines]))


def read(text: str) -> Iterator[Record]:
    entries = _entries(text)
    degenerate = sum(1 for entry in entries if entry.letters.upper().strip("ACGTU-."))
    if len(entries) == 1 or 4 * degenerate >= len(entries):
        longest = _LONGEST_WORD if degenerate else _LONGEST_PLAIN_WORD
        if all(len(entry.letters) <= longest for entry in entries):
            return read_words(text)
    elif _are_aligned(_sites(entries)):
        return read_sites(text)
    raise InputError(
        "holds sequences, not motifs; if they are aligned sites of one motif or each a motif, "
        "name the file as `sites:FILE` or `words:FILE`"
    )


def read_words(text: str) -> Iterator[Record]:
    for line, name, letters in _entries(text):
        matrix = _counts([letters])
        yield Record(
            line, name or letters, kind="probabilities", matrix=matrix, format="IUPAC words"
        )


def read_sites(text: str) -> Iterator[Record]:
    entries = _entries(text)
    sites = _sites(entries)
    for entry, site in zip(entries, sites, strict=True):
        if len(site) != len(sites[0]):
            cause = f"this site has {len(site)} bases and the first {len(sites[0])}: align them"
            raise InputError(cause, line=entry.line)
    yield Record(entries[0].line, kind="counts", matrix=_counts(sites), format="aligned sites")


def _entries(text: str) -> list[_Entry]:
    """From FASTA, or from a word a line after an optional name."""
    entries: list[_Entry] = []
    is_fasta = False
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if content.startswith(">"):
            entries.append(_Entry(line, (*content[1:].split(), "")[0], ""))
            is_fasta = True
        elif content.strip(",;") and not content.startswith("#"):
            if not entries and re.fullmatch(_HEADER, content):
                continue
            row = _ROW.fullmatch(content) if len(content) < 1000 else None
            if not row or (is_fasta and row[1]):
                cause = (
                    f"holds sequences, not motifs: expected a site or word, found {content[:40]!r}"
                )
                raise InputError(cause, line=line)
            above = entries.pop() if is_fasta else _Entry(line, row[1] or "", "")
            entries.append(above._replace(letters=above.letters + row[2]))
            if len(entries[-1].letters) > 8 * MAX_LENGTH:
                raise InputError("holds sequences, not motifs", line=line)
    if not entries:
        raise InputError("holds no site or word")
    return entries


def _sites(entries: list[_Entry]) -> list[str]:
    """JASPAR gives each site in upper case, between flanks in lower case."""
    cores = [match[1] for entry in entries if (match := _UPPER.fullmatch(entry.letters))]
    is_marked = len(cores) == len(entries) and len({*map(len, cores)}) == 1
    return cores if is_marked else [entry.letters for entry in entries]


def _are_aligned(sites: list[str]) -> bool:
    count, length = len(sites), len(sites[0])
    if count < _FEWEST_SITES or length > _LONGEST_WORD or {*map(len, sites)} != {length}:
        return False
    pairs = count * (count - 1) / 2
    beyond_chance = ((_counts(sites) ** 2).sum() - count * length) / 2 / pairs - length / 4
    error = math.sqrt(length * 3 / 16 / pairs)
    return bool(beyond_chance >= _CONSERVED + 2 * error)


def _counts(sites: list[str]) -> Matrix:
    letters = np.frombuffer("".join(sites).upper().encode(), np.uint8).reshape(len(sites), -1)
    counts = [np.bincount(column, minlength=128) @ _SHARES for column in letters.T]
    return np.array(counts).reshape(-1, 4)
