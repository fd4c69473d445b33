"""Ranks, best motifs, the library and the statistics drawn from them.

`stage` loads a study's pairs into `values`. Each analysis reads those, and `frames` makes its
table. `lookup`, `query` and `summary` answer from the tables once they are written.
"""
