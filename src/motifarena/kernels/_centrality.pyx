"""Where the best sites of many models lie in their sequences."""

import numpy as np

from cython cimport floating
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t


def closeness(const floating[:, :] starts, const int64_t[::1] windows):
    """(2, models): the mean and its standard error, over the sequences that have a window."""
    result = np.empty((2, starts.shape[0]))
    cdef double[:, ::1] out = result
    cdef const double[::1] per_window = 1 / np.maximum(windows, 1)
    cdef Py_ssize_t model, at, count = np.count_nonzero(np.greater(windows, 0))
    cdef double away, total, squares
    with nogil:
        for model in range(starts.shape[0]):
            total = squares = 0
            for at in range(windows.shape[0]):
                if windows[at] > 0:
                    away = fabs(2 * starts[model, at] + 1 - windows[at]) * per_window[at]
                    total += away
                    squares += away * away
            out[0, model] = 1 - total / count
            out[1, model] = sqrt(max(squares - total * total / count, 0)) / count
    return result


def densest(const floating[:, :] starts, const int64_t[::1] windows, int spread):
    """For each model, the offset from the middle with the most sites.

    A site counts in full where it lies, and less and less up to `spread` bases away.
    """
    result = np.empty(starts.shape[0])
    cdef double[::1] out = result
    cdef Py_ssize_t model, at, best, reach = np.max(windows) // 2
    spread = max(1, min(spread, reach))
    cdef int32_t[::1] counts = np.empty(2 * (reach + spread) + 1, np.int32)
    cdef int64_t density, slope, highest
    cdef int32_t *middle = &counts[spread + reach]
    with nogil:
        for model in range(starts.shape[0]):
            counts[:] = 0
            for at in range(windows.shape[0]):
                if windows[at] > 0:
                    middle[<Py_ssize_t>starts[model, at] - ((windows[at] - 1) >> 1)] += 1
            # Under a triangle, the slope changes only at its tip and its two feet.
            density, slope, highest, best = 0, 0, -1, 0
            for at in range(-reach - spread, reach + 1):
                if at >= -reach and density > highest:
                    highest, best = density, at
                slope += middle[at + spread] - 2 * middle[at]
                slope += middle[at - spread] if at >= -reach else 0
                density += slope
            out[model] = best
    return result
