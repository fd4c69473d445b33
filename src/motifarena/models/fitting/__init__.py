"""Fitting a matrix to sequences.

A `training_set` is what any assay gives to learn from, and a `pool` scores its windows. `em` grows
a matrix by likelihood; `refinement` then maximises one of the `objectives` with `lbfgs`. `one_site`
aligns sites that are already roughly placed.
"""

MIN_WIDTH = 6
"""The fewest columns of a fitted matrix."""
