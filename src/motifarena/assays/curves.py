"""What an assay has to plot for one model, as numbers. The report draws them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats
from motifarena.models.model import Batch, Scoring


class Axes(NamedTuple):
    """Curves with equal axes share a plot."""

    title: str
    note: str
    x: str
    y: str
    chance: tuple[float, float] | None = None
    """The height of a useless model's line at its two ends."""
    are_shares: bool = False
    """Whether both run from 0 to 1."""
    is_scatter: bool = False
    """Points, in a plot for each model."""


class Curve(NamedTuple):
    axes: Axes
    x: Floats
    y: Floats


def roc_and_precision(rates: Mapping[str, Floats], of: str = "") -> list[Curve]:
    """From `metrics.roc.curves`. `of` ends the titles, if the positives need naming."""
    chance = float(rates["precision"][-1])  # Where all is accepted: the share of positives.
    roc = Axes(
        f"ROC {of}".strip(),
        "Nearer the top left is better; the dotted line is chance.",
        "False-positive rate",
        "Sensitivity",
        (0, 1),
        are_shares=True,
    )
    precision = Axes(
        f"Precision and recall {of}".strip(),
        f"Nearer the top right is better; the dotted line is chance, {chance:.2g}.",
        "Recall (sensitivity)",
        "Precision",
        (chance, chance),
        are_shares=True,
    )
    return [
        Curve(roc, rates["fpr"], rates["tpr"]),
        Curve(precision, rates["tpr"], rates["precision"]),
    ]


def linear_scores(scoring: Scoring) -> Floats:
    """Of one model, on the scale that follows log intensity, and counted from their median."""
    found: list[Floats] = []

    def work(batch: Batch) -> None:
        found.append(batch.linear(batch.scores())[0].copy())

    scoring.each(work)
    # Log occupancies carry a large constant from the kernels' scaling.
    return np.asarray(found[0] - np.nanmedian(found[0]))
