"""Pearson's r of several motifs at once, with the loop in pearson_loop.h."""

import numpy as np

from cython cimport floating
from libc.stdint cimport int64_t

cdef extern from * nogil:
    """
    #define REAL_LOOP "pearson_loop.h"
    #define LOOP "precisions.h"
    #include "backends.h"
    #define correlate_float(backend, ...) DISPATCH(backend, correlate_float, __VA_ARGS__)
    #define correlate_double(backend, ...) DISPATCH(backend, correlate_double, __VA_ARGS__)
    #define project_float(backend, ...) DISPATCH(backend, project_float, __VA_ARGS__)
    """
    enum: WIDTH, AXES

    ctypedef struct Probes:
        const void *x
        const int64_t *rows
        Py_ssize_t count

    void correlate_float(int backend, const Probes *probes, const double *y, double *out)
    void correlate_double(int backend, const Probes *probes, const double *y, double *out)
    void project_float(int backend, const Probes *probes, const float *axes, int size, double *out)

MOTIFS_AT_ONCE, AXES_AT_ONCE = WIDTH, AXES


def correlate(int backend, const floating[:, ::1] x, const int64_t[::1] rows, const double[::1] y):
    """r, its standard error and the deviation of x, as (3, WIDTH), for `x[rows]` against `y`.

    `x` is (probes, WIDTH) and aligned, and `y` has mean 0 and variance 1. The error is the delta
    method's, which does not assume normal data.
    """
    result = np.empty((3, WIDTH))
    cdef double[:, ::1] out = result
    cdef Probes probes = Probes(&x[0, 0], &rows[0], rows.shape[0])
    with nogil:
        if floating is float:
            correlate_float(backend, &probes, &y[0], &out[0, 0])
        else:
            correlate_double(backend, &probes, &y[0], &out[0, 0])
    return result


def project(int backend, const float[:, ::1] x, const int64_t[::1] rows, const float[:, ::1] axes):
    """(axes + 1, WIDTH): the products of `x[rows] - x[rows[0]]` with each axis, then with itself.

    `axes` is (rows, a multiple of AXES).
    """
    result = np.zeros((axes.shape[1] + 1, WIDTH))
    cdef double[:, ::1] out = result
    cdef Probes probes = Probes(&x[0, 0], &rows[0], rows.shape[0])
    with nogil:
        project_float(backend, &probes, &axes[0, 0], axes.shape[1], &out[0, 0])
    return result
