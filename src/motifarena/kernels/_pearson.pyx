"""Pearson's r of several motifs at once, summed in the array's own order of probes."""

import numpy as np

from cython cimport floating
from libc.math cimport sqrt
from libc.stdint cimport int64_t

cdef extern from *:
    void __builtin_prefetch(const void *address) nogil

cdef enum:
    WIDTH = 16
    AHEAD = 12

MOTIFS_AT_ONCE = WIDTH


def correlate(const floating[:, ::1] x, const int64_t[::1] rows, const double[::1] y):
    """r, its standard error and the deviation of x, as (3, WIDTH), for `x[rows]` against `y`.

    `x` is (probes, WIDTH), and `y` has mean 0 and variance 1. The error is the delta method's,
    which does not assume normal data.
    """
    result = np.empty((3, WIDTH))
    cdef double[:, ::1] out = result
    cdef double[WIDTH] origin, total, squares, products
    cdef floating[WIDTH] mean, per_deviation, half_r, influence_squares
    cdef Py_ssize_t probe, lane, count = rows.shape[0]
    cdef const floating *row
    cdef double value, intensity
    cdef floating z, rounded, influence
    with nogil:
        for lane in range(WIDTH):
            origin[lane] = x[rows[0], lane]
            total[lane] = squares[lane] = products[lane] = influence_squares[lane] = 0
        for probe in range(count):
            __builtin_prefetch(&x[rows[min(probe + AHEAD, count - 1)], 0])
            row, intensity = &x[rows[probe], 0], y[probe]
            for lane in range(WIDTH):
                value = row[lane] - origin[lane]
                total[lane] += value
                squares[lane] += value * value
                products[lane] += value * intensity
        for lane in range(WIDTH):
            value = total[lane] / count
            out[2, lane] = sqrt(squares[lane] / count - value * value)
            out[0, lane] = products[lane] / count / out[2, lane]
            mean[lane], per_deviation[lane] = origin[lane] + value, 1 / out[2, lane]
            half_r[lane] = out[0, lane] / 2
        for probe in range(count):
            __builtin_prefetch(&x[rows[min(probe + AHEAD, count - 1)], 0])
            row, rounded = &x[rows[probe], 0], y[probe]
            for lane in range(WIDTH):
                z = (row[lane] - mean[lane]) * per_deviation[lane]
                influence = z * rounded - half_r[lane] * (z * z + rounded * rounded)
                influence_squares[lane] += influence * influence
        for lane in range(WIDTH):
            out[1, lane] = sqrt(influence_squares[lane]) / count
    return result
