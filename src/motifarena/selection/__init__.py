"""Ranks, best motifs, the library and the statistics drawn from them.

Each analysis reads a study's `results.values`, and `frames` makes its table, which `stage` writes.
`lookup` and `query` answer from the tables once they are written.
"""
