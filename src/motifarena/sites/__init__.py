"""Scanning for sites, and evaluating predictions against known ones.

`scan` feeds `chunks` of sequence to a `search`, for `single` sites or for `clusters`. Both use the
`scanner`. `evaluate` places the `known` sites in the `regions` under study, and counts what is
`matching` them: `motif_counts` for our own scan, `file_counts` for another tool's.
"""
