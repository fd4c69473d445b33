"""Pearson's r of several motifs at once, with the loop in pearson_loop.h."""

import numpy as np

from cython cimport floating
from libc.stdint cimport int64_t

cdef extern from * nogil:
    """
    #define REAL_LOOP "pearson_loop.h"
    #define LOOP "precisions.h"
    #include "backends.h"
    #define correlate_float(backend, probes) DISPATCH(backend, correlate_float, probes)
    #define correlate_double(backend, probes) DISPATCH(backend, correlate_double, probes)
    """
    enum: WIDTH

    ctypedef struct Probes:
        const void *x
        const int64_t *rows
        const double *y
        Py_ssize_t count
        double *out

    void correlate_float(int backend, const Probes *probes)
    void correlate_double(int backend, const Probes *probes)

MOTIFS_AT_ONCE = WIDTH


def correlate(int backend, const floating[:, ::1] x, const int64_t[::1] rows, const double[::1] y):
    """r, its standard error and the deviation of x, as (3, WIDTH), for `x[rows]` against `y`.

    `x` is (probes, WIDTH) and aligned, and `y` has mean 0 and variance 1. The error is the delta
    method's, which does not assume normal data.
    """
    result = np.empty((3, WIDTH))
    cdef double[:, ::1] out = result
    cdef Probes probes = Probes(&x[0, 0], &rows[0], &y[0], rows.shape[0], &out[0, 0])
    with nogil:
        if floating is float:
            correlate_float(backend, &probes)
        else:
            correlate_double(backend, &probes)
    return result


def take_shifted(const float[:, ::1] x, const int64_t[::1] rows, float[:, ::1] out):
    """Fill `out` with `x[rows] - x[rows[0]]`, for an `x` of (probes, WIDTH)."""
    cdef float[WIDTH] origin, shifted
    cdef Py_ssize_t at, lane
    with nogil:
        for lane in range(WIDTH):
            origin[lane] = x[rows[0], lane]
        for at in range(rows.shape[0]):
            for lane in range(WIDTH):
                shifted[lane] = (&x[rows[at], 0])[lane] - origin[lane]
            for lane in range(WIDTH):
                (&out[at, 0])[lane] = shifted[lane]
