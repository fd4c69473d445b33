"""A trained model, and its file: NumPy arrays and JSON, so that loading runs no code."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from motifarena import __version__
from motifarena.arrays import Floats
from motifarena.errors import InputError
from motifarena.forest.alignment import Aligned, Aligner
from motifarena.forest.features import DEPENDENCIES, PWM, Describer, Feature
from motifarena.forest.structure import MAX_K, Table
from motifarena.forest.trees import Trees, as_trees
from motifarena.io.files import StrPath, atomic

FORMAT, FORMAT_VERSION = "motifarena forest", 1
MAX_BYTES = 4_000_000_000
MAX_FLANK = 1000
_DAMAGED = (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class ForestModel:
    factor: str
    origin: str
    """What it was trained on, in words."""
    aligner: Aligner
    site_scores: Floats
    """The aligning motif's score of each training site, from which the pre-filter is set."""
    features: Sequence[Feature]
    importances: Floats
    tables: Mapping[str, Table]
    """Of the characteristics that it uses, so that it needs no other file."""
    trees: Trees

    def score(self, aligned: Aligned) -> Floats:
        return self.trees.score(Describer(aligned, self.tables).values(self.features))

    def feature_table(self) -> pl.DataFrame:
        """The most important first. `position` is a feature's middle; the motif starts at 1."""
        flank = self.aligner.flank
        rows = [
            (each.name(flank), each.characteristic, _middle(each, flank), importance)
            for each, importance in zip(self.features, self.importances.tolist(), strict=True)
        ]
        schema = {"feature": str, "characteristic": str, "position": float, "importance": float}
        table = pl.DataFrame(rows, schema, orient="row")
        return table.sort("importance", descending=True, maintain_order=True)

    def save(self, path: StrPath) -> None:
        header = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "version": __version__,
            "factor": self.factor,
            "origin": self.origin,
            "flank": self.aligner.flank,
            "features": self.features,
            "tables": list(self.tables),
        }
        arrays: dict[str, Any] = {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            **{name: getattr(self.aligner, name) for name in ("motif", "pwm", "background")},
            "site_scores": self.site_scores,
            "importances": self.importances,
            **{f"table{number}": table for number, table in enumerate(self.tables.values())},
            **self.trees._asdict(),
        }
        with atomic(path) as partial, partial.open("wb") as stream:
            np.savez_compressed(stream, **arrays)


def _middle(feature: Feature, flank: int) -> float | None:
    return sum(feature.places) / len(feature.places) - flank + 1 if feature.places else None


def load_forest(path: StrPath) -> ForestModel:
    """Read a model that this or an earlier release has saved."""
    try:
        with open(path, "rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > MAX_BYTES:
                raise InputError(f"unpacks to over {MAX_BYTES:,} bytes, which no model does", path)
            header = json.loads(arrays["header"].tobytes())
            if header["format"] == FORMAT and header["format_version"] > FORMAT_VERSION:
                raise InputError(f"needs motifarena {header['version']} or later", path)
            model = _assemble(header, arrays)
            if header["format"] == FORMAT and _is_sound(model):
                return model
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None
    except _DAMAGED:
        pass
    raise InputError("is damaged, or is not a model from `motifarena forest train`", path)


def _assemble(header: Mapping[str, Any], arrays: Mapping[str, Any]) -> ForestModel:
    def reals(name: str) -> Floats:
        return np.asarray_chkfinite(arrays[name], np.float64)

    return ForestModel(
        str(header["factor"]),
        str(header["origin"]),
        Aligner(reals("motif"), reals("pwm"), reals("background"), int(header["flank"])),
        reals("site_scores"),
        [Feature(name, tuple(map(int, at)), str(word)) for name, at, word in header["features"]],
        reals("importances"),
        {name: reals(f"table{number}") for number, name in enumerate(header["tables"])},
        as_trees(*(arrays[name] for name in Trees._fields)),
    )


def _is_sound(model: ForestModel) -> bool:
    aligner = model.aligner
    matrices = np.stack([aligner.motif, aligner.pwm])
    is_shaped = (
        matrices.shape[2:] == aligner.background.shape == (4,)
        and matrices.min() >= 0 < aligner.background.min()
        and 0 <= aligner.flank <= MAX_FLANK
        and model.site_scores.size > 0
        and model.importances.shape == (len(model.features),)
        and all(set(table.shape) == {4} and table.ndim <= MAX_K for table in model.tables.values())
        and {each.characteristic for each in model.features} <= {PWM, *DEPENDENCIES, *model.tables}
    )
    if not is_shaped or not model.trees.are_sound(len(model.features)):
        return False
    # A feature that does not fit the window fails here.
    window = np.zeros((1, len(aligner.pwm) + 2 * aligner.flank), np.uint8)
    return bool(0 <= model.score(aligner.score(window))[0] <= 1)
