"""Motif discovery.

`discover` runs the `de_novo` search on files. In a study, `learning` runs it on the training part
of each experiment, and `stage` evaluates the motifs on the held-out part.
"""
