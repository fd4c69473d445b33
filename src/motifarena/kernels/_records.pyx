"""Parses FASTA, FASTQ and one read a line into codes, a block of whole lines at a time."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr

import numpy as np

cdef enum:
    BLANK = 8
    ILLEGAL = 16

cdef enum Expecting:
    HEADER, BASES, PLUS, QUALITIES

cdef enum Fault:
    NONE, NO_HEADER, BAD_LETTER, NO_PLUS, BAD_QUALITIES

CAUSES = {
    NO_HEADER: "expected the first line of a record, which starts with {marker}",
    BAD_LETTER: "holds a character that is not a DNA letter",
    NO_PLUS: "expected the + line of a FASTQ record",
    BAD_QUALITIES: "the qualities are not as long as the read: the file may be truncated",
}


cdef class Parser:
    """`marker` starts a record: `>`, `@`, or nothing for one read a line. `+` is a FASTQ file
    whose names, and perhaps qualities, were cut down to that sign.

    `table` gives each byte's code, or BLANK to skip it, or ILLEGAL.
    """

    cdef readonly int64_t line
    cdef const uint8_t[::1] table
    cdef uint8_t marker
    cdef bint is_fastq
    cdef Expecting expecting
    cdef int64_t read_length
    cdef uint8_t[::1] codes
    cdef int64_t[::1] starts, headers
    cdef int64_t size, count

    def __init__(self, str marker, const uint8_t[::1] table):
        self.marker = ord(marker) if marker else 0
        self.is_fastq = marker in ("@", "+")
        self.table = table
        self.codes = np.empty(0, np.uint8)
        self.starts, self.headers = np.empty((2, 0), np.int64)

    @property
    def within_record(self):
        """Whether a FASTQ record is still incomplete."""
        return self.is_fastq and self.expecting != HEADER

    def parse(self, bytes text):
        """Returns the codes, where each new record starts in them, and its header in `text`.

        Codes before the first start continue the last record. The next call reuses the arrays.
        """
        cdef const uint8_t* first = text
        cdef const uint8_t* line
        cdef const uint8_t* newline
        cdef int64_t at = 0, length, total = len(text)
        cdef Fault fault = NONE
        # Counting lines pays only in a long block, such as an unwrapped chromosome.
        cdef int64_t most_lines = total if total < 1 << 21 else text.count(b"\n") + 1
        if self.codes.shape[0] < total:
            self.codes = np.empty(total, np.uint8)
        if self.starts.shape[0] < most_lines:
            self.starts, self.headers = np.empty((2, most_lines), np.int64)
        self.size = self.count = 0
        with nogil:
            while at < total and fault == NONE:
                line = first + at
                newline = <const uint8_t*>memchr(line, c"\n", total - at)
                length = newline - line if newline else total - at
                self.line += 1
                self.headers[self.count] = at
                at += length + 1
                while length and self.table[line[length - 1]] == BLANK:
                    length -= 1
                if self.is_fastq:
                    fault = self.fastq_line(line, length)
                elif length and line[0] != c"#" and line[0] != c";":
                    fault = self.fasta_line(line, length)
        if fault != NONE:
            raise ValueError(CAUSES[fault].format(marker=chr(self.marker)))
        return (
            np.asarray(self.codes[: self.size]),
            np.asarray(self.starts[: self.count]),
            np.asarray(self.headers[: self.count]),
        )

    cdef inline Fault fastq_line(self, const uint8_t* line, int64_t length) noexcept nogil:
        if self.expecting == HEADER:
            if length:
                self.expecting = BASES
                return NONE if line[0] == self.marker else NO_HEADER
            return NONE
        if self.expecting == BASES:
            self.expecting, self.read_length = PLUS, length
            self.begin_record()
            return self.append(line, length)
        if self.expecting == PLUS:
            self.expecting = QUALITIES
            return NONE if length and line[0] == c"+" else NO_PLUS
        self.expecting = HEADER
        if self.marker == c"+" and length == 1 and line[0] == c"+":
            return NONE
        return NONE if length == self.read_length else BAD_QUALITIES

    cdef inline Fault fasta_line(self, const uint8_t* line, int64_t length) noexcept nogil:
        if not self.marker:
            self.begin_record()
        elif line[0] == self.marker:
            self.expecting = BASES
            self.begin_record()
            return NONE
        elif self.expecting == HEADER:
            return NO_HEADER
        return self.append(line, length)

    cdef inline void begin_record(self) noexcept nogil:
        self.starts[self.count] = self.size
        self.count += 1

    cdef inline Fault append(self, const uint8_t* line, int64_t length) noexcept nogil:
        cdef const uint8_t* table = &self.table[0]
        cdef uint8_t* codes = &self.codes[self.size]
        cdef uint8_t code, seen = 0
        cdef int64_t i, kept = length
        for i in range(length):
            code = table[line[i]]
            codes[i] = code
            seen |= code
        if seen & BLANK:
            kept = 0
            for i in range(length):
                code = codes[kept] = codes[i]
                kept += code != BLANK
        self.size += kept
        return BAD_LETTER if seen & ILLEGAL else NONE
