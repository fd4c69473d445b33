"""The genes and family that a motif's name or ID stands for, by each database's convention."""

import re

from motifarena.io.motifs.uniprot import gene_symbol

REPEAT_MARK = "~"
"""Between an ID that a collection has more than once and the number of the repeat."""

_CONVENTIONS = re.compile(
    r"""
      (?P<hocomoco>[^_.]++) (?:_(?:HUMAN|MOUSE))? \.H\d\d[A-Z]+\..*  # GABPA_HUMAN.H11MO.0.A
    | (?P<candidate>[^_.]++) _(?:HUMAN|MOUSE) ~[A-Z]+~   .*         # TYY1_HUMAN~CD~TYY1_HUMAN.PEAKS
    | [MU][AN]\d{4}\.\d+[._] (?P<jaspar>.+)                         # MA0002.2_RUNX1
    | M\d+_\d\.\d+_ (?P<cisbp>[^_]++) .*                            # M02727_2.00_TFEB_Homo_sapiens
    | \( (?P<inferred>[^()]+) \)_\( .*                              # (Tfeb)_(Mus_musculus)_(DBD_1)
    | [A-Z]\$ (?P<transfac>[^_]++) .*                               # V$AP4_01
    | (?P<uniprobe>[^_]+) (?:_[\d.]+)? [-_] (?:primary|secondary)   # Arid3a_primary
    | (?P<jolma>[^_]++) _ (?:e?DBD|full|FL) (?:_\d+)?               # ALX3_DBD_1
    | (?P<image>[^_]++) _\d+ \.motif                                # ALX3_1.motif
    | (?P<encode>[^_]++) _ (?:known|disc) \d+                       # GATA_known1
    | (?P<codebook>[^_.@]++) \.\w+ @ .*                             # CTCF.FL@CHS@...
    | (?:[ACGTRYKMSWBDHVN]{5,}_)? (?P<homer>[^(/,]++)               # Atf7(bZIP)/3T3L1-Atf7/Homer
      (?:\((?P<family>[^/]*?)\))? [^/]* /.*/(?:Homer|Jaspar).*
    """,
    re.VERBOSE,
)
_MARK = re.compile(r"[_.$/]|-(?:primary|secondary)")
"""Every convention has one, and most names have none."""
_VARIANT = re.compile(r"[_ ]?\(?var\.\d+\)?$|_\d\d?$")
_COLONS = re.compile(":+")
_BETWEEN_GENES = re.compile("::|[,;]")
_DOTTED_NKX = re.compile(r"(?i)(?<=NKX\d)\.")
_NO_GENE = re.compile(
    r"(?i)(?:motif|m|matrix|pwm|pfm|cluster|meme|streme|dreme)[-_.]?\d*|[\d.]+(?:-.*)?"
)
_ACCESSION = re.compile(r"(?i)(?:m|ma|mp|mx|un|up|pb|ph|pf|pl|cn|mf|pol)\d{3,}(?:[._][\d.]+)?")
_GENE = re.compile(
    r"""(?x) (?! [ACGTRYKMSWBDHVN]{8,}$ )       # not a consensus
    (?: [^\W_] | [-+'()/] | \.(?![A-Z]{3}) )+   # SU(HW) or ZK337.2, but not a file's name
    (?: _ (?= .*(?:\d{5}|\d\.\d) ) [\w.]+ )?    # a locus tag, such as ARALYDRAFT_897773
    """
)
_SYMBOL = re.compile(r"(?![ACGTRYKMSWBDHVN]{6,}$)[A-Za-z][A-Za-z\d-]*(?:::[A-Za-z][A-Za-z\d-]*)*")


def conventional_name(text: str) -> tuple[str, str]:
    """The factor and family in a database's identifier; empty if it follows no convention."""
    match = _MARK.search(text) and _CONVENTIONS.fullmatch(text)
    if not match:
        return "", ""
    if match["homer"]:
        return _COLONS.sub("::", match["homer"]), match["family"] or ""
    name = match[match.lastgroup or 0]
    return gene_symbol(name) if match["hocomoco"] or match["candidate"] else name, ""


def without_repeat(identifier: str) -> str:
    """`ID~2` is `ID`. HOCOMOCO's candidates have the mark before words, which stay."""
    return re.sub(rf"(?<=.){REPEAT_MARK}\d+$", "", identifier)


def named_genes(name: str, identifier: str = "") -> list[str]:
    """The genes in a name such as `FOS::JUN(var.2)`, or else in an ID that is a gene's symbol."""
    if (not name or _ACCESSION.fullmatch(name)) and _SYMBOL.fullmatch(identifier):
        name = identifier
    if _NO_GENE.fullmatch(name) or _ACCESSION.fullmatch(name):
        return []
    name = _VARIANT.sub("", conventional_name(name)[0] or name)
    return list(filter(_GENE.fullmatch, split_genes(_DOTTED_NKX.sub("-", name))))


def split_genes(text: str) -> list[str]:
    """The genes in a list such as `FOS::JUN` or `Fos, Jun`, in upper case and each once."""
    if text.isalnum():
        return [text.upper()]
    genes = map(str.strip, _BETWEEN_GENES.split(text.upper()))
    return list(dict.fromkeys(filter(None, genes)))
