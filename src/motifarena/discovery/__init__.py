"""Motif discovery.

`search` finds `seeds` in a training set, and makes matrices of them with `models.fitting`. In a
study, `learning` and `stage` evaluate those on the held-out part.
"""
