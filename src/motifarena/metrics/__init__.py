"""Scores in, values out."""
