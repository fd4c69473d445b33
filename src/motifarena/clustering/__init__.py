"""Motif comparison and clustering.

`pairs` places motifs against each other and measures them, for `compare` and for `cluster`. That
turns their `distances` into a `tree`, and each cluster into an `alignment`; `stage` writes them.
"""
