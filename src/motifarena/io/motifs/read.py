"""Reading motifs from any source, in any format."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.motifs.formats import (
    cisbp,
    dinucleotide,
    homer,
    ibis,
    json_motifs,
    meme,
    meme_xml,
    modisco,
    plain,
    probound,
    sequences,
    transfac,
    uniprobe,
)
from motifarena.io.motifs.formats.record import Record, header_bases, word
from motifarena.io.motifs.kinds import KINDS, interpret
from motifarena.io.motifs.names import REPEAT_MARK, conventional_name, named_genes
from motifarena.models.motif import MAX_LENGTH, Motif
from motifarena.wording import first_few

MotifSource = sources.Source | Motif | Sequence[Motif]
"""Biopython's motifs serve as well."""
Reader = Callable[[str], Iterable[Record]]

_FORMATS = {
    probound: "ProBound",
    meme_xml: "XML",
    json_motifs: "JSON",
    meme: "MEME",
    homer: "HOMER",
    transfac: "TRANSFAC",
    cisbp: "CIS-BP",
    uniprobe: "UniPROBE",
    sequences: "sequences",
    ibis: "IBIS",
    plain: "plain matrices",
}
"""In the order in which they are tried."""
_STATED_FORMATS: dict[str, tuple[Reader, str]] = {
    title.split()[0].lower(): (module.read, title) for module, title in _FORMATS.items()
} | {"sites": (sequences.read_sites, ""), "words": (sequences.read_words, "")}
_NOT_READ = {
    r"(?m)^(alphabet: \w+|motif:)$": "universalmotif's YAML: its `write_meme` writes MEME",
    r"\AHMMER\d": "a profile HMM: `hmmemit -a` writes aligned sites to count",
    r"(?m)^(# STOCKHOLM|CLUSTAL)": "an alignment: `esl-reformat afa` writes aligned FASTA",
    r"\ATF_ID\t": "CIS-BP's table of genes, for `motif_genes`: the motifs are in `pwms`",
}
_EXTENSIONS = re.compile(r"\.(?<=..)(?:[a-z]{2,8}(?:\.(?:gz|bz2|xz|zst))?|bz2)$")
_HEAD = 1 << 16

log = logging.getLogger(__name__)


def read_motifs(
    source: sources.Source, collection: str = "", *, read_as: dict[str, list[str]] | None = None
) -> list[Motif]:
    """Read a file, folder, glob, URL or `jaspar:2024/CORE/vertebrates`, or a list of them.

    The format and the kind of numbers are recognised, or stated as in `energies:FILE`. An ID that
    comes again gets `~2`, `~3` and so on. `read_as` gains each way of reading, with its files.
    """
    found = list(_sources(source))
    if not (everything := [record for _, _, records in found for record in records]):
        raise InputError("holds no motifs", ", ".join(sources.split(source)))
    _number_repeats(everything)
    motifs = [_motif(each, origin, collection) for origin, _, records in found for each in records]
    if read_as is not None:
        for origin, format, records in found:
            for way in dict.fromkeys(f"{r.format or format}; {r.kind}" for r in records):
                read_as.setdefault(way, []).append(str(origin))
    return motifs


def as_motifs(source: MotifSource) -> Sequence[Motif]:
    """For functions that take motifs which are either read already, or still to be read."""
    if isinstance(source, str | os.PathLike):
        return read_motifs(source)
    given = [source] if is_motif(source) else list(cast(Iterable[Any], source))
    if not all(map(is_motif, given)):
        return read_motifs(cast(sources.Source, given))
    return [
        each if isinstance(each, Motif) else _from_biopython(each, number)
        for number, each in enumerate(given, 1)
    ]


def is_motif(value: Any) -> bool:
    return hasattr(value, "counts") or (isinstance(value, Mapping) and value.keys() >= set("ACGT"))


def _from_biopython(motif: Any, number: int) -> Motif:
    """A `Bio.motifs.Motif`, or one of its matrices."""
    fields = motif if isinstance(motif, Mapping) else {}  # A TRANSFAC motif is a dictionary too.
    name = getattr(motif, "name", None) or fields.get("ID") or ""
    identifier = getattr(motif, "matrix_id", None) or fields.get("AC") or name or f"motif_{number}"
    record = Record(None, identifier, getattr(motif, "alt_id", None) or name)
    try:
        record.matrix = json_motifs.matrix_of(getattr(motif, "counts", motif))
    except (KeyError, TypeError, ValueError):
        raise InputError(f"motif {identifier} has no counts of A, C, G and T only") from None
    return _motif(record, None, "")


def _sources(source: sources.Source) -> Iterator[tuple[str | Path, str, list[Record]]]:
    """Each file or release, with its format and its motifs."""
    seen, parts = set(), sources.split(source)
    for part in parts:
        if sources.is_release(part):
            from motifarena.io.motifs.jaspar import read_release

            yield part, "", list(read_release(part))
            continue
        stated, files = sources.split_stated(part)
        format, kind = _stated(stated, part) if stated else ("", "")
        for path in sources.expand([files]):
            if (real := os.path.realpath(path) if len(parts) > 1 else path) not in seen:
                seen.add(real)
                title, records = _read_file(path, format)
                for record in records if kind else ():
                    record.kind = kind
                yield path, title, records


def _stated(words: list[str], source: str) -> tuple[str, str]:
    """The format and the kind that stand before a file's name; either may be empty."""
    if unknown := [each for each in words if each not in (*_STATED_FORMATS, *KINDS)]:
        known = f"a format ({', '.join(_STATED_FORMATS)}) nor a kind ({', '.join(KINDS)})"
        raise InputError(f"no such file, and `{unknown[0]}:` is neither {known}", source)
    formats, kinds = (
        [each for each in group if each in words] for group in (_STATED_FORMATS, KINDS)
    )
    if len(chosen := max(formats, kinds, key=len)) > 1:
        raise InputError(f"cannot be both {' and '.join(chosen)}", source)
    return "".join(formats), "".join(kinds)


def _read_file(path: Path, format: str) -> tuple[str, list[Record]]:
    name = path.name
    if name.lower().endswith(modisco.SUFFIXES) and not format:
        return "", modisco.read_file(path)
    text = sources.read_text(path)
    head = text[:_HEAD]
    if len(text) < 100 and header_bases(text):
        # CIS-BP's download has such a file for each motif that it may not distribute.
        log.warning("%s: left out, since it has a header and no matrix", path)
        return "", []
    if format:
        read, title = _STATED_FORMATS[format]
    else:
        for module in _FORMATS:
            if module.recognises(head):
                break
        read, title = module.read, _FORMATS[module]
    try:
        is_paired = read in (plain.read, ibis.read) and dinucleotide.SUFFIX.search(name)
        records = plain.read(text, True) if is_paired else list(read(text))
        if not records and read is meme.read:
            raise InputError("holds no motif; a study's library has none if no gene has one")
        if not records:
            raise InputError("holds no motif in a format that can be read")
    except InputError as error:
        for signature, other in _NOT_READ.items():
            if re.search(signature, head):
                raise InputError(f"is {other}", path) from None
        raise InputError(error.cause, path, error.line) from None
    unnamed = [record for record in records if not record.id]
    for number, record in enumerate(unnamed, 1):
        record.id = file_stem(path) + (f"_{number}" if len(records) > 1 else "")
    if is_paired and len(records) == 1:
        _name_after_file(records[0], path)
    return title, records


def _name_after_file(record: Record, path: Path) -> None:
    """`MAX.dpwm` is of MAX, unless its heading names a gene. A name in lower case is no symbol."""
    stem = dinucleotide.SUFFIX.sub("", path.name)
    is_named = record.name or conventional_name(record.id)[0] or named_genes("", record.id)
    if not is_named and not stem.islower():
        record.name = "::".join(named_genes("", stem))


def file_stem(path: Path) -> str:
    """Without extensions, but with versions: `MA0004.1.pfm.gz` is `MA0004.1`."""
    return word(_EXTENSIONS.sub("", path.name, count=1))


def _number_repeats(records: list[Record]) -> None:
    taken = {record.id for record in records}
    if len(taken) == len(records):
        return
    counts: dict[str, int] = {}
    for record in records:
        original = record.id
        counts[original] = counts.get(original, 0) + 1
        if counts[original] > 1:
            while (renamed := f"{original}{REPEAT_MARK}{counts[original]}") in taken:
                counts[original] += 1
            record.id, record.name = renamed, record.name or conventional_name(original)[0]
    repeated = [identifier for identifier, count in counts.items() if count > 1]
    log.warning(
        "several motifs have the ID %s; all are kept, the later ones as ID~2, ID~3 and so on",
        first_few(repeated, 5),
    )


def _motif(record: Record, origin: str | Path | None, collection: str) -> Motif:
    """Also settles the record's `kind`."""
    matrix = np.ascontiguousarray(record.matrix)
    factor, family = conventional_name(record.name or record.id)
    name, family = factor or record.name, record.family or family
    try:
        rows, columns = matrix.shape
        is_paired = columns == 16
        if not rows:
            raise InputError("has no matrix")
        if rows + is_paired > MAX_LENGTH:
            raise InputError(f"has {rows + is_paired} positions; the most is {MAX_LENGTH}")
        if is_paired:
            described = {"name": name, "collection": collection, "family": family}
            return dinucleotide.motif_of(record, str(origin), **described)
        record.kind, matrix, total = interpret(matrix, record.kind, record.expects_counts)
    except InputError as error:
        raise InputError(f"motif {record.id} {error.cause}", origin, record.line) from None
    if total == 0:
        cause = f"motif {record.id} has only zeros, and is kept as a uniform motif"
        log.warning("%s", InputError(cause, origin, record.line))
    has_counts = record.kind == "counts" and total > 1.5
    nsites = record.nsites or ((round(total, 6) if total % 1 else total) if has_counts else None)
    return Motif(record.id, matrix, name, nsites, has_counts, collection, family)
