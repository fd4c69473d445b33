"""The motifs that the command `cluster` is given."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.motifs.read import file_stem, read_motifs
from motifarena.io.sources import is_release, split_name
from motifarena.models.motif import Motif


def name_collections(arguments: Sequence[str]) -> dict[str, str]:
    """By name, the source of each collection. `NAME=SOURCE` names one; else its file does."""
    named = [split_name(argument) for argument in dict.fromkeys(arguments)]
    names = [name or default_name(source) for name, source in named]
    collections: dict[str, str] = {}
    for short, (name, source) in zip(names, named, strict=True):
        # Files of one name in several folders, as discovery tools leave them, go by their paths.
        name = name or (short if names.count(short) == 1 else source)
        if collections.setdefault(name, source) != source:
            raise InputError(f"two collections are named {name}")
    return collections


def default_name(source: str) -> str:
    name = file_stem(Path(source))
    return source if is_release(source) or not name or "*" in name else name


def read_collections(collections: dict[str, str]) -> list[Motif]:
    return [motif for name, source in collections.items() for motif in read_motifs(source, name)]


def with_families(
    motifs: list[Motif], families: str | None, motif_genes: str | None
) -> list[Motif]:
    """The motifs, each with the family that these tables give its genes."""
    from motifarena.study.annotations import read_annotations

    annotations = read_annotations(motif_genes, families)
    known = annotations.gene_families(motifs)
    return [replace(motif, family=annotations.family_of(motif, known)) for motif in motifs]
