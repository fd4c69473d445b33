"""The other names of a genome's contigs: without `chr`, by accession, or by Roman numeral."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

ACCESSION = re.compile(r"(ENA\|\w+\|)?[A-Z]{1,2}_?\d{5,}\.\d+")

_DESCRIBED = re.compile(
    r"(?i)\bchromosome:? (\w+)(?:,| (?:complete )?sequence$|$)|\b(mitochondrion)(?:,|$)"
)
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = {str(number): "x" * (number // 10) + _UNITS[number % 10] for number in range(1, 40)}
_YEAST = [str(number) for number in range(1, 17)]
_REFSEQ = {
    f"nc_{first + step:06}": name
    for first, names in {
        1: [*map(str, range(1, 23)), "x", "y"],  # Human
        12920: ["mt"],
        67: [*map(str, range(1, 20)), "x", "y"],  # Mouse
        5089: ["mt"],
        1133: _YEAST,
        1224: ["mt"],
    }.items()
    for step, name in enumerate(names)
}


def bare_name(name: str) -> str:
    """What the spellings of a contig share: `chr1` and `1`, or `chrM` and `MT`."""
    bare = name.lower().removeprefix("chr")
    return "mt" if bare == "m" else bare


def chromosomes_in(headers: Iterable[str]) -> dict[str, str]:
    """By NCBI's or ENA's FASTA headers, the contig that is each whole chromosome."""
    found = [
        (bare_name(match[1] or "mt"), header.split()[0])
        for header in headers
        if (match := _DESCRIBED.search(header.strip())) and "scaffold" not in header
    ]
    counts = Counter(chromosome for chromosome, _ in found)
    return {chromosome: contig for chromosome, contig in found if counts[chromosome] == 1}


class ContigNames:
    """Finds a genome's own name for a contig."""

    def __init__(self, names: Collection[str], chromosomes: Mapping[str, str]) -> None:
        self._own = names
        self._has_accessions = any(name.startswith("NC_") for name in names)
        known = {_refseq_chromosome(name): name for name in names if name.startswith("NC_")}
        known |= {**chromosomes, **{bare_name(name): name for name in names}}
        known.pop("", None)
        self._known = _other_numerals(known) | known

    def resolve(self, name: str) -> str | None:
        if name in self._own:
            return name
        found = self._known.get(bare_name(name))
        # Where both sides give accessions, another version shows another assembly.
        return found or (
            None if self._has_accessions else self._known.get(_refseq_chromosome(name))
        )


def _refseq_chromosome(name: str) -> str:
    return _REFSEQ.get(name.lower().partition(".")[0], "")


def _other_numerals(known: Mapping[str, str]) -> dict[str, str]:
    """X is ten only after IX, or among yeast's sixteen. A genome with a sex X takes no numerals."""
    if "ii" in known:
        return {
            n: known[r] for n, r in _ROMAN.items() if r in known and (r != "x" or "ix" in known)
        }
    if "x" in known:
        return {}
    is_yeast = {name for name in known if name.isdecimal()} == {*_YEAST}
    return {r: known[n] for n, r in _ROMAN.items() if n in known and (r != "x" or is_yeast)}
