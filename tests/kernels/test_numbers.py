import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena.kernels._numbers import extremes, split_tables


def parts(text):
    found = split_tables(text.encode())
    return [(line, words, rows if rows is None else rows.tolist()) for line, words, rows in found]


def test_numbers_are_rounded_as_python_rounds_them():
    rng = np.random.default_rng(0)
    values = rng.random(20_000) * 10.0 ** rng.integers(-8, 12, 20_000)
    digits = rng.integers(0, 24, len(values))
    words = [f"{value:.{count}f}" for value, count in zip(values, digits, strict=True)]
    words += map(str, 2**53 + np.arange(9))  # Halfway between two doubles.
    words += [f"{2**52 + odd}.5" for odd in range(4)] + ["9" * 19, "." + "9" * 19]
    words += [".5", "5.", "-0.25", "+3", "1e-3", "4.1E+009", "-inf", "9007199254740993"]
    assert parts(" ".join(words)) == [(1, "", [list(map(float, words))])]


def test_rows_are_grouped_by_width_and_label():
    assert parts(">x\n1 2\n3 4\n5 6 7\n\nA [1 2]\nc: 3\t4\n12\n01 1 2 3 4 W") == [
        (1, ">x", None),
        (2, "", [[1, 2], [3, 4]]),
        (4, "", [[5, 6, 7]]),
        (6, "AC", [[1, 2], [3, 4]]),
        (8, "12", None),
        (9, "", [[1, 1, 2, 3, 4]]),
    ]


@pytest.mark.parametrize("line", ["0,1 0,2", "1 2x", "1..2 3", "A 0.25 C 0.25", "- -", "A", "é 1"])
def test_other_lines_are_text(line):
    assert parts(line) == [(1, line, None)]


@given(st.text("01.-e ,\n\tA[]x\0é", max_size=60))
def test_parts_cover_every_line_that_is_not_blank(text):
    covered = [
        line + offset for line, _, rows in parts(text) for offset in range(len(rows or [None]))
    ]
    lines = enumerate(text.split("\n"), 1)
    assert covered == [number for number, line in lines if line.strip(" \t,[]")]


def test_extremes():
    assert extremes(np.array([[1.0, -2], [3, 4], [0, 0], [0, 5]])) == (-2, 7, -1, 1, True)
    assert math.isnan(extremes(np.array([[math.nan, 1], [3, 4]]))[1])
