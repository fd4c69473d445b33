"""The de novo search for motifs, which discovery and refinement share.

`search` grows enriched `seeds` into matrices, and tests them with `statistics`.
"""

MOTIFS, PVALUE, MAX_WIDTH = 3, 0.01, 30
"""The defaults of the config, the command and the function alike."""
WIDEST = 60
