"""Motif comparison and clustering.

`compare` tabulates the pairs of `models.similarity`. `cluster` turns their `distances` into a
`tree`, and each cluster into an `alignment`; `stage` writes them.
"""
