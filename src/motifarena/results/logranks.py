"""Ranks as integer logarithms, in which equal products of ranks have exactly equal sums.

In floating point, log 2 + log 5 and log 1 + log 10 differ in the last bit, and rounding would
choose between two tied motifs. Here each prime's logarithm is rounded once, and every other
number's is the sum over its prime factors.
"""

from functools import cache
from math import log2

import numpy as np

from motifarena.arrays import Floats, Integers

LogRanks = Integers

UNIT = 1 << 44
"""The logarithm of 2. A sum has room for 30,000 experiments of one gene."""


@cache
def _log_halves(largest: int) -> LogRanks:
    """At each index up to `largest`, the logarithm of half of it."""
    logs = np.zeros(largest + 1, np.int64)
    for number in range(2, largest + 1):
        if logs[number] == 0:  # No smaller prime divides it.
            log, power = round(log2(number) * UNIT), number
            while power <= largest:
                logs[power::power] += log
                power *= number
    return logs - UNIT


def log_ranks(values: Floats) -> LogRanks:
    """Of (experiments, motifs) values: the highest is 1, ties share their mean and NaN is last."""
    width = values.shape[1]
    keys = np.where(np.isnan(values), np.inf, -values)
    order = keys.argsort(axis=1)
    ordered = np.take_along_axis(keys, order, axis=1)
    opens_run = np.ones(values.shape, bool)
    opens_run[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(opens_run)
    lengths = np.diff(starts, append=values.size)
    doubled_ranks = 2 * (starts % width) + lengths + 1
    logs = np.repeat(_log_halves(2 * width)[doubled_ranks], lengths)
    result = np.empty(values.shape, np.int64)
    np.put_along_axis(result, order, logs.reshape(values.shape), axis=1)
    return result


def geometric_mean(log_sums: LogRanks, count: int) -> Floats:
    """The geometric mean of `count` ranks, from the sum of their logarithms."""
    return np.exp2(log_sums / (count * UNIT)).round(9)
