"""Motif discovery.

`evidence` is what any assay gives to learn from. `search` finds `seeds` in it, and takes them
through `growth` and `refinement`. In a study, `learning` and `stage` judge them on held-out `loci`.
"""
