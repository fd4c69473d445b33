"""ROC and precision-recall curves."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from motifarena.arrays import Floats
from motifarena.io.files import StrPath
from motifarena.report.blocks import side_by_side
from motifarena.report.page import Block, Section, write_page
from motifarena.report.plots import PALETTE, Trace, guide, line, plot

Curves = Mapping[str, Mapping[str, Floats]]
"""By the name in the legend: `fpr`, `tpr` and `precision`, of one length and by rising `tpr`."""

RESOLUTION = 1000
STYLES = [{"color": colour, "dash": dash} for dash in ("solid", "dash") for colour in PALETTE]


def curve_plots(curves: Curves) -> Block:
    """The two kinds of curve, side by side."""
    unit = {"range": [-0.01, 1.01]}
    layout = {"xaxis": unit, "yaxis": unit, "showlegend": True}
    return side_by_side(
        plot(
            [guide([0, 1], [0, 1]), *_lines(curves, "fpr", "tpr")],
            title="ROC",
            note="Nearer the top left is better; the dotted line is chance.",
            x="False-positive rate",
            y="Sensitivity",
            height=460,
            layout=layout,
        ),
        plot(
            _lines(curves, "tpr", "precision"),
            title="Precision and recall",
            note="Nearer the top right is better.",
            x="Recall (sensitivity)",
            y="Precision",
            height=460,
            layout=layout,
        ),
    )


def write_curves(curves: Curves, path: StrPath, title: str) -> None:
    """Write a page of curves. `title` names the experiment."""
    lead = "Each line is one motif, as its score threshold falls. Click a name to hide its line."
    write_page(path, "Curves", [Section("curves", title, lead, [curve_plots(curves)])])


def _lines(curves: Curves, x: str, y: str) -> list[Trace]:
    return [
        line(
            *_thin(curve[x], curve[y]),
            name,
            line=style,
            hovertemplate="%{fullData.name}<br>%{x:.3f}, %{y:.3f}<extra></extra>",
        )
        for (name, curve), style in zip(curves.items(), cycle(STYLES))
    ]


def _thin(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Keep a point only where the curve enters a new pixel: a million reads make a small page."""
    pixels = np.rint(np.array([x, y]) * RESOLUTION)
    kept = (np.diff(pixels, prepend=-1) != 0).any(axis=0)
    return np.asarray(x)[kept], np.asarray(y)[kept]
