"""Finds the tables of numbers in a text, at the speed of reading it."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBuffer_Release, PyObject_GetBuffer
from cpython.conversion cimport PyOS_string_to_double
from libc.math cimport INFINITY, fabs, ldexp
from libc.stdint cimport uint64_t
from libc.string cimport memchr, strchr

import numpy as np

cdef extern from *:
    ctypedef unsigned long long uint128 "unsigned __int128"
    int leading_zeros "__builtin_clzll"(uint64_t) noexcept

cdef object ndarray = np.ndarray, FLOAT = np.dtype(np.float64)
cdef uint64_t[20] POWERS_OF_TEN = [int("1" + "0" * power) for power in range(20)]
cdef bint[256] IS_GAP = [chr(code) in ' \t,;:|[]"' for code in range(256)]
cdef const char* LETTERS = "ACGTUacgtuRYSWKMBDHVN"


cdef struct Row:
    Py_ssize_t width  # How many numbers; 0 for a blank line and -1 for any other text.
    char base  # The letter that the row starts with, if any.


cdef inline bint is_digit(char c) noexcept:
    return c'0' <= c <= c'9'


cdef inline bint is_gap(char c) noexcept:
    return IS_GAP[<unsigned char> c]


cdef inline bint ends_field(char c) noexcept:
    return c == c'\n' or c == 0 or is_gap(c)


cdef inline const char* skip_gap(const char* at, bint* has_comma) noexcept:
    has_comma[0] = False
    while is_gap(at[0]):
        has_comma[0] |= at[0] == c','
        at += 1
    return at


cdef inline double quotient(uint64_t mantissa, uint64_t power) noexcept:
    """Rounded once, as `float` rounds it."""
    if mantissa >> 53 == 0:
        return <double> mantissa / <double> power
    # Divide to over 60 bits, the last of which says whether anything remains.
    cdef int shift = 63 + leading_zeros(mantissa) - leading_zeros(power)
    cdef uint128 scaled = <uint128> mantissa << shift
    cdef uint64_t whole = <uint64_t> (scaled // power)
    return ldexp(whole | (<uint128> whole * power != scaled), -shift)


cdef const char* read_number(const char* start, double* value) except NULL:
    """Returns the end of the number at `start`, or `start` if there is none."""
    cdef const char* at = start
    cdef char* end
    cdef uint64_t mantissa = 0
    cdef int digits = 0, whole = -1
    while digits < 19 and (is_digit(at[0]) or (at[0] == c'.' and whole < 0)):
        if at[0] == c'.':
            whole = digits
        else:
            mantissa = 10 * mantissa + (at[0] - c'0')
            digits += 1
        at += 1
    if digits and ends_field(at[0]):
        value[0] = quotient(mantissa, POWERS_OF_TEN[digits - whole if whole >= 0 else 0])
        return at
    if not digits and at[0] != c'-' and at[0] != c'+':
        return start
    try:
        value[0] = PyOS_string_to_double(<char*> start, &end, NULL)
    except ValueError:
        return start
    return <const char*> end if ends_field(end[0]) else start


cdef Row read_row(const char* at, const char* end, double* values) except *:
    cdef Row row = Row(0, 0)
    cdef bint has_comma
    cdef Py_ssize_t commas = 0
    cdef const char* after
    at = skip_gap(at, &has_comma)
    if at < end and ends_field(at[1]) and at[0] != 0 and strchr(LETTERS, at[0]):
        row.base = at[0] & ~32
        at = skip_gap(at + 1, &has_comma)
    while at < end:
        after = read_number(at, values + row.width)
        if after == at:
            break
        commas += has_comma and row.width > 0
        row.width += 1
        at = skip_gap(after, &has_comma)
    # TRANSFAC ends a row with its consensus letter.
    if at < end and 4 <= row.width <= 5 and not row.base:
        if at[0] == c'-' or c'A' <= at[0] & ~32 <= c'Z':
            at = skip_gap(at + 1, &has_comma)
    # Commas in some gaps only are decimal commas; one number alone is a name.
    if at < end or 0 < commas < row.width - 1 or row.width == (0 if row.base else 1):
        row.width = -1
    # A letter that is no base is the consensus of a position, or else part of a name.
    if row.base and row.width != 4 and not strchr("ACGTU", row.base):
        row.width = -1
    return row


def split_tables(bytes text):
    """Split UTF-8 text into (line number, text, numbers) parts, leaving out blank lines.

    A run of rows of equal width is one part: its text is the rows' letters, if they start with
    a base, and its numbers a (rows, width) array. Any other line is a part with no numbers.
    """
    buffer = np.empty(len(text) // 2 + 1)
    cdef double[::1] values = buffer
    cdef const char* at = text
    cdef const char* stop = at + len(text)
    cdef const char* end
    cdef Py_ssize_t line = 0, used = 0, rows = 0
    cdef Row row, above = Row(0, 0)
    cdef bytearray bases = bytearray()
    parts = []
    while at <= stop or rows:
        line += 1
        row = Row(0, 0)
        end = stop
        if at < stop:
            end = <const char*> memchr(at, c'\n', stop - at)
            end = end if end else stop
            row = read_row(at, end, &values[used])
        if rows and (row.width != above.width or (row.base == 0) != (above.base == 0)):
            table = ndarray((rows, above.width), FLOAT, buffer, 8 * (used - rows * above.width))
            parts.append((line - rows, bases.decode(), table))
            rows = 0
            bases.clear()
        if row.width > 0:
            rows += 1
            used += row.width
            above = row
            if row.base:
                bases.append(row.base)
        elif row.width < 0:
            parts.append((line, at[:end - at].decode().strip(), None))
        at = end + 1
    return parts


def extremes(table):
    """Of a C-contiguous matrix: the least value; the greatest and least sum of a row; how many rows
    have just one zero; and whether all values are whole.

    The greatest sum is NaN if any value is. The least leaves out rows that sum to 0.
    """
    cdef double least = INFINITY, greatest = -INFINITY, least_total = INFINITY, total, value
    cdef Py_ssize_t row, column, zeros, single_zeros = 0
    cdef bint is_whole = True
    # A typed memoryview takes longer to set up than a motif takes to go through.
    cdef Py_buffer view
    PyObject_GetBuffer(table, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    if view.ndim != 2 or view.format[0] != c'd':
        PyBuffer_Release(&view)
        raise TypeError("expected a matrix of doubles")
    for row in range(view.shape[0]):
        total = zeros = 0
        for column in range(view.shape[1]):
            value = (<const double*> view.buf)[row * view.shape[1] + column]
            total += value
            zeros += value == 0
            is_whole = is_whole and fabs(value) < 1e18 and <long long> value == value
            least = min(least, value)
        if total > greatest or total != total:
            greatest = total
        if total != 0:
            least_total = min(least_total, total)
        single_zeros += zeros == 1
    PyBuffer_Release(&view)
    return least, greatest, least_total, single_zeros, is_whole
