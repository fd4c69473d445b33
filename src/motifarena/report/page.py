"""The page shell: sections in, one HTML file that needs no network out."""

import html
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import polars as pl
from isal import igzip
from pydantic_core import to_json

from motifarena import __version__
from motifarena.io.files import StrPath, checked_suffix, write_text

Block = dict[str, Any]
"""One piece of a section, drawn by the script registered as `Arena.blocks[block["kind"]]`."""

STATIC = Path(__file__).with_name("static")
SHELL_ASSETS = (
    "page.css",
    "page.js",
    "navigation.js",
    "export.js",
    "logo.js",
    "table.js",
    "plot.js",
)
PLOTTED_DIGITS = 7


@dataclass(frozen=True)
class Section:
    """One view of a page, at the address `#id`."""

    id: str
    title: str
    lead: str
    """A sentence on how to read the view."""
    blocks: Sequence[Block]
    assets: Sequence[str] = ()
    """The `.js` and `.css` files in `static/` that its own kinds of block need."""
    group: str = ""
    """The heading in the menu that it is folded under. The first group is in plain view."""


def write_page(
    path: StrPath, title: str, sections: Sequence[Section], data: Mapping[str, Any] | None = None
) -> None:
    """Write the sections as one file. Scripts get each entry of `data` by `Arena.load(name)`."""
    checked_suffix(path, [".html", ".htm"])
    assets = dict.fromkeys([*SHELL_ASSETS, *(name for s in sections for name in s.assets)])
    menu = [{"id": s.id, "title": s.title, "lead": s.lead, "group": s.group} for s in sections]
    # Each part is unpacked when it is first needed, so that a large page opens at once.
    blocks = {f"section-{section.id}": section.blocks for section in sections}
    values = {"menu": menu, **blocks, **(data or {})}
    parts = [_embed(name, _json(value)) for name, value in values.items()]
    page = Template(_static("page.html")).substitute(
        title=html.escape(title),
        version=__version__,
        styles="\n".join(_static(name) for name in assets if name.endswith(".css")),
        scripts="\n".join(
            f"<script>\n{_static(name)}</script>" for name in assets if name.endswith(".js")
        ),
        parts="\n".join([*parts, _embed("plotly", _plotly_source())]),
    )
    write_text(path, page)


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _plotly_source() -> bytes:
    """Plotly's script, found without the cost of importing its Python package."""
    path = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return Path(str(path)).read_bytes()


def _embed(name: str, content: bytes) -> str:
    """Gzip and Base64 make data small, and leave no character that HTML could act on."""
    packed = b64encode(igzip.compress(content, compresslevel=2, mtime=0)).decode()
    return f'<script type="application/gzip" id="{html.escape(name)}">{packed}</script>'


def _json(data: Any) -> bytes:
    return to_json(data, inf_nan_mode="null", fallback=_plain)


def _plain(value: Any) -> Any:
    """Turn Polars and NumPy values into lists and numbers. A table keeps every digit."""
    if isinstance(value, pl.DataFrame):
        # By way of text, a single-precision 0.1 does not become 0.10000000149.
        widened = pl.col(pl.Float32).cast(pl.String).cast(pl.Float64)
        return value.with_columns(widened).to_dict(as_series=False)
    if isinstance(value, pl.Series):
        return (_shortened(value) if value.dtype.is_float() else value).to_list()
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.ndim:
        return pl.Series(value) if value.ndim == 1 else list(value)
    return value.tolist()


def _shortened(values: pl.Series) -> pl.Series:
    """Fewer digits for a plot, except where a tooltip's own rounding could then go astray."""
    values = values.cast(pl.Float64)
    short = values.round_sig_figs(PLOTTED_DIGITS)
    return values.zip_with(short == values.round_sig_figs(PLOTTED_DIGITS - 2), short)
