"""The XML output of MEME, STREME and DREME, and MatrixREDUCE's affinity matrices."""

from collections.abc import Iterator, Mapping
from xml.etree import ElementTree

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats import plain
from motifarena.io.motifs.formats.record import BASES, Record


def recognises(text: str) -> bool:
    return text[:100].lstrip().startswith("<")


def read(text: str) -> Iterator[Record]:
    if "<html" in text[:1000].lower():
        raise InputError("is a web page; of MEME's output, use the .txt or .xml file")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"the XML is malformed: {error}", line=error.position[0]) from None
    for psam in root.iter("psam"):
        rows = (line.partition("#")[0] for line in (psam.text or "").splitlines())
        for record in plain.read("\n".join(["A C G T", *rows])):
            yield Record(None, kind="affinities", matrix=record.matrix)
    for motif in root.iter("motif"):
        # The text output calls a motif by its consensus, which each program keeps elsewhere.
        identifier = motif.get("name") or motif.get("seq") or motif.get("id", "")
        record = Record(None, identifier, motif.get("alt", ""), kind="probabilities")
        try:
            record.nsites = float(motif.get("sites") or motif.get("nsites") or 0)
            record.matrix = np.array([_row(cells) for cells in _positions(motif)]).reshape(-1, 4)
        except (KeyError, ValueError):
            cause = f"motif {identifier} does not have a number for each of A, C, G and T only"
            raise InputError(cause) from None
        yield record


def _positions(motif: ElementTree.Element) -> Iterator[Mapping[str, str]]:
    for position in motif.iterfind("probabilities/alphabet_matrix/alphabet_array"):
        yield {
            value.attrib["letter_id"].removeprefix("letter_"): value.text or ""
            for value in position
        }
    for position in motif.iterfind("pos"):
        yield {letter: value for letter, value in position.items() if letter != "i"}


def _row(cells: Mapping[str, str]) -> list[float]:
    if len(cells) != 4:
        raise ValueError
    return [float(cells[base]) for base in ("ACGU" if "U" in cells else BASES)]
