"""Formats that are given where they cannot be read: how each starts, and how to convert it."""

import re

SIGNATURE_BYTES = 512

BIGBED = b"\xeb\xf2\x89\x87"
TWO_BIT = b"\x43\x27\x41\x1a"
ZIP = b"PK\x03\x04"

_SAVE_AS_TEXT = "save the table as tab-separated text"
_FORMATS = {
    rb"BAM\x01|CRAM[\x01-\x04]": "BAM or CRAM, which holds reads: `samtools fastq` writes FASTQ",
    rb"@HD\tVN:|@SQ\tSN:": "SAM, which holds reads: `samtools view -b` writes BAM",
    rb"NCBI\.sra": "an SRA archive: `fasterq-dump` writes FASTQ",
    rb"\x26\xfc\x8f\x88": (
        "bigWig, which holds coverage and no peaks: `bigWigToBedGraph` and then "
        "`macs3 bdgpeakcall` call some"
    ),
    rb"(?s)(.*\n)?(track [^\n]*type=(wiggle_0|bedGraph)|(fixed|variable)Step\s)": (
        "wiggle or bedGraph, which holds coverage and no peaks: `macs3 bdgpeakcall` calls some. "
        "If its rows are peaks all the same, give `format` bedGraph"
    ),
    rb"##fileformat=VCF|BCF\x02": "VCF, which holds variants: `bcftools query` writes a table",
    rb"LOCUS {3}|ID {3}.*; SV \d": "GenBank or EMBL: `seqret -osformat fasta` writes FASTA",
    rb"\^(SAMPLE|SERIES|DATABASE|PLATFORM) = |!Series_title": (
        "GEO's SOFT or series matrix: take the sample's supplementary file, with its sequences"
    ),
    rb"ATF\s+1": "a GenePix scan, without sequences: join it with the array's design by probe ID",
    rb"(?i)\s*<(!doctype )?html": "a web page: download the file that it links to",
    rb"version https://git-lfs": "a Git LFS pointer: `git lfs pull` fetches the file",
    BIGBED: "bigBed: `bigBedToBed` writes BED",
    TWO_BIT: "a 2bit genome: `twoBitToFa` writes FASTA",
    rb"\x89HDF": "HDF5: for TF-MoDISco's motifs, `modisco meme -t PFM` writes MEME",
    rb"RD[XA]\d\n|[XA]\n\0\0\0": f"an R data file: load it in R, and {_SAVE_AS_TEXT}",
    rb"\x80[\x02-\x05]": f"a Python pickle: load it in Python, and {_SAVE_AS_TEXT}",
    rb"PAR1|ARROW1": f"Parquet or Arrow: {_SAVE_AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": f"a workbook of Excel 97-2003: {_SAVE_AS_TEXT}",
    ZIP + rb"(?s:.*)(\[Content_Types\]|xl/|docProps/|_rels/|opendocument)": (
        f"a workbook or document: {_SAVE_AS_TEXT}"
    ),
    ZIP: "a zip archive: `unzip` it, and name the files inside",
    rb"(?s).{257}ustar": "a tar archive: unpack it with `tar xf`, and name the files inside",
    rb"%PDF": "a PDF document: look for the same table as text",
    rb"\xff\xfe|\xfe\xff": "UTF-16, and not saved as UTF-8: `iconv -f UTF-16 -t UTF-8` converts it",
}


def foreign_format(head: bytes) -> str:
    """What a file that starts so is, with the way to convert it; empty if we cannot tell."""
    return next((name for pattern, name in _FORMATS.items() if re.match(pattern, head)), "")
