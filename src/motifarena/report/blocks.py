"""What a section is made of, beside plots and logos. Every string is shown as text."""

from collections.abc import Mapping, Sequence

import polars as pl

from motifarena.report.page import Block


def text(paragraph: str, *, title: str = "") -> Block:
    return {"kind": "text", "text": paragraph, "title": title}


def facts(values: Mapping[str, str | float | None]) -> Block:
    """A strip of headline figures, each above its label."""
    return {"kind": "facts", "facts": list(values.items())}


def table(
    rows: pl.DataFrame,
    *,
    title: str = "",
    note: str = "",
    labels: Mapping[str, str] | None = None,
    cells: Mapping[str, str] | None = None,
    hidden: Sequence[str] = (),
    empty: str = "Nothing to list.",
) -> Block:
    """A table to sort, search and save; only the rows in view are drawn.

    `labels` renames columns, and `cells` names the drawer in `Arena.cells` for a column. A column
    that has a drawer's name gets it anyway: `logo` holds a `logo_column`, which can be saved too.
    """
    return {
        "kind": "table",
        "columns": rows,
        "title": title,
        "note": note,
        "labels": labels or {},
        "cells": cells or {},
        "hidden": hidden,
        "empty": empty,
    }


def tabs(choices: Mapping[str, Sequence[Block]], *, label: str = "") -> Block:
    """Show one choice's blocks at a time: by buttons, or by a list when there are many."""
    return {"kind": "tabs", "choices": list(choices.items()), "label": label}


def side_by_side(*blocks: Block) -> Block:
    """Blocks in a row, which wraps in a narrow window."""
    return {"kind": "row", "blocks": blocks}
