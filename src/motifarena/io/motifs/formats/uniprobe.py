"""The output of Seed-and-Wobble, which UniPROBE offers: three matrices for each seed.

UniPROBE's files of a name and one matrix are read as plain matrices.
"""

import re
from collections.abc import Iterator

from motifarena.io.motifs.formats.record import (
    Record,
    Table,
    by_base,
    joined,
    lines_and_tables,
    refuse_broken_row,
)

_SEED = re.compile(r"(\d+)\s+([ACGT.]+)\s+[-.\d]+")


def recognises(text: str) -> bool:
    return "\nProbability matrix" in text


def read(text: str) -> Iterator[Record]:
    seeds: list[tuple[Record, list[Table]]] = []
    is_wanted = False
    for line, content, numbers in lines_and_tables(text):
        if numbers is not None:
            if is_wanted:
                seeds[-1][1].append(Table(line, content, numbers))
        elif seed := _SEED.fullmatch(content):
            seeds.append((Record(line, f"{seed[1]}-{seed[2]}"), []))
            is_wanted = False
        elif "matrix" in content:
            is_wanted = content.startswith("Probability")
            if is_wanted and (not seeds or seeds[-1][1]):
                seeds.append((Record(line), []))
        elif is_wanted:
            refuse_broken_row(content, line)
    for record, tables in seeds:
        if tables:
            record.matrix = by_base(joined(tables))
        yield record
