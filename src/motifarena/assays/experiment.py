"""One experiment, as a row of the sheet describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from motifarena.errors import InputError
from motifarena.io.files import StrPath


@dataclass(frozen=True)
class Experiment:
    name: str
    assay: str
    paths: tuple[Path, ...]
    """The files, with globs and lists already expanded."""
    genes: tuple[str, ...] = ()
    genome: str = ""
    """The name of one of the config's genomes."""
    controls: tuple[Path, ...] = ()
    flank5: str = ""
    flank3: str = ""
    select: str = ""
    """Picks an experiment, a column or cycles out of a file that holds several."""
    control_select: str = ""
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Plain values that replace settings of its assay, for preparing this experiment alone."""
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The sheet's other columns."""

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """From its fields as plain values."""
        plain = cls(**row)
        paths, controls = tuple(map(Path, plain.paths)), tuple(map(Path, plain.controls))
        return replace(plain, paths=paths, controls=controls, genes=tuple(plain.genes))

    @property
    def control_paths(self) -> tuple[Path, ...]:
        """`control_select` alone picks the control out of the experiment's own files."""
        return self.controls or (self.paths if self.control_select else ())

    @property
    def shares_file_with_control(self) -> bool:
        return bool({p.resolve() for p in self.paths} & {p.resolve() for p in self.control_paths})

    @property
    def positive_paths(self) -> tuple[Path, ...]:
        """The files, less any control that a glob swept up."""
        whole_controls = set() if self.control_select else {p.resolve() for p in self.controls}
        paths = tuple(path for path in self.paths if path.resolve() not in whole_controls)
        if not paths:
            raise InputError(
                "is both the experiment and its control; if it holds both, "
                "`select` and `control_select` must pick them",
                self.paths[0],
            )
        return paths


@dataclass(frozen=True)
class Resources:
    """What preparing an experiment needs besides its own files."""

    seed: int = 0
    genome: StrPath | None = None
    cache: Path | None = None
    """Where indexes of genomes and catalogues are kept; by default in the user's cache."""
