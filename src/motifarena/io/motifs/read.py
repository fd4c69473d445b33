"""Reading motifs from any source, in any format."""

import logging
import math
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import numpy as np

from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.motifs.formats import (
    cisbp,
    dinucleotide,
    homer,
    ibis,
    meme,
    meme_xml,
    modisco,
    plain,
    probound,
    transfac,
    uniprobe,
)
from motifarena.io.motifs.formats.record import Record, header_bases, word
from motifarena.io.motifs.logodds import from_log_odds
from motifarena.io.motifs.names import REPEAT_MARK, conventional_name
from motifarena.kernels._numbers import extremes
from motifarena.models.motif import MAX_LENGTH, Motif
from motifarena.wording import first_few

MotifSource = sources.Source | Motif | Sequence[Motif]

_FORMATS = (probound, meme_xml, meme, homer, transfac, cisbp, uniprobe, ibis, plain)
_SEQUENCES = re.compile(r"(?im)\A\s*[>@].*\n[ACGTN]{20,}$")
_HEAD = 1 << 16

log = logging.getLogger(__name__)


def read_motifs(source: sources.Source, collection: str = "") -> list[Motif]:
    """Read a file, folder, glob, URL or `jaspar:2024/CORE/vertebrates`, or a list of them.

    Formats are recognised by content. Log-odds become probabilities. An ID that comes again
    gets `~2`, `~3` and so on, so that every motif is kept.
    """
    found = list(_records(source))
    if not found:
        raise InputError("holds no motifs", ", ".join(sources.split(source)))
    _number_repeats([record for record, _ in found])
    return [_motif(record, origin, collection) for record, origin in found]


def as_motifs(source: MotifSource) -> Sequence[Motif]:
    """For functions that take motifs which are either read already, or still to be read."""
    if isinstance(source, Motif):
        return [source]
    if isinstance(source, str | os.PathLike) or not all(isinstance(each, Motif) for each in source):
        return read_motifs(cast(sources.Source, source))
    return cast(Sequence[Motif], source)


def _records(source: sources.Source) -> Iterator[tuple[Record, str | Path]]:
    seen = set()
    for part in sources.split(source):
        if sources.is_release(part):
            from motifarena.io.motifs.jaspar import read_release

            yield from ((record, part) for record in read_release(part))
            continue
        for path in sources.expand([part]):
            if path not in seen:
                seen.add(path)
                yield from ((record, path) for record in _read_file(path))


def _read_file(path: Path) -> list[Record]:
    if path.suffix.lower() in modisco.SUFFIXES:
        return modisco.read_file(path)
    text = sources.read_text(path)
    head = text[:_HEAD]
    if _SEQUENCES.match(head):
        raise InputError("holds sequences, not motifs", path)
    if len(text) < 100 and header_bases(text):
        # CIS-BP's download has such a file for each motif that it may not distribute.
        log.warning("%s: left out, since it has a header and no matrix", path)
        return []
    reader = next(each for each in _FORMATS if each.recognises(head))
    try:
        is_paired = reader in (plain, ibis) and dinucleotide.SUFFIX.search(path.name)
        records: list[Record] = list(plain.read(text, True) if is_paired else reader.read(text))
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None
    if not records and reader is meme:
        cause = "holds no motif; a study's library has none when no experiment passes"
        raise InputError(cause, path)
    if not records:
        raise InputError("holds no motif in a format that can be read", path)
    unnamed = [record for record in records if not record.id]
    for number, record in enumerate(unnamed, 1):
        record.id = file_stem(path) + (f"_{number}" if len(records) > 1 else "")
    return records


def file_stem(path: Path) -> str:
    """Without extensions, but with versions: `MA0004.1.pfm.gz` is `MA0004.1`."""
    return word(re.sub(r"(?<=.)(\.[a-z]{2,8})?(\.(gz|bz2|xz|zst))?$", "", path.name, count=1))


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


def _fault(record: Record, origin: str | Path, cause: str) -> InputError:
    return InputError(f"motif {record.id} {cause}", origin, record.line)


def _motif(record: Record, origin: str | Path, collection: str) -> Motif:
    matrix = np.ascontiguousarray(record.matrix)
    if not len(matrix):
        raise _fault(record, origin, "has no matrix")
    is_paired = matrix.shape[1] == 16
    if (length := len(matrix) + is_paired) > MAX_LENGTH:
        raise _fault(record, origin, f"has {length} positions; the most is {MAX_LENGTH}")
    least, total = extremes(matrix)
    if math.isnan(total) or total > 1e15:
        raise _fault(record, origin, "has a value that is too large or not a number")
    factor, family = conventional_name(record.name or record.id)
    name, family = factor or record.name, record.family or family
    if is_paired:
        described = {"name": name, "collection": collection, "family": family}
        try:
            return dinucleotide.motif_of(record, str(origin), **described)
        except InputError as error:
            raise _fault(record, origin, error.cause) from None
    if least < 0:
        probabilities = None if record.is_probabilities else from_log_odds(matrix)
        if probabilities is None:
            raise _fault(
                record, origin, "has negative values, but is not log-odds in base 2, e or 10"
            )
        matrix, total = probabilities, 1
    if total == 0:
        log.warning("%s", _fault(record, origin, "has only zeros, and is kept as a uniform motif"))
    has_counts = total > 1.5 and not record.is_probabilities
    nsites = record.nsites or (round(total, 6) if has_counts else None)
    return Motif(record.id, matrix, name, nsites, has_counts, collection, family)
