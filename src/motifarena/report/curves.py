"""Plots of the curves that an assay gives for some models."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from motifarena.arrays import Floats
from motifarena.assays.curves import Axes, Curve
from motifarena.report.blocks import side_by_side, tabs
from motifarena.report.page import Block
from motifarena.report.plots import PALETTE, guide, line, line_styles, plot, points

LINE_PIXELS, SCATTER_CELLS = 1000, 150
FAR_BELOW = 2e-4
CROWDING = ((0, PALETTE[4]), (0.5, PALETTE[0]), (1, PALETTE[1]))


def curve_plots(curves: Mapping[str, Sequence[Curve]]) -> list[Block]:
    """`curves` are by the name in the legend. Scatter plots come first, then the rest in a row."""
    by_axes: dict[str, dict[str, Curve]] = defaultdict(dict)
    for name, own in curves.items():
        for curve in own:
            by_axes[curve.axes.title][name] = curve
    scatters, lines = [], []
    for named in by_axes.values():
        axes = next(iter(named.values())).axes
        if axes.is_scatter:
            choices = {name: [_scatter(name, curve)] for name, curve in named.items()}
            scatters.append(tabs(choices, label="Motif"))
        else:
            lines.append(_lines(axes, named))
    return [*scatters, side_by_side(*lines)] if lines else scatters


def _lines(axes: Axes, curves: Mapping[str, Curve]) -> Block:
    tooltip = "%{fullData.name}<br>%{x:.3~f}, %{y:.3f}<extra></extra>"
    traces = [
        line(*_thin_line(curve.x, curve.y), name, line=style, hovertemplate=tooltip)
        for (name, curve), style in zip(curves.items(), line_styles(), strict=False)
    ]
    every_x = np.concatenate([trace["x"] for trace in traces])
    span = [0, 1] if axes.are_shares else [every_x.min(), every_x.max()]
    limits = {"range": [-0.01, 1.01]} if axes.are_shares else {}
    return plot(
        [guide(span, axes.chance), *traces] if axes.chance else traces,
        title=axes.title,
        note=axes.note,
        x=axes.x,
        y=axes.y,
        height=380 + 20 * len(traces),
        layout={"xaxis": limits, "yaxis": limits, "showlegend": True},
    )


def _scatter(name: str, curve: Curve) -> Block:
    axes, x, y = curve
    cells = _cells(x, y, SCATTER_CELLS)
    _, kept, counts = np.unique(cells, return_index=True, return_counts=True)
    shades = {"color": np.log(counts), "colorscale": CROWDING, "cmin": 0, "cmax": np.log(30)}
    tooltip = "%{x:.2f}, %{y:.2f}<br>%{customdata} here<extra></extra>"
    marker = {"size": 4, **shades}
    dots = points(x[kept], y[kept], name, marker=marker, customdata=counts, hovertemplate=tooltip)
    note = f"{axes.note} Where many overlap, the colour turns to orange."
    # A dead spot or two, far below the rest, would flatten the cloud.
    low, high = np.quantile(y, FAR_BELOW, method="lower"), y.max()
    margin = 0.04 * (high - low) or 1
    return plot(
        [dots, guide([x.min(), x.max()], axes.chance)] if axes.chance else [dots],
        title=f"{axes.title}: {name}",
        note=note,
        x=axes.x,
        y=axes.y,
        height=420,
        layout={"yaxis": {"range": [low - margin, high + margin]}, "showlegend": False},
    )


def _thin_line(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Keep a point only where the curve enters a new pixel: a million reads make a small page."""
    kept = np.diff(_cells(x, y, LINE_PIXELS), prepend=-1) != 0
    return x[kept], y[kept]


def _cells(x: Floats, y: Floats, across: int) -> Floats:
    """Each point's cell, in a square grid over all of them."""
    column, row = (np.rint((each - each.min()) / (np.ptp(each) or 1) * across) for each in (x, y))
    return np.asarray(column * (across + 1) + row)
