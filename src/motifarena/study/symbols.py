"""Gene symbols in users' tables, which a spreadsheet may have turned into dates."""

import re
from collections.abc import Iterable, Sequence

from motifarena.errors import InputError
from motifarena.io.motifs.names import split_genes

_MONTH = r"(?:JAN|FE[BV]|FÉV|M[AÄ]R|MRZ|MRT|A[PBV]R|SE[PT]|O[CKTU]T|NOV|D[EÉI][CZ])[A-Z]*\.?"
# Oct-4, apr-1 and DEC1 are names; a spreadsheet writes Oct-04.
_DATE = re.compile(
    rf"""(?ix) \d\d? [-./ ]+ {_MONTH} ([-./ ]* \d+)?
    | {_MONTH} [-./ ]+ (0\d | \d{{4}} | \d\d?,?[-./ ]\d+)
    | \d+ [-./] \d+ ([-./] \d*)? ([ T] [\d:]+ Z?)?
    | \d+月\d+日"""
)
_DAY_NUMBER = re.compile(r"(3[6-9]|4\d)\d{3}(\.0)?")
"""What is left of a date from 2000 on once its cell's format is cleared."""


def are_ids(cells: Iterable[str]) -> bool:
    """Whether a column names most genes by number, as Entrez does."""
    filled = list(filter(None, cells))
    return 2 * sum(map(str.isdecimal, filled)) > len(filled) > 1


def dates_among(cells: Sequence[str]) -> dict[str, str]:
    """The cells of a column of genes that have become dates, each with what to say of it."""
    causes, as_ids = {}, are_ids(cells)
    # No date is a plain word that starts with a letter, as nearly all genes are.
    for text in (text for text in set(cells) if not (text.isalnum() and text[0].isalpha())):
        try:
            read_genes(text, as_ids)
        except InputError as error:
            causes[text] = str(error)
    return causes


def read_genes(text: str, as_ids: bool = False) -> list[str]:
    genes = split_genes(text)
    for gene in [text, *genes]:
        if _DATE.fullmatch(gene) or (not as_ids and _DAY_NUMBER.fullmatch(gene)):
            raise InputError(
                f"{text!r} is a date: a spreadsheet does that to names such as OCT4. "
                "Format the column as text, and type the name again"
            )
    return genes
