"""Plots, as the plain dictionaries that Plotly's script reads.

`static/plot.js` adds the style and escapes every string but `hovertemplate` and `texttemplate`.
So users' text goes in `name`, `text` or `customdata`, and never in a template.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

from numpy.typing import ArrayLike

from motifarena.report.logo import logo_motif
from motifarena.report.page import Block

Trace = dict[str, Any]

PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7663d6", "#8c6d31")
"""The first six are Okabe and Ito's, for colour-blind readers. All show on white and on black."""
GREY = "#b4bcc6"
SEQUENTIAL = ((0, "#f4f8fb"), (0.35, "#9fcbe6"), (0.7, "#1f7fbc"), (1, "#0a2c54"))


def plot(
    traces: Sequence[Trace],
    *,
    title: str = "",
    note: str = "",
    x: str = "",
    y: str = "",
    height: int = 380,
    layout: Mapping[str, Any] | None = None,
    logo: ArrayLike | None = None,
    logo_start: float = 1,
) -> Block:
    """A figure with tooltips that saves as SVG. `x` and `y` are the axes' titles.

    A `logo` matrix is drawn above the plot, with its first position at x = `logo_start`.
    """
    full: dict[str, Any] = {"height": height, "colorway": PALETTE, **(layout or {})}
    for axis, name in (("xaxis", x), ("yaxis", y)):
        full[axis] = {"title": {"text": name}, **full.get(axis, {})}
    above = None if logo is None else {"motif": logo_motif(logo), "start": logo_start}
    figure = {"traces": traces, "layout": full, "logo": above}
    legible = {} if logo is None else {"min_width": 440}
    return {"kind": "plot", "title": title, "note": note, **figure, **legible}


def line(x: Any, y: Any, name: str = "", **more: Any) -> Trace:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, **more}


def points(x: Any, y: Any, name: str = "", **more: Any) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, **more}


def bars(labels: Any, values: Any, name: str = "", **more: Any) -> Trace:
    """Horizontal bars, which leave room for long labels."""
    style = {"orientation": "h", "textangle": 0, "cliponaxis": False}
    return {"type": "bar", "x": values, "y": labels, "name": name, **style, **more}


def heatmap(values: Any, columns: Any, rows: Any, name: str = "", **more: Any) -> Trace:
    """Of a (rows, columns) array; `name` is the title of the colour bar."""
    return {
        "type": "heatmap",
        "z": values,
        "x": columns,
        "y": rows,
        "colorscale": SEQUENTIAL,
        "colorbar": {"title": {"text": name}, "thickness": 12, "len": 220, "lenmode": "pixels"},
        "hovertemplate": "%{y}<br>%{x}<br><b>%{z:.3~f}</b><extra></extra>",
        "hoverongaps": False,
        **more,
    }


def shortened(name: str) -> str:
    """Cut in the middle, since a number that tells names apart may be at either end."""
    return name if len(name) <= 36 else f"{name[:25]}…{name[-10:]}"


def short_ticks(names: Iterable[str]) -> dict[str, list[str]]:
    """For an axis of names, which must leave room on a phone. Tooltips have them whole."""
    whole = list(names)
    return {"tickvals": whole, "ticktext": [shortened(name) for name in whole]}


def line_styles() -> Iterator[dict[str, str]]:
    """Without end: every colour in one kind of dash, then in the next."""
    dashes = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
    return cycle({"color": colour, "dash": dash} for dash in dashes for colour in PALETTE)


def guide(x: Any, y: Any) -> Trace:
    """A dotted line for reference, such as chance or equality."""
    style = {"color": "#8a94a0", "width": 1, "dash": "dot"}
    return line(x, y, line=style, showlegend=False, hoverinfo="skip")
