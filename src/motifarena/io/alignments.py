"""Reading aligned reads: BAM, CRAM, SAM and BED. A file's name tells which it is."""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pysam
from pysam.utils import SamtoolsError

from motifarena.arrays import Integers, Mask
from motifarena.errors import InputError
from motifarena.io.files import StrPath, refuse_pipe
from motifarena.io.intervals import iter_intervals
from motifarena.kernels._alignments import five_prime_ends

NOT_PRIMARY = pysam.FSECONDARY | pysam.FSUPPLEMENTARY
UNUSABLE = pysam.FUNMAP | pysam.FQCFAIL | NOT_PRIMARY
WITHOUT_BASES = "required_fields=0x1ff"
"""A CRAM file that is read so needs no reference, which htslib might else try to download."""

_BATCH = 1 << 16


class FivePrimeEnds(NamedTuple):
    """Of a batch of reads."""

    contigs: list[str]
    contig: Integers
    """Indices into `contigs`."""
    position: Integers
    reverse: Mask
    records: int
    """All that were read, usable or not."""


@contextmanager
def open_alignments(path: StrPath) -> Iterator[pysam.AlignmentFile]:
    """A file that htslib cannot open, or read to its end, is an `InputError`."""
    refuse_pipe(path)
    verbosity = pysam.set_verbosity(0)
    try:
        # An absolute path is never taken for a URL.
        name, options = str(Path(path).absolute()), [WITHOUT_BASES.encode(), b"decode_md=0"]
        with pysam.AlignmentFile(name, check_sq=False, format_options=options) as file:  # type: ignore[arg-type]
            if not file.nreferences:
                raise InputError("names no contigs: its reads are not aligned", path)
            if file.is_cram:
                pysam.quickcheck(name)  # Else one that is cut between two blocks looks whole.
            yield file
    except InputError:
        raise
    except (OSError, ValueError, SamtoolsError) as error:
        if getattr(error, "errno", None) in {errno.ENOENT, errno.EIO, errno.EACCES}:
            raise InputError(f"cannot be read: {error}", path) from None
        # With its errno, htslib's error would pass for a fault of the disk.
        error.errno = None  # type: ignore[union-attr]
        raise InputError("is truncated or corrupt, or is no BAM or CRAM file", path) from None
    finally:
        pysam.set_verbosity(verbosity)


def contig_lengths(file: pysam.AlignmentFile) -> Mapping[str, int]:
    return dict(zip(file.references, file.lengths, strict=True))


def aligned_ends(path: StrPath, min_mapq: int) -> Iterator[FivePrimeEnds]:
    with open_alignments(path) as file:
        contigs = list(file.references)
        while True:
            found = np.empty((3, _BATCH), np.int64)
            kept, records = five_prime_ends(file, int(UNUSABLE), min_mapq, found)
            if not records:
                return
            contig, position, reverse = found[:, :kept]
            yield FivePrimeEnds(contigs, contig, position, reverse > 0, records)


def bed_ends(path: StrPath) -> Iterator[FivePrimeEnds]:
    for rows in iter_intervals(path):
        for line in rows.filter(strand=".")["line"].head(1):
            raise InputError("has no strand: aligned reads are needed, not peaks", path, line)
        contigs = rows["sequence"].unique().sort()
        reverse = (rows["strand"] == "-").to_numpy()
        position = np.where(reverse, rows["end"].to_numpy() - 1, rows["start"].to_numpy())
        contig = contigs.search_sorted(rows["sequence"]).to_numpy().astype(np.int64)
        yield FivePrimeEnds(contigs.to_list(), contig, position, reverse, len(rows))
