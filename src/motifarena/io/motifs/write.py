"""Writing motifs, and converting between formats."""

from collections.abc import Sequence
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.files import StrPath, checked_suffix, refuse_overwrite, write_text
from motifarena.io.motifs.formats import dinucleotide, homer, meme, plain, transfac
from motifarena.io.motifs.read import read_motifs
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.motif import Motif

_WRITERS = {
    "meme": meme.write,
    "jaspar": plain.write,
    "transfac": transfac.write,
    "homer": homer.write,
}
_DINUCLEOTIDE_WRITERS = {"dpwm": dinucleotide.write_weights, "dpcm": dinucleotide.write_counts}
_WRITERS |= _DINUCLEOTIDE_WRITERS
_OTHER_SUFFIXES = {"pfm": "jaspar", "tf": "transfac", "motif": "homer", "motifs": "homer"}


def format_motifs(motifs: Sequence[Motif], format: str = "meme") -> str:
    """The text of a `meme`, `jaspar`, `transfac`, `homer`, `dpwm` or `dpcm` file."""
    if format.lower() not in _WRITERS:
        raise InputError(f"cannot write {format!r}: use one of {', '.join(_WRITERS)}")
    paired = next((motif for motif in motifs if isinstance(motif, DinucleotidePwm)), None)
    if paired and format.lower() not in _DINUCLEOTIDE_WRITERS:
        raise InputError(f"{format} cannot hold the dinucleotide PWM {paired.id}: write a .dpwm")
    return _WRITERS[format.lower()](motifs)


def write_motifs(motifs: Sequence[Motif], path: StrPath, format: str | None = None) -> None:
    """Write in `format`, or else the one that the file's extension names."""
    write_text(path, format_motifs(motifs, format or format_of(path)))


def convert_motifs(source: sources.Source, path: StrPath, format: str | None = None) -> list[Motif]:
    """Write the motifs of `source` to one file, and return them."""
    format = format or format_of(path)
    refuse_overwrite(path, sources.files_of(source))
    motifs = read_motifs(source)
    write_motifs(motifs, path, format)
    return motifs


def format_of(path: StrPath) -> str:
    """The format that a file's extension names."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix in _OTHER_SUFFIXES:
        return _OTHER_SUFFIXES[suffix]
    return checked_suffix(path, [f".{name}" for name in _WRITERS]).removeprefix(".")
