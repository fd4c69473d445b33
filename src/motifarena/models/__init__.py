"""Sequences in, scores out."""
