"""The versions of what a study stores. Raising one makes every study redo the jobs it covers.

tests/results/test_versions.py fails when preparing, reading or scoring changes and these do not.
"""

FORMAT_VERSION = 2
"""Of the tables. Raised when a column changes its meaning or goes. Earlier tables still open."""

PREPARATION_VERSION = 6
"""Raised whenever the same files and settings come to be prepared differently."""

READING_VERSION = 3
"""Raised whenever the same motif files come to be read differently."""

SCORING_VERSION = 5
"""Raised whenever the same motifs and prepared experiments come to get other values."""

CALLING_VERSION = 2
"""Raised whenever the same sequenced reads come to give other peaks."""

SPLIT_VERSION = 2
"""Raised whenever other loci or sequences come to be held out, or learnt from."""

DISCOVERY_VERSION = 2
"""Raised whenever the same data come to give other motifs."""

REFINEMENT_VERSION = 1
"""Raised whenever the same data come to give other refined models."""

FOREST_VERSION = 3
"""Raised whenever the same data come to give other forests."""
