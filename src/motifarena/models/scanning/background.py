"""The base frequencies that scores and p-values are relative to."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.io.files import StrPath, open_text

Background = NDArray[np.float64]
"""Frequencies of A, C, G and T, alike for complementary bases so that both strands agree."""

BackgroundSpec = str | Path | float | Sequence[float]

NAMED = {"fimo": (0.281774, 0.222020, 0.228876, 0.267330), "uniform": (0.25, 0.25, 0.25, 0.25)}
RAREST = 0.001


def read_background(spec: BackgroundSpec) -> Background:
    """From a name, a GC fraction, four frequencies, or a MEME background file."""
    values = np.atleast_1d(np.array(_numbers(spec), float))
    if len(values) == 1:
        values = np.array([1 - values[0], values[0], values[0], 1 - values[0]]) / 2
    if len(values) != 4 or not values.min() >= RAREST or abs(values.sum() - 1) > 0.02:
        raise InputError(
            f"the background {spec} is neither a GC fraction such as 0.41 nor four frequencies "
            f"of at least {RAREST} that add up to 1"
        )
    background: Background = (values + values[::-1]) / (2 * values.sum())
    return background


def describe(background: Background) -> str:
    return " ".join(f"{base} {share:.6f}" for base, share in zip("ACGT", background, strict=True))


def _numbers(spec: BackgroundSpec) -> float | Sequence[float]:
    if isinstance(spec, str) and spec.lower() in NAMED:
        return NAMED[spec.lower()]
    if isinstance(spec, str) and not Path(spec).is_file():
        try:
            return [float(part) for part in spec.replace(",", " ").split()]
        except ValueError:
            choices = "fimo, uniform, a GC fraction, four frequencies or a file"
            raise InputError(f"the background is {spec!r}, and must be {choices}") from None
    return _from_file(spec) if isinstance(spec, str | Path) else spec


def _from_file(path: StrPath) -> list[float]:
    """The order-0 part of a MEME background: lines such as `A 2.95e-01`."""
    with open_text(path) as stream:
        text = stream.read(1 << 20).upper()
    found = dict(re.findall(r"(?m)^\s*([ACGT])[ \t,;]+(\d*\.?\d+(?:E-?\d+)?)\s*$", text))
    if len(found) < 4:
        raise InputError("needs a line such as `A 0.295` for each of A, C, G and T", path)
    return [float(found[base]) for base in "ACGT"]
