"""Scanning for sites, and judging predictions against known ones.

`scan` feeds `pieces` of sequence to a `search`, for `single` sites or for `clusters`. Both use the
`scanner`. `judge` lays the `known` sites on a `territory`, counts what is `matching` them into
`motif_tallies` and `file_tallies`, and reports the `accuracy`.
"""
