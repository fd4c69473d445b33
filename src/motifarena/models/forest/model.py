"""A trained forest, and its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import polars as pl

from motifarena.arrays import Floats
from motifarena.genomics.sequences import Sequences
from motifarena.io.files import StrPath
from motifarena.models.forest.aligner import Aligned, Aligner
from motifarena.models.forest.features import DEPENDENCIES, MAX_K, PWM, Describer, Feature, Table
from motifarena.models.forest.trees import Trees, as_trees
from motifarena.models.stored import load_stored, save_stored

FORMAT, FORMAT_VERSION = "motifarena forest", 1
MAX_FLANK = 1000
_BASES_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class ForestModel:
    kind: ClassVar[str] = "forest"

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
    split: Mapping[str, Any] | None = None
    """The `held_out` and `seed` of the study on whose training part it was trained."""

    def __call__(self, sequences: Sequences) -> Floats:
        """As in training, a sequence scores what its window that best fits the motif does."""
        scores, lengths = np.empty(len(sequences)), sequences.lengths
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            chunks = min(len(alike), len(alike) * length // _BASES_AT_ONCE + 1)
            for some in np.array_split(alike, chunks):
                scores[some] = self.score(self.aligner.align_anywhere(sequences.take(some).rows))
        return scores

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
            "factor": self.factor,
            "origin": self.origin,
            "flank": self.aligner.flank,
            "features": self.features,
            "split": self.split,
            "tables": list(self.tables),
        }
        arrays: dict[str, Any] = {
            **{name: getattr(self.aligner, name) for name in ("motif", "pwm", "background")},
            "site_scores": self.site_scores,
            "importances": self.importances,
            **{f"table{number}": table for number, table in enumerate(self.tables.values())},
            **self.trees._asdict(),
        }
        save_stored(path, FORMAT, FORMAT_VERSION, header, arrays)


def _middle(feature: Feature, flank: int) -> float | None:
    return sum(feature.places) / len(feature.places) - flank + 1 if feature.places else None


def load_forest(path: StrPath) -> ForestModel:
    """Read a model that this or an earlier release has saved."""
    return load_stored(path, {FORMAT: (FORMAT_VERSION, assemble)})


def assemble(header: Mapping[str, Any], arrays: Mapping[str, Any]) -> ForestModel:
    def reals(name: str) -> Floats:
        return np.asarray_chkfinite(arrays[name], np.float64)

    model = ForestModel(
        str(header["factor"]),
        str(header["origin"]),
        Aligner(reals("motif"), reals("pwm"), reals("background"), int(header["flank"])),
        reals("site_scores"),
        [Feature(name, tuple(map(int, at)), str(word)) for name, at, word in header["features"]],
        reals("importances"),
        {name: reals(f"table{number}") for number, name in enumerate(header["tables"])},
        as_trees(*(arrays[name] for name in Trees._fields)),
        header.get("split"),
    )
    if not _is_sound(model):
        raise ValueError("the arrays do not fit each other")
    return model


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
